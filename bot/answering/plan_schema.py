"""The JSON schema of a plan, narrowed to what the question gives grounds for.

A small model fills in every argument that it is offered and mixes the tools up. The grammar may fail to account for
a question and still recognise some of its words, and those leave the model fewer ways to go wrong.
"""

from typing import Any

from bot.answering.native import tool_specs
from bot.llm.protocol import ToolSpec
from bot.shop.reports import SALES_METRICS
from bot.words.grammar.context import Context
from bot.words.grammar.reading import Reading
from bot.words.grammar.subjects import SUBJECTS
from bot.words.plan import Plan

MAX_CALLS = 3
_METRICS_OF = {
    "get_sales": {*SALES_METRICS},
    "rank_products": {"revenue", "units", "profit", "refunds", "stock"},
    "get_orders": {"orders"},
    "get_product_interest": {"views", "carts", "interest"},
    "lookup_price": {"price", "stock"},
    "total": {"price"},
}
# An argument is offered only where the question has a word of one of these kinds. An unknown word may mean anything.
_GROUNDS = {
    "product": ("product", "unknown"),
    "category": ("category", "unknown"),
    "channel": ("channel",),
    "group_by": ("group", "peak", "layout", "unknown"),
    "compare": ("compare",),
    "status": ("status", "unknown"),
    "number": ("number",),
    "older_than_days": ("older", "status"),
    "period": ("period", "unknown"),
    "limit": ("number", "limit"),
}


def plan_schema(reading: Reading | None, earlier: Plan | None) -> dict[str, Any]:
    context = Context(reading, earlier or Plan()) if reading else None
    tools = [tool for tool in tool_specs() if context is None or _may_answer(tool.name, context)] or tool_specs()
    asks_one_thing = reading is not None and not reading.of("joiner", "compare", "why") and reading.words.count("?") < 2
    branches = {"anyOf": [_branch(tool, context) for tool in tools]}
    calls = {"type": "array", "items": branches, "maxItems": 1 if asks_one_thing else MAX_CALLS}
    return {"type": "object", "properties": {"calls": calls}, "required": ["calls"], "additionalProperties": False}


def _may_answer(tool: str, context: Context) -> bool:
    question = context.question
    metrics = set(question.values("metric"))
    metrics = metrics - {"units"} if metrics - {"units"} or question.of("number") else metrics
    if context.is_bare and context.continues and not question.of("unknown"):
        return tool in (context.earlier_call.name, "get_sales" if question.of("period") else "")
    if tool == "get_orders" and question.of("period") and not question.of("status", "older", "number"):
        return False
    asks_which = question.of("rank") and question.of("level") and not question.subjects
    if tool == "get_sales" and (question.of("status") or asks_which) and not question.of("joiner"):
        return False
    if tool == "rank_products" and (
        question.of("product") or not question.of("rank", "level", "breakdown", "what", "unknown", "trend", "why")
    ):
        return False
    if (tool == "total" and not question.of("number", "joiner")) or (tool == "lookup_price" and question.of("number")):
        return False
    return not metrics or bool(metrics & _METRICS_OF[tool])


def _branch(tool: ToolSpec, context: Context | None) -> dict[str, Any]:
    fields = {"tool": {"type": "string", "enum": [tool.name]}, **tool.schema["properties"]}
    required = ["tool", *tool.schema.get("required", ())]
    if context:
        _narrow(fields, required, context)
    return {"type": "object", "properties": fields, "required": required, "additionalProperties": False}


def _narrow(fields: dict[str, Any], required: list[str], context: Context) -> None:
    for name in list(fields):
        found, kept = _found(name, context), context.kept(name)
        if found:
            fields[name] = {"type": "string", "enum": found}
            # One named product is what the question is about; leaving it out would give the whole shop's figure.
            is_the_subject = name in SUBJECTS and len(context.question.subjects) == 1
            required += [name] if is_the_subject or (name == "level" and found == ["category"]) else []
        elif name == "lines" and (skus := _found("sku", context)) and not context.question.of("unknown"):
            line = fields[name]["items"]
            line = line | {"properties": line["properties"] | {"sku": {"type": "string", "enum": skus}}}
            fields[name] = fields[name] | {"items": line, "minItems": len(skus), "maxItems": len(skus)}
        elif name in _GROUNDS and name not in required and not kept and not context.question.of(*_GROUNDS[name]):
            del fields[name]


def _found(argument: str, context: Context) -> list[str]:
    """The values that the question itself names for an argument."""
    question = context.question
    if argument == "period" and not question.of("period") and context.kept("period") and not question.of("unknown"):
        return [context.kept("period")]
    kind = "product" if argument == "sku" else argument
    return list(filter(None, question.values(kind))) if kind in ("period", "number", "level", *SUBJECTS) else []
