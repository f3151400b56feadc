"""A plain table's columns by what their headers say of goods."""

import re
from collections import defaultdict

from bot.files.goods.asking import GoodsAnswer, GoodsQuestion
from bot.files.goods.spreads import Spread, spreads_of
from bot.files.goods.titles import meaning_of
from bot.files.meaning.money import TOTALS, unexplained_numbers
from bot.files.meaning.sales import is_dated
from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.refusals import Answer, Unsettled
from bot.files.statuses import names_sales
from bot.shop.word_forms import fold

_OF_STOCK = re.compile(r"остат|наличи|склад|инвентаризаци|stock|inventory")
COSTS = ("unit_cost", "cost", "pack_cost", "batch_cost", "line_cost")


class GoodsColumns:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.meant: dict[str, list[SampleColumn]] = defaultdict(list)
        for column in sorted(sample.free(), key=lambda column: (not column.distinct, column.guess.rank)):
            self.meant[meaning_of(column)].append(column)
        self.title = fold(" ".join((sample.file_title, sample.grid.sheet_title, *sample.preamble[:2]))).replace(
            "_", " "
        )
        self.is_dated = is_dated(sample) or self.has("date")
        self.has_takings = any(c.guess.ideas & {"revenue", "sale", "sold"} for c in self.free(*TOTALS, "quantity"))

    def free(self, *meanings: str) -> list[SampleColumn]:
        free = self.sample.free()
        return [column for meaning in meanings for column in self.meant[meaning] if column in free]

    def has(self, *meanings: str) -> bool:
        return any(self.meant[meaning] or meaning in self.sample.fields for meaning in meanings)

    def take(self, field: str, *meanings: str) -> None:
        self.sample.take(field, self.free(*(meanings or [field])))

    @property
    def is_titled_stock(self) -> bool:
        return self.sample.said_to_hold == "stock" or bool(_OF_STOCK.search(self.title) and not names_sales(self.title))

    def unexplained(self) -> list[SampleColumn]:
        return [column for column in unexplained_numbers(self.sample) if column in self.meant[""]]

    def spreads(self) -> dict[SampleColumn, Spread]:
        return spreads_of(self.free("stock"), self.free("", "place", "channel", "quantity", *TOTALS))

    def question(self, topic: str, *answers: Answer, **details: object) -> Unsettled:
        return Unsettled(self.sample.grid.name, GoodsQuestion(topic, answers, details))


def as_kind(sample: Sample, kind: str) -> Answer:
    return GoodsAnswer(kind, (f"--sheet={sample.grid.key}={kind}",))
