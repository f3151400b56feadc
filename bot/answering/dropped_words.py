"""Finds the part of a question that a model's calls left out: a name, a period, a metric, a breakdown, a condition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.ask import Ask, Name
from bot.present.beside import SHOWN_BESIDE
from bot.query.dimensions import DIMENSIONS, FILTERS
from bot.query.metrics import METRICS, base_of
from bot.query.table import Table
from bot.reports.figures import Figures
from bot.reports.report import TableReport
from bot.shop.period import WEEKDAYS, Period
from bot.shop.word_forms import forms, words_of
from bot.tools.calls import ToolCall
from bot.understand import Candidate
from bot.understand.periods import days_in, days_of
from bot.understand.sentence import NotUnderstood, Sentence
from bot.understand.unknown_words import is_a_likely_condition
from bot.words.lexicon import Mark
from bot.words.periods import resolve

_OF_DAYS_TO_COME = ("pace", "reorder", "transfer", "incoming", "what_if", "tax_due", "vat_threshold")


def is_among(word: str, words: set[str]) -> bool:
    """In any of its forms."""
    return word in words or not forms(word).isdisjoint(words)


def is_named_by(mark: Mark, name: Name, sentence: Sentence) -> bool:
    if name.dimension != mark.kind:
        return False
    asked = sentence.catalogue.find(mark.kind, mark.value, every=True)
    return not {*asked}.isdisjoint(sentence.catalogue.find(*name, every=True))


@dataclass(frozen=True)
class WordsUsed:
    """What the calls made of each part of the question."""

    sentence: Sentence
    made: Sequence[ToolCall]
    likeliest: Sequence[Candidate]  # code's own reading, which may take «продажи» for units

    @property
    def asks(self) -> list[Ask]:
        return [call.ask for call in self.made if call.ask and call.report]

    @property
    def names(self) -> list[Name]:
        return [name for ask in self.asks for name in (*ask.keep, *ask.leave_out)]

    @property
    def tables(self) -> list[Table]:
        return [call.report.table for call in self.made if isinstance(call.report, TableReport)]

    def first_dropped(self) -> Mark | None:
        return next((mark for mark in self.sentence.marks if not self._is_used(mark)), None)

    def _is_used(self, mark: Mark) -> bool:
        are_plain = all(ask.kind == "figures" for ask in self.asks)
        match mark.kind:
            case "word":
                return self._has_word(mark)
            case "future":
                return any(ask.kind in _OF_DAYS_TO_COME for ask in self.asks)
            case "debt" | "refusal":
                return not are_plain
            case "except" | "drop":
                return self._says("leave_out")
            case "sign":
                return self._says("where", "older_than_days", "target", "suppose")
            case "split":
                return not are_plain or mark.value not in DIMENSIONS or self._is_split_by(mark.value)
            case "per" if mark.value in ("unit", "order"):
                return not are_plain or any(METRICS[table.query.lead].per is not None for table in self.tables)
            case "metric":
                return self._shows_a_meant_metric()
            case "period":
                return self._has_period(mark)
            case "weekday":
                return self._has_weekdays(mark)
        return mark.kind not in FILTERS or self._has_name(mark)

    def _says(self, *parts: str) -> bool:
        return any(not ask.parts.isdisjoint(parts) for ask in self.asks)

    def _is_split_by(self, *dimensions: str) -> bool:
        return any(name in dimensions for ask in self.asks for name in ask.by)

    def _has_word(self, mark: Mark) -> bool:
        if is_among(mark.value, {*words_of(str([call.arguments for call in self.made if call.report]))}):
            return True
        not_found = [call.error.details["asked"] for call in self.made if call.error and call.error.code == "unknown"]
        if is_among(mark.value, {*words_of(" ".join(not_found))}) and not self.names:
            return False  # the model took it for a name, found none, and fell back on the whole shop
        return not is_a_likely_condition(mark, self.sentence)

    def _shows_a_meant_metric(self) -> bool:
        meant = {*self.sentence.values("metric")}
        meant.update(metric for reading in self.likeliest for ask in reading.asks for metric in ask.metrics)
        for report in (call.report for call in self.made if call.report):
            if not isinstance(report, TableReport):
                return True  # a look-up has figures of its own, which are no metrics
            query = report.table.query
            beside = () if query.by else SHOWN_BESIDE.get(query.lead, ())
            shown = (*query.asked, *beside) if isinstance(report, Figures) else (*query.asked, *report.table.total)
            if not meant.isdisjoint((*shown, *map(base_of, shown))):
                return True
        return False

    def _has_name(self, mark: Mark) -> bool:
        if mark.kind == "channel" and self._is_split_by("channel"):
            return True
        return any(is_named_by(mark, name, self.sentence) for name in self.names)

    def _has_weekdays(self, mark: Mark) -> bool:
        filters = (one for table in self.tables for one in table.query.filters if one.dimension == "weekday")
        asked = {WEEKDAYS.index(day) for day in mark.value.split()}
        return self._is_split_by("weekday") or asked <= {day for one in filters for day in one.ids}

    def _has_period(self, mark: Mark) -> bool:
        if days_in(mark, self.sentence) is not None and self._says("older_than_days", "lead_days", "cover_days"):
            return True
        if mark.value == "today" and not self._says("period"):
            return True  # prices, stock and open orders are today's
        try:
            asked = days_of(mark.value, self.sentence.today)
        except NotUnderstood:
            return False
        is_in_rows = self._is_split_by("day", "week", "month")
        return any(days == asked or (is_in_rows and days.overlap(asked) == asked) for days in self._counted_periods())

    def _counted_periods(self) -> Iterator[Period]:
        # A total comes with the period before, unasked. That does not make February an answer about January.
        is_a_comparison = self._says("compare") or len(self.sentence.of("period")) > 1
        for table in self.tables:
            yield table.period
            if table.comparison and is_a_comparison:
                yield Period(table.comparison.period.first, table.comparison.period.last)
        for ask in self.asks:
            if ask.period:
                yield resolve(ask.period, self.sentence.today)
