"""Fits a request into the context window. Ollama would drop the question itself, and say nothing."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from bot.llm.protocol import Message, ModelError, Request

REPLY_ROOM = 256
_PER_MESSAGE = 6


def estimate_tokens(text: str) -> int:
    """On the high side: small models spend a token on each digit, and nearly one on each Cyrillic letter."""
    words = re.findall("[A-Za-z]+", text)
    rest = len(text) - sum(map(len, words)) - text.count(" ")
    wide = len(text.encode(errors="replace")) - len(text) - len(re.findall("[Ѐ-ӿ]", text))
    return sum(1 + len(word) // 7 for word in words) + int(0.9 * rest) + wide


def _size(messages: Sequence[Message]) -> int:
    texts = (message.content + "".join(call.name + call.arguments for call in message.calls) for message in messages)
    return sum(estimate_tokens(text) + _PER_MESSAGE for text in texts)


def fitted(request: Request, spare: range, window: int | None) -> Request:
    """Drops pairs from the `spare` messages, the oldest first, until the rest fits."""
    if window is None:
        return request
    messages = list(request.messages)
    tools = estimate_tokens(json.dumps(request.tools, separators=(",", ":"))) if request.tools else 0
    for _ in range(len(spare) // 2 + 1):
        room = window - tools - _size(messages)
        if room >= min(REPLY_ROOM, request.max_tokens):
            return replace(request, messages=messages, max_tokens=min(request.max_tokens, room))
        del messages[spare.start : spare.start + 2]
    raise ModelError("context")
