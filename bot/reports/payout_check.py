"""A payout line by line, and what in it is unusual against each channel's weeks before."""

from dataclasses import dataclass, replace
from decimal import Decimal
from statistics import median
from typing import Any, NamedTuple, Self

from bot.ask import Ask
from bot.present.caveats import closing_notes, warnings
from bot.present.phrases import Passage, and_more, metric_text, title
from bot.present.statement import arithmetic
from bot.present.totals import total_passage
from bot.query.coverage import channels_of, known_days, last_whole_week, usable_runs
from bot.query.query import Query
from bot.query.statement import LINES, StatementLine, lines_down_to
from bot.query.table import Figures
from bot.reports.books import Books
from bot.reports.report import SCOPE, TableReport
from bot.shop.period import ONE_DAY, Period, calendar_unit
from bot.shop.snapshot import Channel
from bot.shop.stored import rounded
from bot.watching.usual import FEWEST_WEEKS, Usual
from bot.words.wording import Wording, capitalised

_PAST_WEEKS, _MOST_FINDINGS = 12, 6
_UNUSUAL = 2.5  # deviations: fewer than an alert needs, since the owner has asked
_MATTERS = Decimal("0.01")  # of the sales
# Each rate, what it is a rate of, and the spread that is mere chance, as a part of the usual rate.
_RATES = {
    "commission_rate": ("sales", 0.01),
    "logistics_share": ("revenue", 0.05),
    "refunds_percent": ("sales", 0.2),
}
_SUMS = {"sales": 0.06, "storage": 0.08, "ads": 0.15, "fines": 0.15, "other": 0.15}
_METRICS = (*_SUMS, *_RATES, "revenue", "payout")


class Oddity(NamedTuple):
    channel: str
    metric: str
    value: Decimal
    usual: Decimal
    effect: Decimal  # on the payout
    reason: str = ""  # the largest among its charges


@dataclass(frozen=True)
class PayoutCheck(TableReport, kind="payout_check"):
    purpose = "what is unusual in a payout"
    takes = SCOPE
    filters = ("channel",)

    lines: tuple[StatementLine, ...]
    findings: tuple[Oddity, ...]
    unchecked: tuple[str, ...]  # channels with too few weeks before
    checked: tuple[str, ...]

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        query = books.query(ask, metric="payout")
        channels = channels_of(books.shop.about, query)
        paying = [channel for channel in channels if channel.runs.get("fees")]
        if paying and len(paying) < len(channels):
            query = query.in_channels(paying)
        week = None if ask.period else last_whole_week(paying, books.assumed.now)
        table = books.table(replace(query, period=week or query.period, beside_total=LINES[: LINES.index("payout")]))
        found = {
            channel.name: _findings(books, channel, table.period)
            for channel in paying
            if known_days(usable_runs(channel, ("sales", "fees")), table.period)
        }
        return cls(
            table,
            lines_down_to("payout", table.total),
            tuple(sorted((one for some in found.values() for one in some or ()), key=lambda one: -abs(one.effect))),
            tuple(name for name, some in found.items() if some is None),
            tuple(name for name, some in found.items() if some is not None),
        )

    def text_of_figures(self, say: Wording) -> Passage:
        table = self.table
        if table.value is None:
            return total_passage(table, say)
        amount = say.money(table.value)
        passage = Passage(f"{title(metric_text('payout', say), table, say)}: {amount}", amount, warnings(table, say))
        if self.findings:
            passage.more = [
                say("money.payout.unusual"),
                *(self._line(one, say) for one in self.findings[:_MOST_FINDINGS]),
            ]
            passage.more += and_more(len(self.findings) - _MOST_FINDINGS, say)
        elif self.checked:
            passage.more = [say("money.payout.usual", channels=", ".join(map(say.channel, self.checked)))]
        if self.unchecked:
            names = ", ".join(map(say.channel, self.unchecked))
            passage.more.append(say("money.payout.too_few", channels=names, weeks=FEWEST_WEEKS))
        passage.more += ["", *arithmetic(self.lines, table, say)]
        passage.notes = [say("money.payout.by_the_report"), *closing_notes(table, say)]
        return passage

    def analysis(self) -> dict[str, Any]:
        return {"unusual": self.findings, "unchecked": self.unchecked}

    def other_periods(self) -> tuple[str, ...]:
        return ("last_week", "last_month")

    def _line(self, finding: Oddity, say: Wording) -> str:
        name = say("money.payout.sales") if finding.metric == "sales" else metric_text(finding.metric, say)
        if len(self.checked) + len(self.unchecked) > 1:
            name = f"{say.channel(finding.channel)}, {name}"
        key = "rate" if finding.metric in _RATES else "sum"
        text = say(f"money.payout.{key}", name=capitalised(name), value=finding.value, usual=finding.usual)
        if key == "rate":
            text += say(f"money.payout.{'less' if finding.effect < 0 else 'more'}", amount=abs(finding.effect))
        return f"• {text}{say('money.payout.reason', reason=finding.reason) if finding.reason else ''}"


