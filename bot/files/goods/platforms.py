"""The stock reports and product lists of Wildberries, Ozon, Яндекс Маркет and WooCommerce."""

import re
import zlib
from collections.abc import Iterator
from itertools import chain, pairwise, zip_longest
from typing import Annotated

import polars as pl

from bot.files.goods.facts import CODE_SEPARATOR, goods_frame
from bot.files.goods.rows import Facts, as_typed, barcodes_in, day_in_titles, thousandths
from bot.files.layout import Layout
from bot.files.reading.columns import Column, Header, header_of
from bot.files.reading.grid import Cells, filled_texts
from bot.files.reading.sheet import Sheet
from bot.files.reading.totals import is_totals_label, repeats_header
from bot.files.refusals import BadCell, NoData
from bot.shop.word_forms import fold

_HEADER_OF_TWO_ROWS_WITHIN = 6
_ROWS_OF_REMARKS = 3  # Ozon explains its columns under the header


class Listed:
    """A count is read as text, since a row of remarks may stand above the figures."""

    sku: Annotated[str, Column("code")]
    platform_id: Annotated[str, Column("barcode")]
    barcode: Annotated[str, Column("text")]
    name: Annotated[str, Column("label")]
    size: Annotated[str, Column("size")]
    colour: Annotated[str, Column("label")]
    brand: Annotated[str, Column("label")]
    category: Annotated[str, Column("label")]
    price: Annotated[int | None, Column("money")]
    stock: Annotated[str, Column("label")]
    moving: Annotated[str, Column("label")]  # on its way to the marketplace
    being_received: Annotated[str, Column("label")]


class WildberriesRow(Listed):
    sku: Annotated[str, Column("code", "Артикул продавца; Артикул поставщика")]
    platform_id: Annotated[str, Column("barcode", "Артикул WB; Код номенклатуры; Номенклатура")]
    barcode: Annotated[str, Column("text", "Баркод; Баркоды")]
    name: Annotated[str, Column("label", "Наименование; Название")]
    size: Annotated[str, Column("size", "Размер вещи; Размер")]
    colour: Annotated[str, Column("label", "Цвет")]
    brand: Annotated[str, Column("label", "Бренд")]
    category: Annotated[str, Column("label", "Предмет")]
    stock: Annotated[str, Column("label", "Всего находится на складах; Итого по складам")]
    with_buyers: Annotated[str, Column("label", "В пути до получателей; Товары в пути до клиента; В пути до клиента")]
    size_id: Annotated[str, Column("label", "Код размера (chrt_id); Код размера")]


class OzonRow(Listed):
    sku: Annotated[str, Column("code", "Артикул")]
    platform_id: Annotated[str, Column("barcode", "SKU; FBO OZON SKU ID; Ozon SKU")]
    barcode: Annotated[str, Column("text", "Barcode; Штрихкод; Штрихкод (Серийный номер / EAN)")]
    name: Annotated[str, Column("label", "Название товара; Наименование товара")]
    brand: Annotated[str, Column("label", "Бренд")]
    category: Annotated[str, Column("label", "Тип; Категория")]
    # What is sold by FBS lies in the owner's own store, and is counted there.
    stock: Annotated[
        str, Column("label", "Доступный к продаже товар; Доступно к продаже; Доступно к продаже по схеме FBO")
    ]
    moving: Annotated[str, Column("label", "Товары в пути; В поставках в пути")]
    being_received: Annotated[str, Column("label", "Готовим к продаже")]


class OzonProduct(OzonRow):
    product_id: Annotated[str, Column("label", "Ozon Product ID")]
    price: Annotated[int | None, Column("money", "Текущая цена с учетом скидки")]


class MarketRow(Listed):
    sku: Annotated[str, Column("code", "SHOP_SKU; Ваш SKU")]
    platform_id: Annotated[str, Column("barcode", "MARKET_SKU; SKU на Маркете; SKU на Яндексе")]
    name: Annotated[str, Column("label", "PRODUCT_NAME; Название товара")]
    stock: Annotated[str, Column("label", "AVAILABLE_FOR_ORDER; Доступно для заказа")]


def _attribute(number: int) -> tuple[Column, Column]:
    return (
        Column("word", f"Attribute {number} name; Название атрибута {number}; Имя атрибута {number}"),
        Column(
            "label", f"Attribute {number} value(s); Значения атрибутов {number}; Значение(-я) атрибута(-ов) {number}"
        ),
    )


class WooProduct(Listed):
    id: Annotated[str, Column("text", "ID")]
    type: Annotated[str, Column("word", "Type; Тип")]
    sku: Annotated[str, Column("code", "SKU; Артикул")]
    barcode: Annotated[str, Column("text", "GTIN, UPC, EAN, or ISBN; GTIN, UPC, EAN или ISBN")]
    name: Annotated[str, Column("label", "Name; Имя")]
    category: Annotated[str, Column("label", "Categories; Категории")]
    brand: Annotated[str, Column("label", "Brands; Бренды")]
    is_in_stock: Annotated[str, Column("label", "In stock?; В наличии?")]  # a flag, and no count
    stock: Annotated[str, Column("label", "Stock; Запасы")]
    price: Annotated[int | None, Column("money", "Regular price; Базовая цена")]
    parent: Annotated[str, Column("code", "Parent; Родительский")]
    attribute_1: Annotated[str, _attribute(1)[0]]
    value_1: Annotated[str, _attribute(1)[1]]
    attribute_2: Annotated[str, _attribute(2)[0]]
    value_2: Annotated[str, _attribute(2)[1]]
    attribute_3: Annotated[str, _attribute(3)[0]]
    value_3: Annotated[str, _attribute(3)[1]]


