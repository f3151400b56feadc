"""Each channel knows the days that its files covered, and what they held."""

from datetime import timedelta

import pytest

from bot.shop.stored import FEE_KINDS
from tests.desk import table
from tests.files import exports
from tests.files.exports import accrual, accruals, charge, goods, posting, weekly
from tests.shops import NOW

PLAIN = "order,date,sku,quantity,price"
EVERY_FEE = " ".join(("fees", *FEE_KINDS))


def days(*dates, columns="", cells=""):
    return table(PLAIN + columns, *(f"{day},2026-{day},A,1,100{cells}" for day in dates))


@pytest.mark.parametrize(
    ("content", "channel", "held"),
    [
        (days("02-03"), "shop", "numbers"),
        (table("date,sku,quantity,price", "2026-02-03 10:20,A,1,5"), "shop", "times"),
        (days("02-03", columns=",status,fee", cells=",paid,0"), "shop", "numbers cancellations fees commission"),
        (days("02-03", columns=",status,fee,customer,region", cells=",,,,"), "shop", "numbers"),
        (
            days("02-03", columns=",email,city,coupon", cells=",a@b,Омск,ВЕСНА"),
            "shop",
            "numbers customers regions coupons",
        ),
        (days("02-03", columns=",coupon", cells=","), "shop", "numbers coupons"),
        (days("02-03", columns=",logistics", cells=",9"), "shop", "numbers logistics"),
        (exports.OZON, "Ozon", "numbers times cancellations regions shipping"),
        (exports.WILDBERRIES, "Wildberries", f"numbers {EVERY_FEE}"),
        (
            exports.YANDEX_MARKET,
            "Яндекс Маркет",
            "numbers cancellations regions fees commission logistics other shipping",
        ),
        (exports.SHOPIFY, "Shopify", "numbers times cancellations customers shipping"),
        (exports.WOO_WEBTOFFEE, "WooCommerce", "numbers times cancellations fees commission shipping"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_a_file_holds(desk, content, channel, held):
    desk.accept(content)
    assert set(desk.covered(channel)) == {"sales", *held.split()}


@pytest.mark.parametrize(("next_day", "runs"), [("02-17", "02-01..02-17"), ("02-18", "02-01..02-10 02-18..02-18")])
def test_a_gap_of_a_week_between_two_files_is_not_covered(desk, next_day, runs):
    desk.accept(days("02-01", "02-10"))
    desk.accept(days(next_day))
    assert desk.covered("shop")["sales"] == runs


def test_fees_are_known_only_for_the_days_of_the_file_that_held_them(desk):
    desk.accept(days("02-01", "02-10", columns=",fee", cells=",9"))
    desk.accept(days("02-08", "02-10", "02-14"))
    assert desk.covered("shop")["fees"] == "02-01..02-07 02-09..02-10"


def test_a_late_refund_covers_no_days_of_sales(desk):
    desk.accept(days("02-01", "02-03") + "02-01,2026-03-10,A,-1,100\n")
    assert desk.covered("shop")["sales"] == "02-01..02-03"


def test_a_channel_that_ends_early_in_a_shared_file(desk):
    rows = [
        f"{n}{channel},2026-02-{n:02},A,1,5,{channel}"
        for channel, last in (("x", 20), ("y", 9))
        for n in range(1, last)
    ]
    desk.accept(table(f"{PLAIN},channel", *rows))
    assert [desk.covered(channel)["sales"] for channel in "xy"] == ["02-01..02-19", "02-01..02-08"]


def test_a_wildberries_report_covers_its_week_though_a_charge_is_older(desk):
    desk.accept(weekly(goods("Продажа", "a", "2026-02-11"), charge("Логистика", "2026-01-20", order="z", logistics=7)))
    assert set(desk.covered("Wildberries").values()) == {"02-09..02-15"}


def test_accruals_cover_the_orders_that_could_be_delivered_within_them(desk):
    desk.accept(
        table(
            exports.POSTINGS,
            *(posting(f"5-000{n}-1", f"2026-0{n}-05 10:20", "Доставлен", "V", 1, 9) for n in (1, 2, 3)),
        )
    )
    desk.accept(
        accruals(
            "01.02.2026-28.02.2026", accrual("5-0002-1", "08.02.2026", "Продажи", "Выручка", 9, "V", 1, "05.02.2026")
        )
    )
    covered = desk.covered("Ozon")
    assert (covered["sales"], covered["fees"], covered["ads"]) == ("01-05..03-05", "01-29..02-25", "02-01..02-28")


def test_an_old_file_makes_nothing_fresher(desk):
    desk.accept(days("03-10"), now=NOW - timedelta(7))
    desk.accept(days("02-01"))
    (channel,) = desk.snapshot.about().channels
    assert channel.imported_at.date() == (NOW - timedelta(7)).date()
