"""A cloud model is reached through the proxy of the environment, and a local one never is."""

import gc

import pytest

from bot.agent import answer
from tests.standins.model_api import calls, says
from tests.standins.proxy import socks_proxy_to

pytestmark = pytest.mark.usefixtures("demo")


async def asked(agent, model, **settings):
    model.play(calls(("get_orders", {})), says("Готово."))
    dependencies = agent(**settings)
    result = await answer("Ну?", [], dependencies)
    await dependencies.close()
    return result


@pytest.mark.parametrize("provider", ["deepseek", "openai", "anthropic", "ollama"])
async def test_a_socks_proxy(agent, model, provider):
    address = model.url if provider == "anthropic" else f"{model.url}/v1"
    async with socks_proxy_to(model.url) as (proxy, tunnels):
        result = await asked(agent, model, LLM_PROVIDER=provider, LLM_BASE_URL=address, ALL_PROXY=proxy)
    assert result.outcome == "answered" and bool(tunnels) == (provider != "ollama")


@pytest.mark.filterwarnings("ignore::ResourceWarning")
async def test_a_proxy_that_refuses_is_named(agent, model):
    async with socks_proxy_to(model.url, wants_a_password=True) as (proxy, _):
        assert (await asked(agent, model, LLM_PROVIDER="deepseek", ALL_PROXY=proxy)).failure == "proxy"
    gc.collect()  # httpcore leaves the socket of a refused handshake to the collector


@pytest.mark.parametrize("proxy", ["socks4://me:hush@127.0.0.1:9", "http://me:hush@127.0.0.1:port"])
async def test_a_proxy_that_cannot_be_used_is_named_and_its_password_is_not_logged(agent, model, caplog, proxy):
    result = await asked(agent, model, LLM_PROVIDER="deepseek", ALL_PROXY=proxy)
    assert "ALL_PROXY" in result.text and "hush" not in caplog.text + result.text
