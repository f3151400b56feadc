"""Each variant's cost through time."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from bot.files.goods.facts import CORRECTION, FROM_ITS_DAY
from bot.ledger.goods.models import ResolvedGoods
from bot.ledger.goods.statements import Statement
from bot.ledger.goods.variants import JoinedVariant

Steps = dict[int, int]  # a cost by the day from which it holds; the first is from day 0


class _Step(NamedTuple):
    cost: int
    is_dated: bool


def costs_of(goods: ResolvedGoods, statements: Sequence[Statement]) -> dict[JoinedVariant, Steps]:
    told: dict[JoinedVariant, list[tuple[tuple[int, ...], Statement]]] = defaultdict(list)
    for said in statements:
        has_no_day_to_come = said.is_expected and said.day is None
        if said.cost is not None and not has_no_day_to_come and (meant := goods.meant_by(said)):
            for variant in meant:
                told[variant].append(((said.as_of, said.entry, -len(meant), said.row), said))
    found = {
        variant: _steps([said for _, said in sorted(own, key=lambda pair: pair[0])]) for variant, own in told.items()
    }
    for variant in goods.model_of:
        # A sale that names no size costs what all the sizes cost.
        kin = [found.get(other) for other in variant.covered if not other.covered]
        if variant not in found and kin and kin[0] and all(steps == kin[0] for steps in kin):
            found[variant] = kin[0]
    return found


def cost_on(steps: Steps, day: int) -> int | None:
    return steps.get(max((since for since in steps if since <= day), default=-1))


def _steps(told: list[Statement]) -> Steps:
    """`told` has the oldest first, and within a table a whole article before one of its sizes."""
    steps: dict[int, _Step] = {}
    undated: dict[int, Statement] = {}
    for said in told:
        if (since := _own_day(said)) is None:
            undated[said.entry] = said
        else:
            steps[since] = _Step(said.cost or 0, is_dated=True)
    # Beside dated costs of its own table, one with no date is what it cost before them.
    dating = {said.entry for said in told if said.fact == "listed" and _own_day(said) is not None}
    first_entry = min(said.entry for said in told)
    for place, said in enumerate(undated.values()):
        is_first = place == 0 and (said.cost_from is None or said.entry == first_entry)
        if is_first or (said.entry in dating and said.cost_from != FROM_ITS_DAY):
            steps[0] = _Step(said.cost or 0, is_dated=False)
        elif said.entry not in dating:
            _add_undated(steps, said)
    days = [next(run) for _, run in groupby(sorted(steps), lambda day: steps[day].cost)]
    # The price of goods that have not come says nothing of the past.
    if any(not said.is_expected for said in told):
        return {0: steps[days[0]].cost} | {day: steps[day].cost for day in days[1:]}
    return {day: steps[day].cost for day in days}


def _own_day(said: Statement) -> int | None:
    if said.fact == "purchase":
        return said.as_of if said.day is None else said.day
    return None if said.cost_from in (None, CORRECTION, FROM_ITS_DAY) else said.cost_from


def _add_undated(steps: dict[int, _Step], said: Statement) -> None:
    step = _Step(said.cost or 0, is_dated=False)
    if said.cost_from == CORRECTION:
        steps[max((day for day in steps if not steps[day].is_dated), default=0)] = step
    in_force = max((day for day in steps if day <= said.as_of), default=None)
    if in_force is None or steps[in_force].cost != step.cost:
        is_taken = said.as_of in steps and steps[said.as_of].is_dated
        steps[said.as_of + is_taken] = step
