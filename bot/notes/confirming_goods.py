"""Settles which goods and which store a note means, and puts it into words."""

from dataclasses import replace
from decimal import Decimal

from bot.ledger.goods.from_notes import facts_of
from bot.notes.note import Note, NoteRefused
from bot.notes.proposal import Proposal, Proposer
from bot.query.pricing import last_price
from bot.shop.catalogue import Catalogue
from bot.shop.names import MARKETPLACES
from bot.shop.stored import DAY, SALE, day_number, money, rounded

NAMED = 5
_COSTED = "SELECT DISTINCT variant FROM costs"
_SOLD = """SELECT c.name, sum(l.amount) FROM lines l JOIN orders o ON o.id = l.order_id
JOIN channels c ON c.id = o.channel WHERE l.at >= ? AND l.at < ? AND l.variant = ? AND l.kind = ? GROUP BY c.name"""


def cost(note: Note, proposer: Proposer) -> Proposal:
    catalogue, say = proposer.catalogue, proposer.say
    note = replace(note, variants=_meant(note.name, catalogue))
    goods = catalogue.search.described([*note.variants], note.name)
    names = [catalogue.products[key].name for key in sorted(goods.products)]
    listed = ", ".join([*names[:NAMED], *["…"] * (len(names) > NAMED)])
    several = say("notes.remark.several_products", count=len(names), names=listed) if len(names) > 1 else ""
    has_one = not set(note.variants).isdisjoint(variant for (variant,) in proposer.shop.db.execute(_COSTED))
    # A new cost must not rewrite the profit of months gone by, but a first one has nothing to rewrite.
    if has_one and not note.is_a_correction:
        note = replace(note, day=note.day or proposer.today)
        return proposer.proposal(note, "new_cost", several, say("notes.remark.old_cost"), name=goods.name)
    remark = say("notes.remark.corrects_cost") if has_one else ""
    return proposer.proposal(note, "new_cost" if note.day else "cost", several, remark, name=goods.name)


def purchase(note: Note, proposer: Proposer) -> Proposal:
    say, label = proposer.say, "purchase"
    if note.is_expected or (note.day and note.day > proposer.today):
        label = "expected" if note.day else "undated"
    price = say("notes.label.price", amount=rounded(note.amount, 2)) if note.amount else ""
    remark = say("notes.remark.price_is_cost") if price and note.day else ""
    note, name = _of_one_variant(note, proposer)
    return proposer.proposal(note, label, remark, name=name, price=price)


def count(note: Note, proposer: Proposer) -> Proposal:
    note, name = _of_one_variant(note, proposer)
    where = f" ({note.place or proposer.say('notes.label.own_store')})"
    remark = proposer.say("notes.remark.only_here") if len(proposer.catalogue.names["place"]) > 1 else ""
    return proposer.proposal(note, "count", remark, name=name, where=where)


def write_off(note: Note, proposer: Proposer) -> Proposal:
    note, name = _of_one_variant(note, proposer)
    return proposer.proposal(note, "write_off", name=name)


def sale(note: Note, proposer: Proposer) -> Proposal:
    (note, name), remark = _of_one_variant(note, proposer), ""
    if note.amount is None:
        variant = proposer.catalogue.variant_of(note.variants[0])
        price = variant.price or proposer.catalogue.products[variant.product].price
        amount = money(price) if price else last_price(proposer.shop, note.variants)
        if not amount:
            raise NoteRefused("no_price", name=name)
        note = replace(note, amount=amount)
        remark = proposer.say("notes.remark.list_price" if price else "notes.remark.last_price")
    total = rounded((note.amount or Decimal(0)) * (note.quantity or 0), 2)
    return proposer.proposal(note, "sale", remark, _sold_already(note, proposer), name=name, total=total)


def _sold_already(note: Note, proposer: Proposer) -> str:
    """A table that comes after the note is asked about when it comes."""
    start = day_number(note.day or proposer.today) * DAY
    sold = proposer.shop.db.execute(_SOLD, (start, start + DAY, note.variants[0], SALE)).fetchall()
    sums = [
        f"{proposer.say.money(money(amount))} ({proposer.say.channel(channel)})"
        for channel, amount in sold
        if channel not in MARKETPLACES
    ]
    return proposer.say("notes.remark.sold_already", earlier=", ".join(sums)) if sums else ""


def link(note: Note, proposer: Proposer) -> Proposal:
    catalogue = proposer.catalogue
    sides = [_of_one_model(name, catalogue) for name in (note.name, note.other)]
    note = replace(note, variants=sides[0], other_variants=sides[1])
    facts_of(note, proposer.shop.db, proposer.today, *sides)  # refuses now what it would refuse after the yes
    said = (note.name, note.other)
    names = [catalogue.search.described([*side], words).name for side, words in zip(sides, said, strict=True)]
    if names[0] == names[1]:
        names = [f"{names[0]} ({words})" for words in said]
    return proposer.proposal(note, note.kind, name=names[0], other=names[1])


def _meant(name: str, catalogue: Catalogue) -> tuple[int, ...]:
    """The variants that the words fit, of the models that they fit best: «плед» is not also «Плед детский»."""
    fitting = catalogue.goods_named(name).variants
    return tuple(sorted(fitting.intersection(catalogue.variants_with("product", catalogue.find("product", name)))))


def _of_one_model(name: str, catalogue: Catalogue) -> tuple[int, ...]:
    catalogue.product(name)  # raises where it fits several
    return _meant(name, catalogue)


def _of_one_variant(note: Note, proposer: Proposer) -> tuple[Note, str]:
    variant = proposer.catalogue.variant(note.name)
    return replace(note, variants=(variant.id,)), proposer.catalogue.label(variant.id)
