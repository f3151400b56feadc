"""The morning digest: what changed and can be done, then the latest sales and the month's pace."""

from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar, Self

from bot.ask import Ask
from bot.present.phrases import Passage
from bot.query.coverage import STILL_AWAITED, last_whole_week, still_selling
from bot.reports.books import Books
from bot.reports.changes import FindingsReport
from bot.reports.figures import Figures
from bot.reports.pace import Pace
from bot.reports.report import Option
from bot.reports.todo import Todo
from bot.shop.period import ONE_DAY, Period
from bot.watching.listing import Shortlist
from bot.words.wording import Wording, capitalised

LISTED = 4
STALE_AFTER_DAYS = 14


@dataclass(frozen=True)
class Digest(FindingsReport, kind="digest"):
    options: ClassVar = {"muted": Option(str)}  # watches, with commas between

    latest: Figures
    pace: Pace
    today: date

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        muted = (ask.option("muted") or "").split(",")
        findings = [one for one in Todo.run(Ask("todo"), books).findings if one.matter.watch not in muted]
        latest = Figures.run(Ask(period=_latest_days(books)), books)
        return cls(latest.table.source, findings, latest, Pace.run(Ask("pace"), books), books.today)

    def shortlist(self) -> Shortlist:
        return Shortlist.of(() if self._is_stale else self.findings, LISTED)

    def text(self, say: Wording) -> Passage:
        if (data := self.source.data) is None:
            return Passage(say("alerts.digest.headline", text=say("answers.gap.no_orders")))
        late = say("alerts.digest.stale", last=data.last) if (self.today - data.last).days > 1 else ""
        if self._is_stale:
            return Passage(say("alerts.digest.headline", text=late))
        sales = self.latest.text(say)
        figures = [*sales.first, late, " · ".join(filter(None, sales.more))]
        if self.pace.estimate is not None:
            pace = self.pace.text(say)
            figures += [" ", capitalised(pace.headline), *(line for line in pace.first if line not in figures)]
        lines = [line.strip() for line in figures if line]
        if not self.findings:
            headline = say("alerts.digest.headline", text=capitalised(sales.headline))
            return Passage(headline, sales.lead, first=["\n".join(lines)], notes=sales.notes)
        changed = "\n".join(self.shortlist().lines(say, with_advice=True)).strip()
        more = [changed, "", capitalised(sales.headline), *lines]
        return Passage(say("alerts.digest.first"), more=more, notes=sales.notes)

    def explanation(self, say: Wording) -> list[str]:
        return [*self.latest.explanation(say), *super().explanation(say)]

    def result(self) -> dict[str, Any]:
        return self.latest.result() | super().result()

    @property
    def _is_stale(self) -> bool:
        return self.source.data is not None and (self.today - self.source.data.last).days > STALE_AFTER_DAYS


def _latest_days(books: Books) -> str:
    """A yesterday that lacks a marketplace would be a part given as the whole, so such a shop gets its last week."""
    channels = still_selling(books.shop.about.channels, books.assumed.now, STILL_AWAITED)
    ends = [channel.last_day for channel in channels]
    week = last_whole_week(channels, books.assumed.now)
    if week is None or min(ends) >= books.today - ONE_DAY:
        return "yesterday"
    if all(channel.span.first > week.last for channel in channels):
        return Period(min(ends), min(ends)).as_dates
    return week.as_dates
