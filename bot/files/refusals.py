"""The ways in which an import stops: a refusal, a row that cannot be read, or questions for the owner."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.failure import Failure
from bot.shop.stored import money
from bot.words.wording import Wording, paragraphs


class Refused(Failure):
    """Stops an import."""

    def text(self, say: Wording) -> str:
        return say(f"imports.refused.{self.reason}", **self.details)


class BadCell(Refused):
    """A row that cannot be read; `--skip-bad-rows` passes over it."""

    def __init__(self, reason: str, field: str = "", value: object = "") -> None:
        super().__init__(reason, value=str(value)[:60])
        self.field, self.value = field, str(value)

    def text(self, say: Wording) -> str:
        place = "cell" if self.details.get("column") else "row"
        return say(f"imports.bad.{place}", **self.details, cause=say(f"imports.bad.{self.reason}", **self.details))


class Unrelated(Exception):
    """A file with nothing that resembles a shop's data. It is refused if it was given, and passed over in a folder."""

    def __init__(self, refusal: Refused) -> None:
        super().__init__(refusal.reason)
        self.refusal = refusal


class NoData(Failure):
    """A row that is no fault and holds nothing to import. `reason` is its key under `skipped` on the receipt."""


@dataclass(frozen=True)
class Answer:
    """Every answer is some options of `polka import`, so a button, a prompt and a script all say the same thing."""

    meaning: str
    options: tuple[str, ...]  # each as `--name=value`
    column: str = ""
    cells: str = ""
    total: int | None = None  # the file's revenue, if it is read this way
    total_text: str = "total"  # the key of its words, where it is of something else

    def label(self, say: Wording) -> str:
        return say(f"imports.answer.{self.meaning}", column=self.column[:40])

    def text(self, say: Wording) -> str:
        cells = f" ({self.cells})" if self.cells else ""
        total = "" if self.total is None else say(f"imports.ask.{self.total_text}", total=say.number(money(self.total)))
        return self.label(say) + cells + total


@dataclass(frozen=True)
class Question:
    topic: str
    answers: Sequence[Answer]
    details: dict[str, object] = field(default_factory=dict)
    weighs_answers: bool = False  # whether each answer is to be shown with its total

    def text(self, say: Wording) -> str:
        details = {name: part.text(say) if isinstance(part, Refused) else part for name, part in self.details.items()}
        return say(f"imports.ask.{self.topic}", **details)

    def with_totals(self, totals: Sequence[int | None]) -> "Question":
        return replace(self, answers=[replace(a, total=total) for a, total in zip(self.answers, totals, strict=True)])


class Unsettled(Refused):
    """What the file cannot settle. The import is run again with one answer to each question."""

    def __init__(self, file: str, *questions: Question) -> None:
        super().__init__(questions[0].topic, file=file)
        self.questions = list(questions)

    def lead(self, say: Wording) -> str:
        return say("imports.ask.lead", **self.details)

    def text(self, say: Wording) -> str:
        """For where nobody can be asked: each answer beside its options."""
        return paragraphs(self.lead(say), *(_with_options(question, say) for question in self.questions))


def _with_options(question: Question, say: Wording) -> list[str]:
    if question.topic in ("status", "kind", "operation"):
        # One line for all the meanings: whichever stood first would be copied, and a cancellation be counted.
        pair = shlex.quote(f"{question.details['word']}=…")
        meanings = ", ".join(f"{answer.meaning} ({answer.label(say)})" for answer in question.answers)
        return [question.text(say), f"  --status {pair}: {meanings}"]
    return [question.text(say), *(f"  • {a.text(say)}: {as_typed(a.options)}" for a in question.answers)]


def as_typed(options: Sequence[str]) -> str:
    words = []
    for option in options:
        name, _, value = option.partition("=")
        words += [name, value] if value and not value.startswith("-") else [option]
    return " ".join(word if word.replace("=", "").isalnum() else shlex.quote(word) for word in words)
