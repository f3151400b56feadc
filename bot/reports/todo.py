"""«Что делать?»: what changed for the worse and what else can be put right, by money. An ordinary cost is no loss."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from bot.ask import Ask
from bot.present.gaps import no_data
from bot.present.phrases import Passage, counted_days
from bot.query.query import Threshold
from bot.query.shortages import shortages
from bot.query.table import Table
from bot.reports.books import Books
from bot.reports.changes import Changes, FindingsReport
from bot.reports.interest import Interest
from bot.reports.orders import STUCK_AFTER_DAYS, Orders
from bot.shop.errors import ToolError
from bot.shop.period import Period
from bot.watching.finding import Finding, Matter, by_money
from bot.watching.next_step import NextStep, next_step
from bot.words.wording import Wording

NAMED = 3
DEAD_AFTER_DAYS = 21  # with sales known for fewer, no stock is called dead
_GOOD_NEWS = ("revenue_rose", "commission_fell")
_ZERO = Decimal(0)
# A product with more returns than sales shows a loss too, but it was not sold at one.
_AT_A_LOSS = (Threshold("profit", "<", _ZERO), Threshold("units", ">", _ZERO))
_UNSOLD = (Threshold("sold_units", "=", _ZERO), Threshold("stock", ">", _ZERO))


@dataclass(frozen=True)
class Todo(FindingsReport, kind="todo"):
    takes = ("period", "keep")
    filters = ("channel",)

    known: Table  # what the checks had to go by
    step: NextStep | None

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        known = books.table(books.query(replace(ask, metrics=("fines", "fees", "profit", "no_cost_percent"))))
        days = known.period
        is_of_today = not ask.period or days.last == books.today
        changed = [
            one
            for one in Changes.run(Ask("changes", keep=ask.keep), books).findings
            if one.wording not in _GOOD_NEWS and (days.overlap(one.days) if one.days and ask.period else is_of_today)
        ]
        dated = replace(ask, kind="figures", period=days.as_dates)
        chores = [
            *_of_the_period(dated, known, changed, books),
            *(_of_today(dated, known, changed, books) if is_of_today else ()),
        ]
        return cls(known.source, by_money([*changed, *chores]), known, next_step(books.shop, books.assumed))

    def text(self, say: Wording) -> Passage:
        known, step = self.known, self.step.text(say) if self.step else ""
        if known.coverage == "none" and not self.findings:
            return Passage(no_data(known.period, known.source, say))
        lacks = [say(f"alerts.todo.lacks.{name}") for name in ("fees", "profit") if known.total[name] is None]
        uncosted = known.total["no_cost_percent"] if known.total["profit"] is not None else None
        notes = [
            say("alerts.todo.unchecked", what=", ".join(lacks)) if lacks else "",
            say("alerts.todo.uncosted", share=uncosted) if uncosted else "",
            say("alerts.todo.ordinary") if known.total["fees"] else "",
            step,
        ]
        if not self.findings:
            return Passage(say("alerts.todo.nothing", period=counted_days(known)), notes=notes)
        return Passage(say("alerts.todo.headline"), more=self.shortlist().lines(say, with_advice=True), notes=notes)


def _of_the_period(ask: Ask, known: Table, changed: Sequence[Finding], books: Books) -> Iterator[Finding]:
    """Each is left out where the changes already tell all of it."""
    fines = Decimal(known.total["fines"] or 0)
    told = sum(Decimal(str(one.figures["paid"])) for one in changed if one.wording.startswith("fines"))
    if fines > told:
        wording = "all_fines" if told else "some_fines"
        why = replace(ask, kind="charges", metrics=("fines",))
        yield _chore(wording, fines - told, why, period=known.period, paid=fines)
    why = replace(ask, metrics=("profit",), by=("product",), where=_AT_A_LOSS, order="bottom")
    losses = books.table(books.query(replace(why, limit=NAMED)))
    named = {one.figures["name"] for one in changed if one.matter.watch == "loss"}
    if losses.matched > sum(row.keys[0].name in named for row in losses.rows):
        yield _chore("losses", -Decimal(losses.matched_total or 0), why, period=known.period, names=_names(losses))


def _of_today(ask: Ask, known: Table, changed: Sequence[Finding], books: Books) -> Iterator[Finding]:
    unsent = Ask("orders", keep=ask.keep).with_options(status="to_ship", older_than_days=STUCK_AFTER_DAYS)
    stuck = Orders.run(unsent, books)
    if stuck.count:
        yield _chore("stuck", stuck.amount or _ZERO, unsent, days=STUCK_AFTER_DAYS, count=stuck.count)
    if ask.keep:
        return  # stock and views belong to no one channel
    with suppress(ToolError):  # the goods are not linked yet, which the next step says
        yield from _of_stock(ask, known, changed, books)
    viewed = Ask("interest", period=ask.period)
    if overlooked := Interest.run(viewed, books).overlooked:
        yield _chore("overlooked", _ZERO, viewed, names=", ".join(row.name for row in overlooked))


def _of_stock(ask: Ask, known: Table, changed: Sequence[Finding], books: Books) -> Iterator[Finding]:
    why = replace(ask, metrics=("stock_value",), by=("product",), where=_UNSOLD, order="top")
    dead = books.table(books.query(replace(why, limit=NAMED)))
    if dead.matched_total and (days := _days_with_sales(dead)).days >= DEAD_AFTER_DAYS and known.coverage != "none":
        yield _chore("dead_stock", Decimal(dead.matched_total), why, period=days, names=_names(dead))
    yield from _running_out({one.figures["variant"] for one in changed if one.matter.watch == "stock"}, books)


def _running_out(told: Collection[object], books: Books) -> Iterator[Finding]:
    """Ten sizes that each sell too little for an alert may together lose more than anything else."""
    rest = [one for one in shortages(books.shop, books.assumed, of_any_size=True) or () if one.variant not in told]
    if rest:
        names = "; ".join(one.name for one in rest[:NAMED]) + ("…" if len(rest) > NAMED else "")
        money = sum((one.at_stake for one in rest), _ZERO)
        yield _chore("more_running_out" if told else "running_out", money, Ask("reorder"), count=len(rest), names=names)


def _days_with_sales(table: Table) -> Period:
    return table.period.overlap(table.source.data) or Period(table.period.last, table.period.last)


def _chore(wording: str, money: Decimal, why: Ask, **figures: object) -> Finding:
    return Finding(Matter("chores", wording), wording, figures, money, why=why)


def _names(table: Table) -> str:
    names, more = ", ".join(row.keys[0].name for row in table.rows), table.matched - len(table.rows)
    return f"{names}, +{more}" if more else names
