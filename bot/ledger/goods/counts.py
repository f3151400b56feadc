"""Stock by variant, place and day, with a 0 wherever a later count has replaced an earlier one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bot.files.goods.places import place_named
from bot.ledger.goods.cabinets import Report, cabinets_of, report_of
from bot.ledger.goods.models import ResolvedGoods
from bot.ledger.goods.statements import Statement
from bot.ledger.goods.variants import JoinedVariant
from bot.shop.names import MARKETPLACES
from bot.shop.word_forms import fold


class Place(NamedTuple):
    name: str
    is_a_marketplace: bool


OWN_STORE = Place("", is_a_marketplace=False)


class Places:
    """One spelling for each."""

    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}

    def of(self, said: Statement) -> Place:
        if said.channel and said.place == said.channel:
            return Place(said.channel, is_a_marketplace=True)
        name = place_named(said.place)
        return Place(self._spellings.setdefault(fold(name), name), name in MARKETPLACES)


class Counts:
    def __init__(self, goods: ResolvedGoods, places: Places, statements: Sequence[Statement]) -> None:
        self.by_day: dict[tuple[JoinedVariant, Place, int], int] = {}
        self.latest: dict[Place, dict[JoinedVariant, int]] = defaultdict(dict)
        self._told_by: dict[tuple[JoinedVariant, Place], Statement] = {}  # a row of the count that was the last
        self._entries: dict[tuple[JoinedVariant, Place, int], int] = {}
        self._wholes: dict[JoinedVariant, list[JoinedVariant]] = defaultdict(list)
        self._cabinets = cabinets_of(statements)
        self._in_cabinets: dict[tuple[JoinedVariant, Place], dict[Report, int]] = {}
        for variant in goods.model_of:
            for size in variant.covered:
                self._wholes[size].append(variant)
        told = sorted((said for said in statements if said.fact == "count"), key=_occasion)
        for (day, _), run in groupby(told, _occasion):
            rows = list(run)
            sums: dict[tuple[JoinedVariant, Place], int] = defaultdict(int)
            reported: dict[tuple[JoinedVariant, Place], dict[Report, int]] = defaultdict(dict)
            for said in rows:
                sums[shelf := (goods.variant_of(said), places.of(said))] += said.quantity or 0
                if cabinet := self._cabinets.get(report_of(said)):
                    reported[shelf][cabinet] = reported[shelf].get(cabinet, 0) + (said.quantity or 0)
            whole = {places.of(said): said.channel for said in rows if said.is_whole}
            replaced = dict.fromkeys(self._replaced_by(sums, whole, is_a_table=rows[0].row > 0), 0)
            for (variant, place), quantity in self._beside_other_cabinets(replaced | sums, reported):
                self.by_day[variant, place, day] = self.latest[place][variant] = quantity
                self._told_by[variant, place] = rows[0]
                self._entries[variant, place, day] = rows[0].entry
        self._follow_notes(goods, places, statements)

    def _beside_other_cabinets(
        self,
        told: dict[tuple[JoinedVariant, Place], int],
        reported: dict[tuple[JoinedVariant, Place], dict[Report, int]],
    ) -> Iterator[tuple[tuple[JoinedVariant, Place], int]]:
        """A report leaves what other cabinets hold as it was. The owner's own count is of them all."""
        reporting: dict[Place, set[Report]] = defaultdict(set)
        for (_, place), cabinets in reported.items():
            reporting[place].update(cabinets)
        for shelf, quantity in told.items():
            held, own = self._in_cabinets.get(shelf, {}), reporting[shelf[1]]
            if not own:
                self._in_cabinets[shelf] = {min(held): quantity} if held else {}
                yield shelf, quantity
            elif shelf in reported or not held or not own.isdisjoint(held):
                others = {cabinet: units for cabinet, units in held.items() if cabinet not in own}
                self._in_cabinets[shelf] = others | reported.get(shelf, {})
                yield shelf, quantity + sum(others.values())

    def _follow_notes(self, goods: ResolvedGoods, places: Places, statements: Sequence[Statement]) -> None:
        """A count is of its day's end, so what a note tells of that day after it was sent is put into it."""
        for said in statements:
            if said.fact in ("purchase", "write_off", "sale") and not said.row and not said.is_expected:
                variant, day = goods.variant_of(said), day_of(said)
                counted = sorted((place for place in self.latest if variant in self.latest[place]), key=_own_first)
                place = places.of(said) if said.place or not counted else counted[0]
                if self._entries.get((variant, place, day), said.entry) < said.entry:
                    change = (said.quantity or 0) * (1 if said.fact == "purchase" else -1)
                    self.by_day[variant, place, day] += change
                    self.latest[place][variant] += change * (day_of(self._told_by[variant, place]) == day)

    def stocked_at(self, places: set[Place]) -> set[JoinedVariant]:
        """Where a count of these places would have to name them."""
        reached = self._with_their_parts(places)
        return {variant for place in reached for variant, quantity in self.latest[place].items() if quantity > 0}

    def with_their_kin(self, named: set[JoinedVariant]) -> set[JoinedVariant]:
        """A count of an article and the counts of its sizes are of the same goods."""
        return named | {kin for variant in named for kin in (*variant.covered, *self._wholes.get(variant, ()))}

    def _with_their_parts(self, places: set[Place]) -> set[Place]:
        """A count that names no store is of all the owner's own."""
        own = {place for place in places if not place.is_a_marketplace}
        return places | {place for place in self.latest if not place.is_a_marketplace} if own == {OWN_STORE} else places

    def _replaced_by(
        self, sums: dict[tuple[JoinedVariant, Place], int], whole: dict[Place, str], *, is_a_table: bool
    ) -> set[tuple[JoinedVariant, Place]]:
        places = {place for _, place in sums}
        reached = self._with_their_parts(places)
        if is_a_table and any(not place.is_a_marketplace for place in places):
            reached = reached | {OWN_STORE}  # it is now told store by store
        named = self.with_their_kin({variant for variant, _ in sums})
        found = {(variant, place) for place in reached for variant in named & self.latest[place].keys()}
        for place in self._with_their_parts(set(whole)):
            channel = "" if place.is_a_marketplace else whole.get(place, "")
            found |= {(v, place) for v in self.latest[place] if channel in ("", self._told_by[v, place].channel)}
        return found


def _own_first(place: Place) -> tuple[bool, str]:
    return place.is_a_marketplace, place.name


def day_of(said: Statement) -> int:
    return said.as_of if said.day is None else said.day


def _occasion(said: Statement) -> tuple[int, int]:
    return day_of(said), said.entry
