"""Results that depend on a few arguments besides the shop, kept until the next import."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from bot.shop.snapshot import Shop, for_this_revision

P = ParamSpec("P")
T = TypeVar("T")
_MOST_CACHED = 24


@for_this_revision
def _cache(shop: Shop) -> dict[Hashable, Any]:
    return {}


def cached(make: Callable[Concatenate[Shop, P], T]) -> Callable[Concatenate[Shop, P], T]:
    @wraps(make)
    def latest(shop: Shop, /, *args: P.args, **named: P.kwargs) -> T:
        made, key = _cache(shop), (make, args, *named.items())
        if (found := made.get(key)) is None:
            if len(made) >= _MOST_CACHED:
                made.clear()
            found = made[key] = make(shop, *args, **named)
        return found

    return latest
