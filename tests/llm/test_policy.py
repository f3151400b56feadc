import shutil
from contextlib import closing

import pytest

from bot.agent import answer, load_settings
from bot.llm.policy import why_not_local
from tests.shops import ORDERS
from tests.standins.model_api import MODEL, ModelApi, calls, says

DEEPSEEK = {"LLM_PROVIDER": "deepseek", "LLM_MODEL": "deepseek-flash", "LLM_API_KEY": "sk-test"}


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        # These addresses are only classified; nothing connects to them.
        ({"llm_base_url": "http://localhost:1"}, None),
        ({"llm_base_url": "http://192.168.1.5:1", "llm_provider": "local"}, None),
        ({"llm_base_url": "http://[::1]:1"}, None),
        ({"llm_base_url": "http://203.0.113.9"}, "address"),
        ({"llm_base_url": "http://127.0.0.1@203.0.113.9"}, "address"),
        ({"llm_base_url": "http://127.0.0.1:1", "llm_provider": "openai"}, "provider"),
        ({"llm_model": "big:CLOUD"}, "forwarded"),
        ({"llm_model": "big:120b-cloud", "llm_provider": "local"}, "forwarded"),
        ({"llm_model": "cloudy:1b"}, None),
    ],
)
def test_what_counts_as_local(settings, reason):
    assert why_not_local(load_settings(**settings)) == reason


async def test_real_data_refuses_a_cloud_model(shop, agent, model):
    result = await answer("выручка", [], agent(**DEEPSEEK, INSTANT_ANSWERS="true"))
    assert (result.failure, model.requests) == ("policy.provider", [])


@pytest.mark.parametrize("provider", ["ollama", "local"])
async def test_real_data_refuses_an_entry_that_ollama_forwards(shop, agent, model, provider):
    model.entry["remote_host"] = "https://cloud.invalid"
    assert ((await answer("Ну?", [], agent(LLM_PROVIDER=provider))).failure, model.requests) == ("policy.forwarded", [])


@pytest.mark.parametrize(("version", "name"), [("0.24.0", f"{MODEL}:local"), ("0.17.1", MODEL)])
async def test_ollama_is_told_to_stay_local_where_it_understands_that(shop, agent, model, version, name):
    model.version = version
    await answer("Ну?", [], agent())
    assert model.requests[0]["model"] == name


async def test_a_local_model_is_reached_without_the_proxy(shop, agent, model):
    with closing(ModelApi()) as proxy:
        result = await answer("Ну?", [], agent(HTTP_PROXY=proxy.url, ALL_PROXY=proxy.url))
    assert (result.outcome, proxy.requests, len(model.requests)) == ("answered", [], 1)


async def test_an_import_under_a_running_cloud_bot_stops_it(empty, agent, model):
    dependencies = agent(**DEEPSEEK)
    assert "демо" in (await answer("Ну?", [], dependencies)).text
    empty.load(ORDERS)
    assert (await answer("Ну?", [], dependencies)).failure == "policy.provider" and len(model.requests) == 1


async def test_a_swap_in_the_middle_of_an_answer_leaks_nothing(sample, home, agent, model):
    def swap_then_call(body):
        shutil.copy(sample.snapshot.shop_path, home / "data/demo_shop.db")
        return calls(("get_sales", {"period": "2026-02"})) if len(model.requests) == 1 else says("Ок.")

    model.choose = swap_then_call
    assert (await answer("Ну?", [], agent(**DEEPSEEK))).failure == "policy.provider"
    assert len(model.requests) == 1
