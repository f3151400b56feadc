"""«Что изменилось?»: all that the watches see now, whether or not it has been said."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from bot.ask import Ask
from bot.present.cells import Cells
from bot.present.phrases import Passage
from bot.query.coverage import channels_of, source_of
from bot.query.table import Provenance
from bot.reports.books import Books
from bot.reports.report import Report
from bot.shop.period import Period
from bot.watching.finding import Finding
from bot.watching.listing import Shortlist
from bot.watching.look import standing
from bot.watching.scene import Scene
from bot.watching.usual import FEWEST_WEEKS
from bot.words.wording import Wording


@dataclass(frozen=True)
class FindingsReport(Report):
    """A numbered list, each of whose items has a question that says why."""

    source: Provenance
    findings: Sequence[Finding]

    def shortlist(self) -> Shortlist:
        return Shortlist.of(self.findings)

    def cells(self, say: Wording) -> Cells:
        rows: Cells = [
            [say(f"alerts.watch.{one.matter.watch}"), one.text(say), one.money or None] for one in self.findings
        ]
        return [[*say("alerts.columns").split("|")], *rows] if self.shortlist().left_off else []

    def explanation(self, say: Wording) -> list[str]:
        return [say("alerts.how")] if self.findings else []

    def result(self) -> dict[str, Any]:
        return {"findings": [{"watch": one.matter.watch, "money": one.money, **one.figures} for one in self.findings]}

    def other_periods(self) -> tuple[str, ...]:
        return ()


@dataclass(frozen=True)
class Changes(FindingsReport, kind="changes"):
    takes = ("keep",)
    filters = ("channel",)

    judged: dict[str, Period | None]  # each channel's week; None where it has too little past

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        scene, channels = Scene(books.shop, books.assumed), channels_of(books.shop.about, books.query(ask))
        selling = scene.selling
        weeks = {channel.name: scene.whole_weeks[channel.name] for channel in channels if channel in selling}
        findings = [one for one in standing(scene, books.query) if not ask.keep or one.channel in weeks]
        judged = {name: some[-1] if len(some) > FEWEST_WEEKS else None for name, some in weeks.items()}
        return cls(source_of(books.shop.about, channels), findings, judged)

    def text(self, say: Wording) -> Passage:
        if not self.judged and not self.findings:
            data = self.source.data
            return Passage(say("alerts.digest.stale", last=data.last) if data else say("answers.gap.no_orders"))
        young = ", ".join(say.channel(name) for name, week in self.judged.items() if week is None)
        too_early = say("alerts.too_early", channels=young) if young else ""
        if self.findings:
            return Passage(say("alerts.headline"), more=self.shortlist().lines(say), notes=[too_early])
        weeks = [f"{say.channel(name)} — {say.run_of_days(week)}" for name, week in self.judged.items() if week]
        if not weeks:
            return Passage(too_early)
        return Passage(say("alerts.nothing"), first=[say("alerts.looked", weeks="; ".join(weeks))], notes=[too_early])
