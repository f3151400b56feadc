"""The usual range of a weekly figure, from the weeks before it."""

from collections.abc import Sequence
from math import exp, inf, lgamma, log, sqrt
from statistics import fmean, median
from typing import NamedTuple

FEWEST_WEEKS = 4  # with fewer, nothing is usual yet
UNUSUAL, ORDINARY = 3.5, 1.5  # deviations. Between the two a figure is neither news nor a recovery
A_FALL, A_FALL_TWICE = 2.6, 1.7  # deviations: in one week, or in each of two
_CAPPED_AT = 4  # median distances: one wild week in the past must not hide the next one


class Usual(NamedTuple):
    level: float
    spread: float  # a standard deviation

    @staticmethod
    def of(past: Sequence[float], chance: float = 0) -> "Usual":
        """`chance` is the spread that counting alone would give, since a few weeks may agree by luck."""
        level = median(past)
        distances = [abs(value - level) for value in past]
        cap = _CAPPED_AT * median(distances)
        spread = sqrt(fmean(min(distance, cap) ** 2 for distance in distances))
        # The level and the spread are both estimates, and the worse the fewer the weeks.
        return Usual(level, max(spread * (1 + 2 / len(past)), chance))

    def deviations(self, value: float) -> float:
        """Above zero for a value above the usual."""
        distance = value - self.level
        return distance / self.spread if self.spread else distance and distance * inf


def has_fallen(now: float, past: Sequence[float], chance: float) -> bool:
    """A fall is told sooner than other changes, since it can be acted on. In a small shop it may take two weeks."""
    if Usual.of(past, chance).deviations(now) <= -A_FALL:
        return True
    earlier = Usual.of(past[:-1], chance)
    return max(earlier.deviations(now), earlier.deviations(past[-1])) <= -A_FALL_TWICE


def chance_of_so_many(count: int, expected: float) -> float:
    """Of `count` or more independent events where `expected` are usual: a bound on Poisson's tail."""
    if count <= expected:
        return 1.0
    exactly = exp(count * log(expected) - expected - lgamma(count + 1))
    return min(1.0, exactly / (1 - expected / (count + 1)))
