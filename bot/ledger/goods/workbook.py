"""The table of goods, filled in, for the owner to correct and send back: a row for each variant."""

import io
import sqlite3
from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from bot.ledger.goods.proposing import Joined, links_among
from bot.ledger.goods.stored import StoredListing, StoredModel, models_with
from bot.shop.attributes import size_order
from bot.shop.stored import DAY, SCALE, day_number
from bot.shop.word_forms import fold
from bot.words.wording import Wording

_COSTS = "SELECT variant, cost FROM costs WHERE since <= ? ORDER BY since"
_SEPARATOR = "; "
_TO_FILL_IN = "#FFF2CC"


class _Row(NamedTuple):
    model: str
    colour: str | None  # None where its kin have one
    size: str
    listings: list[StoredListing]
    cost: int | None


def goods_workbook(db: sqlite3.Connection, say: Wording, today: date | None = None) -> bytes:
    """Proposed links stand in it as made. A missing cost or colour is an empty yellow cell."""
    from xlsxwriter import Workbook

    costs = dict(db.execute(_COSTS, [day_number(today or date.today()) * DAY]))
    rows = sorted(
        _rows(models_with(db), costs),
        key=lambda row: (
            fold(row.model),
            row.listings[0].code if row.colour is None else row.colour,
            size_order(row.size),
        ),
    )
    channels = sorted({listing.channel for row in rows for listing in row.listings if _is_shown(listing, row)})
    titles = [
        say("goods.workbook.code_at", channel=say.channel(name)) if name else say("goods.workbook.code")
        for name in channels
    ]
    header = [*(say(f"goods.workbook.{name}") for name in ("model", "colour", "size", "cost")), *titles]
    header += [say("goods.workbook.barcode"), say("goods.workbook.names")]
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = _sheet_with(book, header, say)
        money, missing = book.add_format({"num_format": "#,##0.00"}), book.add_format({"bg_color": _TO_FILL_IN})
        for number, row in enumerate(rows, 2):
            for column, cell in enumerate(_cells(row, channels)):
                if isinstance(cell, int):
                    sheet.write_number(number, column, cell / SCALE, money)
                elif cell is None:
                    sheet.write_blank(number, column, None, missing)
                elif cell:
                    sheet.write_string(number, column, cell)  # never a formula, a link or a number
        sheet.autofilter(1, 0, len(rows) + 1, len(header) - 1)
    return file.getvalue()


def _sheet_with(book: Any, header: list[str], say: Wording) -> Any:
    sheet, text = book.add_worksheet(say("goods.workbook.sheet")), book.add_format({"num_format": "@"})
    for column, width in enumerate([30, 14, 9, 16, *[22] * (len(header) - 5), 60]):
        # As text, a code that is typed in keeps its zeros, and a barcode all its digits.
        sheet.set_column(column, column, width, None if column == 3 else text)
    sheet.freeze_panes(2, 1)
    sheet.write_string(0, 0, say("goods.workbook.how"), book.add_format({"italic": True}))
    bold = book.add_format({"bold": True, "text_wrap": True, "bottom": 1, "valign": "top"})
    for column, title in enumerate(header):
        sheet.write_string(1, column, title, bold)
    return sheet


def _rows(models: list[StoredModel], costs: dict[int, int]) -> Iterator[_Row]:
    links = links_among(models)
    linked = {model for link in links for model in link.models}
    named = [(link.name, link.variants, True) for link in links] + [
        (model.name, [Joined([one], one.size, one.colour) for one in model.variants], model.is_named)
        for model in models
        if model not in linked
    ]
    namesakes = Counter(fold(name) for name, *_ in named)
    for name, variants, keeps_its_name in named:
        # Rows of one name come back as one model, so namesakes are told apart.
        is_its_own = keeps_its_name or namesakes[fold(name)] == 1
        model = name if is_its_own else f"{name} ({variants[0].variants[0].listings[0].code})"
        no_colour = None if any(one.colour for one in variants) else ""
        for one in variants:
            known = {costs[variant.id] for variant in one.variants if variant.id in costs}
            listings = [listing for variant in one.variants for listing in variant.listings]
            yield _Row(model, one.colour or no_colour, one.size, listings, known.pop() if len(known) == 1 else None)


def _is_shown(listing: StoredListing, row: _Row) -> bool:
    """A code from the owner's own tables is left out where a channel has it too."""
    return bool(listing.channel) or not any(fold(listing.code) in one.spellings for one in row.listings if one.channel)


def _cells(row: _Row, channels: list[str]) -> list[str | int | None]:
    def joined(texts: Iterator[str]) -> str:
        return _SEPARATOR.join(dict.fromkeys(filter(None, texts)))

    shown = [listing for listing in row.listings if _is_shown(listing, row)]
    return [
        *(row.model, row.colour, row.size, row.cost),
        *(joined(listing.code for listing in shown if listing.channel == channel) for channel in channels),
        joined(listing.barcode for listing in row.listings),
        joined(listing.name for listing in row.listings),
    ]
