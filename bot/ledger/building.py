"""Builds the snapshot from the entries that are not removed: only the months that have changed since the last build."""

import secrets
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import polars as pl
from polars import col

from bot.files.facts import shaped
from bot.files.goods.facts import GOODS
from bot.ledger.base_tables import relink_lines, write_days
from bot.ledger.coverage import Claim, write_coverage
from bot.ledger.customers import Customers
from bot.ledger.drafts import Draft, script
from bot.ledger.events import write_events
from bot.ledger.given_facts import Recurring
from bot.ledger.goods.building import build_goods
from bot.ledger.month_columns import columns_of_month, note_spans
from bot.ledger.months import days_in, lines_by_month, month_of, months_touched_by
from bot.ledger.recurring import next_due, payments
from bot.ledger.rows import DELIVERED, EXPENSE, MONEY
from bot.ledger.shares import day_by_day
from bot.ledger.sources import all_sources, end_of, mask_of, ranks_of
from bot.ledger.sql import selected
from bot.query.columns import write_month
from bot.shop.stored import CASH_CHANNEL, DAY, DEFAULT_CURRENCY, FEE, day_number
from bot.shop.word_forms import fold

Progress = Callable[[float], None]
_FOR_QUESTIONS = """at channel region coupon reason quantity paid status order_status is_first is_numbered came_back
is_compensation is_unrecognised expenses"""
_PLANS = """INSERT INTO plans SELECT key, value FROM (
    SELECT key, value, max(entry) FROM sayings
    WHERE kind = 'plan' AND entry IN (SELECT id FROM live_entries) GROUP BY key)"""
# An old file makes a channel no fresher. One that ends on the same row does, since its orders have moved on.
_FRESHNESS = """UPDATE channels SET (newest_at, imported_at) = (
    SELECT newest_at, received_at FROM sources s JOIN live_entries e ON e.id = s.entry
    WHERE s.channel = channels.id AND holds = 'orders' ORDER BY newest_at DESC, e.id DESC LIMIT 1)"""
_ABOUT = """UPDATE about SET
    revision = :revision, timezone = :zone, due_at = :due_at, currency = :currency, currency_is_assumed = :is_assumed,
    imported_at = coalesce((SELECT max(imported_at) FROM channels WHERE name != :cash), imported_at),
    has_costs = EXISTS (SELECT 1 FROM costs) OR EXISTS (SELECT 1 FROM columns WHERE part = 'days' AND name = 'cost'),
    has_customers = EXISTS (SELECT 1 FROM orders WHERE customer NOT NULL)"""


def build(draft: Draft, progress: Progress = lambda share: None) -> bool:
    """Returns whether any order, charge or expense has changed."""
    db, live = draft.db, draft.live_entries()
    changed, is_rezoned = (
        live ^ draft.built_from,
        db.execute("SELECT timezone FROM about").fetchone()[0] != str(draft.zone),
    )
    listings = selected(db, "SELECT id, variant, product FROM listings")
    write_offs = set(db.execute("SELECT * FROM write_offs"))
    months = _Months(draft, live)
    relink_lines(db, listings)
    stale = months_touched_by(draft, live | changed if is_rezoned else changed) | months.changed_otherwise(changed)
    stale |= {month_of(number) for _, _, number, _ in write_offs ^ set(db.execute("SELECT * FROM write_offs"))}
    while stale:
        stale = months.write(stale, progress)
    for statement in script("indexes.sql").split(";"):
        db.execute(statement)
    if draft.is_new or is_rezoned or draft.parts.has("events", changed):
        write_events(draft, months.ranks)
    write_coverage(db, draft.zone, months.claims_of_recurring())
    note_spans(db)
    for statement in ("DELETE FROM plans", _PLANS, _FRESHNESS):
        db.execute(statement)
    _write_about(draft)
    draft.built_from = live
    return months.have_changed


