"""`get_sales` and `rank_products`. A kind of report with a `purpose` is an `analysis` of the first, options and all."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

from pydantic import BeforeValidator, Field, create_model

from bot.ask import Ask, Per, Supposition
from bot.present.results import ranking_result
from bot.query.dimensions import FILTERS
from bot.query.query import Direction
from bot.reports import kinds
from bot.reports.report import Report, TableReport
from bot.shop.catalogue import Catalogue
from bot.shop.errors import ToolError
from bot.tools.arguments import (
    AnotherDimension,
    Count,
    DimensionName,
    Filtered,
    MetricName,
    RankedBy,
    Text,
    Texts,
    listed,
    one_or_all,
    scope_arguments,
)

MAX_ROWS = 100_000
MAX_RANKED = 50
_ANALYSES = {name: kind for name, kind in kinds().items() if kind.purpose}
_OPTIONS = {name: option for kind in (kinds()["figures"], *_ANALYSES.values()) for name, option in kind.options.items()}
_SUPPOSITION = re.compile(r"(price|cost|commission)\s*([-+=])\s*([0-9]{1,9}(?:\.[0-9]{1,2})?)\s*(%?)")


class _Sales(Filtered):
    purpose = "Any figure of sales, fees, profit, buyers or stock: in total, by rows, or against another period."
    unlisted = ("variant",)  # `product` takes its name too
    metric: Annotated[list[MetricName], BeforeValidator(listed)] = Field(
        [], description="the first leads; default revenue"
    )
    group_by: DimensionName | None = None
    then_by: AnotherDimension | None = Field(None, description="as group_by")
    direction: Direction | None = None
    limit: Count | None = Field(None, ge=1, le=MAX_ROWS)
    compare: Text | None = Field(None, description="previous, last_year or a period")
    by_change: bool = Field(False, description="order rows by their change")
    per: Per | None = Field(None, description="an average")
    share_of: AnotherDimension | None = Field(None, description="the filter or rows whose share of the whole is asked")
    analysis: str | None = None
    suppose: Texts = Field([], description='for what_if: "price -25%", "cost +100", "price = 2990"')

    def ask(self, catalogue: Catalogue) -> Ask:
        kind = kinds()[self.analysis or "figures"]
        # `period` is required of every call, and an analysis that takes no metric has its own.
        return replace(
            self.scope(catalogue, lead=(*self.metric, "revenue")[0]),
            kind=kind.kind,
            period=self.period if "period" in kind.takes else None,
            metrics=tuple(dict.fromkeys(self.metric)) if "metrics" in kind.takes else (),
            by=tuple(dict.fromkeys(name for name in (self.group_by, self.then_by) if name)),
            order=self.direction,
            limit=self.limit,
            compare=self.compare,
            by_change=self.by_change,
            per=self.per,
            share_of=self.share_of,
            suppose=tuple(map(_supposition, self.suppose)),
        ).with_options(**{name: getattr(self, name) for name in _OPTIONS})

    @classmethod
    def arguments_for(cls, ask: Ask) -> dict[str, Any]:
        return {
            **scope_arguments(ask),
            "metric": one_or_all(ask.metrics),
            **dict(zip(("group_by", "then_by"), ask.by, strict=False)),
            "direction": ask.order,
            **{name: getattr(ask, name) for name in ("limit", "compare", "by_change", "per", "share_of")},
            "analysis": None if ask.kind == "figures" else ask.kind,
            "suppose": list(map(_written, ask.suppose)),
            **dict(ask.options),
        }


if TYPE_CHECKING:
    GetSales = _Sales
else:
    _purposes = "; ".join(f"{name}: {kind.purpose}" for name, kind in _ANALYSES.items())
    GetSales = create_model(
        "GetSales",
        __base__=_Sales,
        analysis=(Literal[*_ANALYSES] | None, Field(None, description=_purposes)),
        **{name: (one.type | None, Field(None, description=one.description or None)) for name, one in _OPTIONS.items()},
    )


class RankProducts(Filtered):
    purpose = "Best or worst products or categories, what runs out (stock_days), and what to order (reorder)."
    unlisted = (*(name for name in FILTERS if name not in ("category", "channel")), "all_matching")
    by: RankedBy = Field("revenue", description="a metric of get_sales, or change")
    level: Literal["product", "category"] = "product"
    direction: Direction = "top"
    limit: Count = Field(5, ge=1, le=MAX_RANKED, description="1 to 50, default 5")
    lead_days: Count | None = Field(None, ge=0, le=3650, description="for reorder")
    cover_days: Count | None = Field(None, ge=0, le=3650, description="for reorder")

    def ask(self, catalogue: Catalogue) -> Ask:
        lead = "revenue" if self.by == "change" else self.by
        return replace(
            self.scope(catalogue, lead),
            metrics=(lead,),
            by=(self.level,),
            order=self.direction,
            by_change=self.by == "change",
            limit=self.limit,
        ).with_options(lead_days=self.lead_days, cover_days=self.cover_days)

    @classmethod
    def arguments_for(cls, ask: Ask) -> dict[str, Any] | None:
        lead, *others = ask.metrics or ("revenue",)
        is_a_ranking = ask.kind == "figures" and ask.by in (("product",), ("category",)) and ask.order
        says_more = others or ask.parts & {"compare", "per", "share_of"} or (ask.by_change and lead != "revenue")
        if not is_a_ranking or says_more or (ask.where and not ask.limit) or (ask.limit or 0) > MAX_RANKED:
            return None
        ranking = {"by": "change" if ask.by_change else lead, "level": ask.by[0], "direction": ask.order}
        return {**scope_arguments(ask), **ranking, "limit": ask.limit, **dict(ask.options)}

    @classmethod
    def result(cls, report: Report) -> dict[str, Any]:
        return ranking_result(cast(TableReport, report).table)


def _supposition(text: str) -> Supposition:
    if not (found := _SUPPOSITION.fullmatch(text.replace("−", "-"))):
        raise ToolError("invalid_arguments", hint='suppose: price, cost or commission, such as "price -25%"')
    of, sign, size, percent = found.groups()
    if sign == "=":
        return Supposition(cast(Any, of), "to", Decimal(size))
    return Supposition(cast(Any, of), "percent" if percent else "amount", Decimal(sign + size))


def _written(supposed: Supposition) -> str:
    of, how, size = supposed
    return f"{of} = {size:f}" if how == "to" else f"{of} {size:+f}{'%' if how == 'percent' else ''}"
