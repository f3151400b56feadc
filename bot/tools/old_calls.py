"""The Asks of a button that holds tool calls, as formats 1 and 2 of `telegram.db` do."""

from dataclasses import fields, replace
from typing import Any

from bot.ask import Ask, Asks, Name, saying
from bot.query.metrics import METRICS, is_about_stock
from bot.reports import kinds
from bot.shop.catalogue import Catalogue
from bot.tools import validate
from bot.tools.arguments import listed

_FOCUSES = {"interest": ("views", "carts", "units")}


def stored_asks(plan: dict[str, Any], catalogue: Catalogue) -> Asks:
    """Raises ToolError. A name that was ambiguous stays as it was written, for `Ask.with_choice`."""
    plan = plan if "note" in plan else _from_format_1(plan)
    view, calls = plan["view"], plan["calls"]
    if view == "words":
        return (saying(plan["words"]),)
    if view in ("digest", "freshness"):
        return (Ask(view),)
    if view == "attention":
        given = calls[0][1]
        channels = tuple(Name("channel", name) for name in listed(given.get("channel")))
        return (Ask("todo", period=given.get("period"), keep=channels),)
    return tuple(_ask(name, given, plan, catalogue) for name, given in calls)


def _ask(tool: str, given: dict[str, Any], plan: dict[str, Any], catalogue: Catalogue) -> Ask:
    if plan.get("asked") and tool in ("get_sales", "rank_products"):
        given = given | {"all_matching": True}
    ask = validate(tool, given).ask(catalogue)
    if ask.kind == "price" and "stock" in plan["focus"]:
        return replace(ask, kind="stock")
    # An analysis passed over the arguments that it had no use for.
    takes = {*kinds()[ask.kind].takes, "kind", "options"}
    ask = replace(Ask(), **{part.name: getattr(ask, part.name) for part in fields(ask) if part.name in takes})
    return ask.with_options(focus=next((name for name in plan["focus"] if name in _FOCUSES.get(ask.kind, ())), None))


def _from_format_1(plan: dict[str, Any]) -> dict[str, Any]:
    """There the metrics that were asked, and «почему», stand beside the calls and not in them."""
    metrics = [name for name in plan["focus"] if name in METRICS and not is_about_stock(name)]
    calls = plan["calls"]
    more: dict[str, Any] = {"metric": metrics} if metrics else {}
    if plan["view"] == "why":
        calls, more = calls[:1], {"analysis": "why"}
    calls = [(name, given | more if name == "get_sales" else given) for name, given in calls]
    return plan | {"calls": calls, "view": "reports"}
