"""Exports that are known and not read, because any reading of them would mislead. Each refusal says what to send."""

from bot.files.reading.columns import Header, header_key, header_keys
from bot.files.refusals import Refused, Unrelated

_TELLING_HEADERS = {
    "ozon_realisation": ("Реализовано; Возвращено клиентом", "Реализовано на сумму; Возвращено на сумму"),
    "ozon_returns": ("Номер отправления; Дата возврата; Статус возврата",),
    "ozon_other_accruals": ("Дата начисления; Тип начисления",),
    "wildberries_summary": ("К перечислению за товар; Итого к оплате",),
    "amazon_settlement": ("settlement-id; amount-type", "settlement id; product sales"),
    "etsy_statement": ("Fees & Taxes; Net; Title",),
    "woocommerce_by_order": ("Order #; Product(s); Net Sales", "order_id; line_item_1"),
}


def refuse_if_unread(header: Header, file: str) -> None:
    keys = set(map(header_key, header.titles))
    for export, spellings in _TELLING_HEADERS.items():
        if any(keys.issuperset(header_keys(spelling)) for spelling in spellings):
            raise Unrelated(Refused(export, file=file))
