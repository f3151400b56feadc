"""One request through an SDK, and what each of its failures means. The SDKs fail in the same ways."""

import json
from collections.abc import Awaitable, Callable
from types import ModuleType
from typing import Any

from httpx2 import ConnectError, ConnectTimeout, ProxyError, Response

from bot.llm.protocol import ModelError, Reply

# These come under 400, 404 and 500 alike.
_TOOLS_REFUSED = (
    "does not support tools",  # Ollama
    "--tool-call-parser",  # vLLM, without --enable-auto-tool-choice
    "requires --jinja",  # llama.cpp
    "Function tools with reasoning_effort",  # OpenAI, a model whose reasoning cannot be turned off
    "'tools' is not supported",  # OpenAI, an older model
    "argument supplied: tools",
)


async def exchange(sdk: ModuleType, sending: Awaitable[Any], read_reply: Callable[[Any], Reply]) -> Reply:
    """`sending` is a call under the SDK's `with_raw_response`. The SDK's own error is the cause of a ModelError."""
    try:
        response = await sending
    except sdk.APIStatusError as error:
        raise _status_error(error.response) from error
    except sdk.APIConnectionError as error:
        raise connection_error(error.__cause__) from error
    try:
        # An SDK does not validate a reply: a 200 may hold blank lines, an error object or a web page.
        return read_reply(json.loads(await response.http_response.aread()))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError("busy", retry_after=0) from error


def connection_error(error: BaseException | None) -> ModelError:
    """A server that refuses the connection is down; one that drops it may well answer the next time."""
    if isinstance(error, ProxyError):
        return ModelError("proxy")
    if isinstance(error, ConnectError | ConnectTimeout):
        return ModelError("unreachable")
    return ModelError("busy", retry_after=0)


def _status_error(response: Response) -> ModelError:
    """Goes by the status and the words, because servers' own error codes are unreliable."""
    status, body = response.status_code, response.text
    if any(words in body for words in _TOOLS_REFUSED):
        return ModelError("no_tools")
    if status == 402 or "insufficient_quota" in body or "credit balance" in body:
        return ModelError("balance")
    if status in (408, 409, 429) or status >= 500:
        return ModelError("busy", retry_after=_seconds_to_wait(response))
    if status in (401, 403):
        return ModelError("key")
    if status == 404 or "supported API model names" in body:
        return ModelError("no_such_model")
    if "context" in body and any(word in body for word in ("exceed", "length", "size")):
        return ModelError("context")
    return ModelError("redirect" if status < 400 else "refused")


def _seconds_to_wait(response: Response) -> float:
    seconds = response.headers.get("retry-after", "")
    return float(seconds) if seconds.replace(".", "", 1).isdecimal() else 0
