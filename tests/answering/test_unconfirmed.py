"""With LLM_TOOL_MODE unset, a local model's calls are answered only where code reads the question the same way."""

import asyncio

import pytest

from bot.agent import answer, new_history, take_offer
from tests.answering.readings import DISCOUNTS, PROFIT, REFUNDS, REVENUE, reading
from tests.shops import plain
from tests.standins.model_api import DRIPS, calls, says

pytestmark = pytest.mark.usefixtures("shop")
DEFAULTS = {"INSTANT_ANSWERS": "true"}


def asks_for(metric, period="2026-02", **arguments):
    return calls(("get_sales", {"period": period, "metric": metric, **arguments})), says("Готово.")


@pytest.fixture(autouse=True)
def two_readings(unsure):
    unsure(PROFIT, REVENUE)


@pytest.mark.parametrize("period", ["2026-02", "last_month", "за февраль"])
async def test_a_call_that_is_one_of_codes_readings_is_answered_after_one_request(agent, model, period):
    model.play(*asks_for(None, period))
    result = await answer("Ну?", [], agent(**DEFAULTS))
    assert (result.outcome, len(model.requests)) == ("answered", 1)
    assert plain(result.text).startswith("Выручка за февраль 2026: 6 101 ₽")


@pytest.mark.parametrize(
    "arguments",
    [
        {"metric": "discounts"},
        {"metric": "profit", "period": "2026-01"},
        {"metric": "profit", "channel": "Ozon"},
        {"metric": "profit", "group_by": "channel"},
    ],
    ids=str,
)
async def test_any_other_becomes_the_first_offer(agent, model, home, arguments):
    model.play(*asks_for(**arguments))
    dependencies, history = agent(**DEFAULTS), new_history()
    result = await answer("Ну?", history, dependencies)
    assert (result.outcome, result.reports, result.tool_calls[0].result) == ("gave_up", [], {"error": "withheld"})
    assert "₽" not in result.text and result.offers[1:] == ["Прибыль за февраль 2026", "Выручка за февраль 2026"]
    taken = await take_offer(result.offered[0], history, dependencies)
    assert taken.outcome == "instant" and taken.tool_calls[0].arguments.items() >= arguments.items()
    assert not (home / "data/wordings.json").exists()


@pytest.mark.parametrize("doubt", [{"conditions": ("авито",)}, {"is_whole": False}])
async def test_a_reading_that_leaves_something_out_confirms_nothing(agent, model, unsure, doubt):
    unsure(reading("profit", 0.9, **doubt))
    model.play(*asks_for("profit"))
    result = await answer("Ну?", [], agent(**DEFAULTS))
    assert (result.outcome, result.offers) == ("gave_up", ["Прибыль за февраль 2026"])


async def test_nor_does_one_too_unlikely_to_be_offered(agent, model, unsure):
    unsure(PROFIT, REFUNDS, DISCOUNTS, REVENUE)
    model.play(*asks_for("revenue"))
    result = await answer("Ну?", [], agent(**DEFAULTS))
    assert (result.outcome, result.offers[0]) == ("gave_up", "Выручка за февраль 2026")


@pytest.mark.parametrize("settings", [DEFAULTS | {"LLM_TOOL_MODE": "native"}, {"INSTANT_ANSWERS": "false"}], ids=str)
async def test_a_trusted_model_is_answered_directly(agent, model, settings):
    model.play(*asks_for("discounts"))
    assert "100 ₽" in plain((await answer("Ну?", [], agent(**settings))).text)


async def test_offers_do_not_wait_for_a_slow_model_and_cancelling_ends_its_work(agent, model, monkeypatch):
    monkeypatch.setattr("bot.agent.PATIENCE_SECONDS", 0)
    model.play(DRIPS)
    dependencies, history, shown = agent(**DEFAULTS), new_history(), asyncio.Queue()
    answering = asyncio.create_task(answer("Ну?", history, dependencies, meanwhile=shown.put))
    early = await shown.get()
    assert early.offers == ["Прибыль за февраль 2026", "Выручка за февраль 2026"] and not answering.done()
    answering.cancel()
    assert "6 101 ₽" in plain((await answer("2", history, dependencies)).text)
    assert answering.cancelled() and len(history) == 1


async def test_a_quick_model_is_waited_for(agent, model, monkeypatch):
    monkeypatch.setattr("bot.agent.PATIENCE_SECONDS", 60)
    model.play(*asks_for("profit"))
    shown = asyncio.Queue()
    assert (await answer("Ну?", [], agent(**DEFAULTS), meanwhile=shown.put)).reports and shown.empty()
