"""The deepest discount, and the lowest price, at which the goods make no loss."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple, Self

from bot.ask import Ask
from bot.present.cells import Cells
from bot.present.phrases import Passage
from bot.query.pricing import Earnings, earnings_by
from bot.query.query import Named
from bot.reports.books import Books
from bot.reports.pricing_report import PricingReport, each, sales_behind
from bot.reports.report import SCOPE
from bot.shop.stored import percent, rounded
from bot.words.wording import Wording

_MOST_PRODUCTS = 5


class Floor(NamedTuple):
    price: Decimal  # the average
    lowest: Decimal
    room: Decimal | None  # below zero where they sell at a loss

    @staticmethod
    def of(earnings: Earnings, to_cover: Decimal = Decimal(0)) -> "Floor | None":
        if (lowest := earnings.price_that_leaves(to_cover)) is None:
            return None
        room = percent(earnings.profit - to_cover, earnings.falls)
        return Floor(each(earnings.revenue, earnings), rounded(lowest, 2), room)

    @property
    def has_room(self) -> bool:
        return (self.room or 0) > 0


@dataclass(frozen=True)
class LowestPrice(PricingReport, kind="lowest_price"):
    purpose = "the lowest price with no loss"
    takes = SCOPE

    products: dict[str, Floor]  # of several, those with the least room
    is_one_product: bool

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        table, channels, latest_rates = sales_behind(ask, books)
        today = replace(books, assumed=books.assumed.on(books.today))
        ranking = replace(table.query, metrics=("discount_room",), by=("product",), order="bottom", beside_total=())
        ranked = today.table(replace(ranking, limit=books.at_most(_MOST_PRODUCTS)))
        keys = [row.keys[0] for row in ranked.rows] if ranked.matched > 1 else []
        listed = table.query.within("product", Named("", frozenset(key.id for key in keys)))
        earned = earnings_by("product", books.shop, listed, books.assumed) if keys else {}
        products = {key.name: floor for key in keys if earned[key.id].units > 0 and (floor := Floor.of(earned[key.id]))}
        return cls(table, channels, latest_rates, today.assumed.tax, products, ranked.matched <= 1)

    def text_of_figures(self, say: Wording) -> Passage:
        if not self.channels:
            passage = self.lacking(say("money.lowest.name"), say)
            passage.more = self._tightest(say)
            return passage
        name = "room" if not self.is_one_product else "on_average" if self.selling else "name"
        now, what = self.now, self.scoped(say(f"money.lowest.{name}"), say)
        if (floor := Floor.of(now)) is None:
            return Passage(say("money.lowest.none", title=what))
        key = ("one" if self.is_one_product else "many") + ("" if floor.has_room else "_at_a_loss")
        lead = say.money(floor.lowest) if self.is_one_product else say.percent(floor.room or 0)
        passage = Passage(say(f"money.lowest.{key}", title=what, **floor._asdict()), lead)
        if now.shared and (full := Floor.of(now, now.shared)):
            key = ("one" if self.is_one_product else "many") + ("" if full.has_room else "_at_a_loss")
            passage.first = [say(f"money.lowest.with_shared.{key}", **full._asdict())]
        if (latest := self.at_the_latest_rates) and (rated := Floor.of(sum(latest.values(), Earnings()))):
            at_them = say(f"money.lowest.at_them.{'one' if self.is_one_product else 'many'}", **rated._asdict())
            passage.first.append(f"{self.latest_rates_text(say)} {at_them}")
        passage.first += self.grounds(say)
        if self.is_one_product:
            passage.more = [_line(say.channel(name), floor, say) for name, floor in self._by_channel().items()]
        passage.more += self._tightest(say)
        passage.notes = self.assumptions(say)
        return passage

    def cells(self, say: Wording) -> Cells:
        floors = self.products or {say.channel(name): floor for name, floor in self._by_channel().items()}
        header = [say(f"money.column.{name}") for name in ("name", "price", "lowest", "room")]
        return [header, *([name, *floor] for name, floor in floors.items())] if floors else []

    def analysis(self) -> dict[str, Any]:
        if not self.channels:
            return {"products": self.products}
        now = self.now
        return {"floor": Floor.of(now), "with_shared_charges": Floor.of(now, now.shared), "products": self.products}

    def _by_channel(self) -> dict[str, Floor]:
        return {name: floor for name in self.selling if (floor := Floor.of(self.channels[name]))}

    def _tightest(self, say: Wording) -> list[str]:
        lines = [_line(name, floor, say) for name, floor in self.products.items()]
        return [say("money.lowest.tightest"), *lines] if lines else []


def _line(name: str, floor: Floor, say: Wording) -> str:
    return "• " + say(f"money.lowest.{'row' if floor.has_room else 'row_at_a_loss'}", name=name, **floor._asdict())
