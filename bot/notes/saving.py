"""The facts of a confirmed note, for the ledger to make an entry of."""

import json
from datetime import date
from decimal import Decimal
from hashlib import sha256

import polars as pl

from bot.files.expense_kinds import expense_kind
from bot.files.facts import LINES, Expense, shaped
from bot.ledger.given_facts import GivenFacts, Recurring
from bot.ledger.goods.from_notes import facts_of
from bot.notes.note import Note
from bot.shop.catalogue import Catalogue, catalogue_of
from bot.shop.entries import WATCH_KEY
from bot.shop.snapshot import NO_FEES, Shop
from bot.shop.stored import DAY, QUANTITY_SCALE, SCALE, STATUS_CODES, day_number


def facts_of_note(note: Note, shop: Shop, today: date) -> GivenFacts:
    """Raises Refused where its goods have left with a removed file."""
    day, amount = note.day or today, round((note.amount or 0) * SCALE)
    match note.kind:
        case "expense":
            at = day_number(day) * DAY
            return GivenFacts(expenses=[Expense(at, note.name, expense_kind(note.name), amount, note.channel)])
        case "recurring" | "stop_recurring":
            due = amount if note.kind == "recurring" else None
            return GivenFacts(recurring=[Recurring(note.name, day, due, expense_kind(note.name), note.channel)])
        case "plan":
            return GivenFacts(plans={day: amount})
        case "tax":
            return GivenFacts(stated={f"tax:{day.year}" if note.day else "tax": f"{note.name}:{note.amount}"})
        case "vat":
            return GivenFacts(stated={f"vat:{day}" if note.day else "vat": str(note.amount)})
        case "no_fees":
            return GivenFacts(stated={NO_FEES: "yes"})
        case "lead_days" | "cover_days":
            return GivenFacts(stated={note.kind: str(note.amount)})
        case "watch" if note.watch:
            stored = json.dumps(note.watch.as_json(), ensure_ascii=False)
            return GivenFacts(stated={WATCH_KEY + sha256(stored.encode()).hexdigest()[:12]: stored})
    facts = facts_of(note, shop.db, today, note.variants, note.other_variants, is_expected=note.is_expected)
    # A sale's line takes it off a count of an earlier day, and its fact of goods off one of the same day.
    lines = _sold_for_cash(note, day, catalogue_of(shop)) if note.kind == "sale" else None
    return GivenFacts(lines=lines, goods=facts)


def _sold_for_cash(note: Note, day: date, catalogue: Catalogue) -> pl.DataFrame:
    variant, quantity = catalogue.variant_of(note.variants[0]), note.quantity or Decimal(1)
    listing = min(catalogue.listings_of(variant.id), key=lambda one: (not one.barcode, one.channel))
    line = {
        "at": day_number(day) * DAY,
        "status": STATUS_CODES["delivered"],
        "sku": listing.sku,
        "barcode": listing.barcode,
        "name": listing.name,
        "size": variant.size,
        "colour": variant.colour,
        "quantity": round(quantity * QUANTITY_SCALE),
        "amount": round((note.amount or 0) * quantity * SCALE),
    }
    return shaped(pl.DataFrame([line]), LINES)
