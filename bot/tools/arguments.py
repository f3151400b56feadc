"""What the arguments of all the tools have in common, and how they are written as the parts of an Ask and back."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, create_model, model_validator

from bot.ask import Ask, Name
from bot.query.dimensions import DIMENSIONS, FILTERS
from bot.query.metrics import DECLARED, METRICS
from bot.query.query import Sign, Threshold
from bot.reports.report import Report
from bot.shop.catalogue import Catalogue
from bot.shop.errors import ToolError

MAX_NAMES = 30
# An answer adds these metrics by itself.
_OF_WHAT_DATA_LACKS = ("unsorted_fees", "unnamed_fees", "no_cost_percent", "unvalued_products", "_at_most")
_THRESHOLD = re.compile(r"\s*([a-z_]*)\s*(>=|<=|>|<|=)\s*(-?[0-9]{1,12}(?:\.[0-9]{1,4})?)\s*%?\s*")


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a whole number")
    return value


def listed(value: Any) -> list[Any]:
    """An argument that takes several values takes one on its own too."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


Text = Annotated[str, Field(min_length=1, max_length=300)]
Texts = Annotated[list[Text], BeforeValidator(listed), Field(max_length=MAX_NAMES)]
Count = Annotated[int, BeforeValidator(_not_a_flag)]
if TYPE_CHECKING:
    MetricName = str
    DimensionName = str
    RankedBy = str
    AnotherDimension = str
else:
    _SHOWN = {"type": "string", "enum": [name for name in DECLARED if not name.endswith(_OF_WHAT_DATA_LACKS)]}
    MetricName, DimensionName = Annotated[Literal[*DECLARED], WithJsonSchema(_SHOWN)], Literal[*DIMENSIONS]
    # A model is shown each list once, so that the tools leave room for a question in Ollama's usual window.
    _ANY_TEXT = WithJsonSchema({"type": "string"})
    RankedBy = Annotated[Literal[*DECLARED, "change"], _ANY_TEXT]
    AnotherDimension = Annotated[DimensionName, _ANY_TEXT]


class Arguments(BaseModel):
    """Ollama drops bounds and defaults from a schema, so the descriptions state them."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_left_out(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {
            key: value for key, value in given.items() if key not in cls.model_fields or value not in (None, "", [])
        }


class Tool(Arguments):
    """An adapter between a tool's published arguments and an Ask."""

    purpose: ClassVar[str]
    unlisted: ClassVar[tuple[str, ...]] = ()  # arguments that it takes, and that a model is not shown

    def ask(self, catalogue: Catalogue) -> Ask:
        raise NotImplementedError

    @classmethod
    def arguments_for(cls, ask: Ask) -> dict[str, Any] | None:
        """None where this tool is not the one for the Ask."""
        raise NotImplementedError

    @classmethod
    def result(cls, report: Report) -> dict[str, Any]:
        return report.result()


class _Sifting(Tool):
    period: Text
    without: Texts = Field([], description="names to leave out")
    all_matching: bool = Field(False, description="every product that a name matches")
    where: Texts = Field([], description='thresholds on rows, such as "margin < 30"')

    def scope(self, catalogue: Catalogue, lead: str) -> Ask:
        keep = [Name(dimension, text) for dimension in FILTERS for text in getattr(self, dimension)]
        return Ask(
            period=self.period,
            keep=tuple(keep if self.all_matching else (_narrowed(name, catalogue) for name in keep)),
            leave_out=tuple(_with_its_dimension(text, catalogue) for text in self.without),
            where=self._thresholds(lead),
        )

    def _thresholds(self, lead: str) -> tuple[Threshold, ...]:
        found = [_THRESHOLD.fullmatch(text) for text in self.where]
        if not all(match and (match[1] or lead) in METRICS for match in found):
            raise ToolError("invalid_arguments", hint='where: a metric, a sign and a number, such as "margin < 30"')
        return tuple(Threshold(m[1] or lead, cast(Sign, m[2]), Decimal(m[3])) for m in found if m)


if TYPE_CHECKING:
    Filtered = _Sifting
else:
    Filtered = create_model("Filtered", __base__=_Sifting, **dict.fromkeys(FILTERS, (Texts, [])))


def scope_arguments(ask: Ask) -> dict[str, Any]:
    return {
        "period": ask.period,
        **{dimension: one_or_all(ask.kept(dimension)) for dimension in FILTERS},
        "all_matching": bool(ask.kept("product")),
        "without": [f"{dimension}:{value}" for dimension, value in ask.leave_out],
        "where": [f"{metric} {sign} {bound}" for metric, sign, bound in ask.where],
    }


def one_or_all(values: Sequence[str]) -> str | list[str]:
    return values[0] if len(values) == 1 else list(values)


def _narrowed(name: Name, catalogue: Catalogue) -> Name:
    """In an Ask a name stands for all that hold its words. In a call it names one, or is ambiguous."""
    if name.dimension in ("channel", "region"):
        catalogue.require(*name)
    if name.dimension != "product":
        return name
    product = catalogue.product(name.value)
    has_namesakes = len(catalogue.find("product", name.value, every=True)) > 1
    return name._replace(value=product.sku) if has_namesakes else name


def _with_its_dimension(text: str, catalogue: Catalogue) -> Name:
    """`category:Декор` says which kind a name is; a bare one is looked for among all, products last."""
    dimension, _, value = text.partition(":")
    if dimension in FILTERS and value:
        return Name(dimension, value)
    others = (name for name in FILTERS if name not in ("product", "variant") and catalogue.find(name, text))
    return Name(next(others, "product"), text)
