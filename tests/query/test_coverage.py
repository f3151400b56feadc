"""A true sum must not mislead: what the data covers holds for every figure and every change."""

import pytest

from tests.present.reading import daily, told
from tests.query.asking import said

COSTS = "sku,cost\nA,400\n"


def load(shop, *files):
    for file in files:
        shop.load(file)


def test_a_late_channel_is_no_collapse(empty):
    site = daily("2026-02-01", "2026-03-16", 1000), daily("2026-03-17", "2026-03-17", 1380)
    load(empty, *site, daily("2026-02-01", "2026-03-15", 9000, "Ozon"))
    result = empty.sales("yesterday")
    assert (result["change"]["revenue"]["percent"], result["compared_channels"]) == ("38.0", ["Сайт"])
    assert told(empty, period="yesterday", analysis="why")[0].endswith("(Сайт): рост на 380 ₽ (38%)")


def test_a_new_channel_is_in_the_total_and_is_no_growth(empty):
    load(empty, daily("2026-01-01", "2026-02-28", 1000), daily("2026-02-01", "2026-02-28", 9000, "Ozon"))
    result = empty.sales("2026-02")
    assert (result["revenue"], result["change"]["revenue"]["amount"]) == ("280000.00", "-3000.00")


def test_a_month_between_two_files_is_no_zero(empty):
    load(empty, daily("2025-12-01", "2025-12-31", 1000), daily("2026-02-01", "2026-02-28", 1000))
    assert empty.sales("2026-01").items() >= {"coverage": "none", "revenue": None, "orders": None}.items()
    assert empty.sales("2026-02")["change"] == {}
    assert [row["key"] for row in empty.sales(group_by="month")["rows"]] == ["2025-12", "2026-02"]


def test_fees_that_no_file_gave_are_unknown(empty):
    load(empty, daily("2026-02-01", "2026-02-28", 1000, "Ozon"), COSTS)
    unknown = dict.fromkeys(("fees", "logistics", "payout"))
    assert empty.sales("2026-02", metric=list(unknown)).items() >= unknown.items()
    assert told(empty, metric="margin")[0] == "Маржа до комиссий за февраль 2026: 60%"


@pytest.mark.parametrize("lacking", ["cost", "fee"])
def test_profit_is_not_compared_with_a_month_that_knows_less(empty, lacking):
    known = {"cost": 400, "fee": 100}
    january = daily("2026-01-01", "2026-01-25", 1000, **known | {lacking: None})
    load(empty, january, daily("2026-01-26", "2026-02-28", 1000, **known))
    change = empty.sales("2026-02")["change"]
    assert "revenue" in change and "profit" not in change
    assert "не сравниваю" in told(empty, metric="profit", analysis="why")[1]


def test_sales_with_no_time_of_day_stand_in_no_hour(empty):
    empty.load(daily("2026-02-01", "2026-02-28", 9000, "Ozon"))
    assert empty.sales("2026-02", group_by="hour")["rows"] == []
    empty.load("order,date,sku,quantity,price,channel\n1,2026-02-10 14:20,A,1,700,Сайт\n")
    lines = told(empty, group_by="hour")
    assert "▲ Больше всего: 14:00 — 700 ₽" in lines and lines[-1] == "Без времени заказа: 252 000 ₽."


def test_a_weekend_is_compared_with_the_weekend_before(empty):
    empty.load(daily("2026-02-01", "2026-03-17", 1000))
    assert empty.sales("2026-03-14..2026-03-15")["previous"]["period"] == {"from": "2026-03-07", "to": "2026-03-08"}


def test_weekdays_are_ranked_by_their_average(empty):
    """January 2026 has five Saturdays and four Mondays."""
    mondays = "".join(f"m{day},2026-01-{day:02},A,1,100,Сайт\n" for day in (5, 12, 19, 26))
    empty.load(daily("2026-01-01", "2026-01-31", 1000) + mondays)
    assert empty.sales("2026-01", group_by="weekday", direction="top")["rows"][0]["key"] == "monday"


