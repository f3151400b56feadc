"""Notes by message: shown first, and saved as a one-row import only after the owner's yes. No model can reach this."""

from dataclasses import replace
from datetime import date

from bot.answering.draft import Draft
from bot.answering.open_question import OpenQuestion
from bot.files.expense_kinds import expense_kind
from bot.files.refusals import Refused
from bot.files.rows import Expense, Listing
from bot.ledger.builder import Builder, building
from bot.ledger.expenses import load_expenses
from bot.ledger.swap import locked
from bot.notes.note import Note
from bot.present.errors import error_text
from bot.present.phrases import metric_text
from bot.shop.errors import ToolError
from bot.shop.period import calendar_unit
from bot.shop.snapshot import Shop
from bot.shop.stored import DAY, SCALE, day_number, money, to_date
from bot.shop.word_forms import fold
from bot.understand import Before
from bot.words.wording import Wording, paragraphs

_HAS_A_COST = "SELECT 1 FROM costs WHERE product = ?"
_OF_THE_MONTH = "SELECT day, name, amount FROM expenses WHERE day BETWEEN ? AND ? ORDER BY day"


def propose(note: Note, asked: OpenQuestion) -> Draft:
    say = asked.say
    if asked.is_demo:
        return Draft("instant", say("answers.note.demo"), is_note_saved=False)
    try:
        with asked.snapshot.shop() as shop:
            note, lines = _shown(note, shop, asked, say)
    except ToolError as error:
        return Draft("instant", error_text(error, say), is_note_saved=False)
    return Draft("instant", paragraphs([*lines, say("answers.note.confirm")]), Before(note=note))


def settle(note: Note, is_confirmed: bool, asked: OpenQuestion) -> Draft:
    if is_confirmed and not asked.is_demo:
        return _saved(note, asked, asked.say)
    return Draft(
        "instant", asked.say("answers.note.demo" if is_confirmed else "answers.note.dropped"), is_note_saved=False
    )


def _shown(note: Note, shop: Shop, asked: OpenQuestion, say: Wording) -> tuple[Note, list[str]]:
    """The note as it will be saved, and the same in words."""
    day = note.day or asked.now.date()
    if note.kind == "plan":
        return note, [say("answers.note.plan", month=calendar_unit("month", day), amount=note.amount)]
    if note.kind == "cost":
        product = asked.catalogue.product(note.name)
        # A new cost must not rewrite the profit of months gone by, but a first one has nothing to rewrite.
        since = day if note.day or shop.db.execute(_HAS_A_COST, (product.id,)).fetchone() else None
        text = say(
            "answers.note.new_cost" if since else "answers.note.cost", name=product.name, amount=note.amount, day=since
        )
        return replace(note, name=product.sku, day=since), [text]
    where, kind = f" ({say.channel(note.channel)})" if note.channel else "", expense_kind(note.name)
    return note, [
        say("answers.note.expense", name=note.name, amount=note.amount, day=day, where=where),
        say("answers.note.as_fee", kind=metric_text(kind, say)) if kind != "expenses" else "",
        _already_saved(note.name, day, shop, say),
    ]


def _already_saved(name: str, day: date, shop: Shop, say: Wording) -> str:
    month = calendar_unit("month", day)
    rows = shop.db.execute(_OF_THE_MONTH, (day_number(month.first), day_number(month.last)))
    same = [
        f"{say.money(money(amount))} ({say.date(to_date(on), 'd MMMM')})"
        for on, label, amount in rows
        if fold(label) == fold(name)
    ]
    return say("answers.note.already", earlier=", ".join(same[-3:])) if same else ""


def _saved(note: Note, asked: OpenQuestion, say: Wording) -> Draft:
    snapshot = asked.dependencies.own_snapshot
    try:
        with locked(snapshot), building(snapshot, "real", asked.now) as builder:
            _write(note, builder)
    except Refused as refusal:
        return Draft("unavailable", refusal.text(say), failure="failed", is_note_saved=False)
    return Draft("instant", say("answers.note.saved"), is_note_saved=True)


def _write(note: Note, builder: Builder) -> None:
    amount, at = int(note.amount * SCALE), day_number(note.day) * DAY if note.day else None
    if note.kind == "cost":
        builder.products.list_all([Listing(sku=note.name, cost=amount, cost_from=at)])
    elif note.kind == "plan":
        builder.shop.execute("REPLACE INTO plans VALUES (?, ?)", ((at or 0) // DAY, amount))
    else:
        expense = Expense(at=at or 0, name=note.name, kind=expense_kind(note.name), amount=amount, channel=note.channel)
        load_expenses(builder.shop, builder.products, [expense], note.name)
