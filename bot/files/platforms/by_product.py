"""The marketplaces' reports of advertising and storage by product."""

from typing import Annotated

from bot.files.layout import Layout
from bot.files.plain.shares import Row, read_shares
from bot.files.reading.columns import Column

Money = int | None


class OzonPromotion(Row):
    date: Annotated[int | None, Column("days", "День; Дата")]
    sku: Annotated[str, Column("code", "Артикул")]
    platform_id: Annotated[str, Column("code", "SKU; Ozon ID; SKU в продвижении")]
    name: Annotated[str, Column("text", "Название товара")]
    ads: Annotated[Money, Column("money", "Расход, ₽, с НДС; Расход", like="расход(?: руб| р)? с ндс")]
    # An owner's own table may have «SKU» and «Расход» too.
    mark: Annotated[str, Column("text", "Инструмент; Место размещения; ДРР в продвижении, %; Расход, ₽, с НДС")]


class OzonPlacement(Row):
    date: Annotated[int | None, Column("days", "Дата")]
    sku: Annotated[str, Column("code", "Артикул")]
    platform_id: Annotated[str, Column("code", "SKU")]
    storage: Annotated[Money, Column("money", "Начисленная стоимость размещения")]


class WildberriesStorage(Row):
    date: Annotated[int | None, Column("days", "Дата; Дата расчёта")]
    sku: Annotated[str, Column("code", "Артикул продавца")]
    platform_id: Annotated[str, Column("barcode", "Артикул WB")]
    barcode: Annotated[str, Column("barcode", "Баркод")]
    size: Annotated[str, Column("size", "Размер")]
    storage: Annotated[Money, Column("money", "Сумма хранения")]


def _report(name: str, row: type[Row], channel: str, *needed: str) -> Layout:
    return Layout(name, "shares", row, read_shares, needed=needed, channel=channel, currency="RUB")


LAYOUTS = (
    _report("ozon_promotion", OzonPromotion, "Ozon", "platform_id", "ads", "mark"),
    _report("ozon_placement", OzonPlacement, "Ozon", "sku|platform_id", "storage"),
    _report("wildberries_storage", WildberriesStorage, "Wildberries", "platform_id", "storage"),
)
