"""Finds the stored things that a table repeats, where their orders' numbers settle it."""

import polars as pl
from polars import col

from bot.ledger.pairing import NO_PAIRS, is_among, paired, unpaired
from bot.ledger.rows import BASKET, is_sale
from bot.ledger.sources import Source
from bot.shop.stored import DAY, REFUND

_SAME_ROW = ("order_id", "kind", "what")


def repeated(new: pl.DataFrame, stored: pl.DataFrame, rows: pl.DataFrame, source: Source) -> pl.DataFrame:
    """Pairs of things. A stored one has its source's `reach_first` and `reach_last`; `rows` are of both sides."""
    new, stored = new.filter("is_numbered"), stored.filter("is_numbered", ~col("is_lost"))
    is_basket, (first, last) = col("slot") == BASKET, source.reach
    twins = stored.filter(is_basket).select("order_id", twin="key").unique("order_id")
    baskets = new.filter(is_basket).join(twins, "order_id").select("key", "twin")
    new, stored = new.filter(~is_basket), stored.filter(~is_basket)
    pairs = paired(new, stored, (*_SAME_ROW, "at", "worth"))
    # Two reports of different weeks may each charge for one order and day, so another sum is no correction there.
    overlapping = stored.filter(col("reach_first") <= last, col("reach_last") >= first)
    pairs = pl.concat([pairs, paired(unpaired(new, pairs, "key"), unpaired(overlapping, pairs, "twin"), _SAME_ROW)])
    moved = NO_PAIRS if source.is_money_report else _moved_refunds(new, stored, pairs, rows, source)
    return pl.concat([baskets, pairs, moved])


def _moved_refunds(
    new: pl.DataFrame, stored: pl.DataFrame, pairs: pl.DataFrame, rows: pl.DataFrame, source: Source
) -> pl.DataFrame:
    """Stored refunds that are in the table under another date, where the files show that there are not two."""
    is_refund, goods = (col("kind") == REFUND) & col("is_plain"), ["order_id", "code"]
    new, stored = unpaired(new, pairs, "key").filter(is_refund), stored.filter(is_refund)
    candidates = new.join(unpaired(stored, pairs, "twin"), [*goods, "amount"], suffix="_stored")
    if candidates.is_empty():
        return NO_PAIRS
    sold = rows.filter(is_sale).group_by(*goods, "source").agg(sold=col("quantity").sum()).group_by(goods).max()
    refunds = pl.concat([new.select(*goods, "quantity"), stored.unique("key").select(*goods, "quantity")])
    balance = refunds.group_by(goods).agg(returned=-col("quantity").sum()).join(sold.drop("source"), goods, "left")
    is_one_refund = (
        col("at_stored").is_between(*source.reach)
        | col("at").is_between("reach_first", "reach_last")
        | (col("returned") > col("sold")).fill_null(False)
    )
    found = candidates.join(balance, goods).filter(is_one_refund).sort((col("at") - col("at_stored")).abs(), "key")
    pairs = found.select("key", twin="key_stored")
    return pairs.unique("key", keep="first", maintain_order=True).unique("twin", keep="first")


def told_again(new: pl.DataFrame, stored: pl.DataFrame, source: Source) -> pl.Series:
    """The keys of a coarse source's charges that the table tells of in full. They are known by their sums alone."""
    stored = stored.filter("is_lost")
    if stored.is_empty():
        return NO_PAIRS["twin"]
    order = col("order_id") * col("is_numbered")
    new = new.filter(~col("is_numbered") | (col("slot") != BASKET)).with_columns(order=order)
    stored, place = stored.with_columns(order=order), ("channel", "order", "day")
    twins = paired(new, stored, (*place, "kind", "amount", "fee"))
    gone, told = [twins["twin"]], len(new)
    new, stored = unpaired(new, twins, "key"), unpaired(stored, twins, "twin")
    # One row with several kinds of fee comes again as a row for each.
    both = (
        new.group_by(place)
        .agg(col("amount", "fee").sum())
        .join(stored.group_by(place).agg(col("amount", "fee").sum()), [*place, "amount", "fee"])
    )
    gone.append(stored.join(both, place, "semi")["key"])
    new, stored = new.join(both, place, "anti"), stored.join(both, place, "anti")
    # A charge may have been stored with no order at all.
    own_days = col("day").is_between(source.first_at // DAY, source.last_at // DAY)
    loose = paired(new, stored.filter(own_days, order=0), ("channel", "day", "amount", "fee"))
    gone.append(loose["twin"])
    if 2 * (len(new) - len(loose)) <= told:  # it is a report that was stored, and the rest are corrections
        new, stored = unpaired(new, loose, "key"), stored.filter(~is_among(loose["twin"]))
        gone.append(paired(new, stored, (*place, "kind", "code"))["twin"])
    return pl.concat(gone)
