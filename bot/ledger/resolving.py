"""From all that the entries tell of some orders to the lines that hold: a function of the rows, and of nothing else.

Where several sources tell of one thing, a money report outranks a list, then the newer outranks the older, then a
finished status an unfinished one, then the later arrival. What the winner has no column for comes from the next.
"""

import polars as pl
from polars import col

from bot.ledger.rows import BASKET, DELIVERED, TELLING, THING, is_numbered, is_plain_sale, is_sale
from bot.ledger.sources import mask_of
from bot.query.measures import counts
from bot.shop.stored import DAY, FEE, FEE_FACETS, FEE_KINDS, REFUND, Facet

_RANK = ("is_money_report", "as_of", "is_finished", "source")
_OF_FEES = mask_of(FEE_FACETS)
_OF_AN_ORDER = ("number", "channel", "customer", "region", "coupon")
_status = col("status")
# The least of these over an order's rows is its status: that of a sale that counts, else of any sale, else of any row.
FATE = (
    pl.when(_status == 0).then(None)
    .when(is_sale & counts(_status)).then(_status)
    .when(is_sale).then(_status + 10)
    .otherwise(_status + 20)
)  # fmt: skip


def resolved(rows: pl.DataFrame, ranks: pl.DataFrame, struck: pl.DataFrame) -> pl.DataFrame:
    """`rows` are on the wall clock and have `code` and `detail`. Gives them with their orders' fields, by order."""
    if not struck.is_empty():
        rows = rows.join(struck, TELLING, "anti", maintain_order="left")
    rows = rows.join(ranks, "source", maintain_order="left")
    tellings = _tellings(rows)
    is_contested = col("order_id").is_duplicated()
    rivals = tellings.filter(is_contested)
    if not rivals.is_empty():
        is_disputed = col("order_id").is_in(rivals["order_id"].implode())
        rows = pl.concat([rows.filter(~is_disputed), _winning_rows(rows.filter(is_disputed), rivals)])
        tellings = pl.concat([tellings.filter(~is_contested), _agreed(rivals)], how="diagonal_relaxed")
    orders = tellings.select(
        "order_id", *_OF_AN_ORDER, "facets", "sold_at", told_status=col("fate").fill_null(DELIVERED)
    )
    return _as_lines(rows.drop(*_OF_AN_ORDER, "facets").join(orders, "order_id", maintain_order="left"))


def _holds(facet: Facet) -> pl.Expr:
    return col("facets") & mask_of([facet]) != 0


def _tellings(rows: pl.DataFrame) -> pl.DataFrame:
    """What each source says of each order as a whole."""
    marked = rows.with_columns(
        fate=FATE,
        placed_at=pl.when(is_plain_sale).then("at"),
        sold_at=pl.when(is_sale).then("at"),
        sales=col("amount") * is_sale,
    )
    told = marked.group_by("order_id", "source").agg(
        col("number", "channel", "facets", "as_of", "is_money_report", "settles").first(),
        col("customer", "region", "coupon").max(),
        col("fate", "placed_at", "sold_at").min(),
        col("sales").sum(),
    )
    has_sales = col("sold_at").is_not_null()
    return told.with_columns(
        fate=col("fate") % 10,
        sold_at=pl.coalesce("placed_at", "sold_at"),
        facets=col("facets") * has_sales,
        is_finished=(col("fate") % 10 >= DELIVERED).fill_null(False),
        is_placed=col("placed_at").is_not_null(),
        has_sales=has_sales,
    )


