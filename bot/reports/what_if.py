"""A promotion, a new price, a dearer supplier or another commission: the profit a unit before and after."""

from dataclasses import dataclass
from decimal import Decimal
from math import ceil
from typing import Any, Self

from bot.ask import Ask, Supposition
from bot.present.cells import Cells
from bot.present.phrases import Passage
from bot.query.pricing import Earnings
from bot.reports.books import Books
from bot.reports.pricing_report import PricingReport, each, sales_behind
from bot.reports.report import SCOPE
from bot.shop.errors import ToolError
from bot.shop.stored import percent, rounded
from bot.words.wording import Wording, capitalised

_PARTS = ("revenue", "commission", "taxes", "cost", "fees", "profit")
_DOUBTFUL_GROWTH = 2  # times. Few promotions double the sales


@dataclass(frozen=True)
class WhatIf(PricingReport, kind="what_if"):
    purpose = "see suppose"
    takes = (*SCOPE, "suppose")

    supposed: tuple[Supposition, ...]

    @classmethod
    def check(cls, ask: Ask) -> None:
        if not ask.suppose or len({one.of for one in ask.suppose}) < len(ask.suppose):
            raise ToolError("invalid_arguments", hint="what_if needs one change each of price, cost or commission")

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        # A commission that is named is a share of the new price.
        supposed = tuple(sorted(ask.suppose, key=lambda one: one.of != "price"))
        return cls(*sales_behind(ask, books), books.assumed.on(books.today).tax, supposed)

    @property
    def after(self) -> Earnings:
        return sum(map(self._changed, self.channels.values()), Earnings())

    @property
    def obstacle(self) -> str | None:
        after, query = self.after, self.table.query
        names_goods = any(query.kept(name) for name in ("product", "variant"))
        if not names_goods and any(one.how == "to" and one.of != "commission" for one in self.supposed):
            return "which_product"
        if any(one.of == "commission" for one in self.supposed) and not self.now.commission:
            return "no_commission"
        is_possible = after.revenue > 0 and after.cost >= 0 and 0 <= after.commission < after.revenue
        return None if is_possible else "impossible"

    def text_of_figures(self, say: Wording) -> Passage:
        what = ", ".join(_supposition_text(one, say) for one in self.supposed)
        if not self.channels:
            return self.lacking(what, say)
        now, after, what = self.now, self.after, self.scoped(what, say)
        if self.obstacle:
            return Passage(say(f"money.what_if.{self.obstacle}", title=what, price=each(now.revenue, now)))
        profits = {"before": each(now.profit, now), "after": each(after.profit, now)}
        growth = percent(abs(now.profit - after.profit), after.profit)
        headline = say(f"money.what_if.verdict.{self._verdict()}", title=what, growth=growth, **profits)
        passage = Passage(headline, say.money(profits["after"]), self.grounds(say))
        if (latest := self.at_the_latest_rates) and all(one.of != "commission" for one in self.supposed):
            left = each(sum(map(self._changed, latest.values()), Earnings()).profit, now)
            passage.first.insert(0, f"{self.latest_rates_text(say)} {say('money.what_if.at_them', left=left)}")
        passage.more = [*self._consequences(say), "", say("money.what_if.a_unit"), *self._parts(say)]
        if self.selling:
            passage.more += ["", say("money.what_if.by_channel"), *(self._of(name, say) for name in self.selling)]
        passage.notes = self.assumptions(say)
        return passage

    def cells(self, say: Wording) -> Cells:
        if not self.channels or self.obstacle:
            return []
        header = [say(f"money.column.{name}") for name in ("a_unit", "now", "after")]
        return [header, *([capitalised(say(f"money.part.{name}")), *self._sides(name)] for name in _PARTS)]

    def analysis(self) -> dict[str, Any]:
        is_known = self.channels and not self.obstacle
        return {"a_unit": {name: self._sides(name) for name in _PARTS} if is_known else None}

    def _changed(self, earnings: Earnings) -> Earnings:
        for one in self.supposed:
            if one.of != "commission" or earnings.commission:  # a marketplace's new rate is not the own site's
                earnings = earnings.changed(*one)
        return earnings

    def _sides(self, part: str) -> tuple[Decimal, Decimal]:
        return each(getattr(self.now, part), self.now), each(getattr(self.after, part), self.now)

    def _verdict(self) -> str:
        now, after = self.now, self.after
        before, then = self._sides("profit")
        if then == before:
            return "same"
        if after.revenue == now.revenue:
            return "loses" if then <= 0 else "falls" if then < before else "rises"
        if then <= 0:
            return "no" if then < before else "still_loses"
        if then > before:
            return "pays" if before > 0 and after.revenue > now.revenue else "rises"
        if after.revenue > now.revenue:
            return "falls"
        return "hardly" if now.profit >= _DOUBTFUL_GROWTH * after.profit else "if_it_grows"

    def _consequences(self, say: Wording) -> list[str]:
        now, after, lines = self.now, self.after, []
        if now.profit > 0 and after.profit > 0 and now.profit != after.profit:
            needed = ceil(now.units * now.profit / after.profit)
            key = "sell_more" if after.profit < now.profit else "may_sell_less"
            lines.append(say(f"money.what_if.{key}", needed=needed, units=self.table.total["units"]))
        if change := rounded(after.profit - now.profit, 0):
            lines.append(say(f"money.what_if.in_all.{'more' if change > 0 else 'less'}", amount=abs(change)))
        if (
            after.revenue == now.revenue
            and after.profit < now.profit
            and (price := after.price_that_leaves(now.profit))
        ):
            lines.append(say("money.what_if.new_price", price=rounded(price, 2)))
        elif after.profit <= 0 and (price := after.price_that_leaves(Decimal(0))):
            lines.append(say("money.what_if.lowest", price=rounded(price, 2)))
        if now.shared:
            left = each(after.profit - now.shared, now)
            lines.append(say("money.what_if.with_shared", shared=each(now.shared, now), left=left))
        return lines

    def _parts(self, say: Wording) -> list[str]:
        lines = []
        for name in _PARTS:
            before, after = self._sides(name)
            if before or after or name == "profit":
                shown = " → ".join(dict.fromkeys(map(say.money, (before, after))))
                sign = {"revenue": "", "profit": "= "}.get(name, "− ")
                label = say(f"money.part.{name}")
                lines.append(f"{sign}{label if sign == '− ' else capitalised(label)}: {shown}")
        return lines

    def _of(self, channel: str, say: Wording) -> str:
        now = self.channels[channel]
        before, after = (say.money(each(one.profit, now)) for one in (now, self._changed(now)))
        return f"• {say.channel(channel)}: {before} → {after}"


def _supposition_text(one: Supposition, say: Wording) -> str:
    if one.how == "percent" or (one.of, one.how) == ("commission", "to"):
        size = say.percent(one.size)
    else:
        size = say("answers.unit.points", value=one.size) if one.of == "commission" else say.money(one.size)
    return f"{say(f'money.what_if.of.{one.of}')} {'+' if one.how != 'to' and one.size > 0 else ''}{size}"
