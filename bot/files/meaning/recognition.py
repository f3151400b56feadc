"""From a file's grids to the layout and the columns of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from bot.files.choices import Choices
from bot.files.goods.asking import is_about_costs
from bot.files.goods.platforms import headers_of_two_rows
from bot.files.layout import Layout
from bot.files.meaning.header_rows import find_header, late_header_row
from bot.files.meaning.lookups import with_lookups
from bot.files.meaning.monthly_expenses import months_by_place
from bot.files.meaning.plain_kinds import find_fields, resembles_sales
from bot.files.meaning.sales import implied_statuses
from bot.files.meaning.samples import Sample
from bot.files.meaning.shares import share_places
from bot.files.meaning.summaries import check_for_expense_summaries, check_for_summaries
from bot.files.meaning.titles import check_holds_sales, check_title_has_no_scale, holds_returns, skipping
from bot.files.meaning.vocabulary import NO_FIGURES, guess_role
from bot.files.meaning.wide_expenses import wide_places
from bot.files.plain.expenses import EXPENSES, monthly_layout, wide_layout
from bot.files.plain.orders import ORDERS
from bot.files.plain.shares import SHARES_TABLE
from bot.files.platforms import PLATFORMS
from bot.files.platforms.unread import why_unread
from bot.files.reading.columns import Header, header_key, header_keys, header_of
from bot.files.reading.files import Part
from bot.files.reading.grid import HEADER_WITHIN, LATE_HEADER_WITHIN, Grid, PassedOver
from bot.files.refusals import Question, Refused, Unrelated, Unsettled

Remembered = Callable[[str], dict[str, Any]]
SHOWN_COLUMNS = 40
_NO_MONEY = {*NO_FIGURES, "sku", "quantity", "count", "piece", "weight", "stock", "flag", "name", "status"}


@dataclass(frozen=True)
class Plan:
    """How one table is to be read."""

    layout: Layout
    grid: Grid
    header: Header
    places: dict[str, int]
    choices: Choices
    holds_returns: bool = False
    implied_statuses: dict[str, str] = field(default_factory=dict)
    lenders: Sequence[str] = ()  # the sheets that some of its columns were looked up in

    def title_of(self, field: str) -> str:
        return self.header.titles[self.places[field]]

    def unused(self) -> list[int]:
        return [place for place in range(len(self.header.titles)) if place not in self.places.values()]

    def unread_money(self) -> list[int]:
        """The places of unused columns that may hold money."""
        known = {*header_keys(self.layout.known), *(key for c in self.layout.columns.values() for key in c.headers)}
        titles = self.header.titles
        return [p for p in self.unused() if header_key(titles[p]) not in known and _may_be_money(titles[p])]


@dataclass
class Survey:
    """One file's tables, with their headers found."""

    name: str
    plans: list[Plan] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    unread: list[Refused] = field(default_factory=list)  # for the platforms' reports that are known and not read

    def headers(self) -> list[Header]:
        return [*(plan.header for plan in self.plans), *(sample.header for sample in self.samples)]


def survey(name: str, parts: Sequence[Part], given: Choices, remembered: Remembered) -> Survey:
    found = Survey(name)
    for part in parts:
        if isinstance(part, PassedOver):
            found.passed_over.append(part)
        elif given.sheets.get(part.key) == "skip":
            found.passed_over.append(PassedOver(part.name, "skipped"))
        else:
            _survey_grid(found, part, given, remembered)
    return found


def _survey_grid(found: Survey, grid: Grid, given: Choices, remembered: Remembered) -> None:
    rows = grid.first_rows(HEADER_WITHIN)
    headers = [header_of(cells, number) for number, cells in enumerate(rows, 1)]
    for header in chain(headers, headers_of_two_rows(rows)):
        choices = _choices_for(header, given, remembered)
        if plan := _as_a_platform(grid, header, choices):
            found.plans.append(plan)
            return
    if refusal := next(filter(None, (why_unread(header, grid.name) for header in headers)), None):
        found.unread.append(refusal)
        return
    explained = (header for header in headers if len(header.titles) > 1 and remembered(header.id).get("columns"))
    plain = next(explained, None)
    if not plain and len(rows) == HEADER_WITHIN and (late := late_header_row(grid.first_rows(LATE_HEADER_WITHIN))):
        raise Refused("late_header", file=grid.name, row=str(late), limit=HEADER_WITHIN)
    if plain := plain or find_header(rows):
        found.samples.append(Sample(grid, plain, _choices_for(plain, given, remembered)))
    else:
        found.passed_over.append(PassedOver(grid.name, "empty"))


def _choices_for(header: Header, given: Choices, remembered: Remembered) -> Choices:
    """What is said of a column that this table lacks was said of another table."""
    columns = {
        field: title for field, title in given.columns.items() if not title or header.place_of(title) is not None
    }
    ignored = [title for title in given.ignored if header.place_of(title) is not None]
    return replace(given, columns=columns, ignored=ignored).over(remembered(header.id))


def _as_a_platform(grid: Grid, header: Header, choices: Choices) -> Plan | None:
    for layout in PLATFORMS:
        # An owner who names a field that the platform has not wants the table read as a plain one.
        if choices.columns.keys() <= layout.columns.keys() and (places := layout.places_in(header, choices.columns)):
            return Plan(
                layout, grid, header, places, replace(choices, date_order=layout.date_order or choices.date_order)
            )
        if (layout.is_money_report or layout.holds == "shares") and (places := layout.places_in(header, {})):
            return Plan(layout, grid, header, places, replace(choices, columns={}))
    return None


