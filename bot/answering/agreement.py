"""Whether a model's calls ask what one of code's own readings asks, however each spells it."""

from dataclasses import replace

from bot.answering.open_question import OpenQuestion
from bot.ask import Ask, Asks
from bot.present.beside import is_a_long_list
from bot.reports.books import Books, open_books
from bot.shop.errors import ToolError
from bot.understand import Candidate
from bot.understand.offers import MAX_OFFERS


def same_reading(asks: Asks, asked: OpenQuestion) -> Candidate | None:
    """Among those that code would offer: a careless call is often the same as some far-fetched reading. Blocks."""
    likely = asked.worded(asked.understood.candidates, MAX_OFFERS).values()
    with open_books(asked.snapshot, asked.assumed) as books:
        meant = _settled(asks, books)
        return next((one for one in likely if meant and _settled(one.asks, books) == meant), None)


def _settled(asks: Asks, books: Books) -> set[object]:
    try:
        return {_with_days_and_ids(ask, books) for ask in asks}
    except ToolError:
        return set()


def _with_days_and_ids(ask: Ask, books: Books) -> object:
    """How many rows are listed, and a comparison that a total gets unasked, change nothing of what is asked."""
    days = books.days(ask.period) if ask.period else None
    rest = replace(
        ask.with_options(focus=None),
        metrics=ask.metrics or ("revenue",),
        period=None,
        keep=(),
        leave_out=(),
        compare=None if ask.compare == "previous" else ask.compare,
        order=ask.order or ("top" if is_a_long_list(ask.by) else None),
        limit=ask.limit if ask.share_of else None,
        as_file=False,
    )
    filters = frozenset(
        (one.dimension, one.keeps, named.ids, named.variants) for one in books.filters(ask) for named in one.named
    )
    return rest, days and (days.first, days.last), filters
