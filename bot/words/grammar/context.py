"""The parts that every topic shares, filled in from the turn before where a follow-up leaves them out."""

from dataclasses import dataclass
from typing import Any

from bot.words.grammar.reading import Reading, require
from bot.words.grammar.subjects import SUBJECTS
from bot.words.plan import Call, Plan

DEFAULT_PERIOD = "month"
MAX_CALLS = 4


@dataclass(frozen=True)
class Context:
    question: Reading
    earlier: Plan

    @property
    def earlier_call(self) -> Call:
        return self.earlier.calls[0] if self.earlier.calls and self.earlier.view != "attention" else Call("", {})

    @property
    def is_bare(self) -> bool:
        """Whether the question names no topic of its own, as «за месяц» or «по пледам» do."""
        return not self.question.of("metric", "hint", "rank", "status", "why", "trend", "group", "peak", "breakdown")

    @property
    def continues(self) -> bool:
        return bool(self.earlier_call.name) and (self.leans_back or self.is_bare or self._is_terse)

    @property
    def leans_back(self) -> bool:
        return self.question.is_follow_up or bool(self.question.of("pronoun") and not self.question.subjects)

    @property
    def _is_terse(self) -> bool:
        """«Прибыль?» or «худшие?» can only lean on what came before."""
        return sum(word.isalnum() for word in self.question.words) <= (
            2 if self.question.of("rank") else 1
        ) and not self.question.of("period", "level")

    def kept(self, argument: str, tool: str | None = None) -> Any:
        """The earlier call's argument, if this question continues it."""
        applies = self.continues and tool in (None, self.earlier_call.name)
        return self.earlier_call.arguments.get(argument) if applies else None

    @property
    def kept_product(self) -> str | None:
        """The one product that the earlier call was about, whichever tool it was."""
        lines = self.kept("lines") or []
        named = self.kept("product") or self.kept("sku") or (lines[0]["sku"] if len(lines) == 1 else None)
        return str(named) if named else None

    def periods(self, default: str = DEFAULT_PERIOD) -> list[str]:
        question, marks = self.question, self.question.of("period")
        if not marks:
            if question.of("now"):
                return ["today"]
            require(self.earlier_call.name or not self.leans_back or question.of("rank"))
            everything = question.of("whole_shop") and not self.continues and question.of("how_many")
            return ["all" if everything else self.earlier_call.arguments.get("period") or default]
        comparing = bool(question.of("compare"))
        for mark in marks:
            # «с прошлой недели» is "since", and «по 15 ноября» is "up to": neither is the period itself.
            before, dated = question.word_before(mark), question.words[mark.start][0].isdigit()
            require(mark.value and (comparing or before not in ("с", "со")) and not (before == "по" and dated))
            require(comparing or before != "to")
        names = question.values("period")
        require(len(names) == 1 or question.are_listed(marks, ("joiner", "compare", "with")) or comparing)
        return names

    def filters(self, allowed: tuple[str, ...] = SUBJECTS) -> list[dict[str, str]]:
        """One set of arguments for each subject of a list; a channel narrows them all."""
        question = self.question
        goods, channels = question.of("product", "category"), question.of("channel")
        require(all(mark.kind in allowed for mark in question.subjects))
        require(question.are_listed(goods) and question.are_listed(channels))
        kept = {} if question.of("whole_shop") else {kind: self.kept(kind) for kind in SUBJECTS if self.kept(kind)}
        if self.kept_product and not question.of("whole_shop"):
            kept["product"] = self.kept_product
        require(goods or len(self.kept("lines") or ()) < 2)
        kept_goods = {kind: value for kind, value in kept.items() if kind != "channel" and kind in allowed}
        kept_channel = {kind: value for kind, value in kept.items() if kind == "channel"}
        require("channel" in allowed or not kept_channel)
        return [
            {**good, **channel}
            for good in [{mark.kind: mark.value} for mark in goods] or [kept_goods]
            for channel in [{"channel": mark.value} for mark in channels] or [kept_channel]
        ]


def calls(name: str, variants: list[dict[str, Any]]) -> tuple[Call, ...]:
    require(0 < len(variants) <= MAX_CALLS)
    return tuple(Call(name, {key: value for key, value in given.items() if value is not None}) for given in variants)
