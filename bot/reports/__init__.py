"""A file for each kind of question. Every file here is imported, and a subclass of `Report` with a `kind` is found."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

from bot.ask import Ask
from bot.query.dimensions import DIMENSIONS
from bot.query.query import Assumptions
from bot.reports.books import Books, open_books
from bot.reports.report import KINDS, Report
from bot.shop.errors import ToolError
from bot.shop.snapshot import Snapshot


@cache
def kinds() -> Mapping[str, type[Report]]:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return KINDS


def check(ask: Ask) -> type[Report]:
    """Its kind. Raises ToolError if the Ask makes no sense, or has a part that its kind would pass over."""
    if (kind := kinds().get(ask.kind)) is None:
        raise ToolError("invalid_arguments", hint=f"there is no analysis {ask.kind}")
    if unused := ask.parts - {*kind.takes, *kind.options}:
        raise ToolError("invalid_arguments", hint=f"{ask.kind} takes no {', '.join(sorted(unused))}")
    if kind.filters is not None and (others := {name.dimension for name in ask.keep + ask.leave_out} - {*kind.filters}):
        raise ToolError("invalid_arguments", hint=f"{ask.kind} is not narrowed by {', '.join(sorted(others))}")
    if unknown := {*ask.by, ask.share_of} - {*DIMENSIONS, None}:
        raise ToolError("invalid_arguments", hint=f"there is no breakdown {unknown.pop()}")
    kind.check(ask)
    return kind


def report_on(ask: Ask, books: Books) -> Report:
    """Blocks. Raises ToolError for a senseless Ask, or an unknown or ambiguous name."""
    return check(ask).run(ask, books.assuming(ask))


def run_ask(ask: Ask, snapshot: Snapshot, assumed: Assumptions) -> Report:
    """`report_on`, for one who has not opened the shop."""
    with open_books(snapshot, assumed) as books:
        return report_on(ask, books)
