"""The six tools. `execute_tool` is the only way from a model's words to code."""

import json
import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from bot.ask import Ask
from bot.query.query import Assumptions
from bot.reports import report_on
from bot.reports.books import open_books
from bot.shop.catalogue import Catalogue
from bot.shop.errors import ToolError
from bot.shop.snapshot import RealDataError, Snapshot, SnapshotError
from bot.tools.arguments import Tool
from bot.tools.calls import Call, ToolCall
from bot.tools.lookups import GetOrders, GetProductInterest, LookupPrice, Total
from bot.tools.sales import GetSales, RankProducts

log = logging.getLogger(__name__)
MAX_ARGUMENTS_LENGTH = 8000
TOOLS: dict[str, type[Tool]] = {
    "get_sales": GetSales,
    "get_orders": GetOrders,
    "rank_products": RankProducts,
    "get_product_interest": GetProductInterest,
    "lookup_price": LookupPrice,
    "total": Total,
}


def parse_arguments(raw: str | dict[str, Any]) -> dict[str, Any] | None:
    """None for anything but a JSON object of a sane size."""
    if isinstance(raw, dict):
        return raw
    try:
        given = json.loads(raw.strip() or "{}") if len(raw) <= MAX_ARGUMENTS_LENGTH else None
        # Python's parser lets through NaN and lone surrogates, which could not be written out again.
        json.dumps(given, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return None
    return given if isinstance(given, dict) else None


def validate(name: str, given: dict[str, Any] | None) -> Tool:
    if name not in TOOLS:
        raise ToolError("unknown_tool", hint=f"the tools are {', '.join(TOOLS)}, and they only read")
    if given is None:
        raise ToolError("invalid_arguments", hint="the arguments must be one JSON object")
    try:
        return TOOLS[name].model_validate(given)
    except ValidationError as error:
        faults = error.errors()
        if all(fault["loc"][-1:] == ("qty",) and fault["type"] != "missing" for fault in faults):
            raise ToolError("invalid_quantity", hint="qty must be a whole number from 1 to 100") from error
        hints = "; ".join(f"{'.'.join(map(str, fault['loc']))[:40]}: {fault['msg']}" for fault in faults[:3])
        takes = ", ".join(TOOLS[name].model_fields)
        raise ToolError("invalid_arguments", hint=f"{hints}. {name} takes: {takes}") from error


def call_for(ask: Ask) -> Call:
    """The call that asks the same. `get_sales` takes what no other tool does."""
    for name, tool in TOOLS.items():
        if tool is not GetSales and (given := tool.arguments_for(ask)) is not None:
            return Call(name, _without_blanks(given))
    return Call("get_sales", _without_blanks(GetSales.arguments_for(ask)))


def execute_tool(name: str, raw: str | dict[str, Any], snapshot: Snapshot, assumed: Assumptions) -> ToolCall:
    """Blocks on the database. Every failure comes back in the result, except the data policy's RealDataError."""
    given = parse_arguments(raw)
    call = ToolCall(name[:100], given or {})
    return _made(call, lambda catalogue: validate(name, given).ask(catalogue), snapshot, assumed)


def execute_ask(ask: Ask, snapshot: Snapshot, assumed: Assumptions) -> ToolCall:
    """An Ask that code made, recorded as the call that asks the same."""
    return _made(ToolCall(*call_for(ask), ask), lambda _: ask, snapshot, assumed)


def _made(call: ToolCall, ask_of: Callable[[Catalogue], Ask], snapshot: Snapshot, assumed: Assumptions) -> ToolCall:
    try:
        with open_books(snapshot, assumed) as books:
            call = replace(call, ask=(ask := ask_of(books.catalogue)))
            return replace(call, report=report_on(ask, books), shaped=TOOLS[call.name].result)
    except ToolError as error:
        return replace(call, error=error)
    except RealDataError:
        raise
    except Exception as error:
        log.exception("%s failed", call.name)
        reason = error.reason if isinstance(error, SnapshotError) else "failed"
        return replace(call, error=ToolError("unavailable", reason=reason))


def _without_blanks(given: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if value}
