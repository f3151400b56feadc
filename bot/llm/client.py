"""The configured model: loaded on first use, inspected before each question, asked again after a passing fault."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from bot.config import PROVIDERS, ProviderName, Settings
from bot.llm.ollama import OllamaApi
from bot.llm.protocol import Model, ModelError, Reply, Request
from bot.retrying import retrying

if TYPE_CHECKING:
    from bot.llm.anthropic_messages import AnthropicMessages
    from bot.llm.chat_completions import ChatCompletions

    Wire = ChatCompletions | AnthropicMessages

log = logging.getLogger(__name__)
T = TypeVar("T")
RETRY_PAUSES = (0.5, 1.0, 2.0)
LONGEST_PAUSE = 60
WINDOW_FOR_TOOLS = 4096  # their schemas alone take over half of it
# The same failures, with the Ollama command that cures each.
_OLLAMA_REASONS = {"unreachable": "ollama_down", "no_such_model": "not_pulled"}


class Traits(NamedTuple):
    is_forwarded: bool = False
    has_tools: bool = True
    window: int | None = None  # known only where an overflow would be silent

    @property
    def has_room_for_tools(self) -> bool:
        return self.window is None or self.window >= WINDOW_FOR_TOOLS

    @property
    def can_call_tools(self) -> bool:
        return self.has_tools and self.has_room_for_tools


class ModelClient:
    def __init__(self, settings: Settings, model: Model | None = None) -> None:
        """`model` replaces the configured one, as a test's scripted model does."""
        self._settings, self._given = settings, model
        self._wire: Wire | None = None
        self._were_tools_refused = False  # most servers tell it in no other way

    async def is_forwarded(self) -> bool:
        api = await self._ollama_api()
        return api is not None and await self._ask(api.is_forwarded)

    async def inspect(self, *, for_real_data: bool) -> Traits:
        api = await self._ollama_api()
        if api is not None and self._settings.llm_provider == "ollama":
            traits = await self._inspect_ollama(api, for_real_data=for_real_data)
        else:
            traits = Traits(is_forwarded=for_real_data and await self.is_forwarded())
        return traits._replace(has_tools=False) if self._were_tools_refused else traits

    async def complete(self, request: Request) -> Reply:
        model = self._given or await self._connected()
        try:
            return await self._ask(lambda: model.complete(request))
        except ModelError as error:
            if error.reason == "no_tools":
                self._were_tools_refused = True
            raise

    async def close(self) -> None:
        if self._wire:
            await self._wire.close()
            self._wire = None

    async def _inspect_ollama(self, api: OllamaApi, *, for_real_data: bool) -> Traits:
        wire, name = await self._connected(), self._settings.model_name
        found = await self._ask(api.describe)
        if for_real_data and found.takes_local_suffix:
            # With the suffix Ollama itself refuses to forward, should the entry change after this look.
            name = name.removesuffix(":local") + ":local"
        wire.model = name
        return Traits(found.is_forwarded, found.has_tools, found.window)

    async def _ollama_api(self) -> OllamaApi | None:
        """A `local` server may be an Ollama all the same."""
        if self._given or not PROVIDERS[self._settings.llm_provider].is_local:
            return None
        wire = await self._connected()
        return OllamaApi(wire.http, self._settings)

    async def _connected(self) -> "Wire":
        if self._wire is None:
            # An SDK takes most of a second to import, which would stall the bot's other work.
            wire_format = await asyncio.to_thread(_wire_format, self._settings.llm_provider)
            from httpx2 import InvalidURL

            try:
                self._wire = self._wire or wire_format(self._settings)
            except (ValueError, InvalidURL):
                # The error quotes the proxy's address, password and all, so it is kept out of the log.
                raise ModelError("proxy") from None
        return self._wire

    async def _ask(self, attempt: Callable[[], Awaitable[T]]) -> T:
        try:
            return await retrying(attempt, _patience)
        except ModelError as error:
            if self._settings.llm_provider == "ollama":
                error.reason = _OLLAMA_REASONS.get(error.reason, error.reason)
            raise


def _wire_format(provider: ProviderName) -> "type[Wire]":
    if provider != "anthropic":
        from bot.llm.chat_completions import ChatCompletions

        return ChatCompletions
    try:
        from bot.llm.anthropic_messages import AnthropicMessages
    except ModuleNotFoundError as error:
        raise ModelError("no_anthropic") from error
    return AnthropicMessages


def _patience(error: Exception, failures: int) -> float | None:
    if not isinstance(error, ModelError) or error.retry_after is None:
        return None
    if failures > len(RETRY_PAUSES) or error.retry_after > LONGEST_PAUSE:
        return None
    log.warning("asking the model again after: %r", error.__cause__)
    return max(RETRY_PAUSES[failures - 1], error.retry_after)
