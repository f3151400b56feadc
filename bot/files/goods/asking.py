"""Questions and refusals about goods, which have their words in texts/goods.toml."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from bot.files.refusals import Answer, Question, Refused
from bot.shop.stored import QUANTITY_SCALE
from bot.words.wording import Wording

SHOWN = 5
_MOST_LINES, _LONGEST_LIST = 15, 1500


class GoodsRefused(Refused):
    def text(self, say: Wording) -> str:
        return say(f"goods.refused.{self.reason}", **self.details)


@dataclass(frozen=True)
class GoodsAnswer(Answer):
    def label(self, say: Wording) -> str:
        return say(f"goods.answer.{self.meaning}", column=self.column[:40])

    def text(self, say: Wording) -> str:
        """Its total is the stock that it leaves."""
        if self.total is None:
            return super().text(say)
        return say("goods.ask.total", answer=self.label(say), units=Decimal(self.total) / QUANTITY_SCALE)


@dataclass(frozen=True)
class GoodsQuestion(Question):
    def text(self, say: Wording) -> str:
        return say(f"goods.ask.{self.topic}", **self.details)


def is_about_costs(refusal: Refused) -> bool:
    """Such a sheet is surely wanted, so it is not passed over beside the others."""
    return refusal.reason in ("cost_of_what", "purchases_or_sales")


def some(texts: Iterable[str]) -> str:
    """The first few, each once."""
    distinct = list(dict.fromkeys(texts))
    return "; ".join([*(text[:60] for text in distinct[:SHOWN]), *(["…"] if len(distinct) > SHOWN else [])])


def listed(lines: Iterable[str]) -> str:
    """As many as fit a message beside the question, and how many more there are."""
    distinct, shown, room = list(dict.fromkeys(lines)), [], _LONGEST_LIST
    for line in distinct[:_MOST_LINES]:
        if (room := room - len(line)) > 0:
            shown.append(f"• {line}")
    return "\n".join([*shown, *([f"… +{len(distinct) - len(shown)}"] if len(shown) < len(distinct) else [])])
