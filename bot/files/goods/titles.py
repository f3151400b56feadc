"""What the header over a column of a plain table of goods says of it."""

import re
from functools import lru_cache

from bot.files.goods.places import marketplace_in
from bot.files.goods.rows import day_over_a_column
from bot.files.meaning.samples import SampleColumn
from bot.files.reading.amounts import currency_code
from bot.files.reading.cells import FLAGS
from bot.files.reading.columns import header_currency, header_key
from bot.files.reading.dates import is_a_month
from bot.shop.word_forms import fold

_PACK = r"(?:упаков|упак\b|уп\b|короб|ящик|пачк|блок|pack|box|case\b|carton)"
_BOUGHT = r"(?:закуп|себест|себес\b|\bс с\b|\bсс\b|вход|фабри|поставщ|cost|cogs|purchase|buy|wholesale|supplier)"
_A_SUM = r"(?:сумм|итог|всего|общ|парти[юия]|total|amount|batch|value)"
_EACH = r"(?:за (?:1 )?(?:шт|ед|одн)|за(?: 1)?$|единиц|штуки|\b1 шт|\bunit\b|\beach\b|per (?:item|piece))"
_LEFT = r"(?:остат|остал|наличи|доступн|запас|на складе|на складах|\bstock\b|inventory|on hand|available)"
# Each is tried on a header in its turn, and the first that is found there gives its meaning.
_MEANINGS = {
    "": r"%|процент|наценк|марж|прибыл|margin|profit|^(?:мин|макс|min|max|low|reorder|safety)|неснижаем|страхов"
    r"|резерв|reserved|брак|тн ?вэд|окпд|\bдн(?:ей|и|ях)\b|\bdays\b|оборачиваем|на начало|начальн|opening|ячейк",
    "rate": r"^курс\b|^(?:exchange |fx )?rate$|^fx\b",
    "expected": r"ожида\w+(?! кол)|^eta$|expected(?! q)|придет|прибудет|план\w* дата|дата\b.* план|срок поставки",
    "came": r"(?:дата|день) (?:факт\w* )?(?:прихода|поступлени|приемки|прибыти|поставки|получения партии)"
    r"|(?:arriv|receiv)\w* (?:date|on)|date (?:arrived|received)",
    "bought": r"(?:дата|день) (?:закуп|партии)|batch date",
    "pack_cost": rf"(?:цена|стоимость|price|{_BOUGHT}).*{_PACK}|{_PACK}\w* (?:price|cost)",
    "pack": rf"(?:^|\s)(?:в|во|per|in|in a) (?:одной |1 )?{_PACK}|{_PACK}\w* size|^кратность|^фасовка",
    "packs": r"^(?:(?:количество|кол во|число) )?(?:упаковок|коробок|коробов|ящиков|пачек)$|^(?:packs|boxes|cartons)$",
    "with_buyers": r"в пути.*(?:клиент|покупател|получател|возврат)",
    "on_the_way": r"в пути|едет|in transit|on the way|on order|incoming|ожида\w+ кол|expected q",
    "stock_value": rf"(?:сумм|стоимост|value).*{_LEFT}|{_LEFT}.*(?:сумм|стоимост|value|в деньгах|себест)",
    "unit_cost": rf"{_BOUGHT}.*{_EACH}|{_EACH}.*{_BOUGHT}",
    "batch_cost": rf"{_A_SUM}.*{_BOUGHT}|{_BOUGHT}.*{_A_SUM}|^стоимость (?:закуп|парти)|^(?:сумма|цена)(?: за)? парти",
    "cost": rf"(?:цена|price).*{_BOUGHT}|{_BOUGHT}.*(?:цена|price)"
    r"|^(?:полная |средняя )?(?:себест|себес\b|с с$|закупка|закуп\b|cost\b)",
    "stock": rf"{_LEFT}(?! code)",
    "arrived": r"^(?:пришло|приход|принято|поступило|получено|закуплено|куплено|received|purchased)\b",
    "to_order": r"^(?:заказать|к заказу|дозаказать|to order)\b",
    "place": r"^(?:название |наименование )?(?:склада?|место(?: хранения)?|локация|точка|филиал|магазин|где(?: лежит)?"
    r"|warehouse(?: name)?|location|store|place)$",
    "parent": r"родител|parent|(?:артикул|код) модели|style (?:code|number)|model (?:code|id)",
    "model": r"^(?:(?:название|наименование) модели|модель(?: товара)?|model(?: name)?|style|фасон)$",
    "category": r"^предмет$",
    "name": r"^вещь$",
    "for_reference": r"^(?:для справки|for reference only)$",
    "height": r"^рост$",
}
_OF_A_CODE = {"sku", "code", "id"}
_OF_OTHER_THINGS = {
    *("category", "colour", "size", "order", "invoice", "document", "customer", "tax", "country", "currency"),
    *("price", "cost", "line", "status", "unit", "piece", "name", "coupon", "other", "account", "date", "type"),
}
_A_SITE = re.compile(
    r"\b(?:сайт\w*|site|website|tilda|тильд\w+|shopify|woo\w*|insales|lamoda|ламод\w+|авито|avito|amazon|etsy|ebay"
    r"|мегамаркет\w*|nm ?id|nm|offer id)\b"
)
_YUAN = re.compile(r"\bюан|\brmb\b|\byuan\b")
_NOT_A_PLACE = re.compile(
    rf"{_LEFT}\w*|\b(?:количество|кол во|шт|штук|qty|quantity|units|товара?|на|в|по|in|at|on|к продаже|для продажи"
    r"|конец|конечный|closing|периода|дня|текущий|фактический|факт|свободный|current|level|count|всего|итого|общий|total"
    r"|учетный|учету|было|стало|прошлый|предыдущий|старый|новый|вчера|сегодня|сейчас)\b"
)
_A_TOTAL = re.compile(r"\b(?:всего|итого?|общ\w+|total|all|sum)\b")
_AVAILABLE = re.compile("доступн|свободн|available|на конец|конечн|closing|факт|стало|нов|сегодня|сейчас|текущ")
_FLAG_WORDS = {*FLAGS[True], *FLAGS[False], "есть", "в наличии", "нет в наличии", "instock", "outofstock", "под заказ"}


