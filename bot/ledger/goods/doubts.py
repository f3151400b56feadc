"""What a new table of goods leaves open beside what is stored. The owner's answers are written into its facts."""

import sqlite3
from collections import defaultdict
from datetime import date
from functools import cached_property

import polars as pl
from polars import col

from bot.files.choices import Choices, overlap_option
from bot.files.facts import shaped
from bot.files.goods.asking import GoodsAnswer, GoodsQuestion, GoodsRefused, listed, some
from bot.files.goods.facts import CORRECTION, FROM_ITS_DAY, GOODS, goods_frame
from bot.files.reading.amounts import currencies_meant
from bot.files.refusals import Question, Unsettled
from bot.ledger.goods.cabinets import cabinets_of, report_of
from bot.ledger.goods.costs import Steps, cost_on, costs_of
from bot.ledger.goods.counts import Counts, Places, day_of
from bot.ledger.goods.describing import label_of
from bot.ledger.goods.likeness import ShorterNames, stems_of
from bot.ledger.goods.models import ResolvedGoods
from bot.ledger.goods.purchases import Purchase, purchases_of
from bot.ledger.goods.statements import Statement, distilled
from bot.ledger.goods.variants import JoinedVariant
from bot.shop.attributes import split_name
from bot.shop.stored import QUANTITY_SCALE, day_number, money, to_date

_NEW = 1 << 62  # the entry that it is to be
_IS_UNDATED_COST = (col("fact") == "listed") & col("cost").is_not_null() & col("cost_from").is_null()


def settled(
    db: sqlite3.Connection, stored: pl.DataFrame, new: pl.DataFrame, file: str, choices: Choices, today: date
) -> pl.DataFrame:
    """`new` as it is to be stored. Raises Unsettled with every question at once."""
    if new.is_empty():
        return new
    _check_currency(db, new, file)
    doubts = _Doubts(stored, new, choices, today)
    doubts.settle_dates()
    doubts.settle_unmatched_costs()
    doubts.settle_changed_costs()
    doubts.settle_missing_counts()
    doubts.settle_cabinet(file)
    doubts.settle_goods_on_the_way(file)
    if doubts.questions:
        raise Unsettled(file, *doubts.questions)
    return doubts.new


def _check_currency(db: sqlite3.Connection, new: pl.DataFrame, file: str) -> None:
    (own,) = db.execute("SELECT max(currency) FROM about").fetchone()
    if own and (foreign := sorted(c for c in new["currency"].unique() if c and own not in currencies_meant(c))):
        raise GoodsRefused("no_rate", file=file, currency=foreign[0], own=own)


