"""Whether a fee rose. A sum grows with the sales, so the verdict goes by the fee's share of them."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Self

from bot.ask import Ask
from bot.present.caveats import closing_notes, warnings
from bot.present.phrases import Passage, compared_days, compared_part, metric_text, title, trend_of
from bot.present.totals import led_by, left_out_line, total_passage
from bot.query.comparison import sides_as_compared
from bot.query.coverage import channels_of, last_whole_week
from bot.query.pricing import commission_effect
from bot.query.table import Comparison, Row, Table
from bot.reports.books import Books
from bot.reports.report import SCOPE, TableReport
from bot.shop.errors import ToolError
from bot.shop.period import Period, calendar_unit
from bot.shop.stored import rounded
from bot.words.wording import Wording

SHARES = {
    "fees": "fees_share",
    "commission": "commission_rate",
    "logistics": "logistics_share",
    "storage": "storage_share",
    "fines": "fines_share",
    "ads": "ad_share",
    "other": "other_share",
}
_FEES = (
    {share: fee for fee, share in SHARES.items()} | {fee: fee for fee in SHARES} | {"commission_share": "commission"}
)
_WEEKS_SHOWN = 8
_LEAST_CHANGE = Decimal("0.0005")  # of the sales: less does not show in a percentage


@dataclass(frozen=True)
class FeeChange(TableReport, kind="fee_change"):
    purpose = "whether a fee rose"
    takes = (*SCOPE, "metrics", "compare")

    fee: str
    effect: Decimal | None = None  # what a commission's new rates cost, apart from what was sold and where
    channels: tuple[Row, ...] = ()  # the share in each, where there are several
    weeks: tuple[Decimal, ...] = ()  # the share week by week, where the question named no period

    @classmethod
    def check(cls, ask: Ask) -> None:
        if len(ask.metrics) > 1 or not {*ask.metrics} <= _FEES.keys():
            raise ToolError("invalid_arguments", hint="fee_change is about one kind of fee")

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        fee = _FEES[ask.metrics[0]] if ask.metrics else "fees"
        share, query = SHARES[fee], books.query(replace(ask, metrics=(SHARES[fee],)))
        charging = [channel for channel in channels_of(books.shop.about, query) if fee in channel.runs]
        week = None if ask.period else last_whole_week(charging, books.assumed.now)
        beside = (*query.beside_total, fee, f"{fee}_per_unit", "revenue", "sales")
        query = replace(query, period=week or query.period, compare=query.compare or "previous", beside_total=beside)
        table, plain = books.table(query), replace(query, beside_total=())
        by_channel = books.table(replace(plain, by=("channel",))).rows if len(charging) > 1 else ()
        by_week: tuple[Row, ...] = ()
        if week:
            lately = Period(calendar_unit("week", week.first, back=_WEEKS_SHOWN - 1).first, week.last)
            by_week = books.table(replace(plain, period=lately, by=("week",), compare=None)).rows
        shares = (row.figures[share] for row in by_week if not row.is_unfinished)
        weeks = tuple(Decimal(one) for one in shares if one is not None)
        charged = tuple(row for row in by_channel if row.change and (row.before or row.change.amount))
        return cls(table, fee, _effect(books, table) if fee == "commission" else None, charged, weeks)

    def text_of_figures(self, say: Wording) -> Passage:
        table, comparison, share = self.table, self.table.comparison, self.table.query.lead
        if comparison is None or share not in comparison.changes:
            return total_passage(table if table.value is not None else led_by(self.fee, table), say)
        points, now, before = comparison.changes[share].amount, comparison.now, comparison.before
        trend = trend_of(points if self.effect is None else self.effect)
        headline = say(
            f"money.fee_change.{'' if trend == trend_of(points) else 'by_mix.'}{trend}",
            title=title(metric_text(share, say), table, say, compared_part(table)),
            now=now[share],
            before=before[share],
            period=compared_days(comparison.period, say),
        )
        passage = Passage(headline, say.percent(now[share] or 0), [left_out_line(comparison, say)])
        passage.first += warnings(table, say)
        passage.more = self._in_money(comparison, say)
        if self.channels:
            passage.more += ["", *(self._of_a_channel(row, say) for row in self.channels)]
        if len(self.weeks) > 2:
            passage.more += ["", say("money.fee_change.weeks", shares=" → ".join(map(say.percent, self.weeks)))]
        passage.notes = closing_notes(table, say)
        return passage

    def analysis(self) -> dict[str, Any]:
        channels = [{"name": row.keys[0].name, "before": row.before, "change": row.change} for row in self.channels]
        return {"fee": self.fee, "effect": self.effect, "channels": channels, "weeks": self.weeks}

    def other_periods(self) -> tuple[str, ...]:
        return ("last_week", "month", "last_month")

    def _in_money(self, comparison: Comparison, say: Wording) -> list[str]:
        now, before = comparison.now, comparison.before
        lines = [
            say(f"money.fee_change.{key}", now=now[name], before=before[name])
            for key, name in (("sum", self.fee), ("unit", f"{self.fee}_per_unit"), ("revenue", "revenue"))
            if now[name] is not None and before[name] is not None
        ]
        if self.effect:
            lines.append(say(f"money.fee_change.effect.{trend_of(self.effect)}", amount=abs(self.effect)))
        return lines

    def _of_a_channel(self, row: Row, say: Wording) -> str:
        before = row.before or 0
        now = before + (row.change.amount if row.change else 0)
        return f"• {say.channel(row.keys[0].name)}: {say.percent(before)} → {say.percent(now)}"


def _effect(books: Books, table: Table) -> Decimal | None:
    comparison, query = table.comparison, table.query
    if comparison is None or query.lead not in comparison.changes:
        return None
    now, before = sides_as_compared(books.shop.about, query, comparison)
    if (effect := commission_effect(books.shop, now, before, books.assumed)) is None:
        return None
    return rounded(effect, 0) if abs(effect) >= _LEAST_CHANGE * (comparison.now["sales"] or 0) else Decimal(0)
