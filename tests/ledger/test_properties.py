"""However a shop's rows are split into files, the figures are those of the rows."""

from datetime import datetime, timedelta
from decimal import Decimal
from random import Random
from typing import NamedTuple

import pytest

from bot.query.columns import read_columns
from bot.shop.period import EVER
from bot.shop.stored import FEE_KINDS
from tests.desk import Desk, table
from tests.files.exports import POSTINGS, accrual, accruals, posting
from tests.shops import as_csv

START, DAYS = datetime(2025, 12, 10), 60
SUMS = (
    "sales",
    "refunds",
    "discounts",
    "fees",
    *FEE_KINDS,
    "sold_units",
    "returned_units",
    "orders",
    "cancelled_orders",
    "new_customers",
    "profit",
    "expenses",
)


class Row(NamedTuple):
    order: str
    date: datetime
    status: str
    sku: str
    quantity: int
    price: Decimal
    fee: int
    customer: int
    channel: str


def by_day(desk):
    with desk.snapshot.shop() as shop:
        days = read_columns(shop.db, "days", EVER, ("day", "channel", *SUMS))
    names = {channel.id: channel.name for channel in desk.snapshot.about().channels}
    return {
        (day, names.get(key)): sums for day, key, *sums in days.group_by("day", "channel").sum().rows() if any(sums)
    }


def state_of(desk):
    """All that the snapshot holds of the trade, by names and not by ids."""
    lines = """SELECT l.at, c.name, number, o.status, o.at, o.amount, is_first, kind, sku, quantity, l.amount, fee
        FROM lines l JOIN orders o ON o.id = order_id JOIN channels c ON c.id = channel
        JOIN products p ON p.id = product"""
    coverage = "SELECT name, facet, v.first_day, v.last_day FROM coverage v LEFT JOIN channels ON id = channel"
    tables = [
        sorted(desk.select(query), key=repr) for query in (lines, coverage, "SELECT day, name, amount FROM expenses")
    ]
    return by_day(desk), tables, desk.select("SELECT count(*) FROM orders")


def trade(rng, numbering):
    """The rows of a shop in time order. Equal rows, and several refunds of one line, are among them."""
    rows, counts = [], {}
    for minute in sorted(rng.sample(range(DAYS * 24 * 60), 90)):
        at, channel = START + timedelta(minutes=minute), rng.choice("xy")
        series = (channel, {"daily": at.date(), "yearly": at.year}.get(numbering))
        counts[series] = counts.get(series, 0) + 1
        status = rng.choice(["delivered"] * 5 + ["cancelled", "new"])
        for sku in rng.choices("ABC", k=rng.randint(1, 3)):
            price, units = Decimal(ord(sku)) * Decimal("1.5"), rng.randint(1, 3)
            sale = Row(str(counts[series]), at, status, sku, units, price, units, minute % 20, channel)
            rows.append(sale)
            if status == "delivered" and numbering in ("running", "none") and rng.random() < 0.2:
                for _ in range(rng.randint(1, units)):
                    rows.append(sale._replace(date=at + timedelta(rng.randint(1, 25)), quantity=-1, fee=0))
    return sorted(rows, key=lambda row: row.date)


def overlapping(rng, rows):
    """Each export runs from some day before the last one's end to the moment at which it was made."""
    begin = START
    for end in [*sorted(START + timedelta(minutes=rng.randrange(DAYS * 24 * 60)) for _ in range(3)), datetime.max]:
        if part := [row for row in rows if begin <= row.date < end]:
            yield part
        begin = end.replace(hour=0, minute=0) - timedelta(rng.choice([0, 1, 5, 30]))


def export(rows, numbering, *, has_times):
    first = int(numbering == "none")
    rows = rows if has_times else [row._replace(date=row.date.date()) for row in rows]
    return as_csv([Row._fields[first:], *(row[first:] for row in rows)])


def check_any_split(folder, seed, numbering):
    rng, (whole, parts) = Random(seed), (Desk(folder.mktemp("split")) for _ in range(2))
    rows, has_times = trade(rng, numbering), bool(seed % 2)
    whole.accept(export(rows, numbering, has_times=has_times))
    for part in overlapping(rng, rows):
        assert parts.send(export(part, numbering, has_times=has_times)).status in ("done", "nothing_new")
    counted = [row for row in rows if row.status == "delivered"]
    assert Decimal(parts.revenue()) == sum(row.quantity * row.price for row in counted)
    assert by_day(parts) == by_day(whole)
    if numbering != "none":
        assert parts.sales()["orders"] == len({row.date for row in counted if row.quantity > 0})


@pytest.mark.parametrize("numbering", ["running", "yearly", "daily", "none"])
@pytest.mark.parametrize("seed", range(4))
def test_any_split_into_overlapping_exports_gives_the_same_figures(tmp_path_factory, seed, numbering):
    check_any_split(tmp_path_factory, seed, numbering)


