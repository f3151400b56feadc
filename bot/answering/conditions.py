"""The one place that decides whether a model's calls answer the question that was asked.

With a name, a period, a metric, an exclusion or a threshold left out, or a filter of the model's own put in, true
figures answer another question. Such reports are withheld.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.answering.open_question import OpenQuestion
from bot.answering.owners_words import is_among
from bot.ask import Name
from bot.query.dimensions import FILTERS
from bot.query.query import Filter
from bot.reports.figures import Figures
from bot.reports.report import TableReport
from bot.shop.errors import ToolError
from bot.shop.period import WEEKDAYS, Period
from bot.shop.word_forms import words_of
from bot.tools import call_for
from bot.tools.arguments import listed
from bot.tools.calls import ToolCall
from bot.understand import Before
from bot.understand.marking import mark_up
from bot.understand.periods import days_in, days_of, weekdays_in
from bot.understand.sentence import SUBJECT, NotUnderstood, Sentence
from bot.understand.unknown_words import is_a_likely_condition
from bot.words.lexicon import Mark


def withhold_strays(asked: OpenQuestion) -> None:
    """Blocks. Afterwards `asked.dropped` has the words that the calls left out, if any."""
    if not asked.reports:
        return
    try:
        sentence = mark_up(asked.question, asked.catalogue, asked.now.date())
    except NotUnderstood:
        return  # too long to be read, but a report still names what it counts
    _withhold_made_up_filters(asked, sentence)
    if not asked.reports:
        return
    if dropped := _Use(sentence, asked.made, _meant_metrics(asked, sentence)).first_dropped():
        asked.dropped = sentence.text_of(dropped)
        asked.catches.append("condition")
        withhold_all(asked)


def withhold_all(asked: OpenQuestion) -> None:
    asked.made[:] = [_withheld(call) if call.report else call for call in asked.made]


def _withheld(call: ToolCall) -> ToolCall:
    return replace(call, report=None, error=ToolError("withheld"))


def _withhold_made_up_filters(asked: OpenQuestion, sentence: Sentence) -> None:
    turns = " ".join(f"{turn.question} {turn.answer}" for turn in asked.history)
    known_words = {*words_of(f"{turns} {asked.question}")}
    # Where code made nothing of the question, the model is trusted with it until it errs.
    is_doubted = bool(sentence.of(*SUBJECT))
    for place, call in enumerate(asked.made):
        if call.is_error:
            is_doubted = True  # a small model now tries any name that the error's text mentions
        elif is_doubted and (
            _has_a_groundless_filter(call, sentence, asked.before)
            or any(_is_made_up(name, sentence, known_words) for name in _names_in(call))
        ):
            asked.made[place] = _withheld(call)
        else:
            known_words.update(words_of(str(call.result)))  # the best seller may well be asked about next


def _has_a_groundless_filter(call: ToolCall, sentence: Sentence, before: Before) -> bool:
    """An exclusion or a weekday needs a word for it in this question, or a place in the answer before."""
    grounds = {
        "without": sentence.of("except", "drop", "minus"),
        "weekday": [*sentence.of("weekday"), *weekdays_in(sentence)],
    }
    inherited = {name for ask in before.asks for name in call_for(ask).arguments}
    return any(call.arguments.get(name) and not grounds[name] and name not in inherited for name in grounds)


def _is_made_up(name: Name, sentence: Sentence, known_words: set[str]) -> bool:
    if name.dimension == "weekday" or any(_is_named_by(mark, name, sentence) for mark in sentence.names):
        return False
    return not any(is_among(word, known_words) for word in words_of(name.value))


def _filters_of(call: ToolCall) -> tuple[Filter, ...]:
    return call.report.table.query.filters if isinstance(call.report, TableReport) else ()


def _names_in(call: ToolCall) -> Iterator[Name]:
    """Those that it keeps, as it wrote them, and those that it leaves out, as the catalogue found them."""
    for one in _filters_of(call):
        if not one.keeps:
            yield from (Name(one.dimension, named.code or named.name) for named in one.named)
    for kind in FILTERS:
        for value in listed(call.arguments.get(kind) or None):
            yield Name(kind, str(value))
    for line in (call.arguments, *listed(call.arguments.get("lines"))):
        if line.get("sku"):
            yield Name("product", str(line["sku"]))


def _is_named_by(mark: Mark, name: Name, sentence: Sentence) -> bool:
    if name.dimension != mark.kind:
        return False
    asked = sentence.catalogue.find(mark.kind, mark.value, every=True)
    given = sentence.catalogue.find(name.dimension, name.value, every=True)
    return not {*asked}.isdisjoint(given)


def _meant_metrics(asked: OpenQuestion, sentence: Sentence) -> set[str]:
    """Those that the words name, or that a likely reading takes them for: «продажи» may be units too."""
    meant = {*sentence.values("metric")}
    for candidate in asked.understood.candidates[:1]:
        meant.update(metric for ask in candidate.asks for metric in ask.metrics)
    return meant


@dataclass(frozen=True)
class _Use:
    """What the calls made of each part of the question."""

    sentence: Sentence
    made: Sequence[ToolCall]
    meant_metrics: set[str]

    @property
    def calls(self) -> list[ToolCall]:
        return [call for call in self.made if call.report]

    def first_dropped(self) -> Mark | None:
        return next((mark for mark in self.sentence.marks if self._is_dropped(mark)), None)

    def _is_dropped(self, mark: Mark) -> bool:
        match mark.kind:
            case "word":
                return self._drops_word(mark)
            case "future":
                return "pace" not in self._given("analysis")
            case "except" | "drop":
                return not self._given("without")
            case "sign":
                return not self._given("where", "older_than_days", "target")
            case "metric":
                return not self._has_a_meant_metric()
            case "period":
                return not self._has_period(mark)
            case "weekday":
                return not self._has_weekdays(mark)
        return mark.kind in FILTERS and not self._has_name(mark)

    def _given(self, *arguments: str) -> list[object]:
        return [call.arguments[name] for call in self.calls for name in arguments if call.arguments.get(name)]

    def _is_split_by(self, *dimensions: str) -> bool:
        return any(dimension in dimensions for dimension in self._given("group_by", "then_by"))

    def _drops_word(self, mark: Mark) -> bool:
        if is_among(mark.value, _words_in([call.arguments for call in self.calls])):
            return False
        not_found = [call.result.get("asked") for call in self.made if call.error and call.error.code == "unknown"]
        has_a_name = any(name for call in self.calls for name in _names_in(call))
        if is_among(mark.value, _words_in(not_found)) and not has_a_name:
            return True  # the model took it for a name, found none, and fell back on the whole shop
        return is_a_likely_condition(mark, self.sentence)

    def _has_a_meant_metric(self) -> bool:
        for call in self.calls:
            # A look-up and an analysis have figures of their own, which are no metrics.
            if not isinstance(call.report, Figures):
                return True
            table = call.report.table
            if not self.meant_metrics.isdisjoint([*table.total, *table.query.metrics, *table.query.beside_rows]):
                return True
        return False

    def _has_name(self, mark: Mark) -> bool:
        if mark.kind == "channel" and self._is_split_by("channel"):
            return True
        return any(_is_named_by(mark, name, self.sentence) for call in self.calls for name in _names_in(call))

    def _has_weekdays(self, mark: Mark) -> bool:
        asked = {WEEKDAYS.index(day) for day in mark.value.split()}
        filters = (one for call in self.calls for one in _filters_of(call) if one.dimension == "weekday")
        return self._is_split_by("weekday") or asked <= {day for one in filters for day in one.ids}

    def _has_period(self, mark: Mark) -> bool:
        is_a_wait = days_in(mark, self.sentence) is not None
        if is_a_wait and self._given("older_than_days", "lead_days", "cover_days"):
            return True
        if mark.value == "today" and not self._given("period"):
            return True  # prices and open orders are today's
        try:
            asked = days_of(mark.value, self.sentence.today)
        except NotUnderstood:
            return False
        return any(self._shows(asked, first, last) for first, last in self._counted_periods())

    def _shows(self, asked: Period, first: str, last: str) -> bool:
        if self._is_split_by("day", "week", "month"):
            return first <= str(asked.first) and str(asked.last) <= last
        return (first, last) == (str(asked.first), str(asked.last))

    def _counted_periods(self) -> Iterator[tuple[str, str]]:
        for call in self.calls:
            result = call.result
            compared = ((result.get("previous") or {}).get("period"), result.get("compared_with"))
            # A total comes with the period before, unasked. That does not make February an answer about January.
            is_a_comparison = call.arguments.get("compare") or len(self.sentence.of("period")) > 1
            for period in (result.get("period"), *(compared if is_a_comparison else ())):
                if period:
                    yield period["from"], period["to"]


def _words_in(values: object) -> set[str]:
    return {*words_of(str(values))}
