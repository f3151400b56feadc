"""A tool's result as the model gets it: short, ready to copy, and bounded whatever the period."""

import json
from decimal import Decimal
from typing import Any

from bot.shop.errors import ToolError
from bot.shop.reports import Report, SalesReport, as_json
from bot.words.plan import ToolCall

MAX_ROWS = 31
MAX_NAME = 80
_COMPARED = ("revenue", "orders", "units", "average_order", "refunds", "profit")


def for_model(call: ToolCall) -> str:
    if call.report is None:
        return f"ERROR: {_correction(call.error or ToolError('unavailable'))}"
    return _compact(_view(call.report))


def _compact(value: Any) -> str:
    return json.dumps(_trimmed(value), ensure_ascii=False, separators=(",", ":"))


def _view(report: Report) -> dict[str, Any]:
    view = as_json(report)
    source = view.pop("source")
    view["currency"] = source["currency"]
    if view.get("coverage") in ("partial", "none"):
        view["data"] = source["data"] or "none"
    if view.get("coverage") == "none":
        return {"period": view["period"], "data": view["data"], "note": "no data for this period; this is not 0"}
    if isinstance(report, SalesReport):
        view["profit"] = view["profit"] or "unknown: no cost data"
        view["previous"] = {key: view["previous"][key] for key in ("period", *_COMPARED)} if report.change else None
        view["change"] = {key: view["change"].get(key) for key in _COMPARED}
        view["revenue_change_due_to"] = view.pop("causes")
        shares = ("share_percent",) if report.group_by in ("channel", "weekday") else ()
        view["rows"] = [{key: row[key] for key in ("key", "revenue", "orders", *shares)} for row in view["rows"]]
    if len(view.get("rows", ())) > MAX_ROWS:
        rows = view["rows"]
        if isinstance(report, SalesReport):
            rows = sorted(rows, key=lambda row: Decimal(row["revenue"] or 0))
            view |= {"highest_rows": rows[:-4:-1], "lowest_rows": rows[:3]}
        view |= {"rows": None if isinstance(report, SalesReport) else rows[:MAX_ROWS], "note": "other rows left out"}
    return dict(view)


def _trimmed(value: Any) -> Any:
    if isinstance(value, dict):
        trimmed = {key: _trimmed(item) for key, item in value.items()}
        return {key: item for key, item in trimmed.items() if item not in (None, [], {})}
    if isinstance(value, list):
        return [_trimmed(item) for item in value]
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
