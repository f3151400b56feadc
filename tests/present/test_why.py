"""The causes of a change, on shops whose parts can be worked out on paper."""

from decimal import Decimal

import pytest

from bot.agent import answer_asks
from bot.ask import Ask
from tests.present.reading import daily, report, told


def months(empty, january, february):
    """Each is the lines of a day's one order: a code, a quantity and a price."""
    for first, last, lines in (("2026-01-01", "2026-01-31", january), ("2026-02-01", "2026-02-28", february)):
        days = daily(first, last, 0).splitlines()[1:]
        rows = [f"{line.rsplit(',', 4)[0]},{sku},{units},{price}" for line in days for sku, units, price in lines]
        empty.load("\n".join(["order,date,sku,quantity,price", *rows]))
    return empty


@pytest.mark.parametrize(
    ("february", "parts", "cause"),
    [
        ([("A", 1, 100), ("B", 1, 300)], {"basket": -400}, "снижение числа штук в заказе с 4 до 2: −400 ₽"),
        ([("A", 2, 100), ("B", 2, 250)], {"prices": -100}, "снижение цен на те же товары, с учётом скидок: −100 ₽"),
        ([("A", 3, 100), ("B", 1, 300)], {"mix": -200}, "чаще брали то, что дешевле: −200 ₽"),
    ],
)
def test_the_average_order_has_three_causes(empty, february, parts, cause):
    shop = months(empty, [("A", 2, 100), ("B", 2, 300)], february)
    assert report(shop, analysis="why", metric="average_order").parts == parts
    assert f"• {cause}" in told(shop, analysis="why", metric="average_order")


def test_the_margin_goes_by_each_lines_share_of_revenue(whole):
    found = report(whole, analysis="why", metric="margin")
    # Logistics took 1,500 of 93,000 and then 3,500 of 84,000.
    assert found.parts["logistics"] == Decimal("-2.6")
    assert sum(found.parts.values()) == found.table.comparison.changes["margin"].amount


def test_another_ratio_shows_both_of_its_sides(whole):
    lines = told(whole, analysis="why", metric="logistics_share")
    assert "• логистика: с 1 500 ₽ до 3 500 ₽" in lines and "• выручка: с 93 000 ₽ до 84 000 ₽" in lines


async def test_charges_with_no_order_do_not_hide_the_orders_behind_revenue(demo, agent):
    (found,) = (await answer_asks("?", (Ask("why"),), [], agent())).reports
    assert found.parts.keys() == {"orders", "average_order", "refunds"}
    assert (found.table.period.first.day, found.table.period.last.day) == (9, 15)
