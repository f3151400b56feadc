"""What several products come to at the catalogue's prices."""

from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar, Self

from bot.ask import Ask
from bot.present.phrases import Passage
from bot.query.coverage import source_of
from bot.query.table import Provenance
from bot.reports.books import Books
from bot.reports.report import Option, Report
from bot.shop.errors import ToolError
from bot.shop.stored import money
from bot.words.wording import Wording

MAX_QUANTITY = 100


@dataclass(frozen=True, kw_only=True)
class BasketLine:
    sku: str
    name: str
    qty: int
    price: Decimal
    amount: Decimal


@dataclass(frozen=True, kw_only=True)
class Basket(Report, kind="basket"):
    takes = ("keep",)
    filters = ("product",)
    options: ClassVar = {"quantities": Option(str)}  # "1,2", in the order of the products
    is_of_sales = False

    source: Provenance
    total: Decimal
    lines: tuple[BasketLine, ...]

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        lines, total = [], 0
        for sku, qty in wanted_in(ask):
            if not 1 <= qty <= MAX_QUANTITY:
                raise ToolError("invalid_quantity", hint=f"qty must be a whole number from 1 to {MAX_QUANTITY}")
            goods = books.catalogue.offered(sku)
            prices = books.catalogue.prices_of(goods.variants)
            if not prices:
                raise ToolError("unavailable", reason="no_price", name=goods.name)
            if len(prices) > 1:
                raise books.catalogue.ambiguous("variant", sku, sorted(goods.variants))
            total += prices[0] * qty
            code, price, amount = books.catalogue.code_of(goods), money(prices[0]), money(prices[0] * qty)
            lines.append(BasketLine(sku=code, name=goods.name, qty=qty, price=price, amount=amount))
        return cls(source=source_of(books.shop.about), total=money(total), lines=tuple(lines))

    def text(self, say: Wording) -> Passage:
        lines = [f"• {say('answers.price.line', **vars(line))}" for line in self.lines]
        return Passage(say("answers.price.total", total=self.total), say.money(self.total), lines)


def wanted_in(ask: Ask) -> list[tuple[str, int]]:
    """Each product's code or name, and how many of it."""
    products, given = ask.kept("product"), ask.option("quantities")
    try:
        return list(zip(products, map(int, given.split(",")) if given else [1] * len(products), strict=True))
    except ValueError as error:
        raise ToolError("invalid_quantity", hint="each product needs a whole quantity") from error
