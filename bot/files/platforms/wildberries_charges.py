"""What a Wildberries report charges or makes good besides a sale's commission, each with its reason."""

from collections.abc import Iterator

import polars as pl
from polars import col

from bot.files.choices import FEE_ROW
from bot.files.expense_kinds import fee_kind
from bot.files.lines import lines_of
from bot.files.reading.sheet import Sheet
from bot.files.reading.values import ColumnReader, mapped
from bot.shop.stored import FEE, FeeKind

_COMPENSATION = r"компенсаци|оплата (?:брака|потерянного|ущерба)|авансовая оплата"
WITH_A_PRICE = rf"{_COMPENSATION}|возмещение|эквайринг|^{FEE_ROW}$"  # operations that name a price and sell nothing
CHARGES: dict[str, FeeKind] = {
    "logistics": "logistics",
    "storage": "storage",
    "fines": "fines",
    **dict.fromkeys(("deductions", "acceptance", "corrections", "early_payment", "loyalty", "points"), "other"),
}


def charges_in(sheet: Sheet, rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """A line for each column that charges anything. On a sale's own row, the column's name is the reason."""
    is_charge, is_return = col("kind") == FEE, col("document") == "возврат"
    rows = rows.with_columns(
        pl.when(is_return).then(-col("loyalty", "points").abs()).otherwise(col("loyalty", "points")).name.keep(),
        col("early_payment").abs(),
        logistics=pl.when(col("operation").str.contains("сторно")).then(-col("logistics").abs()).otherwise("logistics"),
        why=pl.when(is_charge).then(pl.coalesce("reason", "operation_name")),
    )
    yield _payments(rows.filter(is_charge, col("payout") != 0))
    yield from _in_unknown_columns(sheet, rows)
    for field, kind in CHARGES.items():
        if (charged := rows.filter(col(field) != 0)).is_empty():
            continue
        reason = col("why").fill_null(sheet.columns[field].title)
        identity = pl.when(is_charge).then("identity").otherwise(col("identity") + f" {field}")
        lines = lines_of(charged, "status", kind=FEE, reason=reason, identity=identity, **{kind: col(field)})
        yield _with_advertising_apart(lines) if field == "deductions" else lines


def _payments(rows: pl.DataFrame) -> pl.DataFrame:
    """Money with no sale: a corrected commission, or what Wildberries makes good."""
    is_commission = col("is_on_goods") | col("operation").str.contains("эквайринг")
    return lines_of(
        rows,
        *("kind", "status", "identity"),
        reason=col("operation_name"),
        commission=-col("payout") * is_commission,
        other=-col("payout") * ~is_commission,
        is_compensation=~is_commission & col("operation").str.contains(_COMPENSATION),
        is_unrecognised=~is_commission & ~col("operation").str.contains(WITH_A_PRICE),
    )


def _with_advertising_apart(deductions: pl.DataFrame) -> pl.DataFrame:
    kinds = mapped(deductions["reason"], fee_kind, pl.String)
    is_ads = kinds.eq_missing("ads")
    return deductions.with_columns(
        ads=col("other") * is_ads, other=col("other") * ~is_ads, is_unrecognised=kinds.is_null()
    )


def _in_unknown_columns(sheet: Sheet, rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """A new charge comes as an operation with a column of its own, which is filled where no known one is."""
    is_unexplained = (col("kind") == FEE) & pl.all_horizontal(col("payout", *CHARGES) == 0)
    is_unexplained &= ~col("is_on_goods") & ~col("operation").str.contains(f"{WITH_A_PRICE}|логистик|доставк")
    for place in sheet.unread.sums() if rows.filter(is_unexplained).height else ():
        amounts = ColumnReader("other", "money", sheet.readers).read(rows["cells"].struct.field(str(place))).values[0]
        charged = rows.with_columns(amounts).filter(col("other") != 0)
        if charged.filter(~is_unexplained | (col("other") < 0)).is_empty():
            sheet.unread.take_over(place, charged["cells"])
            yield lines_of(charged, "kind", "status", "identity", "other", reason=col("why"), is_unrecognised=True)
