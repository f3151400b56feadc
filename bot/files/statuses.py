"""Order statuses and kinds of row by their usual Russian and English names."""

import re
from functools import lru_cache

from bot.files.choices import MEANINGS, REFUND_ROW, SALE_ROW, SKIPPED_ROW
from bot.files.facts import NO_STATUS
from bot.files.refusals import BadCell
from bot.shop.stored import STATUS_CODES, Status
from bot.shop.word_forms import words_of

_SPELLINGS: dict[Status, str] = {
    "new": """unpaid; not paid; pending; pending payment; payment pending; awaiting payment; draft; checkout draft
        новый; новая; создан; не оплачен; неоплачен; неоплаченный; ожидает оплаты; ожидание оплаты; ожидается оплата
        в ожидании оплаты; ждет оплаты; черновик""",
    "paid": """confirmed; approved; unshipped; unfulfilled; оплачен; оплаченный; подтвержден; принят; оформлен
        ожидает сборки""",
    "packing": """processing; packed; ready to ship; in progress; in process; awaiting shipment; собирается; сборка
        на сборке; в сборке; собран; комплектуется; в обработке; обработка; обрабатывается; в работе; ожидает отгрузки
        готов к отправке""",
    "shipped": """sent; in transit; dispatched; out for delivery; отправлен; отгружен; в пути; доставляется; в доставке
        передан в доставку; у курьера; ожидает в пвз; в пункте выдачи; готов к выдаче""",
    "delivered": """completed; complete; done; fulfilled; received; finished; success; successful; succeeded; sale; sold
        доставлен; выполнен; завершен; получен; выдан; вручен; выкуплен; продажа; продан
        проведен""",
    "cancelled": """canceled; failed; void; voided; declined; rejected; отменен; отмена; отмененный; аннулирован; отказ
        отклонен; не удался; неудавшийся; невыкуп; не выкуплен""",
}
_CODES = {
    words_of(spelling): STATUS_CODES[status]
    for status, spellings in _SPELLINGS.items()
    for spelling in (status, *spellings.replace("\n", ";").split(";"))
}
# «Получен продавцом» is a parcel that came back, so only a cancellation may be by anyone.
_BY_OR_TO_A_BUYER = re.compile(r" (?:(?:покупател|клиент|получател|заказчик)\w+|(?:by|to) (?:customer|buyer|client))$")
_CANCELLED_BY = re.compile(r"отменен[оа]? (?:продавц|магазин|менеджер)\w+|cancell?ed by \w+")
_ABOUT_RETURNS = re.compile("refund|return|возврат|возвращ|вернул")
_TAKES_BACK = re.compile(
    r"(?<!\bбез )(?<!\bне )(?<!\bno )(?<!\bno[nt][ -])"
    r"\b(?:отмен|отказ|возврат|возвращ|вернул|cancel|refund|return(?!ing))\w*"
)
_RETURNS = re.compile(r"возврат(?:ы|ов|ам|ах)?|returns?|returned|refunds?|vozvraty?")
_SALES = re.compile(r"продаж\w*|реализаци\w+|sales|без|with(?:out)?|учетом|and|и")
_TORN = "..."  # not «…», which folding would turn into this
_ROW_KINDS = {
    SKIPPED_ROW: r"поступлени|приходная накл|закупк|возврат (?:\w+ )?поставщик"
    r"|перемещени|списани|оприходовани|инвентариз",
    REFUND_ROW: r"(?:чек (?:ккм )?(?:на )?|sales? |customer )?(?:возврат|refund|return|credit (?:note|memo))",
    SALE_ROW: r"продаж|реализаци|отчет о розничных|расходная накл|(?:чек|чек ккм|заказ|покупка|оплата)$"
    r"|(?:sales?|order|payment|invoice|sold|sales (?:invoice|receipt|order))$",
}
DOCUMENT = re.compile(r"(\D+?) (?:[#№] ?)?(\S*\d\S*) от (\d\d?\.\d\d?\.\d{2,4}(?: \d\d?:\d\d(?::\d\d)?)?)")


@lru_cache(maxsize=1000)
def status_code(word: str) -> int:
    if not word:
        return NO_STATUS
    words = words_of(_BY_OR_TO_A_BUYER.sub("", word.removeprefix("wc-")))
    # «Оплачено» and «отменена» are «оплачен» and «отменен».
    for spelling in (words, tuple(part[:-1] if part.endswith(("но", "на", "то")) else part for part in words)):
        if spelling in _CODES and not word.startswith(_TORN):
            return _CODES[spelling]
    if _CANCELLED_BY.fullmatch(word):
        return STATUS_CODES["cancelled"]
    raise BadCell("status", "status", word)


@lru_cache(maxsize=1000)
def is_stage(word: str) -> bool:
    """Whether the word is a step in an order's life, such as "shipped", and so belongs in a column of statuses."""
    try:
        return bool(status_code(word)) and word not in ("sale", "продажа")
    except BadCell:
        return False


def is_about_a_return(word: str) -> bool:
    return _ABOUT_RETURNS.search(word) is not None


def taking_back(remark: str) -> str:
    """A remark's word about a cancellation or a return. Torn from a phrase it is marked, and so is asked about."""
    match = _TAKES_BACK.search(remark)
    if match is None:
        return ""
    return remark if match[0] == remark else f"{_TORN}{match[0]}{_TORN}"


def names_sales(title: str) -> bool:
    return any(map(_SALES.fullmatch, words_of(title)))


@lru_cache(maxsize=1000)
def names_returns(title: str) -> bool:
    return any(map(_RETURNS.fullmatch, words_of(title))) and not names_sales(title)


@lru_cache(maxsize=1000)
def row_kind(word: str) -> str | None:
    """What an operation's or a document's kind makes of its row: a sale, a refund, or nothing of the shop's sales."""
    if word in MEANINGS:
        return word
    return next((kind for kind, start in _ROW_KINDS.items() if re.match(start, word)), None)
