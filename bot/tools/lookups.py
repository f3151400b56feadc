"""The four tools that look something up."""

from typing import Any

from pydantic import Field

from bot.ask import Ask, Name
from bot.query.order_search import Wanted
from bot.reports.basket import MAX_QUANTITY, wanted_in
from bot.shop.catalogue import Catalogue
from bot.tools.arguments import Arguments, Count, Text, Texts, Tool, one_or_all


class GetOrders(Tool):
    purpose = "Orders in progress now; or those with a status, a number or an age."
    status: Wanted | None = None
    number: Text | None = None
    older_than_days: Count | None = Field(None, ge=0, le=36500)
    period: Text | None = Field(None, description="when placed")
    channel: Texts = Field([])

    def ask(self, catalogue: Catalogue) -> Ask:
        ask = Ask("orders", period=self.period, keep=tuple(Name("channel", text) for text in self.channel))
        return ask.with_options(status=self.status, number=self.number, older_than_days=self.older_than_days)

    @classmethod
    def arguments_for(cls, ask: Ask) -> dict[str, Any] | None:
        age = ask.option("older_than_days")
        given = {"older_than_days": age and int(age), "period": ask.period, "channel": one_or_all(ask.kept("channel"))}
        return dict(ask.options) | given if ask.kind == "orders" else None


class GetProductInterest(Tool):
    purpose = "Views and cart adds of a product, or of all."
    period: Text
    product: Text | None = None

    def ask(self, catalogue: Catalogue) -> Ask:
        return Ask("interest", period=self.period, keep=(Name("product", self.product),) if self.product else ())

    @classmethod
    def arguments_for(cls, ask: Ask) -> dict[str, Any] | None:
        return {"period": ask.period, "product": one_or_all(ask.kept("product"))} if ask.kind == "interest" else None


class LookupPrice(Tool):
    purpose = "Price and stock of one product."
    sku: Text = Field(description="code or name")

    def ask(self, catalogue: Catalogue) -> Ask:
        return Ask("price", keep=(Name("product", self.sku),))

    @classmethod
    def arguments_for(cls, ask: Ask) -> dict[str, Any] | None:
        return {"sku": one_or_all(ask.kept("product"))} if ask.kind == "price" else None


class BasketItem(Arguments):
    sku: Text
    qty: Count = Field(ge=1, le=MAX_QUANTITY, description="1 to 100")


class Total(Tool):
    purpose = "Price of a basket of 1 to 20 lines."
    lines: list[BasketItem] = Field(min_length=1, max_length=20)

    def ask(self, catalogue: Catalogue) -> Ask:
        ask = Ask("basket", keep=tuple(Name("product", line.sku) for line in self.lines))
        return ask.with_options(quantities=",".join(str(line.qty) for line in self.lines))

    @classmethod
    def arguments_for(cls, ask: Ask) -> dict[str, Any] | None:
        return {"lines": [{"sku": sku, "qty": qty} for sku, qty in wanted_in(ask)]} if ask.kind == "basket" else None
