"""Only the owner, and only in private. Everyone else gets silence."""

from typing import Any

from bot.telegram.connection import RawUpdate

_MESSAGE_FIELDS = ("message_id", "date", "chat", "from", "text", "caption", "document", "voice")
_PRESS_FIELDS = ("id", "from", "chat_instance", "data")


def owners_part(update: RawUpdate, owner: int) -> RawUpdate | None:
    """The owner's update cut down to the fields in use, so that no new field of the API can make it unreadable.

    A stranger's update is dropped here, before it is parsed, stored or logged.
    """
    for kind in ("message", "edited_message", "callback_query"):
        event = update.get(kind)
        message = _field(event, "message") if kind == "callback_query" else event
        chat = _field(message, "chat")
        is_private = _field(chat, "type") == "private" and _field(chat, "id") == owner
        if is_private and _field(_field(event, "from"), "id") == owner:
            if kind == "callback_query":
                kept = _only(event, _PRESS_FIELDS) | {"message": _only(message, _MESSAGE_FIELDS[:3])}
            else:
                kept = _only(event, _MESSAGE_FIELDS)
            return {"update_id": update["update_id"], kind: kept}
    return None


def _field(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else None


def _only(holder: Any, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: holder[name] for name in names if name in holder}
