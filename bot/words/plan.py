"""Tool calls, their outcomes, and the plan that tells how to present them."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from bot.shop.errors import ToolError
from bot.shop.reports import Report, as_json

STUCK_AFTER_DAYS = 3
View = Literal["reports", "why", "attention", "digest", "hello", "thanks", "read_only"]


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    """A call that was made, with its report or its error."""

    name: str
    arguments: dict[str, Any]
    report: Report | None = None
    error: ToolError | None = None

    @property
    def is_error(self) -> bool:
        return self.error is not None

    @property
    def result(self) -> dict[str, Any]:
        return {"error": self.error.code, **self.error.details} if self.error else as_json(self.report)


@dataclass(frozen=True)
class Plan:
    calls: tuple[Call, ...] = ()
    focus: tuple[str, ...] = ()  # the metrics that were asked about, which lead the answer
    view: View = "reports"
    # An ambiguous name, and what the owner was offered for it.
    asked: str = ""
    choices: dict[str, str] = field(default_factory=dict)

    def with_period(self, period: str) -> "Plan":
        calls = [Call(name, {**given, "period": period} if "period" in given else given) for name, given in self.calls]
        return replace(self, calls=tuple(call for index, call in enumerate(calls) if call not in calls[:index]))

    def with_choice(self, chosen: str) -> "Plan":
        def settle(value: Any, key: str = "") -> Any:
            if isinstance(value, dict):
                return {name: settle(item, name) for name, item in value.items()}
            if isinstance(value, list):
                return [settle(item) for item in value]
            is_name = key in ("product", "sku", "category", "channel")
            return chosen if is_name and str(value).strip() == self.asked else value

        return Plan(tuple(Call(name, settle(given)) for name, given in self.calls), self.focus, self.view)

    def after(self, made: "list[ToolCall]") -> "Plan":
        """Notes the choice that the first ambiguous name leaves open."""
        for call in made:
            if call.error and call.error.code == "ambiguous":
                offered = {found.get("sku", found["name"]): found["name"] for found in call.error.details["candidates"]}
                return replace(self, asked=call.error.details["asked"], choices=offered)
        return self


ATTENTION = (
    Call("get_orders", {"older_than_days": STUCK_AFTER_DAYS}),
    Call("rank_products", {"period": "month", "by": "stock_days", "direction": "bottom", "limit": 20}),
    Call("rank_products", {"period": "month", "by": "profit", "direction": "bottom", "limit": 3}),
    Call("get_product_interest", {"period": "month"}),
)
DIGEST = Plan(
    (Call("get_sales", {"period": "yesterday"}), Call("get_sales", {"period": "this_month"}), *ATTENTION), view="digest"
)
