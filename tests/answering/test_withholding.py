"""True figures about something else are withheld, and a name of the model's own is never quoted."""

import pytest

from bot.agent import answer
from tests.standins.model_api import calls, says

pytestmark = pytest.mark.usefixtures("shop")


@pytest.mark.parametrize(
    ("question", "careless", "careful"),
    [
        ("выручка по чайникам за февраль", {}, {"product": "чайник"}),
        ("выручка на озоне за февраль", {}, {"channel": "Ozon"}),
        ("выручка за февраль кроме чайников", {"product": "POT"}, {"without": "POT"}),
        ("выручка за февраль кроме чайников", {"without": ["POT", "VASE"]}, {"without": "product:POT"}),
        ("выручка за февраль против января", {"compare": "last_year"}, {}),
        ("выручка за январь", {}, {"period": "2026-01"}),
        ("выручка за февраль по вторникам", {}, {"weekday": "tuesday"}),
        ("выручка за февраль по вторникам", {"weekday": "friday"}, {"weekday": "tuesday"}),
        ("выручка за февраль", {"product": "POT"}, {}),
        ("выручка за февраль", {"without": "POT"}, {}),
        ("выручка по чайникам за февраль", {"without": "POT"}, {"product": "POT"}),
        ("выручка за февраль", {"weekday": "tuesday"}, {}),
        ("прибыль за февраль", {}, {"metric": "profit"}),
        ("возвраты за февраль", {"analysis": "expenses"}, {"metric": "refunds"}),
        ("выручка по каналам за февраль", {"group_by": "day"}, {"group_by": "channel"}),
        ("удержания на один заказ за февраль", {"metric": "fees"}, {"metric": "fees", "per": "order"}),
        ("какой дрр за февраль", {}, {"metric": "ad_share"}),
        (
            "товары с маржой ниже 30% за февраль",
            {"metric": "margin", "group_by": "product"},
            {"metric": "margin", "group_by": "product", "where": "margin < 30"},
        ),
    ],
)
async def test_a_call_must_have_every_condition_of_the_question_and_no_other(agent, model, question, careless, careful):
    dependencies, results = agent(), []
    for arguments in (careless, careful):
        model.play(calls(("get_sales", {"period": "2026-02", **arguments})), says("Вот отчёт."))
        results.append(await answer(question, [], dependencies))
    withheld, shown = results
    assert (withheld.outcome, withheld.tool_calls[0].result) == ("gave_up", {"error": "withheld"})
    assert "₽" not in withheld.text and withheld.offers
    assert shown.outcome == "answered" and shown.reports


@pytest.mark.parametrize("question", ["выручка от женщин за февраль", "выручка на авито за февраль"])
async def test_an_unknown_condition_never_gets_the_whole_shop(agent, model, question):
    model.play(calls(("get_sales", {"period": "2026-02"})), says("Вот отчёт."))
    result = await answer(question, [], agent())
    assert result.outcome == "gave_up" and "₽" not in result.text


@pytest.mark.parametrize("ending", [None, says("Товар Shoes не найден."), says("")], ids=["repeats", "tells", "silent"])
@pytest.mark.parametrize(
    "call",
    [
        *(("get_sales", {"period": "all", kind: "Shoes"}) for kind in ("product", "category", "channel", "without")),
        *(("get_sales", {"period": "all", kind: "Shoes"}) for kind in ("region", "coupon", "weekday")),
        ("get_sales", {"period": "Shoes"}),
        ("get_orders", {"number": "Shoes"}),
        ("get_product_interest", {"period": "all", "product": "Shoes"}),
        ("total", {"lines": [{"sku": "Shoes", "qty": 1}]}),
    ],
    ids=range(11),
)
async def test_a_name_that_the_owner_never_wrote_is_never_quoted(agent, model, call, ending):
    model.play(calls(call), ending or calls(call))
    result = await answer("Ну?", [], agent())
    assert result.tool_calls[0].is_error and "shoes" not in " ".join([result.text, *result.offers]).lower()


async def test_a_word_that_the_owner_wrote_but_not_as_a_name_is_not_quoted(agent, model):
    model.play(calls(("get_sales", {"period": "all", "category": "all"})))
    assert "“all”" not in (await answer("all my sales", [], agent(BOT_LANGUAGE="en"))).text


async def test_the_owners_own_unknown_name_is_quoted(agent, model):
    model.play(calls(("lookup_price", {"sku": "самокат"})))
    assert "Не нашёл в каталоге товар «самокат»" in (await answer("Почём самокаты?", [], agent())).text