def _findings(books: Books, channel: Channel, period: Period) -> list[Oddity] | None:
    """None where too few whole weeks came before."""
    runs = usable_runs(channel, ("sales", "fees"))
    query = Query(period, ("sales",), beside_total=_METRICS).in_channels([channel])
    monday = calendar_unit("week", period.first).first
    before = Period(calendar_unit("week", monday, back=_PAST_WEEKS).first, monday - ONE_DAY)
    weeks = books.table(replace(query, period=before, by=("week",), beside_total=(), beside_rows=_METRICS)).rows
    past = [row.figures for row in weeks if not row.is_unfinished and row.figures["payout"] is not None]
    if len(past) < FEWEST_WEEKS:
        return None
    now, span = books.table(query).total, Decimal(sum(run.days for run in known_days(runs, period))) / 7
    least = _MATTERS * max(now["sales"] or 0, span * median(Decimal(week["sales"] or 0) for week in past))
    found = [_of_a_rate(name, now, past) for name in _RATES] + [_of_a_sum(name, now, past, span) for name in _SUMS]
    return [
        one._replace(channel=channel.name, reason=_main_reason(books, query, one))
        for one in found
        if one and abs(one.effect) >= least
    ]


def _is_unusual(value: Decimal, past: list[Decimal], chance: float) -> bool:
    usual = Usual.of([float(one) for one in past], chance * abs(float(median(past))))
    return abs(usual.deviations(float(value))) >= _UNUSUAL


def _of_a_rate(name: str, now: Figures, weeks: list[Figures]) -> Oddity | None:
    past, (base, chance) = [Decimal(rate) for week in weeks if (rate := week[name]) is not None], _RATES[name]
    if (value := now[name]) is None or len(past) < FEWEST_WEEKS or not _is_unusual(Decimal(value), past, chance):
        return None
    usual = rounded(median(past), 1)
    return Oddity("", name, Decimal(value), usual, rounded((usual - value) * (now[base] or 0) / 100, 0))


def _of_a_sum(name: str, now: Figures, weeks: list[Figures], span: Decimal) -> Oddity | None:
    """`span` is the period in weeks. A charge may come on one day of the week, so a few days may hold all of it."""
    past, value = [Decimal(week[name] or 0) for week in weeks], Decimal(now[name] or 0)
    span = span if name == "sales" else max(span, Decimal(1))
    # One that comes once a month is no surprise while it is no larger than before.
    is_beyond = value / span > max(past) or (name == "sales" and value / span < min(past))
    if not (is_beyond and _is_unusual(value / span, past, _SUMS[name])):
        return None
    usual = rounded(median(past) * span, 0)
    return Oddity("", name, value, usual, value - usual if name == "sales" else usual - value)


def _main_reason(books: Books, query: Query, finding: Oddity) -> str:
    if finding.metric not in ("fines", "other"):
        return ""
    largest = replace(query, metrics=(finding.metric,), by=("reason",), order="top", limit=1, beside_total=())
    return next((row.keys[0].name for row in books.table(largest).rows), "")
