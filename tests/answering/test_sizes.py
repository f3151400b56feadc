"""Answers about a model that comes in sizes and colours."""

import pytest

from bot.agent import answer, answer_asks, new_history, take_offer
from bot.ask import Ask, Name
from tests.shops import plain

COAT = Name("product", "пальто")
ORDERS = """order,date,sku,name,size,colour,quantity,price
1,2026-02-02,C,Пальто,42,серый,1,9000
2,2026-02-03,C,Пальто,44,серый,2,9000
3,2026-02-04,C,Пальто,44,бежевый,4,9000
4,2026-02-05,K,Кардиган,M,синий,1,3000
5,2026-02-06,U,Зонт,,,3,1000
"""


@pytest.fixture
def ask(empty, agent):
    empty.load(ORDERS)
    dependencies, history = agent(INSTANT_ANSWERS="true"), new_history()

    async def asked(*keep, **parts):
        return await answer_asks(
            "?", (Ask(metrics=("units",), period="2026-02", keep=keep, **parts),), history, dependencies
        )

    asked.then = history, dependencies
    return asked


async def test_rows_by_size_leave_no_share_of_a_part_standing_for_the_whole(ask):
    text = plain((await ask(by=("size",))).text)
    assert "• размер 44 — 6 шт.\n" in text and "Размер не указан: 3 шт." in text and "%" not in text


async def test_a_title_names_the_size_and_the_colour(ask):
    text = plain((await ask(COAT, Name("size", "44"), Name("colour", "серое"))).text)
    assert "(«Пальто»; размер 44; цвет серый): 2 шт." in text.splitlines()[0]


async def test_an_unknown_size_offers_those_that_the_model_has(ask):
    result = await ask(COAT, Name("size", "52"))
    assert "Есть такие: 42, 44." in result.text and [offer.label for offer in result.offered] == ["42", "44"]
    assert "6 шт." in plain((await take_offer(result.offered[1], *ask.then)).lead)


@pytest.mark.parametrize(("reply", "units"), [("44", "6 шт."), ("42", "1 шт.")])
async def test_the_size_may_be_typed_in_reply(ask, reply, units):
    await ask(COAT, Name("size", "52"))
    assert plain((await answer(reply, *ask.then)).lead) == units