def goods_facts(draft: Draft, entries: Collection[int]) -> pl.DataFrame:
    as_of = dict(draft.db.execute("SELECT id, as_of FROM entries"))
    parts = list(draft.parts.each("goods", entries)) or [(0, shaped(pl.DataFrame({"row": [0]}), GOODS).clear())]
    return pl.concat(
        shaped(facts, GOODS).with_columns(entry=pl.lit(entry, pl.Int64), as_of=pl.lit(as_of.get(entry), pl.Int64))
        for entry, facts in parts
    )


def currency_of(draft: Draft) -> tuple[str | None, bool]:
    """And whether no file has named it. None until there are orders, or a file that names one."""
    db = draft.db
    (named,) = db.execute("SELECT max(currency) FROM live_entries").fetchone()
    has_orders = db.execute("SELECT 1 FROM sources WHERE holds = 'orders' AND entry IN (SELECT id FROM live_entries)")
    assumed = db.execute("SELECT owners_currency FROM about").fetchone()[0] or DEFAULT_CURRENCY
    return (named, False) if named or not has_orders.fetchone() else (assumed, True)


def _write_about(draft: Draft) -> None:
    payment = next_due(draft.db, draft.today)
    currency, is_assumed = currency_of(draft)
    values = {
        "revision": secrets.token_hex(8),
        "zone": str(draft.zone),
        "due_at": payment and day_number(payment) * DAY,
    }
    draft.db.execute(_ABOUT, values | {"cash": CASH_CHANNEL, "currency": currency, "is_assumed": is_assumed})


