"""Catalogue prices: of one product, and of a basket."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from bot.query.coverage import source_of
from bot.query.table import Source
from bot.shop.catalogue import catalogue_of
from bot.shop.errors import ToolError
from bot.shop.snapshot import Shop
from bot.shop.stored import money

_LAST_SALE = """SELECT CAST(round((amount + discount) * 1.0 / quantity) AS INTEGER) FROM lines
    WHERE product = ? AND kind = 0 AND quantity > 0 AND amount > 0 ORDER BY at DESC LIMIT 1"""


@dataclass(frozen=True, kw_only=True)
class Price:
    source: Source
    sku: str
    name: str
    price: Decimal | None
    stock: int | Decimal | None
    last_sold_at_price: Decimal | None = None


@dataclass(frozen=True, kw_only=True)
class BasketLine:
    sku: str
    name: str
    qty: int
    price: Decimal
    amount: Decimal


@dataclass(frozen=True, kw_only=True)
class Basket:
    source: Source
    total: Decimal
    lines: tuple[BasketLine, ...]


def price_of(shop: Shop, sku: str) -> Price:
    product = catalogue_of(shop).product(sku)
    sale = shop.db.execute(_LAST_SALE, (product.id,)).fetchone() if product.price is None else None
    (stock,) = shop.db.execute("SELECT stock FROM products WHERE id = ?", (product.id,)).fetchone()
    return Price(
        source=source_of(shop.about),
        sku=product.sku,
        name=product.name,
        price=None if product.price is None else money(product.price),
        stock=stock if isinstance(stock, int | None) else Decimal(str(stock)),
        last_sold_at_price=money(sale[0]) if sale else None,
    )


def price_basket(shop: Shop, wanted: Sequence[tuple[str, int]]) -> Basket:
    lines, total = [], 0
    for sku, qty in wanted:
        product = catalogue_of(shop).product(sku)
        if product.price is None:
            raise ToolError("unavailable", reason="no_price", name=product.name)
        total += product.price * qty
        price, amount = money(product.price), money(product.price * qty)
        lines.append(BasketLine(sku=product.sku, name=product.name, qty=qty, price=price, amount=amount))
    return Basket(source=source_of(shop.about), total=money(total), lines=tuple(lines))
