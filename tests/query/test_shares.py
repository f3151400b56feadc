"""Advertising by product shares out a money report's charges, and never doubles them."""

import sqlite3
from datetime import date

import polars as pl
import pytest

from bot.ledger.month_columns import columns_of_month
from bot.query.columns import read_columns, write_month
from bot.shop.period import EVER
from bot.shop.stored import DAY, FEE, SALE, day_number

MONTH = date(2026, 2, 1)
FIRST = day_number(MONTH)


def charge(amount, product=0, channel=1, kind="ads"):
    return {"at": (FIRST + 9) * DAY, "kind": FEE, "channel": channel, "product": product, "fee": amount, kind: amount}


def sale(product, channel):
    return {"at": FIRST * DAY, "kind": SALE, "channel": channel, "product": product, "order_id": 1, "amount": 900}


def share(product, amount, channel=1, first=FIRST, last=FIRST + 6):
    return {
        "first_day": first,
        "last_day": last,
        "kind": "ads",
        "channel": channel,
        "product": product,
        "amount": amount,
    }


def ads(lines, shares):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE TABLE columns (part, name, month, type, packed)")
    write_month(db, MONTH, columns_of_month(MONTH, pl.DataFrame(lines), pl.DataFrame(shares)))
    facts = read_columns(db, "facts", EVER, ["channel", "product", "ads", "fees"]).cast(pl.Int64)
    db.close()
    sums = facts.group_by("channel", "product").agg(pl.col("ads").sum())
    return {(channel, product): amount for channel, product, amount in sums.rows() if amount}


@pytest.mark.parametrize(
    ("lines", "shares", "expected"),
    [
        ([charge(4000)], [share(1, 3000), share(2, 1000)], {(1, 1): 3000, (1, 2): 1000}),
        ([charge(4000)], [share(1, 1500)], {(1, 1): 1500, (1, 0): 2500}),
        ([charge(1000)], [share(1, 3000), share(2, 1000)], {(1, 1): 750, (1, 2): 250}),
        (
            [charge(700, product=1), charge(900)],
            [share(1, 700), share(2, 300)],
            {(1, 1): 700, (1, 2): 300, (1, 0): 600},
        ),
        ([charge(4000)], [share(1, 1000, first=FIRST - 6, last=FIRST + 3)], {(1, 1): 400, (1, 0): 3600}),
        ([charge(500, kind="storage")], [share(1, 300)], {}),
        ([sale(1, 1)], [share(1, 300)], {(1, 1): 300}),
        ([charge(900), charge(300, channel=2), sale(1, 2)], [share(1, 300, channel=0)], {(1, 0): 900, (2, 1): 300}),
    ],
    ids=["all", "a part", "too much", "tied already", "two months", "not charged", "no money report", "no channel"],
)
def test_shares(lines, shares, expected):
    assert ads(lines, shares) == expected
