"""How the snapshot stores money, time and statuses as integers."""

from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal, get_args

SCALE = 10_000
QUANTITY_SCALE = 1000
HOUR, DAY = 3600, 86_400
EPOCH = datetime(1970, 1, 1)
_EPOCH_ORDINAL = EPOCH.toordinal()

Status = Literal["new", "paid", "packing", "shipped", "delivered", "cancelled"]
STATUS_CODES: dict[Status, int] = {name: code for code, name in enumerate(get_args(Status), 1)}
STATUS_NAMES = {code: name for name, code in STATUS_CODES.items()}
IN_PROGRESS: tuple[Status, ...] = ("new", "paid", "packing", "shipped")
UNCOUNTED: tuple[Status, ...] = ("new", "cancelled")

SALE, REFUND, FEE = 0, 1, 2
FeeKind = Literal["commission", "logistics", "storage", "fines", "ads", "other"]
FEE_KINDS: tuple[FeeKind, ...] = get_args(FeeKind)
ExpenseKind = Literal[FeeKind, "expenses"]
# What a file may hold. `sales` is the orders themselves, and `fees` is what the channel takes from each sale, whether
# or not its kinds are known. `numbers` are the orders' numbers, and `times` their times of day.
# `shipping` tells a sent order from an unsent one.
Facet = Literal[
    ExpenseKind, "sales", "fees", "numbers", "times", "customers", "regions", "coupons", "cancellations", "shipping"
]
FACETS: tuple[Facet, ...] = get_args(Facet)
FEE_FACETS: tuple[Facet, ...] = ("fees", *FEE_KINDS)

DEFAULT_CURRENCY = "RUB"
DEFAULT_CHANNEL = "shop"
CASH_CHANNEL = "cash"  # of the sales that notes tell of. It has no files, so it is never late and lacks no day


def rounded(value: Decimal, places: int) -> Decimal:
    # Adding zero turns a negative zero into a plain one.
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0


def money(stored: int, per: int = 1) -> Decimal:
    """A stored amount as it is shown, optionally divided by a count."""
    return rounded(Decimal(stored) / (SCALE * per), 2)


def whole_money(stored: float) -> Decimal:
    """For an estimate, whose kopecks would be false precision."""
    return rounded(Decimal(stored) / SCALE, 0)


def percent(part: int | Decimal, whole: int | Decimal) -> Decimal | None:
    return rounded(Decimal(part) * 100 / whole, 1) if whole > 0 else None


def day_number(day: date) -> int:
    return day.toordinal() - _EPOCH_ORDINAL


def to_date(number: int) -> date:
    return date.fromordinal(number + _EPOCH_ORDINAL)


def wall_seconds(moment: datetime) -> int:
    return (moment.toordinal() - _EPOCH_ORDINAL) * DAY + moment.hour * HOUR + moment.minute * 60 + moment.second


def to_moment(seconds: int) -> datetime:
    return EPOCH + timedelta(seconds=seconds)