def _agreed(tellings: pl.DataFrame) -> pl.DataFrame:
    """Only plain sales say when an order was placed and what became of it, unless nothing else does."""
    ranked = tellings.sort("is_placed", "has_sales", *_RANK, descending=True)

    def top(name: str) -> pl.Expr:
        return col(name).first().over("order_id")

    # Fees that are carried over to other sales than they were charged on are no longer known to be whole.
    is_outdated = col("is_placed") & (col("sales") != top("sales"))
    marked = ranked.with_columns(
        pl.when(col(name) != 0).then(name) for name in ("customer", "region", "coupon")
    ).with_columns(
        facets=pl.when(is_outdated).then(col("facets") & ~_OF_FEES).otherwise("facets"),
        fate=pl.when((col("is_placed") == top("is_placed")) & (col("has_sales") == top("has_sales"))).then("fate"),
        timed_at=pl.when(_holds("times") & (col("sold_at") // DAY == top("sold_at") // DAY)).then("sold_at"),
    )
    agreed = marked.group_by("order_id").agg(
        col("number", "sold_at").first(),
        col("channel").get(col("source").arg_max()),
        col("customer", "region", "coupon", "fate", "timed_at").first(ignore_nulls=True),
        col("facets").bitwise_or(),
    )
    return agreed.with_columns(
        col("customer", "region", "coupon").fill_null(0), sold_at=pl.coalesce("timed_at", "sold_at")
    )


def _winning_rows(rows: pl.DataFrame, tellings: pl.DataFrame) -> pl.DataFrame:
    columns = rows.columns
    rows = rows.join(
        tellings.select("order_id", "source", "is_finished"), ["order_id", "source"], maintain_order="left"
    )
    is_settled = (col("settles") & is_sale & (col("slot") != BASKET)).any().over("order_id")
    rows = rows.filter(~(is_settled & (col("slot") == BASKET))).sort(_RANK, descending=True, maintain_order=True)
    wins = col("source") == col("source").first().over(THING)
    rows = rows.with_columns(wins=wins, nth=pl.int_range(pl.len()).over(*TELLING, "code"))
    return _filled(rows.filter("wins"), rows.filter(~col("wins"))).select(columns)


def _filled(winners: pl.DataFrame, losers: pl.DataFrame) -> pl.DataFrame:
    """A column that a file lacks claims nothing: a line's own status, its cost, its fees and its size."""
    unsorted = col("fee") - pl.sum_horizontal(FEE_KINDS)
    parts: dict[Facet, pl.Expr] = {kind: col(kind) for kind in FEE_KINDS}
    parts["fees"] = unsorted
    units = pl.when(col("quantity") != 0).then("quantity").otherwise(1)
    is_told = {part: _holds(part) | (value != 0) for part, value in parts.items()}
    line = (*THING, "code", "nth")
    known = losers.select(
        *line,
        *(pl.when(is_told[part]).then(value / units).alias(f"known_{part}") for part, value in parts.items()),
        known_status=pl.when(_status != 0).then(_status),
        known_cost="cost",
        known_mention=pl.when(col("detail") > 0).then("mention"),
    )
    lines = winners.join(
        known.group_by(line).agg(pl.all().first(ignore_nulls=True)), line, "left", maintain_order="left"
    )
    carried = {
        part: pl.when(is_told[part]).then(0).otherwise(col(f"known_{part}") * units).round().cast(pl.Int64).fill_null(0)
        for part in parts
    }
    is_a_total = _holds("fees") & ~_holds("commission")  # of no known kinds, so those carried are parts of it
    return lines.with_columns(
        *((col(kind) + carried[kind]).alias(kind) for kind in FEE_KINDS),
        fee=col("fee") + pl.when(is_a_total).then(0).otherwise(pl.sum_horizontal(carried.values())),
        status=pl.when(_status != 0).then(_status).otherwise(col("known_status").fill_null(0)),
        cost=pl.coalesce("cost", "known_cost"),
        mention=pl.when(col("detail") == 0).then(pl.coalesce("known_mention", "mention")).otherwise("mention"),
    )


def _as_lines(rows: pl.DataFrame) -> pl.DataFrame:
    has_its_own = (_status != 0) & (is_sale | (col("identity") != "") | (col("is_money_report") & (col("kind") == FEE)))
    lines = rows.with_columns(
        at=pl.when(is_sale).then("sold_at").otherwise("at"),
        status=pl.when(has_its_own).then(_status),
        is_numbered=is_numbered,
    ).sort("order_id", "kind", "at", maintain_order=True)
    # An order with a sale that counts is not cancelled, and its amount is that of the lines which share its fate.
    told = col("told_status")
    of_a_counted_sale = pl.when(is_sale & counts(_status)).then(_status).min().over("order_id")
    lines = lines.with_columns(
        order_status=pl.when(counts(told)).then(told).otherwise(pl.coalesce(of_a_counted_sale, told))
    )
    lines = lines.with_columns(status=pl.coalesce("status", "order_status"), position=pl.int_range(pl.len()))
    shares_its_fate = is_sale & (counts(_status) == counts(col("order_status")))
    lines = lines.with_columns(
        position=col("position") - col("position").first().over("order_id"),
        order_amount=pl.when(col("sold_at").is_not_null()).then(
            (col("amount") * shares_its_fate).sum().over("order_id")
        ),
    )
    return _with_what_sales_tell(lines)


def _with_what_sales_tell(lines: pl.DataFrame) -> pl.DataFrame:
    """A refund gives back its sale's cost, and a fee's cost is known if any of its order's is."""
    if lines.select(is_sale.all()).item():
        return lines.with_columns(sale_cost=pl.lit(None, pl.Int64), came_back=False)
    cost, is_refund = pl.when(is_sale).then("cost"), col("kind") == REFUND
    sold, returned = ((col("quantity") * which).sum().over("order_id") for which in (is_sale, is_refund))
    return lines.with_columns(
        sale_cost=pl.when(is_refund)
        .then(cost.max().over("order_id", "code"))
        .when(col("kind") == FEE)
        .then(cost.max().over("order_id")),
        came_back=(sold > 0) & (sold + returned <= 0),
    )
