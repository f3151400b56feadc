"""Tells a plain table of advertising or storage by product."""

import re

from bot.files.meaning.money import PRICES, TOTALS
from bot.files.meaning.sales import months_in
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.plain.shares import KINDS
from bot.files.reading.columns import header_key
from bot.files.reading.dates import days_named
from bot.files.statuses import names_sales

_TITLES = {
    "ads": re.compile(r"реклам|продвижени|кампани|campaign|\bads?\b|advertis", re.I),
    "storage": re.compile(r"\bхранени|storage", re.I),
}
_OF_A_CAMPAIGN = re.compile(r"\b(?:клики|кликов|показы|показов|ctr|cpc|cpm|дрр|clicks|impressions)\b")
_FIRST_DAY = re.compile(r"(?:дата |период )?(?:с|от|начал[оа])(?: периода)?|from|start(?: date)?")
_LAST_DAY = re.compile(r"(?:дата |период )?(?:по|до|кон(?:ец|ца)|окончани[ея])(?: периода)?|to|end(?: date)?")


def share_places(sample: Sample) -> dict[str, int] | None:
    """None if the table is of another kind."""
    if sample.said_to_hold or sample.given.keys() - {"date", "sku", "name", "channel", *KINDS}:
        return None
    named = _named_spending(sample)
    goods = {
        "sku": sample.with_role("sku", sure=None),
        "barcode": sample.with_role("barcode"),
        # Over a bare sum, a bare name may be a campaign's.
        "name": sample.with_role("name", "bare_name") if named else sample.with_role("name"),
    }
    spent = named or _bare_spending(sample)
    if not spent or not (any(goods.values()) or sample.first_of("sku", "name")) or _is_of_more(sample, spent):
        return None
    details = {field: sample.with_role(field) for field in ("size", "colour", "channel", "currency")}
    found = {field: columns[0] for field, columns in (goods | details | _days(sample)).items() if columns}
    return {field: column.place for field, column in (found | spent | sample.given).items()}


def _named_spending(sample: Sample) -> dict[str, SampleColumn]:
    spent: dict[str, SampleColumn] = {}
    for kind in KINDS:
        named = [column for column in sample.with_role(kind, sure=None) if column.is_numeric]
        if column := sample.given.get(kind) or next(iter(named), None):
            spent[kind] = column
    return spent


def _bare_spending(sample: Sample) -> dict[str, SampleColumn]:
    """«Расход» where anything names the kind. «Сумма» may be takings, so only the title may speak for it."""
    title = " ".join((sample.file_title, sample.grid.sheet_title, *sample.preamble))
    if sums := [column for column in sample.with_role("expense_sum", "expense", sure=None) if column.is_numeric]:
        title = " ".join((title, *sample.header.titles))
    elif not names_sales(title) and not sample.with_role("quantity", "order"):
        sums = [column for column in sample.with_role("amount") if column.guess.ideas <= {"sum", "money"}]
    kinds = ["ads"] if _counts_clicks(sample) else [kind for kind, words in _TITLES.items() if words.search(title)]
    return {kinds[0]: sums[0]} if len(kinds) == 1 and sums else {}


def _is_of_more(sample: Sample, spent: dict[str, SampleColumn]) -> bool:
    """Sales, stock or expenses may have a column of advertising. A campaign's report has the sales that it brought."""
    if sample.with_role("status", "fee", "cost") or any(column.is_text for column in sample.with_role("expense")):
        return True
    figures = sample.with_role("quantity", "order", "stock", "line_cost", "logistics", *PRICES, *TOTALS)
    return any(column not in spent.values() for column in figures) and not _counts_clicks(sample)


def _counts_clicks(sample: Sample) -> bool:
    return any(_OF_A_CAMPAIGN.search(header_key(title)) for title in sample.header.titles)


def _days(sample: Sample) -> dict[str, list[SampleColumn]]:
    def headed(shape: re.Pattern[str]) -> list[SampleColumn]:
        return [column for column in sample.free() if shape.fullmatch(header_key(column.title)) and column.is_dates]

    if headed(_FIRST_DAY) and headed(_LAST_DAY):
        return {"date": headed(_FIRST_DAY), "until": headed(_LAST_DAY)}
    spans = [c for c in sample.free() if c.looks(lambda cell: days_named(str(cell)) is not None) and not c.is_numeric]
    return {"date": [*sample.with_role("date"), *months_in(sample), *spans]}
