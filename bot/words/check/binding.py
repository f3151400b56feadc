"""Whether a figure, where it stands, says what a fact says: the same product, days and direction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from bot.shop.period import Period
from bot.words.check.facts import Fact, Unit
from bot.words.check.figures import Figure
from bot.words.check.labels import METRICS_IN, allowed_metrics
from bot.words.check.sentences import Sentence
from bot.words.lexicon import Mark, lexicon
from bot.words.periods import PeriodError, resolve

_SUBJECT_KINDS = ("product", "category", "channel", "status", "order", "weekday", "hour")
_SPENT = ("refunds", "discounts", "fees")
_UNTIED = ("listed", "days", "no_cost")
_LOOSE_LENGTHS = {"today": (1, 1), "week": (7, 7), "month": (28, 31), "quarter": (89, 92), "year": (365, 366)}


@dataclass(frozen=True)
class Claim:
    figure: Figure
    sentence: Sentence
    context: Sequence[Sentence]  # the sentences before, the nearest first, then the question
    heading: Sentence | None
    currency: str
    today: date

    def states(self, fact: Fact) -> bool:
        if abs(fact.value) not in self.figure.values or not self._has_unit(fact.unit):
            return False
        if fact.metric in ("listed", "days"):
            return self._is_about(fact)
        return self._is_about(fact) and self._has_sign(fact) and self._has_subject(fact) and self._has_period(fact)

    def _beside(self, marks: Sequence[Mark]) -> list[Mark]:
        return self.sentence.beside(self.figure.start, marks)

    def _around(self, marks: Sequence[Mark]) -> list[Mark]:
        return self._beside(marks) or self.sentence.before(self.figure.start, marks)

    def _has_unit(self, unit: Unit) -> bool:
        figure = self.figure
        if figure.currency:
            is_dollar = figure.currency == "USD" and self.currency in ("CAD", "AUD", "NZD", "SGD", "HKD")
            return unit == "money" and (figure.currency == self.currency or is_dollar)
        return unit == "percent" if figure.is_percent else unit == "count" if figure.counts else unit != "percent"

    def _is_about(self, fact: Fact) -> bool:
        figure, sentence = self.figure, self.sentence
        names_goods = any(0 <= mark.start - figure.end <= 1 for mark in sentence.of("product"))
        if fact.metric == "listed":
            counts_rows = any(0 <= figure.start - mark.end <= 1 for mark in sentence.cues("top"))
            ranked = any(
                word.startswith(("сам", "лучш", "худш", "best", "worst", "old", "most", "top"))
                for word in sentence.words[figure.end : figure.end + 1]
            )
            about_sales = self._beside(
                [m for m in sentence.of("label", "loose") if "units" in m.value or "stock" in m.value]
            )
            return counts_rows or ranked or ((names_goods or "listed" in figure.counts) and not about_sales)
        if fact.metric == "days":
            return "days" in figure.counts and not self._beside([m for m in sentence.of("label") if "stock" in m.value])
        if fact.metric == "qty" and (
            names_goods or {"×", "x", "х", "*"} & set(sentence.words[max(0, figure.start - 1) : figure.end + 1])
        ):
            return True
        if fact.role == "cause":
            return any(fact.metric in mark.value.split() for mark in self._around(sentence.of("label", "loose")))
        allowed = allowed_metrics(figure, fact.unit, sentence, self.context)
        if allowed is None:
            return True
        # A bare number takes its unit from its label, so «выручка 120» is never 120 orders.
        units: tuple[Unit, ...] = () if figure.has_unit else ("money", "count")
        own = [unit for unit in units if self._beside([m for m in sentence.of("label") if _names(m, unit)])]
        return fact.metric in allowed and (not own or fact.unit in own)

    def _direction(self) -> int:
        if self.figure.sign:
            return self.figure.sign
        moves = self._around(self.sentence.of("trend", "comparative", "sign"))
        adjacent = [mark for mark in moves if mark.start == self.figure.end and mark.kind == "comparative"]
        return 0 if not moves else 1 if (adjacent or moves)[0].value == "up" else -1

    def _is_a_difference(self) -> bool:
        """«Выросла на 100» gives the change, and «выросла до 100» the level."""
        words, start = self.sentence.words, self.figure.start
        before = words[start - 1] if start else ""
        moves = self._beside(self.sentence.of("trend", "comparative"))
        touching = any(
            mark.end == start and words[mark.start] in ("up", "down", "rose", "fell", "grew") for mark in moves
        )
        return self.figure.sign > 0 or touching or (before in ("на", "by") and bool(moves))

    def _has_sign(self, fact: Fact) -> bool:
        direction = self._direction()
        if fact.role == "cause":
            return not direction or direction * fact.value >= 0 or (not self.figure.sign and fact.metric == "refunds")
        if fact.role == "change":
            before = self.sentence.words[self.figure.start - 1] if self.figure.start else ""
            if before in ("до", "to", "с", "со", "from"):
                return False
            if not direction:
                return not fact.value or (fact.value > 0 and bool(self._around(self.sentence.cues("change"))))
            is_stated = self._is_a_difference() or self.figure.sign or self.figure.is_percent
            nouns = self._beside([*self.sentence.of("trend", "comparative", "sign"), *self.sentence.cues("change")])
            return direction * fact.value > 0 and bool(is_stated or nouns)
        is_negative = self.figure.sign < 0 or bool(self._beside(self.sentence.of("sign")))
        if self._is_a_difference():
            return False
        return is_negative == (fact.value < 0) or not fact.value or (is_negative and fact.metric in _SPENT)

    def _has_subject(self, fact: Fact) -> bool:
        subjects = set(fact.subjects)
        subjects |= {("weekday", str(period.first.weekday())) for period in fact.periods if period.days == 1}
        for kind in _SUBJECT_KINDS:
            named = self._named(kind, fact)
            is_required = fact.row is not None and fact.row[0] == kind
            wanted = {fact.row[1]} if fact.row and is_required else {name for of, name in subjects if of == kind}
            if named is None:
                if is_required:
                    return False
            elif not named & wanted and not self._is_aside(kind, fact):
                return False
        return True

    def _named(self, kind: str, fact: Fact) -> set[str] | None:
        sentence, figure = self.sentence, self.figure
        marks = sentence.of(kind)
        if kind == "status" and fact.row and fact.row[0] == "status":
            marks = [mark for mark in marks if mark.value != "progress"]
        own = self._beside(marks)
        # «2 кружки» and «500 ₽ за плед» name the subject after the figure.
        own.sort(key=lambda mark: not 0 <= mark.start - figure.end <= (1 if figure.has_unit else 0))
        is_required = fact.row is not None and fact.row[0] == kind
        if own:
            return set(own[0].value.split("\n"))
        if not is_required and self._beside(sentence.cues("whole_shop")):
            return None
        found = sentence.before(figure.start, marks) if is_required or kind in _SUBJECT_KINDS[:3] else []
        if not found and is_required:
            found = [mark for mark in marks if mark.start > figure.start][:1]
            found = found or next((earlier.of(kind)[::-1] for earlier in self.context if earlier.of(kind)), [])
        if not found and self.heading and kind in _SUBJECT_KINDS[:3] and len(self.heading.of(kind)) == 1:
            found = self.heading.of(kind)
        return set(found[0].value.split("\n")) if found else None

    def _is_aside(self, kind: str, fact: Fact) -> bool:
        """A name that cannot be mistaken for the figure's subject."""
        kinds = {of for of, _ in fact.subjects}
        if kind == "status":
            counted = all(mark.value in ("paid", "progress") for mark in self._beside(self.sentence.of(kind)))
            is_excluded = bool(self._beside(self.sentence.cues("net_of", "negation")))
            is_open = any(mark.value == "progress" for mark in self._beside(self.sentence.of(kind)))
            return kind not in kinds and not is_open and (counted or is_excluded or fact.metric == "new_customers")
        if fact.metric in _UNTIED or (kind == "category" and "product" in kinds and kind not in kinds):
            return True
        return kind not in kinds and (
            kind == "hour" or (kind == "weekday" and bool(self._beside(self.sentence.of("period"))))
        )

    def _has_period(self, fact: Fact) -> bool:
        sentence, place = self.sentence, self.figure.start
        if not fact.periods or fact.metric in _UNTIED:
            return True
        periods = sentence.of("period")
        own, compared = self._beside(periods), self._is_compared(place)
        if fact.role in ("change", "cause"):
            return not own or any(self._names_days(mark, fact) for mark in periods)
        stated = [mark for mark in sentence.before(place, periods) if not self._is_compared(mark.start)]
        if fact.role == "previous":
            cued = compared or self._beside(sentence.cues("earlier")) or self._follows("с", "со", "from")
            if self._follows("с", "со", "from"):
                return True
            nearest = own or ([] if compared else sentence.before(place, periods)[:1])
            return any(self._names_days(mark, fact) for mark in nearest[:1]) or (
                bool(cued) and not own and (compared or (place > 0 and self._is_not_first()))
            )
        if self._follows("с", "со", "from") and self._beside(sentence.of("trend")):
            return False
        if compared and not self._follows("до", "to"):
            # «По сравнению с октябрём выручка выросла до…» keeps the current figure in the comparison's clause.
            opens = not any(other.start < place for other in sentence.figures)
            return any(self._names_days(mark, fact) for mark in own) or (
                opens and bool(self._beside(sentence.of("label")))
            )
        own = [mark for mark in own if not self._is_compared(mark.start)]
        named = own or stated or (self.heading.of("period") if self.heading else [])
        if fact.row and fact.row[0] == "period":
            weekday = self._around(sentence.of("weekday"))
            return any(self._names_days(mark, fact, exactly=True) for mark in (own or stated)[:2]) or bool(
                weekday and not own
            )
        return not named or any(self._names_days(mark, fact) for mark in named[: 2 if own else 1 if stated else None])

    def _is_not_first(self) -> bool:
        """«Было 90» tells of the earlier period only beside a figure of this one."""
        others = len(self.sentence.figures) > 1 or any(earlier.figures for earlier in self.context[:-1])
        explicit = any(
            self.sentence.words[mark.start][:3] not in ("был", "was", "wer")
            for mark in self._beside(self.sentence.cues("earlier"))
        )
        opens = self.sentence.figures[0] == self.figure and not self._beside(self.sentence.of("trend"))
        return explicit or (others and not (opens and self._beside(self.sentence.of("label", "loose"))))

    def _follows(self, *words: str) -> bool:
        return self.figure.start > 0 and self.sentence.words[self.figure.start - 1] in words

    def _is_compared(self, place: int) -> bool:
        return any(mark.start <= place for mark in self.sentence.beside(place, self.sentence.cues("against")))

    def _names_days(self, mark: Mark, fact: Fact, exactly: bool = False) -> bool:
        spelled = self.sentence.words[mark.start : mark.end]
        kinds = {found.kind for found in lexicon("periods").scan(spelled)}
        if (
            fact.role != "level"
            and (
                kinds & {"previous", "last"}
                or (self._beside(self.sentence.cues("earlier")) and mark.value in _LOOSE_LENGTHS)
            )
            and "month" not in kinds
        ):
            return True
        if mark.value in _LOOSE_LENGTHS and "relative" not in kinds and not exactly:
            shortest, longest = _LOOSE_LENGTHS[mark.value]
            if any(shortest <= period.days <= longest or period.unit == mark.value for period in fact.periods):
                return True
        # A month without its year is the one nearest to the figure, which may lie years back.
        origins = [self.today, *(period.last for period in fact.periods if "month" in kinds or spelled[0][0].isdigit())]
        return any(_covers(" ".join(spelled), mark.value, origin, self.today, fact.periods) for origin in origins)


def _names(mark: Mark, unit: Unit) -> bool:
    return bool(set(mark.value.split()) & METRICS_IN[unit])


def _covers(spelled: str, name: str, origin: date, today: date, periods: Sequence[Period]) -> bool:
    if name == "all":
        return any(period.unit == "all" for period in periods)
    try:
        named = resolve(name if origin == today else spelled, origin)
    except PeriodError:
        return False
    return any((named.first, named.last) == (period.first, min(period.last, today)) for period in periods)
