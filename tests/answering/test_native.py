import json

import pytest

from bot.agent import answer, new_history
from tests.shops import plain
from tests.standins.model_api import DRIPS, calls, fails, says
from tests.standins.server import drop_connection

FEBRUARY = calls(("get_sales", {"period": "2026-02"}))
FINE, WRONG = says("**Хороший** месяц."), says("Выручка за февраль: 7 000 ₽.")

pytestmark = pytest.mark.usefixtures("shop")


async def test_after_a_call_the_owner_gets_the_report_and_none_of_the_models_words(agent, model):
    model.play(FEBRUARY, FINE)
    result = await answer("Ну?", history := new_history(), agent())
    assert result.outcome == "answered" and plain(result.text).startswith("Выручка за февраль 2026: 6 101 ₽")
    assert "Хороший" not in result.text + history[0].answer + result.models_words
    assert (result.usage.prompt_tokens, result.usage.cached_tokens) == (2000, 800)


async def test_nor_after_a_call_that_failed(agent, model):
    model.play(calls(("get_sales", {"period": "когда-нибудь"})), says("Всё хорошо."))
    result = await answer("Ну?", [], agent())
    assert result.outcome == "gave_up" and "хорошо" not in result.text


async def test_with_no_call_harmless_words_are_shown_as_the_models(agent, model):
    model.play(says("**С этим** я не помогу."))
    result = await answer("Ну?", [], agent())
    assert "Слова модели: С этим я не помогу." in result.text and result.models_words == "С этим я не помогу."


async def test_the_prefix_is_unchanging_and_the_clock_goes_with_the_question(agent, model):
    await answer("Ну?", [], agent())
    request = model.requests[0]
    assert request["messages"][-1]["content"] == "[2026-03-18 Wednesday Europe/Moscow 14:30]\nНу?"
    assert "14:30" not in request["messages"][0]["content"]
    assert (request["temperature"], len(request["tools"])) == (0, 6) and "$ref" not in json.dumps(request["tools"])


async def test_a_figure_with_no_call_gets_one_more_try(agent, model):
    model.play(WRONG, FEBRUARY, FINE)
    result = await answer("Ну?", [], agent())
    assert (result.outcome, result.catches) == ("answered", ["figure"])
    assert "6 101 ₽" in plain(result.text) and "7 000" not in result.text


@pytest.mark.parametrize(
    "failure", [says(""), says("Выручка", "length"), says("а" * 30_000), FEBRUARY, fails(500)], ids=range(5)
)
async def test_after_a_tool_the_owner_still_gets_the_report(agent, model, failure):
    model.play(FEBRUARY, failure)
    result = await answer("Ну?", [], agent())
    assert result.outcome == "rendered" and "6 101 ₽" in plain(result.text) and "7 000" not in result.text


@pytest.mark.parametrize(
    ("second", "is_shown"),
    [
        ({"period": "2026-02", "product": "POT"}, True),
        ({"period": "2026-02", "product": "VASE"}, False),
        ({"period": "2026-01", "product": "POT"}, False),
    ],
)
async def test_a_guess_made_after_an_error_is_not_shown_as_the_report(agent, model, second, is_shown):
    model.play(calls(("get_sales", {"period": "2026-02", "product": "kettle"})), calls(("get_sales", second)), says(""))
    result = await answer("Растолкуй выручку по чайникам за февраль", [], agent())
    assert (result.outcome == "rendered", "₽" in result.text, bool(result.reports)) == (is_shown,) * 3
    assert len(result.tool_calls) == 2


async def test_an_invented_figure_is_neither_shown_nor_remembered(agent, model):
    model.play(WRONG)
    result = await answer("Ну?", history := new_history(), agent())
    assert (result.outcome, len(model.requests), list(history)) == ("gave_up", 2, [])
    assert "7 000" not in result.text


async def test_mistakes_go_back_to_the_model_in_a_form_that_ollama_accepts(agent, model):
    model.play(calls(("get_sales", '{"period'), ("rm", {})), FEBRUARY, FINE)
    assert (await answer("Ну?", [], agent())).outcome == "answered"
    told = [message["content"] for message in model.requests[1]["messages"] if message["role"] == "tool"]
    assert len(told) == 2 and all(text.startswith("ERROR: ") for text in told)


