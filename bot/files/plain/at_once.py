"""Works out a batch of ordinary rows column by column, several times faster than `orders.py` does row by row.

It declines any batch with a row that is out of the ordinary, and so never has a fault to explain.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.files.plain.order_row import LARGEST_LINE
from bot.files.reading.totals import has_totals_label
from bot.files.rows import UNKNOWN, LineColumns
from bot.files.statuses import is_stage, status_code
from bot.shop.stored import REFUND, SALE

_AS_READ = ("order", "sku", "name", "category", "customer", "channel", "region", "coupon")
_FIGURES = {"quantity": 1, "price": 0, "amount": 0, "discount": 0, "fee": 0, "cost": UNKNOWN}  # where there is none
ORDINARY_FIELDS = {*_AS_READ, *_FIGURES, "date", "status", "currency"}
Numbers = NDArray[np.int64]


def lines_at_once(columns: dict[str, list[Any]]) -> LineColumns | None:
    figures = {field: _whole_numbers(columns, field, absent) for field, absent in _FIGURES.items()}
    words = set(columns.get("status", ()))
    if not _are_ordinary(columns) or not all(map(is_stage, words - {""})):
        return None
    if any(numbers.dtype != np.int64 for numbers in figures.values()) or (net := _net(figures, columns)) is None:
        return None
    codes = {word: status_code(word) for word in words}
    lines: dict[str, Sequence[Any]] = {field: columns[field] for field in _AS_READ if field in columns}
    if codes:
        lines["status"] = list(map(codes.__getitem__, columns["status"]))
    lines |= {field: figures[field].tolist() for field in ("quantity", "discount", "fee", "cost")}
    kinds = np.where(figures["quantity"] < 0, REFUND, SALE)
    return lines | {"at": columns["date"], "amount": net.tolist(), "kind": kinds.tolist()}


def _whole_numbers(columns: dict[str, list[Any]], field: str, absent: int) -> Numbers:
    """A fraction, a percentage or a missing price among them makes an array of another type."""
    if field not in columns:
        return np.full(len(columns["date"]), absent, np.int64)
    numbers = np.array(columns[field])
    if numbers.dtype == object and field not in ("price", "amount"):
        return np.array([absent if cell is None else cell for cell in columns[field]])
    return numbers


def _are_ordinary(columns: dict[str, list[Any]]) -> bool:
    labels = {*(columns.get("sku") or columns.get("name") or [""]), *columns.get("order", ())}
    is_filled = "" not in labels and all(columns["date"]) and all(columns.get("quantity", ()))
    return is_filled and not has_totals_label(labels)


def _net(figures: dict[str, Numbers], columns: dict[str, list[Any]]) -> Numbers | None:
    units, price, amount, discount, fee, cost = figures.values()
    largest = max(int(price.max()), int(cost.max()), int(discount.max())) * int(np.abs(units).max())
    if largest > LARGEST_LINE or min(price.min(), discount.min(), fee.min(), cost.min() + 1) < 0:
        return None
    net = price * units - discount if "price" in columns else amount
    if "amount" in columns and (net != amount).any():
        return None
    is_plain = np.where(units > 0, net >= 0, (net <= 0) & (discount == 0))
    return net if is_plain.all() else None
