"""A note as it will be saved, and the same in words for the owner to confirm."""

from collections.abc import Callable
from dataclasses import replace

from bot.files.expense_kinds import expense_kind
from bot.ledger.recurring import standing
from bot.notes import confirming_goods
from bot.notes.note import Note, NoteKind, NoteRefused
from bot.notes.proposal import Proposal, Proposer
from bot.present.phrases import metric_text
from bot.shop.names import NameIndex
from bot.shop.period import ONE_DAY, calendar_unit
from bot.shop.stored import DEFAULT_CHANNEL, day_number, money, to_date
from bot.shop.word_forms import fold, words_of

_OF_THE_MONTH = "SELECT day, name, amount, is_recurring FROM expenses WHERE day BETWEEN ? AND ? ORDER BY day"


def proposal_of(note: Note, proposer: Proposer) -> Proposal:
    """Raises NoteRefused, or ToolError for a name that is unknown or fits several."""
    if note.kind not in _BY_KIND:
        raise NoteRefused(note.kind)
    return _BY_KIND[note.kind](note, proposer)


def _expense(note: Note, proposer: Proposer) -> Proposal:
    say, month = proposer.say, calendar_unit("month", note.day or proposer.today)
    note = _under_its_usual_name(note, proposer)
    rows = proposer.shop.db.execute(_OF_THE_MONTH, (day_number(month.first), day_number(month.last)))
    same = [
        (to_date(day), money(amount), recurs) for day, name, amount, recurs in rows if fold(name) == fold(note.name)
    ]
    paid = [f"{say.money(amount)} ({say.date(day, 'd MMMM')})" for day, amount, recurs in same if not recurs]
    return proposer.proposal(
        note,
        "expense",
        _as_a_fee(note, proposer),
        say("notes.remark.already", earlier=", ".join(paid[-3:])) if paid else "",
        *(say("notes.remark.replaces", amount=amount) for _, amount, recurs in same if recurs),
    )


def _recurring(note: Note, proposer: Proposer) -> Proposal:
    note, say = _under_its_usual_name(note, proposer), proposer.say
    earlier = [one for one in standing(proposer.shop.db, proposer.today) if fold(one.name) == fold(note.name)]
    return proposer.proposal(
        note,
        "recurring",
        _as_a_fee(note, proposer),
        *(say("notes.remark.changes_recurring", amount=money(one.amount or 0)) for one in earlier[:1]),
        say("notes.remark.recurring", name=note.name.lower()),
    )


def _stop(note: Note, proposer: Proposer) -> Proposal:
    every = standing(proposer.shop.db, proposer.today)
    if not every:
        raise NoteRefused("none_recurring")
    found = NameIndex(enumerate(one.name for one in every)).matching(words_of(note.name))
    if len(found) != 1:
        raise NoteRefused("not_recurring", name=note.name, names=", ".join(one.name for one in every))
    stopped = every[min(found)]
    day = note.day or proposer.today + ONE_DAY
    return proposer.proposal(replace(note, name=stopped.name, channel=stopped.channel, day=day), "stop_recurring")


def _under_its_usual_name(note: Note, proposer: Proposer) -> Note:
    """«Аренда» is the «Аренда склада» that recurs, or it would be counted beside it."""
    names = list(dict.fromkeys(one.name for one in standing(proposer.shop.db, proposer.today)))
    found = NameIndex(enumerate(names)).matching(words_of(note.name))
    return replace(note, name=names[min(found)]) if len(found) == 1 else note


def _as_a_fee(note: Note, proposer: Proposer) -> str:
    kind = expense_kind(note.name)
    return proposer.say("notes.remark.as_fee", kind=metric_text(kind, proposer.say)) if kind != "expenses" else ""


def _plan(note: Note, proposer: Proposer) -> Proposal:
    return proposer.proposal(note, "plan", month=calendar_unit("month", note.day or proposer.today))


def _rate(note: Note, proposer: Proposer) -> Proposal:
    if note.kind == "tax" and not note.name:
        raise NoteRefused("no_base", amount=note.amount)
    label = f"tax_{note.name}" if note.kind == "tax" else "vat" if note.amount else "no_vat"
    since = proposer.say("notes.label.since", day=note.day) if note.day else ""
    return proposer.proposal(note, label, "" if since else proposer.say("notes.remark.all_time"), since=since)


def _no_fees(note: Note, proposer: Proposer) -> Proposal:
    if all(channel.name != DEFAULT_CHANNEL for channel in proposer.shop.about.channels):
        raise NoteRefused("named_channels")
    return proposer.proposal(note, "no_fees", channel=proposer.say.channel(DEFAULT_CHANNEL))


def _days(note: Note, proposer: Proposer) -> Proposal:
    return proposer.proposal(note, note.kind)


_BY_KIND: dict[NoteKind, Callable[[Note, Proposer], Proposal]] = {
    "expense": _expense,
    "recurring": _recurring,
    "stop_recurring": _stop,
    "plan": _plan,
    "tax": _rate,
    "vat": _rate,
    "no_fees": _no_fees,
    "lead_days": _days,
    "cover_days": _days,
    "cost": confirming_goods.cost,
    "purchase": confirming_goods.purchase,
    "count": confirming_goods.count,
    "write_off": confirming_goods.write_off,
    "sale": confirming_goods.sale,
    "link": confirming_goods.link,
    "part": confirming_goods.link,
}
