"""One figure in its place in an answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.words.check.figures import Figure
from bot.words.check.sentences import Sentence
from bot.words.lexicon import Mark


@dataclass(frozen=True)
class Claim:
    figure: Figure
    sentence: Sentence
    earlier: Sequence[Sentence]  # the nearest first
    heading: Sentence | None  # the line that opened the list which this sentence is in
    question: Sequence[Sentence]

    def beside(self, marks: Sequence[Mark]) -> list[Mark]:
        return self.sentence.beside(self.figure.start, marks)

    def before(self, marks: Sequence[Mark]) -> list[Mark]:
        return self.sentence.before(self.figure.start, marks)

    def around(self, marks: Sequence[Mark]) -> list[Mark]:
        return self.beside(marks) or self.before(marks)

    def cued(self, *cues: str) -> bool:
        return bool(self.beside(self.sentence.cues(*cues)))

    def follows(self, *words: str) -> bool:
        return self.figure.start > 0 and self.sentence.words[self.figure.start - 1] in words

    def precedes(self, marks: Sequence[Mark], within: int = 0) -> list[Mark]:
        return [mark for mark in self.beside(marks) if 0 <= mark.start - self.figure.end <= within]

    def up_to_a_colon(self, marks: Sequence[Mark]) -> list[Mark]:
        """What a colon opens after the figure tells of its parts or its causes, not of it."""
        return [mark for mark in marks if ":" not in self.sentence.words[self.figure.end : mark.start]]

    def reaches(self, mark: Mark) -> bool:
        """Whether no other figure stands between this one and the mark."""
        low, high = sorted((mark.start, self.figure.start))
        return not any(low < other.start < high for other in self.sentence.figures)

    @property
    def is_starting_point(self) -> bool:
        """«Выросла со 100», "from 100 to 120", «100 → 120»; but not "from 20 orders"."""
        moves = self.before([*self.sentence.of("trend"), *self.sentence.cues("change")])
        after, later = self.sentence.words[self.figure.end : self.figure.end + 1], self.sentence.figures
        leads_on = any(0 < other.start - self.figure.end <= 1 for other in later)
        is_from = self.follows("с", "со", "from") and bool(moves or (leads_on and after in (["до"], ["to"])))
        return is_from or (leads_on and after == ["→"])

    @property
    def sums_up(self) -> bool:
        return not {"всего", "итого", "вместе", "total", "altogether"}.isdisjoint(self.sentence.words[:2])

    def counterpart(self, *kinds: str) -> list[Mark]:
        """In «в мае и в июне: 100 и 120» the figures follow their names in the same order."""
        run = next(run for run in self.sentence.runs if self.figure in run)
        names = [mark for mark in self.sentence.of(*kinds) if mark.start < run[0].start]
        names = names or [mark for earlier in self.earlier[:1] for mark in earlier.of(*kinds)]
        sets_against = "против" in self.sentence.words[run[0].end : run[-1].start]
        if sets_against and run[0] != self.sentence.figures[0]:
            return []
        return [names[run.index(self.figure)]] if len(names) == len(run) > 1 else []
