"""A tool's result as the model gets it: short, and bounded whatever the period."""

import json
from decimal import Decimal
from typing import Any

from bot.shop.errors import ToolError
from bot.tools.calls import ToolCall

MAX_ROWS = 8
MAX_NAME = 80
_SERIES = ("day", "week", "month", "hour")  # their first rows would say less than their largest
_COMPARED = ("period", "revenue", "orders", "profit")


def for_model(call: ToolCall) -> str:
    if call.report is None:
        return f"ERROR: {_correction(call.error or ToolError('unavailable'))}"
    return _compact(_view(call.result, is_ranked="direction" in call.arguments))


def _compact(value: Any) -> str:
    return json.dumps(_trimmed(value), ensure_ascii=False, separators=(",", ":"))


def _view(result: dict[str, Any], *, is_ranked: bool) -> dict[str, Any]:
    """Enough to choose the next call. The owner is shown the whole report by code."""
    view = {key: value for key, value in result.items() if key not in ("source", "gaps", "change", "previous")}
    if result.get("coverage") == "none":
        return {
            "period": result["period"],
            "data": result["source"]["data"] or "none",
            "note": "no data; this is not 0",
        }
    if result.get("change"):
        view["previous"] = {key: result["previous"].get(key) for key in _COMPARED}
    if len(rows := result.get("rows", ())) > MAX_ROWS:
        view["note"] = "other rows left out"
        if result.get("group_by") in _SERIES and not is_ranked:
            view["rows"] = sorted(rows, key=lambda row: -Decimal(row.get("revenue") or 0))
    return view


def _trimmed(value: Any) -> Any:
    if isinstance(value, dict):
        trimmed = {key: _trimmed(item) for key, item in value.items()}
        return {key: item for key, item in trimmed.items() if item not in (None, [], {}) and item is not False}
    if isinstance(value, list):
        return [_trimmed(item) for item in value[:MAX_ROWS]]
    return value[:MAX_NAME] if isinstance(value, str) else value


def _correction(error: ToolError) -> str:
    details = error.details
    if error.code == "ambiguous":
        return f"ambiguous. Ask the owner which one is meant: {_compact(details['candidates'])}"
    if error.code == "unknown":
        known = f" These exist: {_compact(details['known'])}." if details.get("known") else ""
        return (
            f"unknown. There is no {details['what']} {_compact(details['asked'])}.{known} Correct it or tell the owner."
        )
    if error.code == "unavailable":
        lacking = "that product has no price" if details.get("reason") == "no_price" else "the data cannot be read now"
        return f"unavailable: {lacking}. Tell the owner, and give no figure."
    return f"{error.code}: {details['hint']}"
