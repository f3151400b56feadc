import pytest

from bot.agent import answer, warm_up
from tests.answering.readings import DISCOUNTS, PROFIT, REFUNDS, REVENUE, reading
from tests.shops import plain
from tests.standins import services
from tests.standins.model_api import says

pytestmark = pytest.mark.usefixtures("shop")
JSON = {"LLM_TOOL_MODE": "json", "INSTANT_ANSWERS": "true"}


def picks(choice):
    return says(f'{{"choice": {choice}}}')


@pytest.fixture(autouse=True)
def four_readings(unsure):
    unsure(PROFIT, REVENUE, REFUNDS, DISCOUNTS)


async def test_the_model_picks_a_reading_and_code_writes(agent, model):
    model.play(picks(1))
    result = await answer("Ну?", [], agent(**JSON))
    assert result.outcome == "planned" and plain(result.text).startswith(
        "Прибыль по части продаж за февраль 2026: 1 501 ₽"
    )
    (request,) = model.requests
    assert request["messages"][-1]["content"].startswith("Ну?\n1. Прибыль за февраль 2026\n2. Выручка за февраль 2026")
    assert request["response_format"]["json_schema"]["schema"]["properties"]["choice"]["enum"] == [0, 1, 2, 3, 4]
    assert "tools" not in request


async def test_where_the_model_and_the_classifier_disagree_both_are_offered(agent, model):
    model.play(picks(4))
    result = await answer("Ну?", [], agent(**JSON))
    assert (result.outcome, result.tool_calls) == ("gave_up", [])
    assert result.offers[:2] == ["Скидки за февраль 2026", "Прибыль за февраль 2026"]


@pytest.mark.parametrize(
    ("first", "choice"),
    [
        (PROFIT, 0),
        (reading("profit", 0.1), 1),
        (reading("profit", 0.9, is_whole=False), 1),
        (reading("profit", 0.9, conditions=("авито",)), 1),
    ],
    ids=["none", "unlikely", "a part unused", "a condition"],
)
async def test_a_doubtful_choice_is_only_offered(agent, model, unsure, first, choice):
    unsure(first, REFUNDS)
    model.play(picks(choice))
    result = await answer("Ну?", [], agent(**JSON))
    assert (result.outcome, result.tool_calls, result.offers[0]) == ("gave_up", [], "Прибыль за февраль 2026")


async def test_the_model_is_not_asked_where_every_reading_drops_a_condition(agent, model, unsure):
    unsure(reading("profit", 0.9, conditions=("авито",)))
    result = await answer("Ну?", [], agent(**JSON))
    assert model.requests == [] and "Не знаю, как учесть «авито»" in result.text


async def test_a_name_or_a_date_of_the_models_own_goes_nowhere(agent, model):
    model.play(says('{"choice": 1, "product": "Shoes", "period": "2020-01"}'))
    result = await answer("Ну?", [], agent(**JSON))
    assert result.tool_calls[0].arguments == {"period": "2026-02", "metric": "profit"} and "Shoes" not in result.text


@pytest.mark.parametrize("mistake", [says("   "), says("Прибыль 500 ₽"), picks(7)])
async def test_a_mistake_goes_back_once(agent, model, mistake):
    dependencies = agent(**JSON)
    model.play(mistake, picks(1))
    assert (await answer("Ну?", [], dependencies)).outcome == "planned"
    assert model.requests[1]["messages"][-1]["content"].startswith("ERROR: ")
    model.play(mistake)
    assert ((await answer("Ну?", [], dependencies)).outcome, len(model.requests)) == ("gave_up", 4)


@pytest.mark.parametrize(
    "hinder",
    [lambda model: model.capabilities.remove("tools"), lambda model: model.entry.update(context_length=2048)],
    ids=["no tools", "no room for them"],
)
async def test_it_is_taken_by_itself_where_ollama_tells_that_tools_will_not_do(agent, model, hinder):
    hinder(model)
    model.play(picks(1))
    assert ((await answer("Ну?", [], agent())).outcome, model.turned_away) == ("planned", [])


@pytest.mark.parametrize("is_warmed", [False, True])
@pytest.mark.parametrize("service", [services.VLLM_WITHOUT_TOOLS, services.LLAMA_CPP_WITHOUT_JINJA])
async def test_a_server_that_refuses_tools_goes_on_in_json_mode_and_is_sent_them_once(agent, model, service, is_warmed):
    dependencies, model.service = agent(LLM_PROVIDER="local"), service
    model.play(picks(1))
    if is_warmed:
        await warm_up(dependencies)
    assert [(await answer("Ну?", [], dependencies)).outcome for _ in range(2)] == ["planned"] * 2
    assert len(model.turned_away) == 1


@pytest.mark.parametrize("service", [services.LLAMA_CPP, services.LM_STUDIO, services.VLLM_GPT_OSS])
async def test_a_thinking_model_behind_local_gets_its_choice_out(agent, model, service):
    model.service = service
    model.play(picks(1))
    assert (await answer("Ну?", [], agent(**JSON, LLM_PROVIDER="local"))).outcome == "planned"
