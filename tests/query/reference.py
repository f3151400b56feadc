"""docs/metrics.md worked out row by row over the seeded shop, with none of the engine's code."""

import operator
from collections import Counter, defaultdict
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from itertools import product
from types import SimpleNamespace

from tests.query.trade import CHANNELS, CHARGES, COMPENSATION, GOODS, LINES, TODAY, UNNAMED

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
CALENDAR = ("day", "week", "month", "weekday")
OF_GOODS = ("product", "variant", "category", "size", "colour", "brand")
OF_STOCK = ("stock", "stock_value", "unvalued_products", "on_the_way")
SIGNS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}
KINDS = ("commission", *CHARGES)
_COUNTED = ("paid", "packing", "shipped", "delivered")
_SIGNED = ("revenue", "units", "profit", "margin", "markup", "unit_profit", "discount_room", "net_profit")
_SIGNED += ("net_profit_at_most", "full_profit", "vat", "income", "tax", "tax_at_most")
_NUMERATORS = {"discounts_percent": "discounts"}
_SALES = sorted((x for x in LINES if x.quantity > 0 and x.status in _COUNTED), key=lambda x: x.at)
_FIRST_ORDER = {x.customer: x.order for x in reversed(_SALES)}
_LATEST_ORDER = {x.customer: x.order for x in _SALES if x.customer}
_KEPT_ORDERS = {x.order for x in _SALES if sum(y.quantity for y in LINES if y.order == x.order) > 0}


