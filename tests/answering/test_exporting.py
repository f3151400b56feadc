"""A file holds every row, however few the answer listed."""

import io

import pytest
from openpyxl import load_workbook

from bot.agent import answer_asks, export
from bot.ask import Ask, Name
from tests.shops import NOW, as_csv

PRODUCTS = 88


@pytest.fixture
def many(empty):
    rows = [[n, "2026-02-10", "packing", f"S{n}", f"Вещь {n}", 1, 100 + n] for n in range(PRODUCTS)]
    empty.load(as_csv([["order", "date", "status", "sku", "name", "quantity", "price"], *rows]))
    empty.load(as_csv([["date", "sku", "event"], *(["2026-02-10", f"S{n}", "view"] for n in range(PRODUCTS))]))


@pytest.mark.parametrize(
    "ask",
    [
        Ask(period="2026-02", by=("product",)),
        Ask(period="2026-02", by=("product",), order="top", limit=5),
        Ask("abc", period="2026-02"),
        Ask("orders"),
        Ask("interest", period="2026-02"),
    ],
    ids=lambda ask: f"{ask.kind} {ask.limit}",
)
async def test_a_file_has_every_row(many, agent, ask):
    dependencies = agent()
    assert len((await export((ask,), dependencies, "csv")).decode("utf-8-sig").splitlines()) == 1 + PRODUCTS
    sheet = load_workbook(io.BytesIO(await export((ask,), dependencies, "xlsx"))).active
    assert sum(row[1] is not None for row in sheet.values) == 1 + PRODUCTS


async def test_a_file_is_of_the_day_on_which_it_was_asked_for(many, agent):
    ask, then = Ask(period="yesterday", by=("product",)), NOW.replace(month=2, day=11)
    assert await export((ask,), agent(), "csv") is None
    assert "Вещь 87" in (await export((ask,), agent(), "csv", then)).decode()


async def test_two_answers_of_one_kind_are_two_sheets(many, agent):
    asks = tuple(Ask(period="2026-02", by=(dimension,)) for dimension in ("product", "day"))
    assert len(load_workbook(io.BytesIO(await export(asks, agent()))).sheetnames) == 2


async def test_an_answer_with_no_table_says_that_there_is_no_file(shop, agent):
    result = await answer_asks("?", (Ask("price", keep=(Name("product", "POT"),), as_file=True),), [], agent())
    assert not result.wants_a_file and "файла не будет" in result.text
