"""Rows of buttons. A button's data is `action:key:value`, where the key finds a record in the bot's state."""

from collections.abc import Sequence
from typing import TypeVar

from aiogram.types import InlineKeyboardButton, InlineKeyboardMarkup

T = TypeVar("T")
Button = tuple[str, str]  # its label and its data
Rows = list[list[Button]]
Markup = InlineKeyboardMarkup | None
ROW_LENGTH = 32  # about as many letters as a phone shows in a row of buttons
_LABEL_LENGTH = 64


def markup(rows: Rows) -> Markup:
    keyboard = [
        [InlineKeyboardButton(text=text[:_LABEL_LENGTH], callback_data=data) for text, data in row]
        for row in rows
        if row
    ]
    return InlineKeyboardMarkup(inline_keyboard=keyboard) if keyboard else None


def halved_if_long(row: list[Button]) -> Rows:
    if sum(len(label) for label, _ in row) <= ROW_LENGTH:
        return [row]
    middle = (len(row) + 1) // 2
    return [row[:middle], row[middle:]]


def in_rows_of(size: int, buttons: Sequence[Button]) -> Rows:
    return [list(buttons[start : start + size]) for start in range(0, len(buttons), size)]


def chosen(options: Sequence[T], place: str) -> T | None:
    return options[int(place)] if place.isdecimal() and int(place) < len(options) else None
