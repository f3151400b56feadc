"""The measures by order, by buyer or by goods. Their ids are dense, so an array takes the place of a hash table.

With hundreds of thousands of groups that is several times as fast as a general group-by.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bot.query.measures import OF_CUSTOMERS, SUMS, bit_of

TALLIED = ("order", "customer")
_AT_A_TIME = 32_768  # lines, so that the working arrays stay in the cache
_SPARSEST = 16  # ids for each line. Past that the array would be mostly empty


def is_dense(ids: pl.Series) -> bool:
    values = ids.to_numpy()
    return len(values) > 0 and values.min() >= 0 and int(values.max()) < _SPARSEST * len(values)


def tallied(lines: pl.DataFrame, key: str, measures: Sequence[str]) -> pl.DataFrame:
    """A row for each id but 0, which is "none"."""
    is_present = np.zeros(int(lines[key].to_numpy().max()) + 1, bool)
    tallies = {name: np.zeros(len(is_present), np.int64) for name in measures}
    last_orders = dict.fromkeys(measures, 0)
    for part in lines.iter_slices(_AT_A_TIME):
        ids = part[key].to_numpy().astype(np.intp)
        is_present[ids] = True
        for name, tally in tallies.items():
            if name in SUMS:
                _add(tally, ids, part[name])
            elif name == "last_sale_day":
                np.maximum.at(
                    tally, ids, (part["day"].to_numpy() * (part["sold_units"].to_numpy() > 0)).astype(np.int64)
                )
            elif key == "order" or name in OF_CUSTOMERS:  # an order has one buyer
                tally[ids[_marked(part, name)]] = 1
            elif len(orders := part["order"].to_numpy()[marked := _marked(part, name)]):
                # The sale lines of an order stand next to each other.
                np.add.at(tally, ids[marked][np.diff(orders, prepend=last_orders[name]) != 0], 1)
                last_orders[name] = orders[-1]
    is_present[0] = False
    return _rows(key, is_present, tallies)


def tallied_by_goods(lines: pl.DataFrame, keys: pl.DataFrame, sums: Sequence[str], listings: int) -> pl.DataFrame:
    """A row for each `key` in `keys`, which gives one to every listing (`product`) that counts."""
    is_present = np.zeros(int(keys["key"].to_numpy().max(initial=0)) + 2, bool)
    is_present[keys["key"].to_numpy()] = True
    key_of = np.full(listings, len(is_present) - 1, np.intp)  # the last place takes the listings that do not count
    key_of[keys["product"].to_numpy()] = keys["key"].to_numpy()
    tallies = {name: np.zeros(len(is_present), np.int64) for name in sums}
    for part in lines.iter_slices(_AT_A_TIME):
        ids = key_of.take(part["product"].to_numpy())
        for name, tally in tallies.items():
            _add(tally, ids, part[name])
    return _rows("key", is_present, tallies)


def _add(tally: NDArray[np.int64], ids: NDArray[np.intp], column: pl.Series) -> None:
    if (values := column.to_numpy()).any():
        np.add.at(tally, ids, values.astype(np.int64))


def _rows(key: str, is_present: NDArray[np.bool_], tallies: dict[str, NDArray[np.int64]]) -> pl.DataFrame:
    present = np.flatnonzero(is_present)
    return pl.DataFrame({key: present, **{name: tally[present] for name, tally in tallies.items()}})


def _marked(lines: pl.DataFrame, measure: str) -> NDArray[np.bool_]:
    return np.asarray(lines["marks"].to_numpy() & bit_of(measure), bool)


def buyers_counted(lines: pl.DataFrame, measure: str) -> int:
    """Each once, among all the lines."""
    ids = lines["customer"].to_numpy()
    is_counted = np.zeros(int(ids.max()) + 1, bool)
    is_counted[ids[_marked(lines, measure)]] = True
    return int(np.count_nonzero(is_counted))
