"""What holds for every query over the seeded shop."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from bot.ask import Ask, Name
from bot.config import Tax
from bot.query.dimensions import DIMENSIONS, FILTERS
from bot.query.engine import run
from bot.query.metrics import DECLARED, METRICS, OF_DEMAND
from bot.query.query import Assumptions, Filter, Named, Query, Threshold
from bot.reports import run_ask
from bot.shop.catalogue import catalogue_of
from bot.shop.period import Period
from tests.query import reference
from tests.query.reference import OF_GOODS, OF_STOCK, SIGNS, WEEKDAYS, shown
from tests.query.trade import CHANNELS, COUPONS, FIRST_DAY, GOODS, LINES, REGIONS, TODAY
from tests.shops import NOW

NAMES = {
    **{name: sorted({goods.names[name] for goods in GOODS.values()} - {""}) for name in OF_GOODS},
    "channel": CHANNELS,
    "region": REGIONS,
    "coupon": COUPONS,
    "weekday": WEEKDAYS,
}
AVERAGES = [
    f"{name}_per_{span}" for name in ("revenue", "profit", "orders", "units", "ads") for span in ("day", "week")
]
FOR_EACH = [f"{name}_per_{one}" for name in ("revenue", "profit", "logistics") for one in ("unit", "order")]
# Those made of an estimate of demand are worked out on paper in tests/stock.
COUNTED = [name for name, metric in DECLARED.items() if metric.inputs.isdisjoint(OF_DEMAND)]
OF_SALES = [name for name in (*COUNTED, *AVERAGES, *FOR_EACH, "units_per_order") if name not in OF_STOCK]
SUMS = ("revenue", "gross", "refunds", "units", "commission", "fees", "payout", "cost", "profit")
PLAIN = Assumptions(NOW)
taxes = st.sampled_from([None, Tax("income", Decimal(6)), Tax("profit", Decimal("7.5"))])
vats = st.sampled_from([Decimal(0), Decimal(5), Decimal(22)])
assumptions = st.builds(Assumptions, st.just(NOW), taxes, st.integers(0, 30), st.integers(1, 90), vats)


def named(shop, dimension, name):
    return Named(name, frozenset(key for key, one in catalogue_of(shop).names[dimension].items() if one == name))


def scope_of(query):
    said = {keeps: [one for one in query.filters if one.keeps == keeps] for keeps in (True, False)}
    keep, leave_out = (tuple(Name(one.dimension, n.name) for one in said[keeps] for n in one.named) for keeps in said)
    return {"period": f"{query.period.first}..{query.period.last}", "keep": keep, "leave_out": leave_out}


def tried(times):
    """Shrinking a failed query would take minutes."""
    return settings(max_examples=times, phases=[Phase.generate], report_multiple_bugs=False)


@st.composite
def periods(draw, earliest=FIRST_DAY, longest=110):
    """At least a week, so that every weekday has a day."""
    days = draw(st.integers(8, min(longest, (TODAY - earliest).days + 1)))
    last = TODAY - timedelta(draw(st.integers(0, (TODAY - earliest).days + 1 - days)))
    return Period(last - timedelta(days - 1), last)


@st.composite
def filters(draw, shop, dimension):
    """It never leaves out every name."""
    names = st.lists(st.sampled_from(NAMES[dimension]), min_size=1, max_size=2, unique=True)
    chosen = tuple(named(shop, dimension, name) for name in draw(names))
    return Filter(dimension, chosen, keeps=draw(st.booleans()))


@st.composite
def scopes(draw, shop, dimensions=tuple(NAMES), days=None):
    chosen = draw(st.lists(st.sampled_from(dimensions), max_size=3, unique=True))
    return Query(draw(periods() if days is None else days), filters=tuple(draw(filters(shop, name)) for name in chosen))


def breakdowns(dimensions=(*NAMES, *(name for name in DIMENSIONS if name not in FILTERS))):
    return st.lists(st.sampled_from(dimensions), min_size=1, max_size=2, unique=True).map(tuple)


def as_shown(found, metrics):
    return {name: shown(found[name], METRICS[name].places) for name in metrics}


def names_of(row):
    return tuple(key.name for key in row.keys)


def test_the_reference_and_the_strategies_know_every_metric_and_filter():
    assert {*COUNTED} <= reference.figures(Query(Period(FIRST_DAY, TODAY)), PLAIN).keys()
    assert {*NAMES, "reason", "place"} == {*FILTERS}


@tried(100)
@given(st.data(), assumptions)
def test_every_total_equals_the_reference(opened, data, assumed):
    query = replace(data.draw(scopes(opened)), metrics=tuple(OF_SALES))
    assert run(opened, query, assumed).total == as_shown(reference.figures(query, assumed), OF_SALES)


def check_the_rows(shop, data, scope, by, metrics, assumed):
    lead = data.draw(st.sampled_from(metrics))
    if lead in AVERAGES:
        scope = replace(scope, period=Period(scope.period.first, min(scope.period.last, TODAY - timedelta(1))))
    # With few metrics a query may take a shortcut that all of them together would rule out.
    beside = data.draw(st.one_of(st.just(metrics), st.lists(st.sampled_from(metrics), max_size=2)))
    query = replace(scope, metrics=(lead,), by=by, beside_rows=tuple(beside))
    thresholds = []
    for name in data.draw(st.lists(st.sampled_from(metrics), max_size=2)):
        values = {as_shown(row, [name])[name] for row in reference.rows(query, assumed).values()}
        bound = data.draw(st.sampled_from(sorted(values - {None} | {Decimal(0)})))
        thresholds.append(Threshold(name, data.draw(st.sampled_from([*SIGNS])), bound))
    query = replace(query, thresholds=tuple(thresholds), order=data.draw(st.sampled_from([None, "top", "bottom"])))

    table, expected = run(shop, query, assumed), reference.rows(query, assumed)
    assert sorted(map(names_of, table.rows)) == sorted(expected)
    for row in table.rows:
        assert row.figures == as_shown(expected[names_of(row)], row.figures)
    if query.order:
        values = [row.figures[lead] for row in table.rows if row.figures[lead] is not None]
        assert values == sorted(values, reverse=query.order == "top")
    limit = data.draw(st.integers(1, 10))
    cut = run(shop, replace(query, limit=limit), assumed)
    assert (cut.rows, cut.matched) == (table.rows[:limit], len(expected))


@tried(150)
@given(st.data(), breakdowns(), assumptions)
def test_any_rows_equal_the_reference(opened, data, by, assumed):
    check_the_rows(opened, data, data.draw(scopes(opened)), by, OF_SALES, assumed)


@tried(60)
@given(st.data(), breakdowns((*OF_GOODS, "channel", "month")), assumptions)
def test_rows_from_the_sums_of_whole_months_equal_the_reference(opened, data, by, assumed):
    scope = data.draw(scopes(opened, (*OF_GOODS, "channel")))
    check_the_rows(opened, data, scope, by, [*SUMS, "margin", "ads", "average_price"], assumed)


@tried(50)
@given(st.data(), breakdowns(OF_GOODS), assumptions)
def test_stock_equals_the_reference(opened, data, by, assumed):
    scope = data.draw(scopes(opened, OF_GOODS))
    total = run(opened, replace(scope, metrics=OF_STOCK), assumed).total
    assert total == as_shown(reference.figures(scope, assumed), OF_STOCK)
    check_the_rows(opened, data, scope, by, [*OF_STOCK, "units"], assumed)


@tried(40)
@given(st.data())
def test_the_period_before_equals_the_reference_down_to_the_hour(opened, data):
    scope = data.draw(scopes(opened, days=periods(earliest=TODAY - timedelta(50), longest=40)))
    metrics = data.draw(st.sampled_from([SUMS, ("revenue", "orders", "customers")]))
    period, back = scope.period, timedelta(scope.period.days)
    before = Period(period.first - back, period.last - back, until=NOW.time() if period.last == TODAY else None)
    comparison = run(opened, replace(scope, metrics=metrics, compare="previous"), PLAIN).comparison
    assert comparison.period == before
    assert comparison.total == as_shown(reference.figures(replace(scope, period=before), PLAIN), comparison.total)


@tried(60)
@given(st.data(), breakdowns(), st.sampled_from(("revenue", "units", "fees", "payout")))
def test_the_parts_and_the_rest_add_up_to_the_total(opened, data, by, lead):
    query = replace(data.draw(scopes(opened)), metrics=(lead,), by=by)
    table = run(opened, query, PLAIN)
    assert sum(row.figures[lead] for row in table.rows) + table.rest == table.value
    if {*by} <= {*reference.CALENDAR}:
        assert table.rest == 0


@tried(60)
@given(st.data(), st.sampled_from([*NAMES]))
def test_kept_and_left_out_make_the_whole(opened, data, dimension):
    scope = data.draw(scopes(opened, [name for name in NAMES if name != dimension]))
    whole = replace(scope, metrics=("revenue", "gross", "refunds", "units", "commission"))
    one = data.draw(filters(opened, dimension))
    kept, left_out = (
        run(opened, replace(whole, filters=(*whole.filters, replace(one, keeps=keeps))), PLAIN).total
        for keeps in (True, False)
    )
    total = run(opened, whole, PLAIN).total
    assert all(kept[name] + left_out[name] == total[name] for name in whole.metrics)


@tried(30)
@given(periods(), st.sampled_from(("fees", "ads", "payout")))
def test_the_channels_and_the_charges_of_none_add_up_to_the_shop(opened, period, lead):
    table = run(opened, Query(period, (lead,), by=("channel",)), PLAIN)
    unassigned = [x for x in LINES if not x.channel and x.kind == "ads" and period.first <= x.at.date() <= period.last]
    charged = sum(x.spent for x in unassigned) * (-1 if lead == "payout" else 1)
    assert (sum(row.figures[lead] for row in table.rows) + charged, table.rest) == (table.value, charged)


@tried(60)
@given(st.data(), st.sampled_from(("statement", "unit_economics")), assumptions)
def test_a_statements_lines_add_up_to_the_kopeck(trade, opened, data, kind, assumed):
    scope = data.draw(scopes(opened, ("category", "channel", "region", "weekday")))
    lines = run_ask(Ask(kind, **scope_of(scope)), trade.snapshot, assumed).lines
    assume(lines)
    left = lines[0].amount
    for line in lines[1:]:
        if line.is_subtotal:
            assert line.amount == left
        else:
            left -= line.amount
        assert line.amount == shown(line.amount, 2)
        assert line.name != "rounding" or abs(line.amount) <= Decimal("0.05")
    assert lines[-1].is_subtotal


@tried(30)
@given(st.data(), st.sampled_from(("revenue", "payout", "profit", "net_profit")), assumptions)
def test_the_causes_of_a_change_add_up_to_it(trade, opened, data, lead, assumed):
    scope = data.draw(scopes(opened, ["channel"], periods(earliest=TODAY - timedelta(50), longest=40)))
    costed = Filter("product", (named(opened, "product", "Коврик"),), keeps=False)
    scope = replace(scope, filters=(*scope.filters, costed))
    found = run_ask(Ask("why", (lead,), **scope_of(scope)), trade.snapshot, assumed)
    change = found.table.comparison.changes.get(lead)
    assume(change)
    assert sum(found.parts.values()) == change.amount


@tried(30)
@given(st.data(), st.sampled_from(("fees", "other", "ads")))
def test_charges_by_reason_equal_the_reference(opened, data, lead):
    query = replace(data.draw(scopes(opened, ("channel", "product", "weekday"))), metrics=(lead,), by=("reason",))
    expected = {names: found[lead] for names, found in reference.rows(query, PLAIN).items()}
    assert {names_of(row): row.figures[lead] for row in run(opened, query, PLAIN).rows} == expected


@tried(30)
@given(periods(), st.sampled_from(("product", "variant", "category")))
def test_the_shares_of_common_charges_add_up_to_them(opened, period, dimension):
    goods = Filter("product", (), keeps=False)
    lines = [x for x in LINES if period.first <= x.at.date() <= period.last]
    untied = sum(x.spent for x in lines if not x.sku and x.kind != "expenses")
    in_all = run(opened, Query(period, ("shared_charges",), (goods,), by=(dimension,)), PLAIN)
    assert in_all.value == untied
    listed = sum(row.figures["shared_charges"] for row in in_all.rows)
    assert abs(listed + in_all.rest - untied) <= Decimal("0.01") * len(in_all.rows)
