"""Lets two steps of an import run at once: polars and SQLite work without Python's lock."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def made_ahead(items: Iterator[T]) -> Iterator[T]:
    """Each item is made on another thread while the caller works on the one before. None of them is None."""
    # It ends with its last reference. A `with` would join it inside the garbage collector, were the caller to give up.
    thread = ThreadPoolExecutor(1)
    coming = thread.submit(next, items, None)
    while (item := coming.result()) is not None:
        coming = thread.submit(next, items, None)
        yield item
