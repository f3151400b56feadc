"""The catalogue's price of one product, with its stock."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from bot.ask import Ask
from bot.present.phrases import Passage, figure
from bot.query.coverage import source_of
from bot.query.metrics import Value
from bot.query.pricing import last_price
from bot.query.stock import stock_of_variants
from bot.query.table import Provenance
from bot.reports.books import Books
from bot.reports.report import Report
from bot.reports.sense import one_product
from bot.shop.stored import money
from bot.words.wording import Wording, capitalised


@dataclass(frozen=True, kw_only=True)
class Price(Report, kind="price"):
    takes = ("keep",)
    filters = ("product",)
    is_of_sales = False

    source: Provenance
    sku: str
    name: str
    price: Decimal | None  # None too where its sizes differ in price
    stock: Value
    last_sold_at_price: Decimal | None = None
    price_range: tuple[Decimal, Decimal] | None = None

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        shop, goods = books.shop, books.catalogue.offered(one_product(ask))
        variants = sorted(goods.variants)
        prices = [money(price) for price in books.catalogue.prices_of(variants)]
        return cls(
            source=source_of(shop.about),
            sku=books.catalogue.code_of(goods),
            name=goods.name,
            price=prices[0] if len(prices) == 1 else None,
            stock=stock_of_variants(shop, books.today, variants),
            last_sold_at_price=None if prices else last_price(shop, variants),
            price_range=(prices[0], prices[-1]) if len(prices) > 1 else None,
        )

    def text(self, say: Wording) -> Passage:
        price = figure("revenue", self.last_sold_at_price if self.price is None else self.price, say)
        of_price = say("answers.price.no_price") if self.price is None else say("answers.price.price", price=price)
        if self.price_range:
            of_price = say("stock.price_range", low=self.price_range[0], high=self.price_range[1])
        elif self.last_sold_at_price is not None:
            of_price = say("answers.price.last_sold", text=of_price, price=price)
        of_stock = capitalised(say("answers.price.stock", stock=figure("stock", self.stock, say)))
        headline = say("answers.price.headline", name=self.name, sku=self.sku, text=of_price)
        return Passage(headline, price, [] if self.stock is None else [of_stock])
