"""Merges one table's order lines into the snapshot, and sums up what the table held."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import pairwise

from bot.files.choices import Overlap
from bot.files.refusals import Refused
from bot.files.rows import Export, Line, LineColumns
from bot.ledger.coverage import (
    FEE_FACETS,
    GAP_DAYS,
    LAGGING,
    Source,
    add_source,
    derive_coverage,
    note_freshness,
)
from bot.ledger.matching import Matching
from bot.ledger.merging import merge
from bot.ledger.numbering import split_restarted
from bot.ledger.products import Products
from bot.ledger.sales_logs import count_numbered_otherwise, match_log_rows
from bot.ledger.staging import Staged, group_orders, stage
from bot.ledger.totals import Totals, totals_of
from bot.shop.period import Period
from bot.shop.stored import DAY, FEE, FEE_KINDS, SALE, Facet, to_date

_SHOWN_BY: dict[str, tuple[Facet, ...]] = {
    "customer": ("customers",),
    "region": ("regions",),
    "coupon": ("coupons",),
    **{kind: (kind,) for kind in FEE_KINDS},
    "commission": ("commission", "fees"),
}
_DAYS = """
SELECT channel, 0, sold_at / 86400, max(sold_at) FROM incoming WHERE sold_at NOT NULL GROUP BY 1, 3
UNION ALL
SELECT s.channel, s.kind, s.at / 86400, max(s.at) FROM incoming i CROSS JOIN staged s USING (number, channel, part)
WHERE NOT i.is_simple AND s.kind > 0 GROUP BY 1, 2, 3
"""
_ELSEWHERE = """
SELECT count(*) FROM incoming i CROSS JOIN nearby o ON o.number = i.number
WHERE i.known IS NULL AND o.channel != i.channel AND o.day = i.sold_at / 86400 AND o.amount = i.amount
"""
_NEW_STATUSES = """
SELECT DISTINCT i.channel FROM incoming i CROSS JOIN orders o ON o.id = i.known
WHERE i.has_plain_sale AND i.status > o.status
"""
Days = dict[int, dict[int, set[int]]]  # by channel and kind of line


@dataclass(frozen=True)
class LoadedOrders:
    channels: list[str]
    span: Period
    gaps: list[Period]
    facets: set[Facet]
    totals: Totals
    doubts: Counter[str]  # orders or rows that may have been lost or doubled, by their key on the receipt


def load_orders(
    db: sqlite3.Connection,
    products: Products,
    lines: Iterable[Line | LineColumns],
    channel: str,
    name: str,
    now: int,
    export: Export | None = None,
    overlap: Overlap | None = None,
) -> LoadedOrders:
    export = export or Export()
    staged = stage(db, products, lines, channel)
    if not staged.rows:
        raise Refused("empty", file=name)
    group_orders(db, staged)
    restarts = split_restarted(db, staged, export)
    doubts = _match(db, staged, export, overlap, restarts=restarts)
    facets = _facets(db, staged, export)
    days = _note_sources(db, staged, export, facets, now)
    totals = totals_of(db, staged)
    merge(db, staged, export, facets)
    for key in staged.channels:
        derive_coverage(db, key)
    every_day = sorted({day for kinds in days.values() for some in kinds.values() for day in some})
    db.executemany("INSERT OR IGNORE INTO stale_days VALUES (?)", [(day,) for day in every_day])
    db.execute("UPDATE about SET has_costs = has_costs OR ?", ("cost" in staged.filled,))
    db.commit()
    # The next table is matched against these orders, and a first import builds the indexes faster after its rows.
    db.executescript((files("bot.shop") / "indexes.sql").read_text("utf-8"))
    return LoadedOrders(
        channels=list(staged.channels.values()),
        span=Period(to_date(every_day[0]), to_date(every_day[-1])),
        gaps=[Period(to_date(a + 1), to_date(b - 1)) for a, b in pairwise(every_day) if b - a > GAP_DAYS],
        facets=facets,
        totals=totals,
        doubts=doubts,
    )


def _match(
    db: sqlite3.Connection, staged: Staged, export: Export, overlap: Overlap | None, *, restarts: bool
) -> Counter[str]:
    db.execute("DROP TABLE IF EXISTS temp.removed")
    db.execute("CREATE TEMP TABLE removed (id INTEGER PRIMARY KEY)")
    if not db.execute("SELECT 1 FROM orders LIMIT 1").fetchone():
        return Counter()
    former = [(number, key) for number in set(export.former_numbers) for key in staged.channels]
    db.executemany("INSERT INTO removed SELECT id FROM orders WHERE number = ? AND channel = ? AND source = 0", former)
    doubts = match_log_rows(db, staged, export, overlap) if "part" in staged.filled else Counter()
    matching = Matching(db, staged, export, overlap)
    matching.match(restarts=restarts)
    doubts["elsewhere"] = db.execute(_ELSEWHERE).fetchone()[0]
    doubts["numbered_otherwise"] = count_numbered_otherwise(db, staged)
    return doubts + matching.doubts


def _facets(db: sqlite3.Connection, staged: Staged, export: Export) -> set[Facet]:
    """What the table holds for any of its rows, it holds for all of them."""
    facets: set[Facet] = {"sales", *export.facets}
    facets.update(facet for column, shown in _SHOWN_BY.items() if column in staged.filled for facet in shown)
    if "part" not in staged.filled or export.is_ledger:
        facets.add("numbers")
    if staged.has_times and not export.is_ledger:
        facets.add("times")
    if "cancellations" not in facets and db.execute("SELECT 1 FROM incoming WHERE status = 6 LIMIT 1").fetchone():
        facets.add("cancellations")
    return facets


def _note_sources(db: sqlite3.Connection, staged: Staged, export: Export, facets: set[Facet], now: int) -> Days:
    days: Days = defaultdict(lambda: defaultdict(set))
    newest: dict[int, int] = {}
    for channel, kind, day, latest in db.execute(_DAYS):
        days[channel][kind].add(day)
        newest[channel] = max(latest, newest.get(channel, 0))
    runs = {channel: _run_of(kinds) for channel, kinds in days.items() if kinds[SALE]}
    edges = [day for run in runs.values() for day in run]
    moved_on = {channel for (channel,) in db.execute(_NEW_STATUSES)}
    db.execute("DROP TABLE IF EXISTS temp.new_sources")
    db.execute("CREATE TEMP TABLE new_sources (channel INTEGER PRIMARY KEY, id INTEGER)")
    for channel, kinds in days.items():
        held = facets
        if export.period:
            first, last = export.period[0], min(export.period[1], max(now, staged.last_at) // DAY)
        elif channel in runs:
            first, last = _stretched(runs[channel], kinds[SALE], (min(edges), max(edges)))
        else:
            held = facets & set(FEE_FACETS) if kinds[FEE] else set()
            first, last = staged.first_at // DAY, staged.last_at // DAY
        is_whole = export.is_ledger or channel not in runs
        source = Source(channel, first, last, held, is_whole=is_whole, lag=export.lag, begins_at=staged.span[0])
        db.execute("INSERT INTO new_sources VALUES (?, ?)", (channel, add_source(db, source)))
        if export.lead:
            add_source(db, replace(source, first_day=first - export.lead, facets=held.intersection(LAGGING)))
        note_freshness(db, channel, newest[channel], now, has_new_statuses=channel in moved_on)
    return days


def _run_of(kinds: dict[int, set[int]]) -> tuple[int, int]:
    """From the first sale to the last. A refund long after that says nothing of the sales between."""
    first, last = min(kinds[SALE]), max(kinds[SALE])
    near = [day for days in kinds.values() for day in days if first - GAP_DAYS <= day <= last + GAP_DAYS]
    return min(near), max(near)


def _stretched(run: tuple[int, int], sale_days: set[int], edges: tuple[int, int]) -> tuple[int, int]:
    """A channel that is silent at the table's edge was open then, if it has been silent as long within the table."""
    silence = max((later - earlier - 1 for earlier, later in pairwise(sorted(sale_days))), default=0)
    return edges[0] if run[0] - edges[0] <= silence else run[0], edges[1] if edges[1] - run[1] <= silence else run[1]
