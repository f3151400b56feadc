"""Every watch, run over one snapshot."""

from collections.abc import Callable, Iterable

from bot.watching.charges import unusual_charges
from bot.watching.conditions import QueryOf
from bot.watching.fees import fee_rates
from bot.watching.finding import Finding, Verdict, by_money
from bot.watching.limits import short_stock, vat_threshold
from bot.watching.missing_files import missing_files
from bot.watching.own import own_watches
from bot.watching.products import returns_and_losses
from bot.watching.sales import buyouts, revenues
from bot.watching.scene import Scene

BUILT_IN: tuple[Callable[[Scene], Iterable[Verdict]], ...] = (
    fee_rates,
    unusual_charges,
    returns_and_losses,
    buyouts,
    revenues,
    short_stock,
    vat_threshold,
    missing_files,
)


def look(scene: Scene, query_of: QueryOf) -> list[Verdict]:
    """Those about one matter come in the order of their weeks."""
    return [*(verdict for watch in BUILT_IN for verdict in watch(scene)), *own_watches(scene, query_of)]


def standing(scene: Scene, query_of: QueryOf) -> list[Finding]:
    """All that is wrong now, whether or not it has been said."""
    return by_money(verdict for verdict in look(scene, query_of) if isinstance(verdict, Finding))
