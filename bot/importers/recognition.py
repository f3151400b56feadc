"""Tells a table's layout by its header, or explains what is missing."""

import hashlib
import re
import shlex
from collections.abc import Callable
from typing import Any

from bot.importers import plain
from bot.importers.choices import Choices
from bot.importers.layout import Layout, header_key
from bot.importers.platforms import PLATFORMS
from bot.importers.rows import Refused
from bot.importers.tables import Cells, Table, head

PLAIN = (plain.ORDERS, plain.EVENTS, plain.CATALOGUE)
FIELDS = tuple(dict.fromkeys(field for layout in PLAIN for field in layout.columns))
SHOWN_COLUMNS = 40
_ORDER_WORDS = re.compile(r"\b(?:дата|date|заказ|order|invoice|количество|кол во|quantity|qty)")


def header_id(header: Cells) -> str:
    return hashlib.sha256("\n".join(filter(None, map(header_key, header))).encode(errors="replace")).hexdigest()


def recognise(
    table: Table, given: Choices, remembered: Callable[[str], dict[str, Any]]
) -> tuple[Layout, tuple[int, Cells], Choices]:
    """The layout, the header with its row number, and the choices that apply to it."""
    rows = head(table)
    for number, header in enumerate(rows, 1):
        choices, keys = given.over(remembered(header_id(header))), [header_key(cell) for cell in header]
        for layout in (*PLATFORMS, *PLAIN):
            if _fits(layout, keys, choices.columns):
                for place in layout.match(keys, choices.columns).values():
                    if keys.count(keys[place]) > 1 and layout in PLAIN:
                        raise Refused("twin_columns", file=table.name, column=header[place])
                return layout, (number, header), choices
    raise _unknown(table, rows, given)


def _fits(layout: Layout, keys: list[str], mapped: dict[str, str]) -> bool:
    places = layout.match(keys, mapped)
    if layout.missing(places) or any(
        header and field not in places for field, header in mapped.items() if field in layout.columns
    ):
        return False
    if layout is not plain.CATALOGUE:
        return layout in PLAIN or mapped.keys() <= layout.columns.keys()
    if {"order", "date", "quantity", "amount", "event"} & {field for field, header in mapped.items() if header}:
        return False
    # Orders under unknown headers have codes and prices too, and must not be taken for a price list.
    unused = [key for place, key in enumerate(keys) if place not in places.values()]
    return bool(mapped.keys() & layout.columns.keys()) or not any(_ORDER_WORDS.search(key) for key in unused)


def _unknown(table: Table, rows: list[Cells], choices: Choices) -> Refused:
    filled = [sum(bool(str(cell).strip()) for cell in row) for row in rows]
    if not any(filled):
        return Refused("empty", file=table.name)
    start = next(index for index, count in enumerate(filled) if 2 * count > max(filled))
    header, keys = rows[start], [header_key(cell) for cell in rows[start]]
    body = [row for row, count in zip(rows[start + 1 :], filled[start + 1 :], strict=True) if count]
    columns = "\n".join(
        f"  {str(cell)[:60]}: " + " | ".join(str(row[place])[:30] for row in body[:2] if place < len(row))
        for place, cell in enumerate(header[:SHOWN_COLUMNS])
    )
    if absent := [name for name in choices.columns.values() if name and header_key(name) not in keys]:
        return Refused("no_column", file=table.name, column=absent[0], columns=columns)
    guesses = {layout: layout.match(keys, choices.columns) for layout in PLAIN}
    only_goods = guesses[plain.ORDERS].keys() <= {"sku", "name", "quantity", "cost"} and len(header) <= 3
    layout = plain.CATALOGUE if only_goods and "sku" in guesses[plain.CATALOGUE] else plain.ORDERS
    missing = ["cost", "stock"] if layout is plain.CATALOGUE else layout.missing(guesses[layout])
    known = [shlex.quote(f"{field}={header}") for field, header in choices.columns.items()]
    pairs = [*known, *(f'{either.split("|")[0]}="…"' for either in missing)]
    line = " ".join(f"--map {pair}" for pair in pairs)
    return Refused("unknown_layout", file=table.name, columns=columns, missing=", ".join(missing), line=line)