@lru_cache(maxsize=2000)
def _meaning_of(title: str) -> str | None:
    key = header_key(title)
    return next((meaning for meaning, words in _MEANINGS.items() if re.search(words, key)), None)


def meaning_of(column: SampleColumn) -> str:
    """A field of the plain layout, or the column's role among sales, or nothing."""
    meaning = _meaning_of(column.title)
    if meaning in ("expected", "came", "bought"):
        is_a_count = meaning == "expected" and column.is_whole and max(column.nonzero, default=0) < 30_000
        return "on_the_way" if is_a_count and column.distinct else meaning
    if meaning == "stock":
        return "" if _is_a_flag(column) else "stock_value" if currency_of(column.title) else meaning
    if meaning is None or (meaning == "cost" and column.guess.role == "cost_from"):
        return _kind_of_code(column) or (column.guess.role if column.guess.is_sure else "") or _loosely(column)
    return meaning or "unread"


def _is_a_flag(column: SampleColumn) -> bool:
    """«In stock?» is answered with 1 or 0."""
    words = {word.removesuffix(".0") for word in column.words} - {""}
    return column.title.rstrip().endswith("?") or (words <= _FLAG_WORDS and not words <= {"0", "1", "-"})


def _kind_of_code(column: SampleColumn) -> str:
    ideas, key = column.guess.ideas, header_key(column.title)
    if "barcode" in ideas or re.search(r"\bшк\b|баркод|бар код|штрих", key):
        return "barcode"
    if column.guess.role == "sku" and column.guess.is_sure:
        return "sku"
    if ideas & _OF_OTHER_THINGS or ("supplier" in ideas and "sku" not in ideas):
        return ""
    if names_a_channel(column.title):
        are_codes = column.is_text or (column.is_whole and min(column.nonzero, default=0) >= 100_000)
        return "code" if ideas & {*_OF_A_CODE, "number", "product"} or (are_codes and len(key.split()) < 3) else ""
    is_its_own = len(column.distinct) == sum(map(bool, column.words))
    return "code" if "sku" in ideas or ("code" in ideas and is_its_own) else ""


def _loosely(column: SampleColumn) -> str:
    """«Размер производителя», «Цвет ткани»: one unknown word does not hide these."""
    ideas = column.guess.ideas
    if ideas & _OF_A_CODE or not column.distinct or re.search("упаков|pack|скидк|габарит", fold(column.title)):
        return ""
    return next((idea for idea in ("size", "colour") if idea in ideas and not ideas & {"sum", "fee", "price"}), "")


def names_a_channel(title: str) -> bool:
    return bool(marketplace_in(title) or _A_SITE.search(header_key(title)))


def currency_of(title: str) -> str:
    if _YUAN.search(fold(title)):
        return "CNY"
    return currency_code("¥" if "¥" in title else header_currency(title))


def units_named(title: str) -> float:
    """«Цена за 100 шт»."""
    named = re.search(r"(?:за|per) ([1-9]\d{0,4})(?: ?(?:шт|ед|pcs|units|пар)|$)", fold(title))
    return float(named[1]) if named else 1


def place_in(title: str) -> str:
    """«Остаток Тула, шт» is of Тула, and «Остаток на 01.12.2026» names no place."""
    key = re.sub(r"\d+", " ", header_key(title)) if day_over_a_column(title) else header_key(title)
    kept = {word for word in _NOT_A_PLACE.sub(" ", key).split() if not is_a_month(word)}
    return " ".join(word for word in re.findall(r"[^\W_]+", title) if fold(word) in kept)


def is_a_total(title: str) -> bool:
    return _A_TOTAL.search(header_key(title)) is not None


def is_what_can_be_sold(title: str) -> bool:
    return _AVAILABLE.search(header_key(title)) is not None
