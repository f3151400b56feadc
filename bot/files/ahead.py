"""Lets two steps of an import run at once: polars and SQLite work without Python's lock."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")


def mapped_ahead(work: Callable[[Given], Made], items: Iterable[Given]) -> Iterator[Made]:
    """As `map`, but an item is worked on by another thread while the caller has the one before."""
    # It ends with its last reference. A `with` would join it inside the garbage collector, were the caller to give up.
    thread = ThreadPoolExecutor(1)
    coming: list[Future[Made]] = []
    for item in items:
        coming.append(thread.submit(work, item))
        if len(coming) > 1:
            yield coming.pop(0).result()
    yield from (last.result() for last in coming)
