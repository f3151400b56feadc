"""Opt-in: set POLKA_TEST_MODEL_URL and POLKA_TEST_MODEL (and POLKA_TEST_PROVIDER, if not ollama) to a real server."""

import os

import pytest

from bot.agent import Offer, answer, take_offer

URL = os.environ.get("POLKA_TEST_MODEL_URL")


@pytest.mark.skipif(not URL, reason="no real model server was named")
@pytest.mark.parametrize("mode", ["json", "native"])
async def test_a_real_model_gives_the_right_figure_or_none(agent, mode):
    dependencies = agent(
        LLM_PROVIDER=os.environ.get("POLKA_TEST_PROVIDER", "ollama"),
        LLM_BASE_URL=URL,
        LLM_MODEL=os.environ["POLKA_TEST_MODEL"],
        LLM_API_KEY=os.environ.get("POLKA_TEST_API_KEY", ""),
        LLM_TOOL_MODE=mode,
        BOT_LANGUAGE="en",
        ANSWER_TIMEOUT=600,
    )
    result = await answer("Revenue last month", [], dependencies)
    assert result.outcome != "unavailable" and result.usage.prompt_tokens
    expected = await take_offer(Offer("Revenue last month"), [], dependencies)
    assert expected.lead in result.text or (mode == "native" and not result.reports)
