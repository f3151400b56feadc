import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from bot.agent import answer, load_settings, new_history
from bot.answering.model_view import for_model
from bot.importing.taking_back import undo
from bot.llm.policy import why_not_local
from bot.query.dimensions import DIMENSIONS
from bot.query.metrics import DECLARED
from bot.query.query import Assumptions
from bot.reports import kinds
from bot.shop.snapshot import RealDataError
from bot.tools import TOOLS, execute_tool
from bot.words.wording import Wording
from tests.shops import NOW, ORDERS
from tests.standins.model_api import MODEL, ModelApi, calls, says

DEEPSEEK = {"LLM_PROVIDER": "deepseek", "LLM_MODEL": "deepseek-flash", "LLM_API_KEY": "sk-test"}
_OF_SALES = [
    *({"group_by": name, "metric": {"reason": "fees", "place": "stock"}.get(name)} for name in DIMENSIONS),
    *({"metric": name} for name in DECLARED),
    *({"analysis": name} for name in kinds() if kinds()[name].purpose and name not in ("versus", "what_if")),
    {"analysis": "what_if", "product": "POT", "suppose": "price -10%"},
    {"analysis": "versus", "channel": ["Ozon", "Сайт"]},
]
EVERY_KIND_OF_CALL = [
    *(("get_sales", {"period": "this_month", **more}) for more in _OF_SALES),
    ("rank_products", {"period": "all"}),
    ("get_orders", {}),
    ("get_orders", {"number": "3"}),
    ("get_product_interest", {"period": "month"}),
    ("lookup_price", {"sku": "POT"}),
    ("total", {"lines": [{"sku": "POT", "qty": 1}]}),
]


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


async def test_an_import_under_a_running_cloud_bot_stops_it(demo, empty, agent, model):
    dependencies = agent(**DEEPSEEK)
    assert (await answer("Ну?", [], dependencies)).outcome == "answered"
    empty.load(ORDERS)
    assert (await answer("Ну?", [], dependencies)).failure == "policy.provider" and len(model.requests) == 1


async def test_a_swap_in_the_middle_of_an_answer_leaks_nothing(demo, sample, home, agent, model):
    def swap_then_call(body):
        shutil.copy(sample.snapshot.shop_path, home / "data/demo_shop.db")
        return calls(("get_sales", {"period": "2026-02"})) if len(model.requests) == 1 else says("Ок.")

    model.choose = swap_then_call
    assert (await answer("Ну?", [], agent(**DEEPSEEK))).failure == "policy.provider"
    assert len(model.requests) == 1


def test_no_call_reads_a_real_shop_for_a_model_that_may_see_only_the_demo(sample):
    assert {name for name, _ in EVERY_KIND_OF_CALL} == set(TOOLS)
    for name, arguments in EVERY_KIND_OF_CALL:
        with pytest.raises(RealDataError):
            execute_tool(name, arguments, replace(sample.snapshot, demo_only=True), Assumptions(NOW))


def test_no_result_names_a_buyer_or_a_file(sample):
    with sample.snapshot.shop() as shop:
        hashes = [str(abs(buyer)) for (buyer,) in shop.db.execute("SELECT customer FROM customers")]
    assert hashes
    for name, arguments in EVERY_KIND_OF_CALL:
        call = sample.call(name, **arguments)
        told = f"{call.result} {for_model(call)}"
        assert not call.is_error, told
        assert not any(secret in told for secret in (*hashes, "mail.test", str(sample.home), ".db")), arguments


async def test_real_views_beside_the_demos_orders_refuse_a_cloud_model(demo, sample, home, agent, model):
    shutil.copy(sample.snapshot.analytics_path, home / "data/demo_analytics.db")
    assert ((await answer("Ну?", [], agent(**DEEPSEEK))).failure, model.requests) == ("policy.provider", [])


async def test_what_was_said_of_a_real_shop_stays_behind_when_the_demo_is_back(demo, empty, agent, model):
    empty.load(ORDERS)
    history = new_history()
    await answer("выручка за февраль", history, agent(INSTANT_ANSWERS="true"))
    undo(empty.snapshot, NOW, Wording("en"))
    assert len(history) == 1 and (await answer("Ну?", history, agent(**DEEPSEEK))).outcome == "answered"
    assert [message["role"] for message in model.requests[0]["messages"]] == ["system", "user"]