async def test_steps_and_calls_are_bounded(agent, model):
    model.entry["context_length"] = 100_000
    model.play(
        *(calls(*(("get_sales", {"period": f"{20 * step + n + 2} дней"}) for n in range(20))) for step in range(9))
    )
    result = await answer("Ну?", [], agent())
    assert (len(model.requests), len(result.tool_calls)) == (5, 40)


async def test_a_call_written_as_text_is_run_and_never_shown(agent, model):
    model.play(says('<tool_call>{"name": "get_sales", "arguments": {"period": "2026-02"}}</tool_call>'), FINE)
    result = await answer("Ну?", [], agent())
    assert (result.outcome, result.catches) == ("answered", ["call_as_text"]) and "get_sales" not in result.text


@pytest.mark.parametrize(
    "fault",
    [fails(429), fails(503), fails(200, "\n\n"), fails(200), fails(200, "<html>"), {"respond": drop_connection}],
    ids=range(6),
)
async def test_a_passing_fault_is_retried(agent, model, fault):
    model.play(fault, fault, says("Всё хорошо."))
    assert (await answer("Ну?", [], agent())).outcome == "answered"


@pytest.mark.parametrize(
    ("status", "words"), [(401, "ключ"), (402, "баланс"), (404, "ollama pull"), (307, "перенаправ")]
)
async def test_a_lasting_fault_is_named_and_not_retried(agent, model, status, words):
    model.play(fails(status, Location="/elsewhere"))
    result = await answer("Ну?", [], agent())
    assert (result.outcome, len(model.requests)) == ("unavailable", 1) and words in result.text


async def test_one_deadline_covers_a_reply_that_never_ends(agent, model):
    model.play(DRIPS)
    assert (await answer("Ну?", [], agent(ANSWER_TIMEOUT=1))).failure == "too_slow"


async def test_six_pairs_are_kept_in_any_kind_of_history(agent, model):
    history = [(f"вопрос {n}", "ответ") for n in range(9)]
    await answer("Ну?", history, agent())
    assert [message["content"] for message in model.requests[0]["messages"][1:-1:2]] == [
        f"вопрос {n}" for n in range(3, 9)
    ]
    assert len(history) == 6 and history[-1][0] == "Ну?"


async def test_an_instant_follow_up_builds_on_the_models_call(agent, model):
    model.play(FEBRUARY, FINE)
    await answer("Ну?", history := new_history(), agent())
    result = await answer("а прибыль?", history, agent(INSTANT_ANSWERS="true"))
    assert result.outcome == "instant" and "Прибыль по части продаж за февраль 2026: 1 501 ₽" in plain(result.text)


async def test_a_small_window_drops_history_and_never_the_question(agent, model):
    model.entry["context_length"] = 4096
    dependencies, history = agent(), [("Длинный вопрос. " * 15, "Длинный ответ. " * 15)] * 6
    await answer("Ну?", history, dependencies)
    sent = model.requests[0]["messages"]
    assert 2 < len(sent) < 14 and sent[0]["role"] == "system" and sent[-1]["content"].endswith("Ну?")
    assert (await answer("Ну? " * 1000, [], dependencies)).failure == "context"


async def test_the_tools_and_a_long_result_fit_ollamas_default_window(agent, model):
    model.entry["context_length"] = 4096
    model.play(calls(("get_sales", {"period": "all", "group_by": "day"})), FINE)
    assert (await answer("Ну?", [], agent())).outcome == "answered"
    shown = json.loads(model.requests[1]["messages"][-1]["content"])
    assert len(shown["rows"]) == 8 and shown["rows"][0]["key"] == "2026-03-11"


async def test_a_snapshot_that_goes_missing_is_an_error_and_never_the_demo(agent, shop):
    dependencies = agent(INSTANT_ANSWERS="true")
    shop.snapshot.shop_path.unlink()
    result = await answer("выручка за неделю", [], dependencies)
    assert (result.outcome, result.failure) == ("unavailable", "missing")
