"""The Bot API: form-encoded requests, its length limits, and updates that stay until an offset confirms them."""

import asyncio
import itertools
import json
import os
import threading
from collections import defaultdict, deque

from aiohttp import web

from tests.standins.server import LoopbackServer

TOKEN = "7000000001:TEST-only-token-for-the-stand-in-000"
OWNER, STRANGER = 5001, 6002
MAX_DOWNLOAD_BYTES = 20 << 20


def failure(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return lambda request: web.json_response(body | ({"parameters": parameters} if parameters else {}), status=status)


def bad_gateway(request):
    return web.Response(status=502, text="<html><h1>502 Bad Gateway</h1></html>", content_type="text/html")


def _buttons(message):
    return [
        button for row in json.loads(message.get("reply_markup", "{}")).get("inline_keyboard", []) for button in row
    ]


def _entities(message):
    return json.loads(message.get("entities") or message.get("caption_entities", "[]"))


def _utf16(message):
    """Entities count in these units, and length limits in code points."""
    return (message.get("text") or message.get("caption", "")).encode("utf-16-le")


class BotApi(LoopbackServer):
    def __init__(self, tls=None):
        self.requests = []
        self.faults = defaultdict(deque)  # method: the replies to give before it works again
        self.chaos = lambda method: None
        self.webhook = ""
        self.polls = 0
        self.latest_update = None  # its id
        self.serves_files = True  # the self-hosted server has no /file/ route
        self.folder = None  # its working folder, when it runs with --local
        self._updates, self._files = [], {}
        self._ids, self._lock = itertools.count(100), threading.Lock()
        super().__init__(tls)

    def message(self, sender=OWNER, group=None, **fields):
        chat = {"id": group, "type": "group", "title": "Group"} if group else {"id": sender, "type": "private"}
        return {"message_id": next(self._ids), "date": 1_790_000_000, "chat": chat, "from": self._user(sender)} | fields

    def push(self, **update):
        with self._lock:
            self.latest_update = next(self._ids)
            self._updates.append({"update_id": self.latest_update, **update})

    def write(self, text, **who):
        self.push(message=(message := self.message(text=text, **who)))
        return message

    def press(self, data, sender=OWNER):
        press = {"id": str(next(self._ids)), "from": self._user(sender), "chat_instance": "1", "data": data}
        self.push(callback_query=press | {"message": self.message(sender, text="An answer")})

    def file(self, content, **fields):
        key = f"f{next(self._ids)}"
        self._files[key] = content
        return {"file_id": key, "file_unique_id": key, "file_size": len(content)} | fields

    def attach(self, content, kind="document", caption=None, sender=OWNER, **fields):
        message = self.message(sender, **{kind: self.file(content, **fields)})
        if caption:
            message["caption"] = caption
        self.push(message=message)
        return message

    def edit(self, message, **changes):
        """With no changes, this is what a first reaction sends. A file's id differs each time, its unique id never."""
        edited = message | {"edit_date": message["date"] + next(self._ids)} | changes
        if file := edited.get("document"):
            edited["document"] = file | {"file_id": f"{file['file_unique_id']}-{next(self._ids)}"}
        self.push(edited_message=edited)
        return edited

    def self_host(self, folder=None):
        self.serves_files, self.folder = False, folder

    def sent(self, method=None):
        methods = (method,) if method else ("sendMessage", "sendPhoto", "sendDocument")
        return [request for request in self.requests if request["method"] in methods]

    def texts(self):
        return [request.get("text") or request.get("caption", "") for request in self.sent()]

    def buttons(self, message=None):
        """Those under the latest message, or under the given one, by their text."""
        return {button["text"]: button["callback_data"] for button in _buttons(message or self.sent()[-1])}

    def button(self, text):
        """The data of the latest button with this text."""
        return [buttons[text] for buttons in map(self.buttons, self.sent()) if text in buttons][-1]

    def bold(self):
        """The bold part of the latest message."""
        message = self.sent()[-1]
        (run,) = (entity for entity in _entities(message) if entity["type"] == "bold")
        return _utf16(message)[2 * run["offset"] :][: 2 * run["length"]].decode("utf-16-le")

    async def handle(self, request):
        is_download = request.path.startswith("/file/")
        if is_download and not self.serves_files:
            return failure(404, "Not Found")(request)
        prefix, _, method = request.path.removeprefix("/file")[1:].partition("/")
        if prefix != f"bot{TOKEN}":
            return failure(401, "Unauthorized")(request)
        form = await request.post()
        if fault := self.faults[method].popleft() if self.faults[method] else self.chaos(method):
            return fault(request)
        if is_download:
            return web.Response(body=self._files[method.removeprefix("documents/")])
        fields = {name: self._content(value) for name, value in form.items()}
        if method == "getUpdates":
            if self.webhook:
                return failure(409, "Conflict: can't use getUpdates method while webhook is active")(request)
            return web.json_response({"ok": True, "result": await self._poll(fields)})
        if complaint := self._complaint(method, fields):
            return failure(400, f"Bad Request: {complaint}")(request)
        attached = {name: fields[value[9:]] for name, value in fields.items() if str(value).startswith("attach://")}
        self.requests.append({"method": method, **fields, **attached})
        return web.json_response({"ok": True, "result": self._result(method, fields)})

    @staticmethod
    def _user(key):
        return {"id": key, "is_bot": False, "first_name": "User"}

    @staticmethod
    def _content(value):
        if not isinstance(value, web.FileField):
            return value
        with value.file:
            return value.file.read()

    async def _poll(self, fields):
        self.polls += 1
        with self._lock:
            self._updates = [update for update in self._updates if update["update_id"] >= int(fields.get("offset", 0))]
        for _ in range(100 * min(int(fields.get("timeout", 0)), 1)):
            if self._updates:
                break
            await asyncio.sleep(0.005)
        return self._updates[:100]

    def _complaint(self, method, fields):
        file = self._files.get(fields.get("file_id", "").partition("-")[0], b"")
        entity_ends = [2 * (entity["offset"] + entity["length"]) for entity in _entities(fields)]
        checks = {
            "chat not found": "chat_id" in fields and int(fields["chat_id"]) not in (OWNER, STRANGER),
            "text must be non-empty": method == "sendMessage" and not fields["text"].strip(),
            "message is too long": len(fields.get("text", "")) > 4096,
            "message caption is too long": len(fields.get("caption", "")) > 1024,
            "file is too big": len(file) > MAX_DOWNLOAD_BYTES and not self.folder,
            "BUTTON_DATA_INVALID": any(not 0 < len(b["callback_data"].encode()) <= 64 for b in _buttons(fields)),
            "entity ends after the end of the text": any(end > len(_utf16(fields)) for end in entity_ends),
        }
        return next((complaint for complaint, fails in checks.items() if fails), None)

    def _result(self, method, fields):
        if method in ("sendMessage", "sendPhoto", "sendDocument", "editMessageText"):
            return self.message()
        if method == "getFile":
            key = fields["file_id"].partition("-")[0]
            return {"file_id": fields["file_id"], "file_unique_id": key, "file_path": self._path_of(key)}
        return {
            "getMe": {"id": 7000000001, "is_bot": True, "first_name": "Polka", "username": "test_polka_bot"},
            "getWebhookInfo": {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": 0},
        }.get(method, True)

    def _path_of(self, key):
        if not self.folder:
            return f"documents/{key}"
        path = self.folder / TOKEN.replace(":", "~" if os.name == "nt" else ":") / "documents" / key
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self._files[key])
        return str(path)
