"""The owner's own table of goods: a product list, a cost sheet, a table of codes, stock or purchases."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Annotated, Any

import polars as pl

from bot.files.goods.asking import GoodsAnswer, GoodsQuestion, GoodsRefused
from bot.files.goods.conflicts import check_links, with_models_named
from bot.files.goods.facts import CODE_SEPARATOR, goods_frame
from bot.files.goods.places import marketplace_in
from bot.files.goods.rows import Facts, as_typed, barcodes_in, day_in_titles, thousandths
from bot.files.goods.spreads import Spread
from bot.files.goods.titles import currency_of, units_named
from bot.files.layout import Layout
from bot.files.meaning.samples import SampleColumn
from bot.files.reading.columns import Column
from bot.files.reading.grid import filled_texts
from bot.files.reading.sheet import Sheet
from bot.files.reading.totals import is_totals_label, repeats_header
from bot.files.refusals import Answer, BadCell, NoData, Unsettled
from bot.shop.stored import DAY, DEFAULT_CURRENCY, SCALE
from bot.shop.word_forms import fold

_COSTS = ("cost", "pack_cost", "batch_cost")
_CALLED_OFF = re.compile(r"отмен|аннул|cancel|черновик|draft")
_NOT_YET = re.compile(
    r"пути|ожида|едет|заказ|отправл|отгруж|производ|пошив|таможн|^не |^not |transit|order|expect|ship|pending"
)
_CAME = re.compile(
    r"получ|приш|прин|поступ|прибы|достав|склад|оприход|закрыт|заверш|выполн|receiv|arriv|deliver|done|complet"
)


class Row:
    sku: Annotated[str, Column("code")]
    barcode: Annotated[str, Column("text")]
    name: Annotated[str, Column("text")]
    model: Annotated[str, Column("label")]
    parent: Annotated[str, Column("code")]
    size: Annotated[str, Column("size")]
    colour: Annotated[str, Column("label")]
    brand: Annotated[str, Column("label")]
    category: Annotated[str, Column("label")]
    service: Annotated[bool | None, Column("flag")]
    price: Annotated[int | None, Column("money")]
    cost: Annotated[int | None, Column("money")]
    pack_cost: Annotated[int | None, Column("money")]
    batch_cost: Annotated[int | None, Column("money")]  # of the row's whole quantity
    pack: Annotated[float | None, Column("quantity")]  # the units in one
    cost_from: Annotated[int | None, Column("moment")]
    currency: Annotated[str, Column("word")]
    rate: Annotated[int | None, Column("money")]
    stock: Annotated[float | None, Column("quantity_left")]
    on_the_way: Annotated[float | None, Column("quantity")]
    place: Annotated[str, Column("label")]
    date: Annotated[int | None, Column("moment")]
    quantity: Annotated[float | None, Column("quantity")]
    packs: Annotated[float | None, Column("quantity")]
    expected: Annotated[int | None, Column("moment")]
    came: Annotated[int | None, Column("moment")]
    status: Annotated[str, Column("word")]
    supplier: Annotated[str, Column("label")]
    for_reference: Annotated[str, Column("label")]  # in Polka's own workbook; it says nothing


@dataclass(frozen=True)
class _Shape:
    codes: Sequence[str] = ()  # fields
    spreads: Mapping[str, Spread] = field(default_factory=dict)
    holds_purchases: bool = False
    is_on_the_way: bool = False  # by its title

    def read(self, sheet: Sheet) -> Iterator[pl.DataFrame]:
        reader = _Reader(sheet, self)
        facts = with_models_named(list(chain.from_iterable(sheet.each(reader.facts))))
        check_links(facts, sheet.grid.name)
        reader.finish(facts)
        if facts:
            yield goods_frame(facts)


GOODS_TABLE = Layout("goods", "goods", Row, _Shape().read)


def layout_with(
    fields: dict[str, SampleColumn],
    codes: Sequence[SampleColumn],
    spreads: Mapping[SampleColumn, Spread],
    *,
    holds_purchases: bool = False,
    is_on_the_way: bool = False,
) -> Layout:
    """With a field for each further code and each column of quantities, which are added to `fields`."""
    of_codes = {f"code {column.place}": column for column in codes}
    of_counts = {f"count {column.place}": column for column in spreads}
    fields |= of_codes | of_counts
    more = dict.fromkeys(of_codes, Annotated[str, Column("code")]) | dict.fromkeys(
        of_counts, Row.__annotations__["stock"]
    )
    shape = _Shape(list(of_codes), dict(zip(of_counts, spreads.values(), strict=True)), holds_purchases, is_on_the_way)
    name = "purchases" if holds_purchases else "stock" if spreads or "stock" in fields else "goods"
    return replace(GOODS_TABLE, name=name, row=type("Row", (Row,), {"__annotations__": more}), read=shape.read)


def _day(moment: int | None) -> int | None:
    return None if moment is None else moment // DAY


class _Reader:
    def __init__(self, sheet: Sheet, shape: _Shape) -> None:
        self._sheet, self._shape = sheet, shape
        self._day = day_in_titles(sheet)
        titled = marketplace_in(sheet.grid.sheet_title) or marketplace_in(sheet.grid.name)
        self._place = sheet.choices.channel or titled
        self._currency = next((currency_of(sheet.title_of(name)) for name in _COSTS if name in sheet.places), "")
        self._units_in_a_cost = units_named(sheet.title_of("cost")) if "cost" in sheet.places else 1.0
        self._converted: set[str] = set()
        self._above: dict[str, Any] = {}
        self._said: dict[tuple[object, ...], tuple[object, list[str]]] = {}

    def facts(self, row: Row) -> Facts:
        goods = self._goods(row)
        for name in ("price", *_COSTS, "pack", "rate", "on_the_way"):
            if (value := getattr(row, name)) is not None and value < 0:
                raise BadCell("negative", name, value if isinstance(value, float) else Decimal(value) / SCALE)
        if self._shape.holds_purchases:
            return self._purchases(row, goods)
        listed = goods | {"price": row.price, "service": row.service, "cost_from": _day(row.cost_from)}
        listed |= self._cost(row, row.quantity or row.stock)
        self._is_new(goods, "cost", listed["cost"], listed["cost_from"])
        self._is_new(goods, "price", row.price, row.place, row.cost_from)
        movements = self._counts(row, goods)
        if row.on_the_way is not None:
            expected = {"quantity": thousandths(row.on_the_way), "day": _day(row.expected), "is_expected": True}
            movements.append(goods | expected | {"fact": "purchase"})
        tells_more = (
            any(listed[name] is not None for name in ("price", "cost", "service")) or row.model or goods["codes"]
        )
        return [listed, *movements] if tells_more or not movements else movements

    def _goods(self, row: Row) -> dict[str, Any]:
        sheet, texts = self._sheet, filled_texts(self._sheet.cells)
        cells = [row.sku, *(getattr(row, name) for name in self._shape.codes)]
        codes = [as_typed(code.removeprefix("'")) for cell in cells for code in cell.split("; ") if code]
        barcode, *barcodes = barcodes_in(sheet, row.barcode) or [""]
        sku, *others = list(dict.fromkeys(codes)) or [""]
        has_a_code = bool(sku or barcode)
        if is_totals_label(sku or row.name or row.model or texts[0]):
            raise NoData("totals")
        if len(texts) == 1 or repeats_header(texts, sheet.header.titles):
            raise NoData("remarks")
        if row.size and not (has_a_code or row.name or row.model or row.barcode) and self._above:
            # A model is written once, often in a merged cell, beside the rows of its sizes.
            above = self._above | {"row": sheet.row_number, "size": row.size}
            self._above = above | {"colour": row.colour or above["colour"]}
            return self._above
        if not (has_a_code or row.name or row.model):
            if row.barcode:
                raise BadCell("mangled", "barcode", row.barcode)
            raise BadCell("empty", next(name for name in ("sku", "name", "barcode", "model") if name in sheet.places))
        goods = {
            **{name: getattr(row, name) for name in ("parent", "size", "colour", "brand", "category")},
            **{
                "row": sheet.row_number,
                "sku": sku,
                "barcode": barcode,
                "codes": CODE_SEPARATOR.join(others + barcodes),
            },
            # With no code beside it, a model's name only says which goods are meant.
            **{
                "name": row.name or ("" if has_a_code else row.model),
                "model": row.model if has_a_code or row.name else "",
            },
        }
        # A barcode, or a code beside others, is of that one size.
        self._above = {} if barcode or others else goods
        return goods

    def _is_new(self, goods: dict[str, Any], name: str, value: object, *occasion: object) -> bool:
        """False for a row that only repeats an earlier one. Rows that differ in more than a count are lots of it."""
        if value is None:
            return False
        key = fold(goods["sku"] or goods["barcode"] or goods["name"])
        about = (key, *(goods[part] for part in ("barcode", "codes", "size", "colour")), name, *occasion)
        rest = [str(cell) for place, cell in enumerate(self._sheet.cells) if place != self._sheet.places.get(name)]
        if about not in self._said:
            self._said[about] = (value, rest)
            return True
        first, its_rest = self._said[about]
        if name == "stock" and rest != its_rest:
            return True
        if first != value:
            raise BadCell("listed_twice", name, goods["sku"] or goods["name"] or goods["barcode"])
        return False

    def _cost(self, row: Row, units: float | None) -> dict[str, object]:
        given, per = row.cost, self._units_in_a_cost
        if given is None and row.pack_cost is not None:
            given, per = row.pack_cost, row.pack or 0
            if not per:
                raise BadCell("empty", "pack")
        elif given is None and units:
            given, per = row.batch_cost, abs(units)
        if given is None:
            return {"cost": None}
        currency = currency_of(row.currency) or row.currency.upper()[:20] or self._currency
        rate = Fraction(row.rate, SCALE) if row.rate else Fraction(self._sheet.choices.rate or 0)
        if not rate or (currency == DEFAULT_CURRENCY and not self._sheet.choices.rate):
            if not rate and "rate" in self._sheet.places and not currency:
                raise BadCell("empty", "rate")
            return {"cost": round(given / Fraction(str(per))), "currency": currency}
        self._converted.add("" if row.rate else currency)
        return {"cost": round(given * rate / Fraction(str(per)))}

    def _counts(self, row: Row, goods: dict[str, Any]) -> Facts:
        count = goods | {"fact": "count", "place": row.place or self._place, "day": _day(row.date) or self._day}
        if not self._shape.spreads:
            is_new = self._is_new(goods, "stock", row.stock, count["place"], count["day"])
            return [count | {"quantity": thousandths(row.stock or 0)}] if is_new else []
        return self._spread(row, count)

    def _spread(self, row: Row, fact: dict[str, Any]) -> Facts:
        """An empty cell is none at that place, and says nothing of a size or a day."""
        made = []
        for name, spread in self._shape.spreads.items():
            units = getattr(row, name)
            if units is not None or not (spread.size or spread.day):
                own = {part: value for part in ("place", "size", "day") if (value := getattr(spread, part))}
                made.append(fact | own | {"quantity": thousandths(units or 0)})
        return made

    def _purchases(self, row: Row, goods: dict[str, Any]) -> Facts:
        if _CALLED_OFF.search(row.status):
            raise NoData("cancelled_purchases")
        is_expected = self._is_expected(row)
        told_day = row.expected or row.came if is_expected else row.came or row.expected or row.date
        purchase = goods | {
            "fact": "purchase",
            "is_expected": is_expected,
            "place": row.place,
            "supplier": row.supplier,
        }
        purchase |= {"day": _day(told_day) or (None if is_expected else self._day), "price": row.price}
        units = row.quantity if row.quantity is not None or row.packs is None else row.packs * (row.pack or 0)
        if self._shape.spreads:
            made = self._spread(row, purchase)
            units = sum(getattr(row, name) or 0 for name in self._shape.spreads)
        elif units is None or (row.packs and not units):
            raise BadCell("empty", "pack" if row.packs else "quantity" if "quantity" in self._sheet.places else "packs")
        elif units < 0:
            raise BadCell("negative", "quantity", units)
        else:
            made = [purchase | {"quantity": thousandths(units)}]
        cost = self._cost(row, units)
        return [fact | cost if fact["quantity"] and cost["cost"] else fact for fact in made]

    def _is_expected(self, row: Row) -> bool:
        places = self._sheet.places
        if _NOT_YET.search(row.status) or _CAME.search(row.status):
            return _NOT_YET.search(row.status) is not None
        if "came" in places and ("expected" in places or "date" in places):
            return row.came is None
        return "expected" in places or self._shape.is_on_the_way or ("came" in places and row.came is None)

    def finish(self, facts: Facts) -> None:
        sheet = self._sheet
        if len(named := self._converted - {""}) > 1:
            raise GoodsRefused("several_currencies", file=sheet.grid.name, currencies=", ".join(sorted(named)))
        unconverted = {str(fact["currency"]) for fact in facts if fact.get("currency")}
        if self._converted:
            sheet.readers.currencies.clear()
        elif not unconverted and len(sheet.readers.currencies) == 1:  # a sign in the cells
            for fact in facts:
                fact["currency"] = "" if fact.get("cost") is None else min(sheet.readers.currencies)
        sheet.readers.currencies |= unconverted
        self._check_other_sheets(facts)

    def _check_other_sheets(self, facts: Facts) -> None:
        """Two sheets that count the same goods may be two stores, or one store twice."""
        sheet = self._sheet
        parts = ("sku", "barcode", "name", "size", "place", "day")
        counted = {tuple(fact[part] for part in parts) for fact in facts if fact.get("fact") == "count"}
        earlier = sheet.shared.setdefault("counted", set())
        if counted & earlier and sheet.choices.sheets.get(sheet.grid.key) != "stock":
            options = {kind: (f"--sheet={sheet.grid.key}={kind}",) for kind in ("stock", "skip")}
            answers = [GoodsAnswer("another_store", options["stock"]), Answer("skip_sheet", options["skip"])]
            raise Unsettled(sheet.grid.name, GoodsQuestion("counted_twice", answers))
        earlier |= counted
