"""«Какие файлы я загружала», «удали файл за 5 декабря». It only lists: a button or `polka import` removes."""

from dataclasses import dataclass
from datetime import date
from typing import ClassVar, Literal, Self

from bot.ask import Ask
from bot.present.cells import Cells
from bot.present.phrases import Passage
from bot.query.coverage import source_of
from bot.query.table import Provenance
from bot.reports.books import Books
from bot.reports.report import Option, Report
from bot.shop.entries import KEPT_AFTER_REMOVAL, Entry, entries
from bot.shop.period import Period
from bot.shop.word_forms import fold, forms, words_of
from bot.words.wording import Wording

PAGE = 10
_LABEL_LENGTH = 70


@dataclass(frozen=True)
class Entries(Report, kind="entries"):
    """Its period is the day on which a file was sent, or a day that the file tells of."""

    takes = ("period", "keep")
    filters = ("channel",)
    options: ClassVar = {
        "action": Option(Literal["remove", "restore"]),
        "name": Option(str),
        "what": Option(Literal["file", "note"]),
        "latest": Option(bool),
        "before": Option(int),  # the entry at which the page before ended
    }
    shows_figures = False
    is_of_sales = False

    source: Provenance | None  # None on the demo, which nobody has sent
    ask: Ask
    listed: tuple[Entry, ...]  # the newest first
    older: int
    is_a_miss: bool  # nothing fits what was asked, and the latest are listed instead
    today: date

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        sent = [] if books.shop.about.is_demo else entries(books.shop.db)[::-1]
        found = _fitting(sent, ask, books)
        is_a_miss = bool(sent) and not found
        shown = [entry for entry in found or sent if entry.id < int(ask.option("before") or entry.id + 1)]
        if ask.option("latest") and found:
            shown = shown[:1]
        listed = tuple(shown[: books.at_most(PAGE)])
        source = None if books.shop.about.is_demo else source_of(books.shop.about)
        return cls(source, ask, listed, len(shown) - len(listed), is_a_miss, books.today)

    def text(self, say: Wording) -> Passage:
        if not self.listed:
            return Passage(say("chat.entries.none"))
        action = self.ask.option("action")
        how_many = "one" if len(self.listed) == 1 else "several"
        headline = "miss" if self.is_a_miss else f"{action}.{how_many}" if action else "headline"
        lines = [line for entry in self.listed for line in (self._line(entry, say), "")]
        older = say("chat.entries.older", count=self.older) if self.older else ""
        return Passage(say(f"chat.entries.{headline}"), more=[*lines, older], notes=[say("chat.entries.how")])

    def cells(self, say: Wording) -> Cells:
        rows: Cells = [
            [one.id, one.label, say.short(one.received_at), self._about(one, say), self._removal(one, say)]
            for one in self.listed
        ]
        return [[*say("chat.entries.columns").split("|")], *rows] if self.older or len(rows) > PAGE else []

    def next_page(self) -> Ask | None:
        return self.ask.with_options(before=self.listed[-1].id) if self.older else None

    def other_periods(self) -> tuple[str, ...]:
        return ()

    def _line(self, entry: Entry, say: Wording) -> str:
        label = say("chat.entries.migrated") if entry.kind == "migrated" else entry.label
        if len(label) > _LABEL_LENGTH:
            label = f"{label[: _LABEL_LENGTH // 2]}…{label[-_LABEL_LENGTH // 2 :]}"
        mark = "🗑" if entry.removed_at else "📝" if entry.kind == "note" else "📄"
        came = say(f"chat.entries.came.{entry.kind}", day=self._day(entry.received_at.date(), say))
        details = filter(None, (self._about(entry, say), came, self._removal(entry, say)))
        return say("chat.entries.line", mark=mark, number=str(entry.id), label=label, details=" · ".join(details))

    def _about(self, entry: Entry, say: Wording) -> str:
        days = say.run_of_days(entry.span) if entry.span and entry.kind != "note" else ""
        return ", ".join(filter(None, (*map(say.channel, entry.channels), days)))

    def _removal(self, entry: Entry, say: Wording) -> str:
        until = entry.removed_at and self._day((entry.removed_at + KEPT_AFTER_REMOVAL).date(), say)
        return say("chat.entries.removed", until=until) if until else ""

    def _day(self, day: date, say: Wording) -> str:
        return say.run_of_days(Period(day, day), with_year=day.year != self.today.year)


def _fitting(sent: list[Entry], ask: Ask, books: Books) -> list[Entry]:
    if action := ask.option("action"):
        sent = [entry for entry in sent if bool(entry.removed_at) == (action == "restore")]
    if what := ask.option("what"):
        sent = [entry for entry in sent if (entry.kind == "note") == (what == "note")]
    if name := ask.option("name"):
        numbered = [entry for entry in sent if str(entry.id) == name.strip("№# ")]
        sent = numbered or [entry for entry in sent if holds_the_words(entry.label, name)]
    if ask.keep:
        channels = {named.name for one in books.filters(ask) for named in one.named}
        sent = [entry for entry in sent if channels.intersection(entry.channels)]
    if ask.period:
        days = books.days(ask.period)
        came = [entry for entry in sent if days.first <= entry.received_at.date() <= days.last]
        # «Что я загружала вчера» is about the sending. «Файл за 5 декабря» may mean either, so both are offered.
        tells = [entry for entry in sent if days.overlap(entry.span)] if action or not came else []
        sent = [entry for entry in sent if entry in came or entry in tells]
    return sent


def holds_the_words(label: str, words: str) -> bool:
    """Each word stands in the label, in any form or as a part of a longer one."""
    text, own = fold(label), {form for word in words_of(label) for form in forms(word)}
    return all(word in text or not own.isdisjoint(forms(word)) for word in words_of(words))
