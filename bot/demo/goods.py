"""What the demo shop sells, what it has in stock, and what is on its way."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from bot.files.goods.facts import CODE_SEPARATOR, goods_frame
from bot.shop.stored import QUANTITY_SCALE, SCALE, day_number

_MARKETPLACES = ("Ozon", "Wildberries")
_ROBES_COME_IN_DAYS, _WEEKS_COUNTED = 9, 18
_FORTNIGHT, _SOLD_OUT_A_WEEK_BEFORE = 14, 7


class Good(NamedTuple):
    sku: str
    name: str
    category: str
    price: int
    cost: int
    stock: int
    popularity: float
    peak_month: int | None = None
    views_per_sale: int = 25


GOODS = (
    Good("A", "Шпагат", "Дача", 120, 48, 340, 6, 5),
    Good("B", "Семена", "Дача", 80, 26, 520, 7, 4),
    Good("DA-1", "Лейка садовая", "Дача", 790, 360, 64, 3, 6),
    Good("DA-2", "Секатор", "Дача", 1290, 610, 38, 2, 5),
    Good("DA-3", "Перчатки садовые", "Дача", 260, 95, 210, 4, 5),
    Good("PO-1", "Кружка белая", "Посуда", 490, 170, 180, 8),
    Good("PO-2", "Кружка синяя", "Посуда", 540, 190, 9, 7),
    Good("PO-3", "Кружка с ёлкой", "Посуда", 590, 210, 150, 4, 12),
    Good("PO-4", "Чайник заварочный", "Посуда", 1890, 870, 55, 4),
    Good("PO-5", "Тарелка керамическая", "Посуда", 690, 280, 160, 5),
    Good("PO-6", "Доска разделочная", "Посуда", 990, 1040, 240, 3),  # sold at a loss
    Good("PO-7", "Поднос бамбуковый", "Посуда", 1590, 690, 42, 0),  # dead stock
    Good("TE-1", "Плед шерстяной", "Текстиль", 3490, 1750, 7, 4, 11),
    Good("TE-2", "Полотенце льняное", "Текстиль", 750, 310, 190, 6),
    Good("TE-3", "Скатерть", "Текстиль", 2290, 1050, 45, 2),
    Good("TE-4", "Подушка декоративная", "Текстиль", 1390, 590, 80, 3, 10),
    Good("DE-1", "Свеча ароматическая", "Декор", 650, 190, 260, 8, 12),
    Good("DE-2", "Ваза стеклянная", "Декор", 1690, 720, 48, 0.6, 3, views_per_sale=400),
    Good("DE-3", "Лампа настольная", "Декор", 3190, 1640, 40, 2),
    Good("DE-4", "Гирлянда", "Декор", 890, 340, 170, 3, 12),
    Good("DE-5", "Фоторамка латунная", "Декор", 1190, 520, 85, 0),  # dead stock
    Good("HR-1", "Корзина плетёная", "Хранение", 1490, 640, 66, 3),
    Good("HR-2", "Банка для круп", "Хранение", 420, 150, 230, 5),
    Good("HR-3", "Полка настенная", "Хранение", 2490, 1180, 35, 2),
)
ROBE = Good("TE-5", "Халат вафельный", "Текстиль", 2490, 980, 0, 0)  # sold by size, under a code for each channel


class Robe(NamedTuple):
    colour: str
    size: str
    code: str
    barcode: str
    popularity: float
    stock: dict[str, int]  # by place; the owner's own store has no name
    on_the_way: int = 0

    def listing(self, channel: str) -> dict[str, object]:
        """As that channel's files have it."""
        if channel == "Wildberries":
            card = {"sku": f"HALAT-{self.code}", "name": "Халат вафельный банный"}
            return card | {"size": self.size, "barcode": self.barcode}
        if channel == "Ozon":
            return {"sku": self.ozon_code, "name": f"{ROBE.name}, {self.colour}, размер {self.size}"}
        return {"sku": self.sku, "name": f"{ROBE.name} {self.colour} {self.size}"}

    @property
    def sku(self) -> str:
        return f"{ROBE.sku}-{self.code}-{self.size}"

    @property
    def ozon_code(self) -> str:
        return f"halat_{self.code}_{self.size}".lower()


ROBES = (
    Robe("бежевый", "S", "BEG", "2000000000015", 11, {"": 14, "Ozon": 4, "Wildberries": 3}),
    Robe("бежевый", "M", "BEG", "2000000000022", 25, {"": 11, "Ozon": 5, "Wildberries": 0}),
    Robe("бежевый", "L", "BEG", "2000000000039", 19, {"": 6, "Ozon": 2, "Wildberries": 3}, on_the_way=10),
    Robe("серый", "S", "GRY", "2000000000046", 9, {"": 12, "Ozon": 3, "Wildberries": 4}),
    Robe("серый", "M", "GRY", "2000000000053", 20, {"": 9, "Ozon": 1, "Wildberries": 4}),
    Robe("серый", "L", "GRY", "2000000000060", 16, {"": 5, "Ozon": 3, "Wildberries": 2}, on_the_way=10),
)


def sold_out_on(day: date) -> set[str]:
    """The codes of robes. The larger sizes run out in turn, so that any date has one to show and the past stays."""
    turns = [robe.sku for robe in ROBES if robe.size != "S"]
    return {turns[(day.toordinal() + ahead) // _FORTNIGHT % len(turns)] for ahead in (0, _SOLD_OUT_A_WEEK_BEFORE)}


def goods_on(today: date) -> pl.DataFrame:
    """The owner's table of goods, that day's counts, and the purchases that are expected."""
    return goods_frame([*_listed(), *_counts(today), *_expected(today)])


def _listed() -> Iterator[dict[str, object]]:
    def row(good: Good) -> dict[str, object]:
        return {"category": good.category, "price": good.price * SCALE, "cost": good.cost * SCALE}

    yield from (row(good) | {"sku": good.sku, "name": good.name} for good in GOODS)
    for robe in ROBES:
        codes = CODE_SEPARATOR.join([robe.ozon_code, f"HALAT-{robe.code}"])
        variant = {"sku": robe.sku, "colour": robe.colour, "size": robe.size, "barcode": robe.barcode, "codes": codes}
        yield row(ROBE) | variant | {"model": ROBE.name, "parent": ROBE.sku}


def _counts(today: date) -> Iterator[dict[str, object]]:
    for good in GOODS:
        at_each = good.stock // 4
        yield from _count(good.sku, today, dict.fromkeys(_MARKETPLACES, at_each) | {"": good.stock - 2 * at_each})
    # The robes are counted every week, so that their days sold out are known.
    for day in (today - timedelta(weeks=back) for back in range(_WEEKS_COUNTED)):
        for robe in ROBES:
            yield from _count(
                robe.sku, day, dict.fromkeys(robe.stock, 0) if robe.sku in sold_out_on(day) else robe.stock
            )


def _count(sku: str, day: date, by_place: dict[str, int]) -> Iterator[dict[str, object]]:
    for place, units in by_place.items():
        yield {"fact": "count", "sku": sku, "place": place, "quantity": units * QUANTITY_SCALE, "day": day_number(day)}


def _expected(today: date) -> Iterator[dict[str, object]]:
    due = {"fact": "purchase", "is_expected": True, "day": day_number(today) + _ROBES_COME_IN_DAYS}
    yield from (
        due | {"sku": robe.sku, "quantity": robe.on_the_way * QUANTITY_SCALE} for robe in ROBES if robe.on_the_way
    )
