"""The offers of the latest answer. One that only offers is left out of the history, so they are kept here."""

from bot.answering.result import FAILED, AgentResult, History, Offer
from bot.ask import Asks
from bot.shop.word_forms import words_of


class OpenOffers:
    def __init__(self) -> None:
        self._latest: tuple[AgentResult, History] | None = None

    def keep(self, result: AgentResult, history: History) -> None:
        self._latest = (result, history) if result.offered and not result.is_a_choice else None

    def untapped(self, history: History) -> tuple[Asks, ...] | None:
        """None unless the last question of this conversation was not understood, and so is missing from its history."""
        result = self._result_in(history)
        if result is None or result.outcome not in FAILED:
            return None
        return tuple(offer.asks for offer in result.offered if offer.asks)

    def named_by(self, reply: str, history: History) -> Offer | None:
        """By its number or its words."""
        result, words = self._result_in(history), words_of(reply[:1000])
        offers = enumerate(result.offered if result else (), 1)
        return next((offer for place, offer in offers if words in ((str(place),), words_of(offer.text))), None)

    def _result_in(self, history: History) -> AgentResult | None:
        return self._latest[0] if self._latest and self._latest[1] is history else None
