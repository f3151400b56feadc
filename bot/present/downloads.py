"""Where in a platform's account the owner finds the file that Polka lacks."""

from collections.abc import Iterable
from typing import Literal

from bot.shop.names import spellings_of
from bot.words.wording import Wording, has_text

Lacking = Literal["sales", "fees", "stock"]


def where_to_get(lacking: Lacking, channels: Iterable[str], say: Wording) -> list[str]:
    """A line for each of these channels that is a platform whose menus are known."""
    lines = []
    for channel in dict.fromkeys(channels):
        keys = (f"downloads.{spelling.replace(' ', '_')}.{lacking}" for spelling in spellings_of("channel", channel))
        if key := next(filter(has_text, keys), None):
            lines.append(say("downloads.line", channel=channel, path=say(key)))
    return lines


def is_a_site(channel: str) -> bool:
    """The owner's own, which has no money report."""
    return "site" in spellings_of("channel", channel)