def shown(value, places):
    return None if value is None else Decimal(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def _over(part, whole, places):
    return shown(Decimal(part) / whole, places) if part is not None and whole > 0 else None


def _percent(part, whole):
    return None if part is None else _over(100 * part, whole, 1)


def key_of_day(day, dimension):
    monday = day - timedelta(day.weekday())
    return {"day": str(day), "week": str(monday), "month": f"{day:%Y-%m}", "weekday": WEEKDAYS[day.weekday()]}[
        dimension
    ]


def key_of(line, dimension):
    """Empty where the line has none."""
    if dimension in CALENDAR:
        return key_of_day(line.at.date(), dimension)
    if dimension in OF_GOODS:
        return line.sku and GOODS[line.sku].names[dimension]
    if dimension == "hour":
        return line.order and f"{line.at:%H}:00"
    return _LATEST_ORDER.get(line.customer, "") if dimension == "customer" else getattr(line, dimension)


def _passes(key, one):
    return (key in [named.name for named in one.named]) == one.keeps


def _takes_in(line, one):
    has_a_place = {"channel": line.channel, "weekday": True}.get(one.dimension, line.sku)
    return has_a_place and _passes(key_of(line, one.dimension), one)


def _lines(query):
    end = datetime.combine(query.period.last, query.period.until or time.max)
    lines = (x for x in LINES if query.period.first <= x.at.date() and x.at <= end)
    return [x for x in lines if all(_takes_in(x, one) for one in query.filters)]


def _days(query, keys=()):
    days = (query.period.first + timedelta(step) for step in range(query.period.days))
    weekdays = [one for one in query.filters if one.dimension == "weekday"]
    return [
        day
        for day in days
        if all(_passes(key_of_day(day, "weekday"), one) for one in weekdays)
        and all(key_of_day(day, name) == key for name, key in keys if name in CALENDAR)
    ]


def _goods(query, keys=()):
    return [
        sku
        for sku, goods in GOODS.items()
        if not goods.is_service
        and all(_passes(goods.names[one.dimension], one) for one in query.filters if one.dimension in OF_GOODS)
        and all(goods.names[name] == key for name, key in keys if name in OF_GOODS)
    ]


def _of_sales(placed):
    lines = [x for x in placed if x.order and x.status in _COUNTED]
    sold, returned = [x for x in lines if x.quantity > 0], [x for x in lines if x.quantity < 0]
    sales, discounts, refunds = (
        sum(x.amount for x in sold),
        sum(x.discount for x in sold),
        -sum(x.amount for x in returned),
    )
    sold_units, returned_units = sum(x.quantity for x in sold), -sum(x.quantity for x in returned)
    statuses = {x.order: x.status for x in placed if x.quantity > 0}
    delivered, cancelled = (
        {order for order in statuses if statuses[order] == one} for one in ("delivered", "cancelled")
    )
    buyers, orders = [x for x in sold if x.customer], len({x.order for x in sold})
    customers = {x.customer for x in buyers}
    repeating = {x.customer for x in buyers if x.order != _FIRST_ORDER[x.customer]}
    uncosted = _percent(sum(x.amount for x in sold if GOODS[x.sku].cost is None), sales)
    return {
        "revenue": sales - refunds,
        "paid": sales - refunds - sum(x.points for x in lines),
        "points": sum(x.points for x in lines),
        "gross": sales + discounts,
        "discounts": discounts,
        "sales": sales,
        "refunds": refunds,
        "orders": orders,
        "units": sold_units - returned_units,
        "sold_units": sold_units,
        "returned_units": returned_units,
        "average_order": _over(sales, orders, 2),
        "average_price": _over(sales, sold_units, 2),
        "return_rate": _percent(returned_units, sold_units),
        "refunds_percent": _percent(refunds, sales),
        "discounts_percent": _percent(discounts, sales + discounts),
        "no_cost_percent": uncosted,
        "cancelled_orders": len(cancelled),
        "cancel_rate": _percent(len(cancelled), len(statuses)),
        "buyout_rate": _percent(len(delivered & _KEPT_ORDERS), len(delivered) + len(cancelled)),
        "customers": len(customers),
        "new_customers": len({x.customer for x in buyers if x.order == _FIRST_ORDER[x.customer]}),
        "repeat_customers": len(repeating),
        "repeat_rate": _percent(len(repeating), len(customers)),
    }


def _vat(lines, assumed):
    sold_for = sum(x.amount for x in lines if x.status in _COUNTED)
    return shown(sold_for * assumed.vat / (100 + assumed.vat), 2)


def _compensations(lines):
    return -sum(x.spent for x in lines if x.told_as == COMPENSATION)


def _lacks_a_cost(lines):
    return any(x.order and x.status in _COUNTED and GOODS[x.sku].cost is None for x in lines)


def _before_tax(lines, assumed):
    lines = [x for x in lines if x.status in _COUNTED]
    cost = sum((GOODS[x.sku].cost or 0) * x.quantity for x in lines if x.order)
    return sum(x.amount - x.spent for x in lines) - cost - _vat(lines, assumed)


@cache
def _owed_by(end, assumed):
    """The tax on profit from 1 January to this moment, and whether a cost is lacking."""
    year = [x for x in LINES if x.at.year == end.year and x.at <= end]
    owed = max(0, shown(_before_tax(year, assumed) * assumed.tax.percent / 100, 2))
    if (end.month, end.day) == (12, 31):
        income = sum(x.amount for x in year if x.status in _COUNTED) + _compensations(year) - _vat(year, assumed)
        owed = max(owed, shown(income / 100, 2))
    return owed, _lacks_a_cost(year)


def _years_tax(query, days, assumed):
    growth, lacks = 0, False
    for day in days:
        until = query.period.until if day == query.period.last else None
        owed, lacks_by_then = _owed_by(datetime.combine(day, until or time.max), assumed)
        eve = datetime.combine(day - timedelta(1), time.max)
        growth += owed - (_owed_by(eve, assumed)[0] if eve.year == day.year else 0)
        lacks |= lacks_by_then
    return growth, lacks


def _of_tax(query, lines, keys, found, assumed):
    tax, vat, before_tax = assumed.tax, _vat(lines, assumed), _before_tax(lines, assumed)
    dimensions = {*(name for name, _ in keys), *(one.dimension for one in query.filters)}
    income, lacks = found["revenue"] + _compensations(lines) - vat, _lacks_a_cost(lines)
    falls = found["revenue"] - (found["commission"] or 0) - vat
    taxed, is_known = 0, True
    if tax and tax.base == "income":
        taxed = shown(max(0, income) * tax.percent / 100, 2)
        falls -= shown((found["revenue"] - vat) * tax.percent / 100, 2)
    elif tax and dimensions <= {*CALENDAR}:
        taxed, lacked = _years_tax(query, _days(query, keys), assumed)
        is_known = not (lacks or lacked)
    elif tax:
        taxed, is_known = shown(max(0, before_tax) * tax.percent / 100, 2), not lacks
    at_most = before_tax - (taxed if is_known else 0)
    lacks |= found["profit"] is None
    stays = None if lacks else found["cost"] + found["fees"] - (found["commission"] or 0)
    return {
        "vat": vat if assumed.vat else None,
        "income": income,
        "tax": taxed if tax and is_known else None,
        "tax_at_most": taxed if tax else None,
        "net_profit": at_most if is_known and not lacks and (tax or found["expenses"] is not None) else None,
        "net_profit_at_most": at_most,
        "discount_room": None if lacks else _percent(falls - stays, falls),
    }


@cache
def _by_channel(period, filters, keys):
    revenue, untied = Counter(), Counter()
    for x in _lines(SimpleNamespace(period=period, filters=filters)):
        if all(key_of(x, name) == key for name, key in keys):
            revenue[x.channel] += x.amount * (x.status in _COUNTED)
            untied[x.channel] += x.spent * (not x.sku and x.kind != "expenses")
    return revenue, untied


def _shared_charges(query, lines, keys):
    """Each of the lines takes its part, by revenue, of what its channel was charged with no product named."""
    wide = (*CALENDAR, "channel")
    if all(name in wide for name in (*(name for name, _ in keys), *(one.dimension for one in query.filters))):
        return 0
    filters = tuple(one for one in query.filters if one.dimension in wide)
    revenue, untied = _by_channel(query.period, filters, tuple(key for key in keys if key[0] in wide))
    own = Counter()
    for x in lines:
        own[x.channel] += x.amount * (x.status in _COUNTED)
    selling = [channel for channel in revenue if revenue[channel] > 0]
    left_over = sum(amount for channel, amount in untied.items() if channel not in selling)
    in_all = sum(revenue[channel] for channel in selling)
    return shown(sum(own[one] * (untied[one] / revenue[one] + Decimal(left_over) / in_all) for one in selling), 4)


def _of_spending(placed, sales, dimensions):
    lines = [x for x in placed if x.status in _COUNTED]
    spent = {kind: sum(x.spent for x in lines if x.kind == kind) for kind in (*KINDS, "expenses")}
    fees, revenue = sum(spent[kind] for kind in KINDS), sales["revenue"]
    of_orders = [x for x in lines if x.order]
    costed = [x for x in of_orders if GOODS[x.sku].cost is not None]
    cost = sum(GOODS[x.sku].cost * x.quantity for x in costed)
    charges = sum(x.spent for x in lines if not x.order and x.kind != "expenses")
    profit = sum(x.amount - x.spent for x in costed) - cost - charges
    has_profit = costed or not of_orders
    whole_profit = profit if len(costed) == len(of_orders) else None
    # Under a product or a region, finding no charge does not mean that there was none.
    known = {"commission", *CHARGES} if dimensions <= {*CALENDAR, "channel"} else {"commission"}
    known |= {"expenses"} if dimensions <= {*CALENDAR} else set()
    unnamed, compensations = sum(x.spent for x in lines if x.told_as == UNNAMED), _compensations(lines)
    surely_none = known & {"expenses"} if unnamed else known
    told = {kind: amount if amount or kind in surely_none else None for kind, amount in spent.items()}
    charged = sum(x.spent for x in lines if x.kind == "commission" and x.spent > 0)
    return told | {
        "fees": fees,
        "unsorted_fees": 0,
        "fees_share": _percent(fees, revenue),
        "commission_share": _percent(told["commission"], revenue),
        "commission_rate": None if told["commission"] is None else _percent(charged, sales["sales"]),
        **{f"{kind}_share": _percent(told[kind], revenue) for kind in ("logistics", "storage", "fines", "other")},
        "unnamed_fees": unnamed,
        "compensations": compensations if compensations or "other" in known else None,
        "markup": None if whole_profit is None else _percent(revenue - cost, cost),
        "ad_share": _percent(told["ads"], revenue),
        "payout": revenue - fees,
        "cost": cost if has_profit else None,
        "profit": profit if has_profit else None,
        "margin": _percent(whole_profit, revenue),
        "unit_profit": _over(whole_profit, sales["units"], 2),
        "unit_cost": None if whole_profit is None else _over(cost, sales["units"], 2),
    }


def _of_stock(skus):
    stock = {sku: GOODS[sku].stock for sku in skus if GOODS[sku].stock is not None}
    if not stock:
        return dict.fromkeys(OF_STOCK)
    values = [held * GOODS[sku].cost for sku, held in stock.items() if GOODS[sku].cost is not None]
    return {
        "stock": sum(stock.values()),
        "stock_value": sum(values) if values else None,
        "unvalued_products": len(stock) - len(values),
        "on_the_way": None,  # no purchase was told of
    }


def figures(query, assumed, lines=None, keys=()):
    """Of the whole query, or of the row with these lines and keys. Every metric, and its averages."""
    dimensions = {*(name for name, _ in keys), *(one.dimension for one in query.filters)}
    lines, days = _lines(query) if lines is None else lines, len(_days(query, keys))
    sales = _of_sales(lines)
    last_sale = max((x.at.date() for x in lines if x.quantity > 0 and x.status in _COUNTED), default=None)
    found = sales | _of_spending(lines, sales, dimensions)
    found |= _of_tax(query, lines, keys, found, assumed)
    found["shared_charges"] = _shared_charges(query, lines, keys)
    has_every_cost = found["profit"] is not None and not _lacks_a_cost(lines)
    found["full_profit"] = found["profit"] - found["shared_charges"] if has_every_cost else None
    for name in ("revenue", "profit", "logistics"):
        total = found[name] if has_every_cost or name != "profit" else None
        found |= {f"{name}_per_{one}": _over(total, found[f"{one}s"], 2) for one in ("unit", "order")}
    found["units_per_order"] = _over(found["units"], found["orders"], 1)
    found["idle_days"] = last_sale and (query.period.last - last_sale).days
    found |= _of_stock(_goods(query, keys))
    for name in ("revenue", "profit", "orders", "units", "ads"):
        places = 1 if name in ("orders", "units") else 2
        week = None if found[name] is None else 7 * found[name]
        found |= {f"{name}_per_day": _over(found[name], days, places), f"{name}_per_week": _over(week, days, places)}
    return found


def _every_key(query):
    """The rows that exist though no line has them."""
    if query.by == ("hour",):
        return {(f"{hour:02}:00",) for hour in range(24)}
    if {*query.by} <= {*OF_GOODS}:
        keys = {tuple(GOODS[sku].names[dimension] for dimension in query.by) for sku in _goods(query)}
        return set(filter(all, keys))
    if not {*query.by} <= {*CALENDAR, "channel"}:
        return set()
    filters = [one for one in query.filters if one.dimension == "channel"]
    channels = [name for name in CHANNELS if all(_passes(name, one) for one in filters)]
    return {
        tuple(channel if name == "channel" else key_of_day(day, name) for name in query.by)
        for day, channel in product(_days(query), channels)
    }


def _is_unfinished(query, keys):
    edges = {query.period.first - timedelta(1), query.period.last + timedelta(1), TODAY}
    return any(key_of_day(day, name) == key for name, key in keys if name in ("day", "week", "month") for day in edges)


def _is_listed(query, keys, lines, found):
    value, by = found[query.lead], {*query.by}
    if any(found[name] is None or not SIGNS[sign](found[name], bound) for name, sign, bound in query.thresholds):
        return False
    if query.order is None and by <= {*CALENDAR, "channel", "hour"}:
        return True
    if (query.order == "bottom" and _is_unfinished(query, keys)) or (value is None and not query.thresholds):
        return False
    seeks_little = query.order == "bottom" or any(sign in ("<", "<=", "=") for _, sign, _ in query.thresholds)
    if query.lead in OF_STOCK or (seeks_little and by <= {*CALENDAR, *OF_GOODS, "channel", "hour"}):
        return True
    counted = [x for x in lines if x.order and x.status in _COUNTED]
    summed = query.lead.partition("_per_")[0]
    value = value if value is None else found[_NUMERATORS.get(summed, summed)]
    # a small average or ratio is shown as 0.0, and is not nothing
    if summed in _SIGNED:
        return bool(value or counted)
    return bool(value or any(x.quantity > 0 for x in counted)) if seeks_little else value != 0


def rows(query, assumed):
    """The figures of each row by its names, before any order or limit."""
    groups = defaultdict(list, {names: [] for names in _every_key(query)})
    for line in _lines(query):
        names = tuple(key_of(line, name) for name in query.by)
        is_a_service = line.sku and GOODS[line.sku].is_service
        if all(names) and not (is_a_service and {*query.by} & {*OF_GOODS}):
            groups[names].append(line)
    listed = {}
    for names, lines in groups.items():
        keys = tuple(zip(query.by, names, strict=True))
        found = figures(query, assumed, lines, keys)
        if _is_listed(query, keys, lines, found):
            listed[names] = found
    return listed