def _listing(sheet: Sheet, row: Listed, channel: str) -> dict[str, object]:
    texts = filled_texts(sheet.cells)
    if is_totals_label(texts[0]):
        raise NoData("totals")
    is_under_the_header = sheet.row_number <= sheet.header.row_number + _ROWS_OF_REMARKS
    has_words_for_figures = any(sum(map(str.isalpha, text)) > 6 for text in (row.stock, row.platform_id))
    if len(texts) == 1 or repeats_header(texts, sheet.header.titles) or (is_under_the_header and has_words_for_figures):
        raise NoData("remarks")
    barcode, *more = barcodes_in(sheet, row.barcode) or [""]
    platform_id = as_typed(row.platform_id)
    if not (row.sku or platform_id or barcode or row.name):
        raise BadCell("empty", "sku")
    return {
        **{name: getattr(row, name) for name in ("name", "size", "colour", "brand", "category", "price")},
        **{"row": sheet.row_number, "channel": channel, "platform_id": platform_id, "barcode": barcode},
        **{"sku": row.sku.removeprefix("'") or platform_id or barcode, "codes": CODE_SEPARATOR.join(more)},
    }


def _units(sheet: Sheet, row: Listed, field: str) -> int:
    try:
        return thousandths(sheet.readers.quantity(getattr(row, field)) or 0)
    except BadCell as error:
        error.field = field
        raise


def _report(sheet: Sheet) -> int:
    return zlib.crc32(sheet.grid.name.encode(errors="replace"))


def _counted_once(rows: Facts, counted: set[object]) -> Facts:
    """Ozon's workbook gives the same stock by product, by cluster and by warehouse. A ZIP may hold two cabinets."""
    own = {row["platform_id"] or row["sku"] for row in rows if row.get("fact") == "count"}
    if counted & own:
        stock = ("fact", "quantity", "place", "day", "report", "is_whole")
        return [{name: row[name] for name in row.keys() - stock} for row in rows if row.get("fact") != "transfer"]
    counted |= own
    return rows


def _marketplace(name: str, own_channel: str, row_class: type[Listed], *needed: str) -> Layout:
    def read(sheet: Sheet) -> Iterator[pl.DataFrame]:
        channel, day = sheet.choices.channel or own_channel, day_in_titles(sheet)

        def facts(row: Listed) -> Facts:
            listing = _listing(sheet, row, channel)
            if "stock" not in sheet.places:
                return [listing]
            there = listing | {"place": channel, "day": day, "report": _report(sheet)}
            count = there | {"fact": "count", "quantity": _units(sheet, row, "stock"), "is_whole": True}
            moving = _units(sheet, row, "moving") + _units(sheet, row, "being_received")
            return [count, *([there | {"fact": "transfer", "quantity": moving}] if moving else [])]

        if rows := list(chain.from_iterable(sheet.each(facts))):
            yield goods_frame(_counted_once(rows, sheet.shared.setdefault(f"stock at {channel} on {day}", set())))

    return Layout(name, "goods", row_class, read, needed=needed, channel=own_channel)


def _woocommerce(sheet: Sheet) -> Iterator[pl.DataFrame]:
    """A site sells from the owner's own store."""
    channel, codes = sheet.choices.channel or "WooCommerce", {}

    def facts(row: WooProduct) -> Facts:
        codes[f"id:{row.id}"] = row.sku or row.name
        listing = _listing(sheet, row, channel) | {"parent": row.parent}
        listing["category"] = row.category.split(",")[0].split(">")[-1].strip()
        for number in (1, 2, 3) if "variation" in row.type else ():
            title, value = getattr(row, f"attribute_{number}"), getattr(row, f"value_{number}")
            listing |= {field: value for field, words in _ATTRIBUTES.items() if re.search(words, title)}
        if fold(row.stock) in ("", "parent"):  # its stock is not kept, or is kept for the whole model
            return [listing]
        count = {"fact": "count", "quantity": _units(sheet, row, "stock"), "is_whole": True}
        return [listing | count | {"report": _report(sheet)}]

    rows, day = list(chain.from_iterable(sheet.each(facts))), day_in_titles(sheet)
    if rows:
        yield goods_frame(row | {"parent": codes.get(str(row["parent"]), row["parent"]), "day": day} for row in rows)


_ATTRIBUTES = {"size": "size|размер", "colour": "colou?r|цвет"}

LAYOUTS = (
    _marketplace(
        "wildberries_stock",
        "Wildberries",
        WildberriesRow,
        "stock",
        "platform_id|with_buyers",
        "sku|platform_id|barcode",
    ),
    _marketplace("wildberries_products", "Wildberries", WildberriesRow, "size_id", "sku", "platform_id", "barcode"),
    _marketplace("ozon_products", "Ozon", OzonProduct, "product_id", "sku"),
    _marketplace("ozon_stock", "Ozon", OzonRow, "stock", "sku", "platform_id"),
    _marketplace("yandex_market_stock", "Яндекс Маркет", MarketRow, "stock", "sku"),
    Layout(
        "woocommerce_products",
        "goods",
        WooProduct,
        _woocommerce,
        ("id", "type", "name", "is_in_stock|parent"),
        channel="WooCommerce",
    ),
)


def headers_of_two_rows(rows: list[Cells]) -> Iterator[Header]:
    """Ozon names a column in the lower row where the upper one names its group."""
    for number, (upper, lower) in enumerate(pairwise(rows[:_HEADER_OF_TWO_ROWS_WITHIN]), 2):
        pairs = zip_longest(upper, lower, fillvalue="")
        yield header_of([below if str(below).strip() else above for above, below in pairs], number)