def exports_in_time(rng, rows):
    """Each shows its orders as they stood when it was made: the last three days' are not paid yet."""
    for part in overlapping(rng, rows):
        made = part[-1].date
        is_the_last = part[-1] is rows[-1]
        yield [
            row._replace(status="new")
            if made - row.date < timedelta(3) and row.quantity > 0 and not is_the_last
            else row
            for row in part
        ]


@pytest.mark.parametrize("numbering", ["running", "none"])
@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_sending_gives_one_snapshot_and_removing_gives_the_one_before(
    tmp_path_factory, monkeypatch, seed, numbering
):
    monkeypatch.setattr("bot.ledger.parts.ORDERS_IN_A_BLOCK", 16)
    rng, (in_order, shuffled) = Random(seed), (Desk(tmp_path_factory.mktemp("any")) for _ in range(2))
    files = [export(part, numbering, has_times=bool(seed % 2)) for part in exports_in_time(rng, trade(rng, numbering))]
    files += [table("sku,cost", "A,20", "B,30", "C,40"), table("Дата;Статья;Сумма", "05.01.2026;Аренда;700")]
    for file in files:
        in_order.accept(file, "--unmatched=keep")
    states = []
    for file in rng.sample(files, len(files)):
        shuffled.accept(file, "--unmatched=keep")
        states.append(state_of(shuffled))
    assert states[-1] == state_of(in_order)
    gone = rng.randrange(len(files))
    without = Desk(tmp_path_factory.mktemp("without"))
    without.load(*files[:gone], *files[gone + 1 :])
    in_order.remove(gone + 1)
    assert state_of(in_order) == state_of(without)
    in_order.put_back(gone + 1)
    assert state_of(in_order) == states.pop()
    while states:
        shuffled.undo()
        assert state_of(shuffled) == states.pop()


def ozon_trade(rng):
    """The postings with their days, and the accruals with theirs."""
    postings, ledger = [], []
    for number in range(1, 16):
        at, order = START + timedelta(minutes=rng.randrange(40 * 24 * 60)), f"77-{number:04}"
        status, booked = rng.choice(["Доставлен"] * 4 + ["Отменён", "Доставляется"]), at + timedelta(rng.randint(1, 9))
        for sku in rng.sample("ABC", rng.randint(1, 2)):
            units, price = rng.randint(1, 3), 10 * ord(sku)
            postings.append((at, posting(f"{order}-1", at, status, sku, units, price)))
            money = [(order, at, "Услуги партнёров", "Эквайринг", -9, units)]
            if status != "Доставляется":
                money.append((f"{order}-1", booked, "Услуги доставки", "Логистика", -60, units))
            if status == "Доставлен":
                money.append((f"{order}-1", booked, "Продажи", "Выручка", units * (price - 50), units))
                money.append((f"{order}-1", booked, "Продажи", "Баллы за скидки", units * 50, units))
                money.append((f"{order}-1", booked, "Вознаграждение Ozon", "Вознаграждение за продажу", -99, units))
            if status == "Доставлен" and rng.random() < 0.3:
                money.append((f"{order}-1", booked + timedelta(9), "Возвраты", "Возврат выручки", -price, 1))
            for key, day, group, kind, amount, count in money:
                ledger.append((day, accrual(key, f"{day:%d.%m.%Y}", group, kind, amount, sku, count, f"{at:%d.%m.%Y}")))
    for day in (START + timedelta(back) for back in rng.sample(range(DAYS), 5)):
        ledger.append((day, accrual("", f"{day:%d.%m.%Y}", "Услуги FBO", "Размещение на складе", -7)))
    return postings, ledger


def check_any_order(folder, seed):
    rng, (once, shuffled) = Random(seed), (Desk(folder.mktemp("ozon")) for _ in range(2))
    postings, ledger = ozon_trade(rng)
    files = []
    for first, last in ((0, 21), (22, DAYS), (10, 35)):
        first, last = START + timedelta(first), START + timedelta(last)
        booked, placed = ([row for at, row in rows if first <= at < last + timedelta(1)] for rows in (ledger, postings))
        files += [accruals(f"{first:%d.%m.%Y}-{last:%d.%m.%Y}", *booked), table(POSTINGS, *placed)]
    once.load(table(POSTINGS, *(row for _, row in postings)), accruals("", *(row for _, row in ledger)))
    files += rng.sample(files, 2)
    for file in rng.sample(files, len(files)):
        assert shuffled.send(file).status in ("done", "nothing_new")
    on_their_way = sum(int(row.split(";")[4]) for _, row in postings if "Доставляется" in row)
    payout = Decimal(shuffled.revenue()) - Decimal(shuffled.sales()["fees"])
    assert payout == sum(int(row.rpartition(";")[2]) for _, row in ledger) + on_their_way
    assert by_day(shuffled) == by_day(once)


@pytest.mark.parametrize("seed", range(4))
def test_postings_and_accruals_in_any_order_any_number_of_times_give_one_result(tmp_path_factory, seed):
    check_any_order(tmp_path_factory, seed)
