"""Purchases, each once, however many tables and notes tell of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from bot.ledger.goods.cabinets import Report, cabinets_of, report_of
from bot.ledger.goods.counts import Places, day_of
from bot.ledger.goods.models import ResolvedGoods
from bot.ledger.goods.statements import Statement
from bot.ledger.goods.variants import JoinedVariant

_EARLIEST_ARRIVAL = 30  # days before it was expected, for goods that came before the expectation was told


@dataclass
class Purchase:
    said: Statement
    quantity: int

    @property
    def day(self) -> int | None:
        return self.said.day if self.said.is_expected else day_of(self.said)


def purchases_of(goods: ResolvedGoods, statements: Sequence[Statement]) -> dict[JoinedVariant, list[Purchase]]:
    told: dict[JoinedVariant, list[Statement]] = defaultdict(list)
    bought = (said for said in statements if said.fact == "purchase")
    for said in sorted(bought, key=lambda said: (said.as_of, said.entry, said.row)):
        told[goods.variant_of(said)].append(said)
    return {variant: _standing(own) for variant, own in told.items()}


def transfers_of(goods: ResolvedGoods, places: Places) -> list[Statement]:
    """Only the latest whole count of a marketplace's cabinet knows what is still on its way there."""
    cabinets = cabinets_of(goods.statements.all)
    latest: dict[tuple[str, Report | None], tuple[int, int]] = {}
    for said in goods.statements.all:
        if said.fact == "count" and said.is_whole:
            cabinet = places.of(said).name, cabinets.get(report_of(said))
            latest[cabinet] = max(latest.get(cabinet, (0, 0)), (day_of(said), said.entry))

    def stands(said: Statement) -> bool:
        place, own = places.of(said).name, cabinets.get(report_of(said))
        counts = [last for (name, cabinet), last in latest.items() if name == place and own in (None, cabinet or own)]
        return max(counts, default=(0, said.entry))[1] == said.entry

    return [said for said in goods.statements.all if said.fact == "transfer" and stands(said)]


def _standing(told: list[Statement]) -> list[Purchase]:
    """`told` is of one variant, the oldest first."""
    kept: list[Purchase] = []
    for _, run in groupby(told, lambda said: said.entry):
        new = [Purchase(said, said.quantity or 0) for said in run]
        arrivals = [one for one in new if not one.said.is_expected and not any(_repeats(one, old) for old in kept)]
        replaces_expected = any(one.said.is_whole for one in new)
        kept = [
            old
            for old in kept
            if not any(_repeats(one, old) for one in new) and not (replaces_expected and old.said.is_expected)
        ]
        for arrival in arrivals:
            _take_off_the_way(arrival, kept)
        kept = [one for one in (*kept, *new) if one.quantity]
    return kept


def _repeats(new: Purchase, old: Purchase) -> bool:
    """A table tells of a day's whole delivery. A note with another quantity is one more."""
    suppliers = {new.said.supplier.casefold(), old.said.supplier.casefold()} - {""}
    return new.day == old.day and len(suppliers) < 2 and (new.said.row > 0 or new.quantity == old.quantity)


def _take_off_the_way(arrival: Purchase, kept: list[Purchase]) -> None:
    left, came = arrival.quantity, arrival.day or 0
    expected = [old for old in kept if old.said.is_expected]
    for old in sorted(expected, key=lambda old: (old.quantity != arrival.quantity, day_of(old.said))):
        if came >= min(old.said.as_of, day_of(old.said) - _EARLIEST_ARRIVAL * (old.quantity == arrival.quantity)):
            taken = min(left, old.quantity)
            old.quantity, left = old.quantity - taken, left - taken
