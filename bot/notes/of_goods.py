"""Reads the notes that name goods: a cost, what came or went, a link."""

from datetime import date
from decimal import Decimal
from typing import Literal

from bot.notes.dates import UnclearDate, days_in
from bot.notes.message import Message
from bot.notes.note import Note, NoteKind
from bot.shop.word_forms import words_of
from bot.words.lexicon import Mark

Role = Literal["quantity", "price", "total"]
LONGEST_ASIDE = 2  # in words
_NAMING = ("goods", "attribute", "size")
_FIGURES = ("number", "units", "currency", "each")
_MOVEMENTS: dict[str, NoteKind] = {
    "write_off": "write_off", "sold": "sale", "expected": "purchase", "ordered": "purchase", "came": "purchase",
    "bought": "purchase", "count": "count",
}  # fmt: skip


def link_note(message: Message) -> Note | None:
    cues, goods = {mark.kind for mark in message.of("link", "part")}, message.of("goods")
    if len(cues) != 1 or len(goods) != 2 or not message.holds_only("link", "part", "goods", "channel"):
        return None
    return Note("link" if "link" in cues else "part", goods[0].value, other=goods[1].value)


def cost_note(message: Message) -> Note | None:
    """«Закупка пледа 1500» is a cost, and «закупка 100 пледов» a purchase."""
    goods, numbers = message.of("goods"), message.of("number")
    if not (
        goods
        and numbers
        and message.holds_only("cost", "correct", "bought", "expected", *_NAMING, *_FIGURES, "period", "ahead")
    ):
        return None
    is_a_price = len(numbers) == 1 and _role(numbers[0], message) != "quantity"
    if not (message.of("cost") or (is_a_price and "закупк" in message.text)):
        return None
    if len(goods) > 1 or len(numbers) > 1:
        return Note("several") if len(goods) > 1 and len(numbers) > 1 else None
    days = days_in(message)
    amount = message.numbers()[0]
    day, is_a_correction = days.first if days else None, bool(message.of("correct"))
    return Note("cost", _name(message), amount, day, is_a_correction=is_a_correction) if amount else None


def movement_note(message: Message) -> Note | None:
    kind = _kind_of_movement(message)
    parts = (*_MOVEMENTS, *_NAMING, *_FIGURES, "cash", "channel", "place", "own_store", "period", "ahead", "unit")
    # To whom or why goods went changes nothing. Of goods that came, an unknown word may name other goods.
    is_aside = kind in ("sale", "write_off") and len(message.of("word")) <= LONGEST_ASIDE
    if not (kind and message.of("goods") and message.holds_only(*parts, *["word"] * is_aside)):
        return None
    numbers = [mark for mark in message.of("number") if message.after(mark).kind != "unit"]
    figures = _figures(numbers, kind, message)
    if len(message.of("goods")) > 1 or figures is None:
        return Note("several") if len(numbers) > 1 else None
    is_of_one = kind == "write_off" or (kind == "sale" and bool(figures or message.of("cash")))
    quantity = figures.get("quantity", Decimal(1) if is_of_one and not _is_a_plural(message) else None)
    if quantity is None or (quantity == 0 and kind != "count"):
        return None
    price = figures["total"] / quantity if "total" in figures and quantity else figures.get("price")
    if (price is not None and kind in ("count", "write_off")) or (kind == "sale" and not (price or message.of("cash"))):
        return None
    places = message.of("channel", "place")
    if len(places) > 1 or (message.of("unit") and not message.of("ahead")):
        return None
    is_expected = bool(message.of("expected") or (message.of("ordered") and not message.of("came")))
    day, place = _day(kind, is_expected, message), places[0].value if places else ""
    return Note(kind, _name(message), price, day, quantity=quantity, place=place, is_expected=is_expected)


def _kind_of_movement(message: Message) -> NoteKind | None:
    kinds = {_MOVEMENTS[mark.kind] for mark in message.of(*_MOVEMENTS)}
    if not kinds and message.of("own_store"):
        return "count"
    return kinds.pop() if len(kinds) == 1 else None


def _name(message: Message) -> str:
    return " ".join(mark.value for mark in (*message.of("goods"), *message.of("attribute")))


def _is_a_plural(message: Message) -> bool:
    """«Списали пледов», with no number, is no note of one. «Кроссовки» are one pair."""
    said = message.of("goods")[0].value
    noun, name = said.split()[0], message.catalogue.goods_named(said).name
    return noun.endswith(("ов", "ев", "ей", "ы", "и", "ек", "s")) and noun not in words_of(name)


def _figures(numbers: list[Mark], kind: NoteKind, message: Message) -> dict[Role, Decimal] | None:
    """None where two numbers want one role, or one is about something else."""
    figures: dict[Role, Decimal] = {}
    for mark in sorted(numbers, key=lambda mark: _role(mark, message) is None):
        is_money = "quantity" in figures or (kind == "sale" and len(numbers) == 1)
        role = _role(mark, message) or ("total" if is_money else "quantity")
        is_an_afterthought = role == "quantity" and not _role(mark, message) and mark is not numbers[0]
        if role in figures or is_an_afterthought:  # «продала миску за 700, доставка 300»
            return None
        figures[role] = Decimal(mark.value)
    return figures


def _role(number: Mark, message: Message) -> Role | None:
    after, before = message.after(number), message.word_before(number)
    if after.kind == "each" or (after.kind == "currency" and message.after(after).kind == "each"):
        return "price"
    if after.kind == "units":
        return "quantity"
    if before in ("по", "at", "цена", "цене"):
        return "price"
    if after.kind == "currency" or before in ("за", "на", "for", "сумму"):
        return "total"
    return "quantity" if after.kind in ("goods", "attribute") else None


def _day(kind: NoteKind, is_on_the_way: bool, message: Message) -> date | None:
    """None for goods that are on their way with no date."""
    is_past = kind != "purchase" or bool(message.of("came"))
    days = days_in(message, is_expected=bool(message.of("expected")), is_past=is_past)
    if is_on_the_way:
        # After «заказала», a day that has passed is that of the order.
        return days.last if days and days.last >= message.today else None
    if days and days.days > 1:
        raise UnclearDate
    return days.first if days else message.today