@pytest.mark.parametrize(("price", "direction", "first"), [(9000, "top", "2026-03"), (10, "bottom", "2026-02")])
def test_an_unfinished_month_may_be_the_best_and_is_never_the_worst(empty, price, direction, first):
    load(empty, daily("2026-01-01", "2026-02-28", 1000), daily("2026-03-01", "2026-03-17", price))
    assert empty.sales("2026", group_by="month", direction=direction)["rows"][0]["key"] == first


def test_a_channels_month_is_unfinished_by_its_own_days(empty):
    load(empty, daily("2026-01-01", "2026-02-28", 1000), daily("2026-01-20", "2026-02-14", 500, "Ozon"))
    rows = empty.sales("2026", group_by="channel", then_by="month")["rows"]
    assert [(row["key"], row["unfinished"]) for row in rows] == [("Сайт", False)] * 2 + [("Ozon", True)] * 2


def test_a_ranking_by_change_leaves_out_what_only_an_uncompared_channel_sold(empty):
    load(empty, daily("2026-01-01", "2026-02-28", 1000), daily("2026-02-01", "2026-02-28", 500, "Ozon", "B"))
    assert [row["sku"] for row in empty.result("rank_products", period="2026-02", by="change")["rows"]] == ["A"]


def test_a_channel_whose_files_never_list_a_refund_is_named(sample):
    doubt = "⚠️ Ozon: в файлах нет ни одного возврата. Возможно, выгрузка их не содержит."
    assert doubt in told(sample, metric="return_rate", group_by="channel")
    assert not any("ни одного возврата" in line for line in told(sample, metric="refunds", channel="Сайт"))


def test_channels_that_lack_the_same_days_share_a_line(empty):
    load(empty, *(daily("2026-02-01", "2026-02-20", 1000, channel) for channel in ("Ozon", "Wildberries")))
    empty.load(daily("2026-02-01", "2026-02-28", 1000))
    assert told(empty)[1] == "⚠️ Ozon, Wildberries: данные есть только за 1–20 февраля 2026."


def test_a_payout_that_is_not_known_is_not_called_a_shared_charge(empty):
    load(empty, daily("2026-02-01", "2026-02-28", 1000), daily("2026-02-01", "2026-02-28", 500, "Ozon", fee=50))
    lines = told(empty, metric="payout", group_by="channel")
    assert "• Сайт — нет данных" in lines and not any("Вне списка" in line for line in lines)


@pytest.mark.parametrize(
    ("last_day", "change", "channels"),
    [("2026-03-15", "-45.0", None), ("2026-03-14", "0.0", ["Сайт"])],
    ids=["half of the week", "less"],
)
def test_a_lagging_channel_cuts_both_periods_while_it_has_half_of_them(empty, last_day, change, channels):
    empty.load(
        daily("2026-02-01", "2026-03-17", 1000),
        daily("2026-02-01", "2026-03-08", 9000, "Ozon"),
        daily("2026-03-09", last_day, 4500, "Ozon"),
    )
    result = empty.sales("week")
    assert (result["change"]["revenue"]["percent"], result["compared_channels"]) == (change, channels)


def test_why_takes_the_last_week_that_every_selling_channel_covers(empty):
    empty.load(
        daily("2026-01-01", "2026-03-17", 1000),
        daily("2026-01-01", "2026-03-13", 9000, "Ozon"),
        daily("2026-01-01", "2026-01-31", 500, "Ярмарка"),
    )
    assert "2–8 марта" in said(empty, "why")[0]


def test_a_channel_with_no_fees_known_does_not_dilute_a_fees_rate(empty):
    empty.load(daily("2026-02-01", "2026-02-28", 1000), daily("2026-02-01", "2026-02-28", 1000, "Ozon", fee=200))
    assert told(empty, metric="commission_share")[0] == "Доля комиссии в выручке за февраль 2026 (Ozon): 20%"
    assert told(empty, metric="commission", per="unit")[0].endswith("(Ozon): 200 ₽")
