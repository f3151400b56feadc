"""The catalogue's price of one product, with its stock."""

from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import ClassVar, Literal, Self

from bot.ask import Ask
from bot.present.caveats import supply
from bot.present.phrases import Passage, figure
from bot.query.coverage import source_of
from bot.query.table import Source
from bot.reports.books import Books
from bot.reports.report import Option, Report
from bot.reports.sense import one_product
from bot.shop.stored import money
from bot.words.wording import Wording, capitalised

_LAST_SALE = """SELECT CAST(round((amount + discount) * 1.0 / quantity) AS INTEGER) FROM lines
    WHERE product = ? AND kind = 0 AND quantity > 0 AND amount > 0 ORDER BY at DESC LIMIT 1"""


@dataclass(frozen=True, kw_only=True)
class Price(Report, kind="price"):
    takes = ("keep",)
    filters = ("product",)
    options: ClassVar = {"focus": Option(Literal["stock"])}
    is_of_sales = False

    source: Source
    sku: str
    name: str
    price: Decimal | None
    stock: int | Decimal | None
    last_sold_at_price: Decimal | None = None
    focus: str | None = None

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        shop, product = books.shop, books.catalogue.product(one_product(ask))
        sale = shop.db.execute(_LAST_SALE, (product.id,)).fetchone() if product.price is None else None
        (stock,) = shop.db.execute("SELECT stock FROM products WHERE id = ?", (product.id,)).fetchone()
        return cls(
            source=source_of(shop.about),
            sku=product.sku,
            name=product.name,
            price=None if product.price is None else money(product.price),
            stock=stock if isinstance(stock, int | None) else Decimal(str(stock)),
            last_sold_at_price=money(sale[0]) if sale else None,
            focus=ask.option("focus"),
        )

    def text(self, say: Wording) -> Passage:
        price, stock = (
            figure("revenue", self.last_sold_at_price if self.price is None else self.price, say),
            figure("stock", self.stock, say),
        )
        of_price = say("answers.price.no_price") if self.price is None else say("answers.price.price", price=price)
        if self.price is None and self.last_sold_at_price is not None:
            of_price = say("answers.price.last_sold", text=of_price, price=price)
        of_stock = say("answers.price.no_stock") if self.stock is None else say("answers.price.stock", stock=stock)
        headline = partial(say, "answers.price.headline", name=self.name, sku=self.sku)
        if self.focus != "stock":
            return Passage(headline(text=of_price), price, [] if self.stock is None else [capitalised(of_stock)])
        remedy = [supply("stock", say)] if self.stock is None else []
        return Passage(headline(text=of_stock), stock, [capitalised(of_price), *remedy])
