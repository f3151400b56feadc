"""A model server: Ollama's own API, Chat Completions as Ollama and DeepSeek check it, and Anthropic's Messages."""

import asyncio
import itertools
import json
from collections import deque

from aiohttp import web

from tests.standins.server import LoopbackServer

MODEL = "scripted:1b"


def says(text, finish="stop", delay=0):
    return {"text": text, "finish": finish, "delay": delay}


def calls(*pairs):
    """Each pair is a tool's name and its arguments, as a dict or as raw text."""
    raw = [(name, given if isinstance(given, str) else json.dumps(given)) for name, given in pairs]
    return {"text": "", "finish": "tool_calls", "calls": raw}


def fails(status, body='{"error": {"message": "no"}}', **headers):
    return {"respond": lambda request: web.Response(status=status, text=body, headers=headers)}


DRIPS = {"drips": True}


class ModelApi(LoopbackServer):
    def __init__(self):
        self.script = deque()  # its last step repeats
        self.choose = lambda body: self.script.popleft() if len(self.script) > 1 else (self.script or [says("Ок.")])[0]
        self.requests, self.refusals = [], []
        self.entry = {"name": MODEL, "context_length": 8192}
        self.capabilities, self.version = ["completion", "tools"], "0.24.0"
        self._ids = itertools.count()
        super().__init__()

    def play(self, *steps):
        self.script = deque(steps)

    async def handle(self, request):
        if request.path.startswith("/api/"):
            about = {"models": [self.entry], "capabilities": self.capabilities, "version": self.version}
            return web.json_response(about)
        body = await request.json()
        is_anthropic = request.path == "/v1/messages"
        if body["model"].endswith(":local") and "remote_host" in self.entry:
            return web.json_response({"error": {"message": "model not found"}}, status=404)
        if complaint := (_messages_complaint if is_anthropic else _chat_complaint)(body, request.path):
            self.refusals.append(complaint)
            return web.json_response({"error": {"message": complaint}}, status=400)
        if body.get("max_tokens") == 1:  # the warm-up
            return web.json_response(self._completion(says("О", "length"), body))
        self.requests.append(body | {"path": request.path, "headers": dict(request.headers)})
        step = self.choose(body)
        await asyncio.sleep(step.get("delay", 0))
        if "respond" in step:
            return step["respond"](request)
        if "drips" in step:
            response = web.StreamResponse()
            await response.prepare(request)
            while True:
                await response.write(b"\n")
                await asyncio.sleep(0.05)
        return web.json_response(self._message(step) if is_anthropic else self._completion(step, body))

    def _completion(self, step, body):
        message = {"role": "assistant", "content": step["text"]}
        if "calls" in step:
            message["tool_calls"] = [
                {"id": f"call_{next(self._ids)}", "type": "function", "function": {"name": name, "arguments": raw}}
                for name, raw in step["calls"]
            ]
        if _thinks(body):
            message["reasoning_content"] = "a private thought"
        usage = {"prompt_tokens": 1000, "completion_tokens": 100, "prompt_cache_hit_tokens": 400}
        return {"choices": [{"index": 0, "message": message, "finish_reason": step["finish"]}], "usage": usage}

    def _message(self, step):
        uses = [
            {"type": "tool_use", "id": f"toolu_{next(self._ids)}", "name": name, "input": json.loads(raw)}
            for name, raw in step.get("calls", ())
        ]
        content = uses or [{"type": "text", "text": step["text"]}]
        usage = {"input_tokens": 600, "cache_read_input_tokens": 400, "output_tokens": 100}
        return {
            "type": "message",
            "content": content,
            "stop_reason": "tool_use" if uses else "end_turn",
            "usage": usage,
        }


def _thinks(body):
    return body["model"].startswith("deepseek") and body.get("thinking") != {"type": "disabled"}


def _is_an_object(raw):
    try:
        return isinstance(json.loads(raw), dict)
    except ValueError:
        return False


def _chat_complaint(body, path):
    waiting = []
    for message in body["messages"]:
        if message["role"] == "tool":
            if message["tool_call_id"] not in waiting:
                return "a tool message must answer a call"
            waiting.remove(message["tool_call_id"])
            continue
        if waiting:
            break
        made = message.get("tool_calls", [])
        waiting = [call["id"] for call in made]
        if not all(_is_an_object(call["function"]["arguments"]) for call in made):
            return "invalid tool call arguments"
        if message["role"] == "assistant" and _thinks(body) and "reasoning_content" not in message:
            return "reasoning_content must be passed back to the API"
    if waiting:
        return "insufficient tool messages following tool_calls message"
    kind = body.get("response_format", {}).get("type")
    if body["model"].startswith("deepseek") and kind and (kind != "json_object" or "json" not in str(body["messages"])):
        return "response_format must be json_object, with the word json in the prompt"
    if any(tool["function"].get("strict") for tool in body.get("tools", ())) and not path.startswith("/beta/"):
        return "strict schemas need the beta address"
    return None


def _messages_complaint(body, path):
    if [turn["role"] for turn in body["messages"]] != (["user", "assistant"] * 99)[: len(body["messages"])]:
        return "roles must alternate"
    for turn, following in itertools.pairwise(body["messages"]):
        used = {block["id"] for block in turn["content"] if block["type"] == "tool_use"}
        if used != {block["tool_use_id"] for block in following["content"] if block["type"] == "tool_result"}:
            return "each tool_use needs its tool_result in the next message"
    return None