class _Months:
    def __init__(self, draft: Draft, live: set[int]) -> None:
        self._draft, self.have_changed = draft, False
        self._goods = build_goods(draft.db, goods_facts(draft, live), draft.channels.id_of)
        self._listing = draft.mentions.of_rows(self._goods.listing_ids(draft.mentions.all))
        self._recurring = payments(draft.db, draft.today)
        self.ranks = ranks_of(all_sources(draft.db).values())
        self._shares = self._standing_shares(live)
        self._built = {month_of(number) for (number,) in draft.db.execute("SELECT DISTINCT month FROM columns")}

    def changed_otherwise(self, changed: set[int]) -> set[date]:
        """By a cost, a share of advertising or a recurring expense."""
        db, since = self._draft.db, self._goods.recosted_since
        months = {month for month in self._built if since is not None and days_in(month).stop * DAY > since}
        for _, shares in self._draft.parts.each("shares", changed):
            months.update(map(month_of, range(min(shares["first_day"]), max(shares["last_day"]) + 1)))
        written = set(db.execute("SELECT day, name, amount, kind FROM expenses WHERE is_recurring"))
        paid = {
            (month_of(number), fold(name))
            for number, name in db.execute("SELECT day, name FROM expenses WHERE NOT is_recurring")
        }
        due = {
            (day_number(day), expense.name, expense.amount, expense.kind)
            for day, expense in self._recurring
            if (day.replace(day=1), fold(expense.name)) not in paid
        }
        return months | {month_of(number) for number, *_ in written ^ due}

    def claims_of_recurring(self) -> list[Claim]:
        spans = ((days_in(day.replace(day=1)), expense) for day, expense in self._recurring)
        return [
            Claim(self._draft.channels.id_of(expense.channel), days[0] * DAY, end_of(days[-1]), {expense.kind}, True)
            for days, expense in spans
        ]

    def write(self, months: set[date], progress: Progress) -> set[date]:
        """Returns the other months that this has outdated."""
        db, customers = self._draft.db, Customers(self._draft.db)
        for done, (month, lines) in enumerate(lines_by_month(self._draft, months, self.ranks), 1):
            days = days_in(month)
            lines = self._with_recurring(month, lines).sort("at", "order_id", "position")
            lines = lines.with_columns(listing=self._listing).with_columns(
                pl.lit(self._goods.listings[name]).gather(col("listing")) for name in ("variant", "product")
            )
            lines = customers.marked(lines, range(days.start * DAY, days.stop * DAY))
            with ThreadPoolExecutor(1) as thread:  # polars works while SQLite does
                columns = thread.submit(columns_of_month, month, self._for_questions(days, lines), self._shares)
                self.have_changed |= write_days(db, days, lines)
            write_month(db, month, columns.result())
            progress(done / len(months))
        customers.save()
        return {month_of(moment // DAY) for moment in customers.displaced} - months

    def _with_recurring(self, month: date, lines: pl.DataFrame) -> pl.DataFrame:
        """An actual payment of that name and month takes the place of one."""
        paid = set(map(fold, lines.filter(col("kind") == EXPENSE)["identity"]))
        due = [
            self._as_a_line(day, expense)
            for day, expense in self._recurring
            if day.replace(day=1) == month and fold(expense.name) not in paid
        ]
        if not due:
            return lines
        unknown = ("paid", "cost", "sale_cost", "sold_at", "order_amount")
        blank = {name: "" if kind == pl.String else 0 for name, kind in lines.schema.items()} | dict.fromkeys(unknown)
        return pl.concat([lines, pl.DataFrame([blank | line for line in due]).cast(lines.schema)])

    def _as_a_line(self, day: date, expense: Recurring) -> dict[str, object]:
        line = {"at": day_number(day) * DAY, "kind": EXPENSE, "status": DELIVERED, "order_status": DELIVERED}
        as_a_fee = (
            {"fee": expense.amount, "reason": self._draft.reasons.id_of(expense.name)}
            if expense.kind != "expenses"
            else {}
        )
        channel = self._draft.channels.id_of(expense.channel)
        return {**line, **as_a_fee, "identity": expense.name, "channel": channel, expense.kind: expense.amount}

    def _for_questions(self, days: range, lines: pl.DataFrame) -> pl.DataFrame:
        """As `columns_of_month` takes them. It is quicker without the columns that hold nothing."""
        is_an_expense, cost = col("kind") == EXPENSE, pl.coalesce("cost", "sale_cost")
        if lines.select(cost.is_null().any()).item():
            sold_at = lines.select(pl.coalesce("sold_at", "at")).to_series()
            cost = pl.coalesce(cost, pl.lit(self._goods.unit_costs(lines["listing"], sold_at)))
        chosen = lines.select(
            *_FOR_QUESTIONS.split(),
            *MONEY,
            kind=pl.when(is_an_expense).then(FEE).otherwise("kind"),
            order_id=col("order_id") * ~is_an_expense,
            product="listing",
            customer="customer_id",
            cost=cost,
            tells_cancellations=col("facets") & mask_of(["cancellations"]) != 0,
        )
        sparse = (*MONEY, "expenses", "is_compensation", "is_unrecognised")
        chosen = chosen.drop(name for name in sparse if not chosen[name].cast(pl.Boolean).any())
        gone = self._goods.write_offs.filter(col("day").is_between(days[0], days[-1]))
        if gone.is_empty():
            return chosen
        costs = self._goods.unit_costs(gone["listing"], gone["day"] * DAY)
        gone = gone.select(at=col("day") * DAY, kind=FEE, product="listing", written_off="quantity", cost=costs)
        return pl.concat([chosen, gone], how="diagonal_relaxed")

    def _standing_shares(self, live: set[int]) -> pl.DataFrame | None:
        """Of a product's advertising or storage on a day, the newest report holds."""
        parts = [shares for _, shares in self._draft.parts.each("shares", live)]
        if not parts:
            return None
        by_day = (
            day_by_day(pl.concat(parts).with_columns(product=self._listing))
            .join(self.ranks, "source")
            .sort("as_of", "source", "day", "product", maintain_order=True)
        )
        newest = by_day.filter(col("source") == col("source").last().over("kind", "channel", "product", "day"))
        return newest.select("kind", "channel", "product", "amount", first_day="day", last_day="day")
