"""A row of a plain sales table, and the money that it comes to."""

from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated

from bot.files.reading.columns import Column
from bot.files.refusals import BadCell
from bot.files.rows import UNKNOWN, Fees
from bot.shop.stored import SCALE

Money = int | None
# Keeps any sum of a file's lines far inside 64 bits.
LARGEST_LINE = 10**11 * SCALE
MONEY_FIELDS = ("price", "net_price", "amount", "gross")
_CENT = SCALE // 100


class Row:
    order: Annotated[str, Column("code")]
    date: Annotated[int | None, Column("moment")]
    time: Annotated[int | None, Column("clock")]
    sku: Annotated[str, Column("code")]
    name: Annotated[str, Column("text")]
    category: Annotated[str, Column("label")]
    quantity: Annotated[float | None, Column("quantity")]
    price: Annotated[Money, Column("money")]
    net_price: Annotated[Money, Column("money")]
    gross: Annotated[Money, Column("money")]
    amount: Annotated[Money, Column("money")]
    discount: Annotated[int | Decimal | None, Column("money_or_percent")]
    unit_discount: Annotated[Money, Column("money")]
    discount_percent: Annotated[Decimal | None, Column("percent")]
    discount_share: Annotated[Decimal | None, Column("share")]
    order_discount: Annotated[Money, Column("money")]
    second_discount: Annotated[Money, Column("money")]
    order_total: Annotated[Money, Column("money")]
    order_fee: Annotated[Money, Column("money")]
    tax: Annotated[Money, Column("money")]
    shipping: Annotated[Money, Column("money")]
    cost: Annotated[Money, Column("money")]
    line_cost: Annotated[Money, Column("money")]
    fee: Annotated[int | Decimal | None, Column("money_or_percent")]
    fee_percent: Annotated[Decimal | None, Column("percent")]
    fee_share: Annotated[Decimal | None, Column("share")]
    second_fee: Annotated[Money, Column("money")]
    logistics: Annotated[Money, Column("money")]
    storage: Annotated[Money, Column("money")]
    fines: Annotated[Money, Column("money")]
    ads: Annotated[Money, Column("money")]
    kind: Annotated[str, Column("status")]
    status: Annotated[str, Column("status")]
    second_status: Annotated[str, Column("status")]
    remark: Annotated[str, Column("remark")]
    cancelled: Annotated[bool | int | None, Column("flag_or_moment")]
    returned: Annotated[bool | int | None, Column("flag_or_moment")]
    returned_units: Annotated[float | None, Column("quantity")]
    refunded: Annotated[Money, Column("money")]
    customer: Annotated[int, Column("customer")]
    channel: Annotated[str, Column("label")]
    region: Annotated[str, Column("region")]
    coupon: Annotated[str, Column("label")]
    currency: Annotated[str, Column("currency")]


def times(money: int, factor: float | Decimal) -> int:
    if isinstance(factor, int):
        return money * factor
    return int((money * Decimal(str(factor))).to_integral(ROUND_HALF_UP))


def has_money(row: Row) -> bool:
    return (row.price, row.net_price, row.amount, row.gross) != (None,) * len(MONEY_FIELDS)


def is_negative(row: Row) -> bool:
    return any(figure and figure < 0 for figure in (row.quantity, row.price, row.net_price, row.gross, row.amount))


def net_and_discount(row: Row, units: float) -> tuple[int, int]:
    """Without signs. A row may give any two of its gross, its net and its discount; all three must agree."""
    gross, net = _of_the_line(row.gross, row.price, units), _of_the_line(row.amount, row.net_price, units)
    off = _discount(row, units, gross, net) + abs(row.second_discount or 0)
    if net is None:
        net = (gross or 0) - off
        if net < 0:
            raise BadCell("discount_too_big", "discount")
    elif gross is not None and units and abs(gross - off - net) > _rounding(net, units):
        if off or net > gross:
            raise BadCell("disagree", "amount" if row.amount is not None else "net_price", Decimal(net) / SCALE)
        off = gross - net
    if net + off > LARGEST_LINE:
        raise BadCell("too_large", "quantity")
    not_for_goods = abs(row.tax or 0) + abs(row.shipping or 0)
    if not_for_goods > net:
        raise BadCell("too_large", "shipping" if row.shipping else "tax")
    return net - not_for_goods, off


def _of_the_line(whole: Money, each: Money, units: float) -> Money:
    if whole is not None:
        return abs(whole)
    return None if each is None else times(abs(each), units)


def _rounding(net: int, units: float) -> float:
    """A price may be rounded to a cent, and the line's sum to a whole."""
    return max(_CENT * max(1, units), 0 if net % SCALE else SCALE / 2)


def _discount(row: Row, units: float, gross: Money, net: Money) -> int:
    if isinstance(row.discount, int) and row.discount:
        return abs(row.discount)
    if row.unit_discount:
        return times(abs(row.unit_discount), units)
    percent = row.discount or row.discount_percent or row.discount_share
    if percent and gross is not None:
        return times(gross, Decimal(percent) / 100)
    return times(net or 0, Decimal(percent) / (100 - percent)) if percent and percent < 100 else 0


def unit_cost(row: Row, units: float) -> int:
    if row.line_cost is not None and units:
        return times(abs(row.line_cost), 1 / Decimal(str(units)))
    if row.cost is None:
        return UNKNOWN
    if not 0 <= row.cost * max(1, units) <= LARGEST_LINE:
        raise BadCell("too_large", "cost")
    return row.cost


def fees_of(row: Row, net: int, sign: int) -> Fees:
    """`net` has the line's sign, so a fee in percent comes back with a refund. `sign` is −1 where fees have a minus."""
    percent = row.fee if isinstance(row.fee, Decimal) else row.fee_percent or row.fee_share
    commission = times(net, percent / 100) if percent else sign * int(row.fee or 0)
    commission += sign * (row.second_fee or 0)
    return Fees(commission, *(sign * (fee or 0) for fee in (row.logistics, row.storage, row.fines, row.ads)))