class _Doubts:
    def __init__(self, stored: pl.DataFrame, new: pl.DataFrame, choices: Choices, today: date) -> None:
        self.new, self._stored, self._choices, self._today = new, stored, choices, today
        self._as_of = day_number(choices.as_of or today)
        self.questions: list[Question] = []

    @cached_property
    def _goods(self) -> ResolvedGoods:
        dated = self.new.with_columns(entry=pl.lit(_NEW, pl.Int64), as_of=pl.lit(self._as_of, pl.Int64))
        return ResolvedGoods(distilled(pl.concat([self._stored, dated], how="diagonal_relaxed")))

    @cached_property
    def _earlier(self) -> list[Statement]:
        return [said for said in self._goods.statements.all if said.entry != _NEW]

    @cached_property
    def _earlier_costs(self) -> dict[JoinedVariant, Steps]:
        return costs_of(self._goods, self._earlier)

    def _told(self, fact: str) -> list[Statement]:
        if not (self.new["fact"] == fact).any():
            return []
        return [said for said in self._goods.statements.all if said.entry == _NEW and said.fact == fact]

    def _ask(self, topic: str, answers: dict[str, str], **details: object) -> None:
        offered = [GoodsAnswer(meaning, (option,)) for meaning, option in answers.items()]
        self.questions.append(GoodsQuestion(topic, offered, details))

    def _label(self, variant: JoinedVariant) -> str:
        return label_of(variant, self._goods.model_of[variant])

    def _set(self, rows: pl.Expr, field: str, value: object) -> None:
        self.new = self.new.with_columns(
            pl.when(rows).then(pl.lit(value)).otherwise(field).cast(GOODS[field].type).alias(field)
        )

    def settle_dates(self) -> None:
        self._set((col("fact") == "purchase") & (col("day") > day_number(self._today)), "is_expected", True)
        is_ahead = (col("fact") == "count") & (col("day") > day_number(self._today))
        self._set(is_ahead, "day", day_number(self._today))
        if self._choices.as_of:
            self._set(_IS_UNDATED_COST, "cost_from", self._as_of)

    def settle_unmatched_costs(self) -> None:
        if self.new["cost"].is_null().all() or self._choices.unmatched == "keep":
            return
        costs = [said for said in self._told("listed") if said.cost is not None]
        unmatched = [said for said in costs if not any(map(self._is_of_a_sold_model, self._goods.meant_by(said)))]
        if not unmatched or not self._goods.statements.has_sales:
            return
        matches_nothing = len(unmatched) == len(costs)
        alike = self._alike([said for said in unmatched if matches_nothing or not said.has_a_code], costs)
        if alike and self._choices.unmatched == "names":
            rows = [row for said, variants in alike.items() for row in _for_each(said, variants)]
            self.new = pl.concat([shaped(self.new, GOODS), goods_frame(rows)])
            for name in ("_goods", "_earlier", "_earlier_costs"):
                vars(self).pop(name, None)
        elif alike:
            pairs = (f"{_words(said)} → {some(map(self._model_name, found))}" for said, found in alike.items())
            answers = {"by_names": "--unmatched=names", "keep_unmatched": "--unmatched=keep"}
            self._ask("alike_names", answers, rows=len(unmatched), of=len(costs), pairs=listed(pairs))
        elif matches_nothing:
            sold = (said.sku or said.name for said in self._earlier if said.fact == "sold")
            given = (said.sku or said.name for said in unmatched)
            self._ask("no_match", {"keep_unmatched": "--unmatched=keep"}, given=some(given), sold=some(sold))

    def _model_name(self, variant: JoinedVariant) -> str:
        return split_name(label_of(None, self._goods.model_of[variant])).base

    def _is_of_a_sold_model(self, variant: JoinedVariant) -> bool:
        return self._goods.model_of[variant].is_sold

    def _alike(self, unmatched: list[Statement], costs: list[Statement]) -> dict[Statement, list[JoinedVariant]]:
        """For each row, the sold goods whose names hold its words, and no other row's more fully."""
        if not unmatched:
            return {}
        priced = {variant for said in costs for variant in self._goods.meant_by(said)}
        names = ShorterNames((said, stems_of(_words(said))) for said in unmatched)
        found: dict[Statement, list[JoinedVariant]] = defaultdict(list)
        for variant, model in self._goods.model_of.items():
            if variant not in priced and variant.is_sold:
                fitting = names.fullest([model.name, *(said.name for said in variant.said)])
                fitting = [said for said in fitting if said.cut.covers(variant.cut)]
                disagree = len({(said.cost, said.cost_from) for said in fitting}) > len({s.cost_from for s in fitting})
                for said in () if disagree else fitting:
                    found[said].append(variant)
        return found

    def settle_changed_costs(self) -> None:
        if not self.new.select(_IS_UNDATED_COST.any()).item() or self._stored["cost"].is_null().all():
            return
        repeated, unsold, changes = set(), set(), []
        listed_now = self._told("listed")
        dated = {variant for said in listed_now if said.cost_from for variant in self._goods.meant_by(said)}
        for said in listed_now:
            for variant in self._goods.meant_by(said) if said.cost is not None and said.cost_from is None else ():
                old = cost_on(self._earlier_costs.get(variant, {}), 0 if variant in dated else self._as_of)
                if old == said.cost:
                    repeated.add(said.row)
                elif old is not None and variant.is_sold:
                    changes.append((said.row, f"{self._label(variant)}: {_sum(old)} → {_sum(said.cost or 0)}"))
                elif old is not None:
                    unsold.add(said.row)  # it has no past to keep
        changed = {row for row, _ in changes}
        self._set(_IS_UNDATED_COST & col("row").is_in(list(unsold - changed)), "cost_from", CORRECTION)
        self._set(_IS_UNDATED_COST & col("row").is_in(list(repeated - changed)), "cost_from", FROM_ITS_DAY)
        if self._choices.costs:
            since = CORRECTION if self._choices.costs == "correction" else FROM_ITS_DAY
            self._set(_IS_UNDATED_COST & col("row").is_in(list(changed)), "cost_from", since)
        elif changes:
            answers = {"from_today": "--costs=today", "from_month": f"--as-of={self._today.replace(day=1)}"}
            answers = {"from_today": "--costs=today"} if self._today.day == 1 else answers
            lines = listed(line for _, line in changes)
            self._ask("new_costs", answers | {"correction": "--costs=correction"}, rows=len(changed), changes=lines)

    def settle_missing_counts(self) -> None:
        told = [said for said in self._told("count") if not said.is_whole]
        if not told or self._choices.missing == "keep":
            return
        day, places = max(map(day_of, told)), Places()
        earlier = [said for said in self._earlier if day_of(said) <= day] + [s for s in told if day_of(s) < day]
        counts = Counts(self._goods, places, earlier)
        last = [said for said in told if day_of(said) == day]
        stocked = counts.stocked_at({places.of(said) for said in last})
        missing = stocked - counts.with_their_kin({self._goods.variant_of(said) for said in last})
        if self._choices.missing == "zero":
            self._set((col("fact") == "count") & (col("day").fill_null(self._as_of) == day), "is_whole", True)
        elif 0 < 2 * len(missing) < len(stocked):
            answers = {"sold_out": "--missing=zero", "keep_counts": "--missing=keep"}
            self._ask("missing", answers, count=len(missing), names=some(sorted(map(self._label, missing))))

    def settle_cabinet(self, file: str) -> None:
        """A platform's report that shares no goods with its earlier ones may be of a second cabinet."""
        way = self._choices.overlaps.get(file, self._choices.overlap)
        if self.new["report"].is_null().all() or self._stored["report"].is_null().all() or way not in (None, "replace"):
            return
        if way:
            self._set(col("report").is_not_null(), "is_of_every_cabinet", True)
            return
        told = self._told("count")
        if not told or cabinets_of([*self._earlier, *told])[report_of(told[0])] != report_of(told[0]):
            return
        places = Places()
        place, replacing = places.of(told[0]), [said._replace(is_of_every_cabinet=True) for said in told]
        added, replaced = (
            sum(Counts(self._goods, places, [*self._earlier, *rows]).latest[place].values())
            for rows in (told, replacing)
        )
        if added != replaced:
            answers = [
                GoodsAnswer("another_cabinet", (overlap_option(file, "add"),), total=added),
                GoodsAnswer("same_cabinet", (overlap_option(file, "replace"),), total=replaced),
            ]
            self.questions.append(GoodsQuestion("cabinet", answers, {"channel": told[0].channel}))

    def settle_goods_on_the_way(self, file: str) -> None:
        """A delivery whose day has moved looks like a second one."""
        told = self._told("purchase")
        days: dict[JoinedVariant, set[int | None]] = defaultdict(set)
        for said in told:
            days[self._goods.variant_of(said)].add(said.day)
        expected = {self._goods.variant_of(said) for said in told if said.is_expected and said.quantity}
        if not expected:
            return
        standing = purchases_of(self._goods, [*self._earlier, *(said for said in told if not said.is_expected)])
        others = [
            f"{self._label(variant)}: {_delivery(one)}"
            for variant in expected
            for one in standing.get(variant, ())
            if one.said.is_expected and one.day not in days[variant]
        ]
        way = self._choices.overlaps.get(file, self._choices.overlap)
        if way == "replace":
            self._set(col("fact") == "purchase", "is_whole", True)
        elif others and not way:
            answers = {
                "same_delivery": overlap_option(file, "replace"),
                "another_delivery": overlap_option(file, "add"),
            }
            self._ask("on_the_way", answers, deliveries=listed(sorted(others)))


def _words(said: Statement) -> str:
    return said.model or said.name


def _delivery(purchase: Purchase) -> str:
    day = f", {to_date(purchase.day):%d.%m.%Y}" if purchase.day else ""
    return f"{purchase.quantity / QUANTITY_SCALE:g}{day}"


def _sum(stored: int) -> str:
    return f"{money(stored)}".removesuffix(".00")


def _for_each(said: Statement, variants: list[JoinedVariant]) -> list[dict[str, object]]:
    """The row's cost under the codes of each variant, so that it holds for just those that the owner saw."""
    cost = {"row": said.row, "cost": said.cost, "cost_from": said.cost_from}
    return [next(own for own in variant.said if own.fact == "sold").identity | cost for variant in variants]
