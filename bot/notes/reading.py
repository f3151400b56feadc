"""Reads a message that tells something instead of asking. With a word left over, it is a question after all."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal

from bot.files.expense_kinds import is_usual_expense
from bot.notes.dates import UnclearDate, days_in, wait_in
from bot.notes.message import Message, marked
from bot.notes.note import Note
from bot.notes.of_goods import cost_note, link_note, movement_note
from bot.notes.stories import without_the_story
from bot.shop.catalogue import Catalogue
from bot.shop.period import add_months
from bot.shop.word_forms import fold
from bot.words.lexicon import lexicon, tokenize

LONGEST = 300
LARGEST = 10**10
LONGEST_EXPENSE_NAME = 3
_NEEDING_NO_NUMBER = {
    "link",
    "part",
    "stop",
    "no_vat",
    "lead_days",
    "cover_days",
    "write_off",
    "sold",
    "self_employed",
    "no_fees",
    "tax",
}
_UNSAVABLE = ("several", "correction", "refund", "takings", "tax_paid")
_DATES = ("period", "ahead")
_OF_TAKINGS = ("sold", "spending", "cash", "number", "currency", "units", "period")
_NOT_THIS_BUT_THAT = re.compile(r"\bне \d{2,},? а \d{2,}$|\d{3},? а не \d{3,}$")
_A_VERB = re.compile(r".{2,}[аяи]л[аи]")
_NOMINATIVES = {"у": "а", "ю": "я"}
_TO_SOMEBODY = ("еру", "ору", "афу", "телю", "щику", "нику")
_OF_THE_SELF_EMPLOYED = Decimal(4)  # percent, on sales to people
_USUAL_RATES = {"income": Decimal(6), "profit": Decimal(15)}
_USUAL_BASES = {Decimal(4): "income", Decimal(6): "income", Decimal(15): "profit"}


def read_note(question: str, catalogue: Catalogue, today: date) -> Note | None:
    if len(question) > LONGEST or "?" in question or not _may_tell(question):
        return None
    message = marked(question, catalogue, today)
    if any(number >= LARGEST for number in message.numbers()):
        return None
    if (plain := _note_in(message)) and plain.kind not in _UNSAVABLE:
        return plain
    note = _note_in(told) if (told := without_the_story(message)) else None
    return note if note and note.kind not in _UNSAVABLE else plain


def _note_in(message: Message) -> Note | None:
    for reader in (
        link_note,
        cost_note,
        movement_note,
        _plan,
        _tax,
        _vat,
        _no_fees,
        _wait,
        _stop,
        _expense,
        _unsavable,
    ):
        with suppress(UnclearDate):
            if note := reader(message):
                return note
    return None


def _may_tell(question: str) -> bool:
    """Most messages are questions, and are spared the search for names."""
    words = [token.text for token in tokenize(fold(question))]
    has_a_number = any(word[0].isdecimal() or lexicon("numbers").knows(word) for word in words)
    return has_a_number or any(mark.kind in _NEEDING_NO_NUMBER for mark in lexicon("notes").scan(words))


def _only_number(message: Message) -> Decimal | None:
    numbers = message.numbers()
    return numbers[0] if len(numbers) == 1 else None


def _plan(message: Message) -> Note | None:
    amount = _only_number(message)
    if not (amount and message.of("plan") and message.holds_only("plan", "asking", "number", "currency", *_DATES)):
        return None
    if any(not message.text_of(mark).startswith(("выручк", "revenue")) for mark in message.of("asking")):
        return None
    this_month = message.today.replace(day=1)
    days = days_in(message)
    if days and days.unit != "month":
        return None
    month = days.first if days else this_month
    # Nobody plans a month that is long gone, unless they name its year.
    names_its_year = any(str(month.year) in message.text_of(mark) for mark in message.of("period"))
    is_gone = month < add_months(this_month, -1) and not names_its_year
    return Note("plan", amount=amount, day=add_months(month, 12) if is_gone else month)


def _tax(message: Message) -> Note | None:
    rate, bases = _only_number(message), {mark.value for mark in message.of("base")}
    if message.of("self_employed"):
        rate, bases = rate if message.numbers() else _OF_THE_SELF_EMPLOYED, {*bases, "income"}
    elif len(bases) == 1 and not message.numbers() and message.text.startswith(("у меня", "у нас", "я ", "мы ")):
        rate = _USUAL_RATES[min(bases)]
    parts = ("tax", "self_employed", "base", "number", "percent", "spending", *_DATES)
    if not (rate and rate < 100 and message.holds_only(*parts)):
        return None
    names_the_regime = message.of("tax", "self_employed") or "самозанят" in message.text
    if not names_the_regime or len(bases) > 1 or not (bases or message.of("percent") or rate in _USUAL_BASES):
        return None
    days = days_in(message)
    if days and (days.first.month, days.first.day) != (1, 1):
        return None  # a regime changes with the year
    # With no base the confirmation asks for it, since regions have rates of their own.
    return Note("tax", bases.pop() if bases else _USUAL_BASES.get(rate, ""), rate, days.first if days else None)


def _vat(message: Message) -> Note | None:
    if not message.holds_only("vat", "no_vat", "tax", "number", "percent", "spending", *_DATES):
        return None
    days = days_in(message)
    since = days.first if days else None
    # «Без НДС» alone may follow up a question.
    if message.of("no_vat") and not message.of("number") and message.text.strip(" а.") != "без ндс":
        return Note("vat", amount=Decimal(0), day=since)
    rate = _only_number(message)
    return Note("vat", amount=rate, day=since) if message.of("vat") and rate is not None and rate < 100 else None


def _no_fees(message: Message) -> Note | None:
    return Note("no_fees") if message.of("no_fees") and message.holds_only("no_fees") else None


def _wait(message: Message) -> Note | None:
    cues = message.of("lead_days", "cover_days")
    if len(cues) != 1 or len(message.numbers()) > 1 or not message.holds_only(cues[0].kind, "number", "unit"):
        return None
    return Note("lead_days" if cues[0].kind == "lead_days" else "cover_days", amount=Decimal(wait_in(message)))


def _stop(message: Message) -> Note | None:
    parts = ("stop", "word", "expense", "own_store", "monthly", "spending", *_DATES)
    name = _expense_name(message)
    if not (name and message.of("stop") and message.holds_only(*parts)):
        return None
    days = days_in(message)
    return Note("stop_recurring", name, day=days.first if days else None)


def _expense(message: Message) -> Note | None:
    parts = ("word", "expense", "own_store", "spending", "bought", "monthly", "number", "currency", "channel")
    is_ahead = ("expected",) if message.of("monthly") else ()
    amount, name, channels = _only_number(message), _expense_name(message), message.of("channel")
    if not (name and message.holds_only(*parts, "cash", *is_ahead, *_DATES)) or len(channels) > 1:
        return None
    if not (message.of("spending", "bought", "expense") or is_usual_expense(name)):
        return None
    if not amount:
        return Note("several") if len(message.numbers()) > 1 else None
    if _counts_things(message):
        return None
    days, today, channel = days_in(message), message.today, channels[0].value if channels else ""
    if message.of("monthly"):
        return Note("recurring", name, amount, days.first if days else today.replace(day=1), channel)
    # An expense for days that have passed goes on the last of them, and one for days to come on the first.
    return Note("expense", name, amount, max(days.first, min(days.last, today)) if days else today, channel)


def _unsavable(message: Message) -> Note | None:
    """What is told but cannot be saved. As a question, it would get figures about something else."""
    numbers = message.of("number")
    if not numbers or any(message.text_of(mark) != "не" for mark in message.of("asking")):
        return None
    if message.of("correct") or _NOT_THIS_BUT_THAT.search(message.text):
        return Note("correction")
    if message.of("returned") and message.of("goods") and message.holds_only(*_OF_TAKINGS, "returned", "goods", "word"):
        return Note("refund")
    if message.of("tax") and message.holds_only("tax", "spending", "number", "currency", *_DATES):
        return Note("tax_paid") if min(message.numbers()) >= 100 else None  # a smaller number may be a rate
    return Note("takings") if message.of("sold") and message.of("cash") and message.holds_only(*_OF_TAKINGS) else None


def _counts_things(message: Message) -> bool:
    """«Логистика на одну вещь» and «доставка за 100 посылок» name no sum."""
    number = message.of("number")[0]
    is_governed = message.word_before(number) in ("на", "за", "с", "per", "for")
    return number.value == "1" or (is_governed and message.after(number).kind == "word")


def _expense_name(message: Message) -> str:
    named = message.of("word", "expense")
    if not named or len(named) > LONGEST_EXPENSE_NAME:
        return ""
    if named[1:] and _A_VERB.fullmatch(message.text_of(named[0])):
        return ""  # «взяли девочку на упаковку» is a story
    stores = [mark for mark in message.of("own_store") if mark.start == named[-1].end and mark.end == mark.start + 1]
    first, *rest = (message.text_of(mark) for mark in (*named, *stores))
    if first[-1] in _NOMINATIVES and len(first) > 3 and not first.endswith(_TO_SOMEBODY):
        first = first[:-1] + _NOMINATIVES[first[-1]]  # «за аренду» is «Аренда»
    return " ".join([first, *rest]).capitalize()
