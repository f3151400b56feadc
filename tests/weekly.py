"""A Wildberries seller whose weeks are all alike, so that a change can be worked out on paper.

Each day five coats at 4,000 and five scarves at 1,000 are bought out, and one of each is not. That is 175,000 a week,
with a commission of 20% and 50 for every parcel.
"""

from datetime import date, timedelta

from tests.shops import as_csv

LAST_MONDAY = date(2026, 3, 9)  # of the last whole week before NOW
COSTS = "sku,cost\nCOAT,1500\nSCARF,300\n"
_HEADER = [
    "Srid",
    "Артикул поставщика",
    "Название",
    "Тип документа",
    "Обоснование для оплаты",
    "Дата продажи",
    "Кол-во",
    "Цена розничная с учетом согласованной скидки",
    "Вайлдберриз реализовал Товар (Пр)",
    "К перечислению Продавцу за реализованный Товар",
    "Услуги по доставке товара покупателю",
    "Общая сумма штрафов",
    "Удержания",
    "Хранение",
    "Виды логистики, штрафов и доплат",
]


def report(
    back=0, *, rate=20, delivery=50, storage=300, sold=5, refused=1, coat=4000, returned=0, fine=None, taken=None
):
    """The week `back` weeks before the last. `returned` are coats a day; a `fine` or `taken` is a reason and a sum."""
    monday, rows = LAST_MONDAY - timedelta(weeks=back), []
    for day in (monday + timedelta(step) for step in range(7)):
        for sku, name, price in (("COAT", "Пальто", coat), ("SCARF", "Шарф", 1000)):
            for number in range(sold + refused):
                order, money = [f"{sku}{day}-{number}", sku, name], [1, price, price, price * (100 - rate) / 100]
                purpose = "К клиенту при продаже" if number < sold else "К клиенту при отмене"
                rows.append([*order, "", "Логистика", day, 0, 0, 0, 0, delivery, 0, 0, 0, purpose])
                if number < sold:
                    rows.append([*order, "Продажа", "Продажа", day, *money, 0, 0, 0, 0, ""])
                if number < returned and sku == "COAT":
                    rows.append([*order, "Возврат", "Возврат", day, *money, 0, 0, 0, 0, ""])
        rows.append(["", "", "", "", "Хранение", day, 0, 0, 0, 0, 0, 0, 0, storage, ""])
    if fine:
        rows.append(["", "", "", "", "Штраф", monday, 0, 0, 0, 0, 0, fine[1], 0, 0, fine[0]])
    if taken:
        rows.append(["", "", "", "", "Удержание", monday, 0, 0, 0, 0, 0, 0, taken[1], 0, taken[0]])
    return as_csv([_HEADER, *rows], delimiter=";")


def ordinary(first_back, last_back):
    return [report(back) for back in range(first_back, last_back - 1, -1)]