def check_named_columns(surveys: Sequence[Survey], given: Choices) -> None:
    headers = [header for found in surveys for header in found.headers()]
    for title in filter(None, (*given.columns.values(), *given.ignored)):
        if headers and all(header.place_of(title) is None for header in headers):
            columns = ", ".join(headers[0].titles[:SHOWN_COLUMNS])
            raise Refused("no_column", file=surveys[0].name, column=title, columns=columns)


def plans_of(found: Survey) -> tuple[list[Plan], list[PassedOver]]:
    """A table that holds nothing of a shop's is passed over, unless the file has no other."""
    if found.unread and not found.plans:
        raise Unrelated(found.unread[0])
    # Beside a report by product, its workbook's other sheets sum up the same money.
    reports = {plan.grid.file_name for plan in found.plans if plan.layout.holds == "shares"}
    samples = with_lookups([sample for sample in found.samples if sample.grid.file_name not in reports])
    plans, passed_over = list(found.plans), list(found.passed_over)
    passed_over += [PassedOver(s.grid.name, "summary") for s in found.samples if s.grid.file_name in reports]
    passed_over += [PassedOver(str(refusal.details["file"]), "other_report") for refusal in found.unread]
    failures: list[tuple[Sample, Refused]] = []
    for sample in samples:
        try:
            plans.append(_as_plain(sample))
        except Refused as refusal:
            failures.append((sample, refusal))
    for sample, failure in failures:
        if not sample.is_empty and (resembles_sales(sample) or holds_returns(sample) or is_about_costs(failure)):
            raise _with_a_way_past(failure, sample) if len(samples) + len(found.plans) > 1 else failure
        passed_over.append(PassedOver(sample.grid.name, "empty" if sample.is_empty else "unknown"))
    if not plans:
        raise _nothing_to_read(found.name, failures)
    sales = [plan for plan in plans if plan.layout.holds == "orders" and not plan.holds_returns]
    logs = [s for s in samples if any(r.grid is s.grid and "order" not in r.places for r in sales)]
    check_for_summaries(logs, has_numbers=any("order" in plan.places for plan in sales))
    if any(plan.layout is EXPENSES for plan in plans):
        check_for_expense_summaries(samples)
    return sorted(plans, key=lambda plan: (plan.layout.is_read_last, plan.holds_returns)), passed_over


def _as_plain(sample: Sample) -> Plan:
    if sample.is_empty:
        raise Refused("empty", file=sample.grid.name)
    check_title_has_no_scale(sample)
    if shares := share_places(sample):
        return Plan(SHARES_TABLE, sample.grid, sample.header, shares, sample.choices)
    if monthly := months_by_place(sample):
        label, months = monthly
        layout = monthly_layout({f"amount_{place + 1}": month for place, month in months.items()})
        places = {"expense": label} | {f"amount_{place + 1}": place for place in months}
        return Plan(layout, sample.grid, sample.header, places, sample.choices)
    if wide := wide_places(sample):
        return Plan(wide_layout(wide), sample.grid, sample.header, wide, sample.choices)
    is_returns = holds_returns(sample)
    if is_returns:
        sample.take("date", sample.with_role("return_date"))
        sample.take("amount", sample.with_role("refunded"))
        sample.take("quantity", sample.with_role("returned_units"))
    layout = find_fields(sample)
    fields = {name: column for name, column in sample.fields.items() if name in layout.columns}
    for column in fields.values():
        twins = [other for other in sample.free() if other.title.startswith(f"{column.title} [")]
        if column not in sample.given.values() and any(twin.distinct and twin.cells != column.cells for twin in twins):
            name = next(name for name in fields if fields[name] is column)
            answers = [candidate.offered_as(name) for candidate in (column, *twins)]
            raise Unsettled(sample.grid.name, Question("twins", answers, {"column": column.title}, weighs_answers=True))
    places = {name: column.place for name, column in fields.items()}
    plan = Plan(layout, sample.grid, sample.header, places, sample.choices, lenders=sample.lenders)
    if layout is not ORDERS:
        return plan
    check_holds_sales(sample)
    return replace(plan, holds_returns=is_returns, implied_statuses=implied_statuses(sample))


def _with_a_way_past(refusal: Refused, sample: Sample) -> Unsettled:
    """One sheet that cannot be read need not keep out the others, but only the owner may say so."""
    if not isinstance(refusal, Unsettled):
        return Unsettled(sample.grid.name, Question("unread_sheet", [skipping(sample)], {"cause": refusal}))
    (question,) = refusal.questions
    answers = list(dict.fromkeys((*question.answers, skipping(sample))))
    return Unsettled(sample.grid.name, replace(question, answers=answers))


def _nothing_to_read(name: str, failures: list[tuple[Sample, Refused]]) -> Unrelated:
    if not failures:
        return Unrelated(Refused("empty", file=name))
    sample, refusal = max(failures, key=lambda pair: pair[0].grid.size)
    columns = "\n".join(f"  {column.title[:60]}: {column.examples()}" for column in sample.columns[:SHOWN_COLUMNS])
    refusal.details["listing"] = columns
    return Unrelated(refusal)


def _may_be_money(title: str) -> bool:
    guess = guess_role(title)
    if guess.ideas & {"percent", "rate", "profit"} or guess.role in (
        "bare_number",
        "row_number",
        "customer",
        "order",
        "tax",
    ):
        return False
    return bool(guess.ideas & {"sum", "money", "fee"}) or not guess.ideas & _NO_MONEY
