"""Only the owner, and only in private. Everyone else gets silence."""

from typing import Any

from bot.telegram.connection import RawUpdate

_PLACE_FIELDS = ("message_id", "date", "chat")
_MESSAGE_FIELDS = (*_PLACE_FIELDS, "from", "text", "caption", "document", "media_group_id", "voice")
_PRESS_FIELDS = ("id", "from", "chat_instance", "data")


def owners_part(update: RawUpdate, owner: int) -> RawUpdate | None:
    """The owner's update cut down to the fields in use, so that no new field of the API can make it unreadable.

    A stranger's update is dropped here, before it is parsed, stored or logged.
    """
    for kind in ("message", "edited_message"):
        message = update.get(kind)
        if _is_owners(message, message, owner):
            return {"update_id": update["update_id"], kind: _only(message, _MESSAGE_FIELDS)}
    press = update.get("callback_query")
    message = _field(press, "message")
    if _is_owners(press, message, owner):
        kept = _only(press, _PRESS_FIELDS) | {"message": _only(message, _PLACE_FIELDS)}
        return {"update_id": update["update_id"], "callback_query": kept}
    return None


def _is_owners(event: object, message: object, owner: int) -> bool:
    sender, chat = _field(event, "from"), _field(message, "chat")
    is_owners_chat = _field(chat, "type") == "private" and _field(chat, "id") == owner
    return bool(is_owners_chat and _field(sender, "id") == owner)


def _field(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else None


def _only(holder: Any, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: holder[name] for name in names if name in holder}
