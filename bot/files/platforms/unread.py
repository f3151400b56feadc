"""Exports that are known and not read, because any reading of them would mislead. Each refusal says what to send."""

from bot.files.reading.columns import Header, header_key, header_keys
from bot.files.refusals import Refused

_TELLING_HEADERS = {
    "ozon_realisation": ("Реализовано; Возвращено клиентом", "Реализовано на сумму; Возвращено на сумму"),
    "ozon_returns": ("Номер отправления; Дата возврата; Статус возврата",),
    "ozon_other_accruals": ("Дата начисления; Тип начисления",),
    "wildberries_summary": ("К перечислению за товар; Итого к оплате",),
    "wildberries_other_weekly": ("Обоснование для оплаты; Тип документа", "Обоснование для оплаты; Srid"),
    "wildberries_orders": (
        *("Артикул WB; Дата оформления заказа", "Артикул WB; Статус заказа", "Артикул WB; ID заказа"),
        "Статус заказа; Дата текущего статуса; Артикул продавца",
    ),
    "wildberries_spending": ("ID кампании; Дата списания", "Кампания; Дата списания; Источник списания"),
    "yandex_market_other": ("ID бизнес-аккаунта; Номер заказа",),
    "amazon_settlement": ("settlement-id; amount-type", "settlement id; product sales"),
    "etsy_statement": ("Fees & Taxes; Net; Title",),
    "woocommerce_by_order": ("Order #; Product(s); Net Sales", "order_id; line_item_1"),
}


def why_unread(header: Header, file: str) -> Refused | None:
    keys = set(map(header_key, header.titles))
    for export, spellings in _TELLING_HEADERS.items():
        if any(keys.issuperset(header_keys(spelling)) for spelling in spellings):
            return Refused(export, file=file)
    return None
