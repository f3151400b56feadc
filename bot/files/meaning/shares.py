"""Tells a plain table of advertising or storage by product."""

import re

from bot.files.meaning.money import PRICES, TOTALS
from bot.files.meaning.sales import months_in
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.plain.shares import KINDS
from bot.files.reading.columns import header_key
from bot.files.reading.dates import days_named

_TITLES = {
    "ads": re.compile(r"реклам|продвижени|кампани|campaign|\bads?\b|advertis", re.I),
    "storage": re.compile(r"\bхранени|storage", re.I),
}
_OF_A_CAMPAIGN = re.compile(r"\b(?:клики|кликов|показы|показов|ctr|cpc|cpm|дрр|clicks|impressions)\b")
_FIRST_DAY = re.compile(r"(?:дата |период )?(?:с|от|начал[оа])(?: периода)?|from|start(?: date)?")
_LAST_DAY = re.compile(r"(?:дата |период )?(?:по|до|кон(?:ец|ца)|окончани[ея])(?: периода)?|to|end(?: date)?")
_OF_OTHER_TABLES = ("order", "stock", "cost", "line_cost", "fee", "logistics", "status", *PRICES)


def share_places(sample: Sample) -> dict[str, int] | None:
    """None if the table is of another kind. Sales or stock with a column of advertising are that."""
    if sample.said_to_hold or sample.given.keys() - {"date", "sku", "name", "channel", *KINDS}:
        return None
    goods = {
        "sku": sample.with_role("sku", sure=None),
        "barcode": sample.with_role("barcode"),
        "name": sample.with_role("name") or ([] if sample.with_role("sku") else sample.with_role("bare_name")),
    }
    is_of_campaigns = any(_OF_A_CAMPAIGN.search(header_key(column.title)) for column in sample.columns)
    has_goods = any(goods.values()) and (goods["sku"] or goods["barcode"] or sample.with_role("name"))
    if not (has_goods or sample.first_of("sku", "name")) or any(
        column.is_text for column in sample.with_role("expense")
    ):
        return None
    if not (spent := _spending(sample, is_of_campaigns=is_of_campaigns)):
        return None
    others = [
        column for column in sample.with_role("quantity", *TOTALS, *_OF_OTHER_TABLES) if column not in spent.values()
    ]
    if others and not (is_of_campaigns and not sample.with_role("status", "fee", "cost")):
        return None
    details = {field: sample.with_role(field) for field in ("size", "colour", "channel", "currency")}
    found = {field: columns[0] for field, columns in (goods | details | _days(sample)).items() if columns}
    return {field: column.place for field, column in (found | spent | sample.given).items()}


def _spending(sample: Sample, *, is_of_campaigns: bool) -> dict[str, SampleColumn]:
    """Columns that name their kind, or else a bare sum in a table whose title or other columns do."""
    spent: dict[str, SampleColumn] = {}
    for kind in KINDS:
        named = [column for column in sample.with_role(kind, sure=None) if column.is_numeric]
        if column := sample.given.get(kind) or next(iter(named), None):
            spent[kind] = column
    if spent:
        return spent
    titles = " ".join((sample.file_title, sample.grid.sheet_title, *sample.preamble, *sample.header.titles))
    kinds = ["ads"] if is_of_campaigns else [kind for kind, words in _TITLES.items() if words.search(titles)]
    bare_sums = [column for column in sample.with_role("amount") if column.guess.ideas <= {"sum", "money"}]
    sums = [c for c in (*sample.with_role("expense_sum", "expense", sure=None), *bare_sums) if c.is_numeric]
    is_of_sales = is_of_campaigns and sums and sums[0] in bare_sums and sample.with_role("quantity", "order")
    return {kinds[0]: sums[0]} if len(kinds) == 1 and sums and not is_of_sales else {}


def _days(sample: Sample) -> dict[str, list[SampleColumn]]:
    def headed(shape: re.Pattern[str]) -> list[SampleColumn]:
        return [column for column in sample.free() if shape.fullmatch(header_key(column.title)) and column.is_dates]

    if headed(_FIRST_DAY) and headed(_LAST_DAY):
        return {"date": headed(_FIRST_DAY), "until": headed(_LAST_DAY)}
    spans = [c for c in sample.free() if c.looks(lambda cell: days_named(str(cell)) is not None) and not c.is_numeric]
    return {"date": [*sample.with_role("date"), *months_in(sample), *spans]}
