from datetime import timedelta
from decimal import Decimal

import pytest

from bot.ask import Ask, Name
from bot.importing.taking_back import remove, undo
from bot.query.query import Assumptions, Threshold
from bot.reports.books import open_books
from bot.reports.watches import Watched
from bot.shop.errors import ToolError
from bot.words.wording import Wording
from tests.shops import NOW, plain
from tests.weekly import ordinary, report

COATS = (Name("product", "пальто"),)


def watch(metric, sign, bound, **parts):
    return Ask(metrics=(metric,), where=(Threshold(metric, sign, Decimal(bound)),), **parts)


def own(shop, *files, **when):
    told = shop.news(*files, **when)
    return [text for text, finding in zip(told, shop.findings, strict=True) if finding.matter.watch == "own"]


def confirmation(shop, ask):
    with open_books(shop.snapshot, Assumptions(NOW)) as books:
        watched, say = Watched.of(ask, books), Wording("ru")
    return plain(f"{watched.condition(say)} {watched.state(say)}")


def test_a_total_is_told_once_when_it_crosses_and_again_after_it_has_cleared(seller):
    def counted(coats):
        return own(seller, f"sku,stock\nCOAT,{coats}\nSCARF,900\n")

    seller.watch(watch("stock", "<", 500, keep=COATS))
    assert own(seller) == counted(900) == []
    (told,) = counted(473)
    assert "473 шт." in told and "остаток меньше 500 шт." in told and "473" in seller.answer(seller.findings[0].why)
    assert counted(400) == counted(600) == [] and len(counted(450)) == 1


def test_missing_data_is_no_recovery(seller):
    seller.watch(watch("stock", "<", 500, keep=COATS))
    assert len(own(seller, "sku,stock\nCOAT,473\n")) == 1
    undo(seller.snapshot, NOW, Wording("ru"))
    assert own(seller) == own(seller, "sku,stock\nCOAT,470\n") == []


def test_each_row_is_a_matter_of_its_own(seller):
    def counted(coats, scarves):
        return [text.partition(":")[0] for text in own(seller, f"sku,stock\nCOAT,{coats}\nSCARF,{scarves}\n")]

    seller.watch(watch("stock", "<", 200, by=("product",)))
    assert [counted(150, 900), counted(140, 190), counted(800, 180), counted(130, 170)] == [
        ["Пальто"],
        ["Шарф"],
        [],
        ["Пальто"],
    ]


def test_with_no_period_it_is_the_last_whole_week(seller):
    seller.watch(watch("buyout_rate", "<", 60))
    assert own(seller) == []
    (told,) = own(seller, report(refused=5))
    assert "9–15 марта 2026 — 50%" in told


@pytest.mark.parametrize("period", [None, "yesterday", "today", "week", "this_week", "this_month"])
def test_days_that_have_not_come_in_are_not_below_a_bound(seller, period):
    """A day is 25,000, and the data ends ten days ago."""
    days = {"yesterday": 1, "today": 1, "this_month": 28}.get(period, 7)
    seller.watch(watch("revenue", "<", 25_000 * days, period=period))
    assert own(seller) == []
    seller.watch(watch("revenue", "<=", 25_000 * days, period=period))
    assert len(own(seller)) == 1


def test_a_week_that_lacks_a_channel_is_not_judged(seller):
    site = "".join(f"{day},2026-03-{day:02},A,1,100,Сайт\n" for day in range(1, 18))
    seller.watch(watch("revenue", "<", 100_000))
    assert own(seller, "order,date,sku,quantity,price,channel\n" + site) == []


def test_a_sum_passes_its_bound_before_the_month_is_over(seller):
    seller.watch(watch("revenue", ">", 300_000, period="this_month"))
    assert own(seller) == [] and "375 000 ₽" in own(seller, report())[0]


@pytest.mark.parametrize(("period", "days_later"), [("this_month", 13), ("this_week", 4), ("today", 0)])
def test_a_sum_passes_its_bound_on_the_last_day_of_its_period(fresh, period, days_later):
    now = NOW + timedelta(days_later)
    fresh.load(f"order,date,sku,quantity,price\n1,2026-02-02,A,1,100\n2,{now:%Y-%m-%d},A,1,900\n", now=now)
    fresh.watch(watch("revenue", ">", 500, period=period))
    (told,) = own(fresh, days_later=days_later)
    assert "900 ₽" in told


def test_a_change_is_against_the_week_before(seller):
    seller.watch(watch("revenue", "<", -15, compare="previous", by_change=True))
    assert own(seller) == []
    (told,) = own(seller, report(sold=4))
    assert "140 000 ₽ (−20%)" in told and "выручка снизится больше чем на 15%" in told
    assert "140 000" in seller.answer(seller.findings[0].why)


def test_a_profit_of_a_part_of_the_sales_settles_nothing(fresh):
    fresh.load(*ordinary(1, 0), "sku,cost\nSCARF,300\n")
    fresh.watch(watch("profit", "<", 50_000))
    assert own(fresh) == []


def test_watches_are_listed_with_their_state_and_a_removed_one_is_silent(seller):
    first, second = seller.watch(watch("buyout_rate", "<", 60)), seller.watch(watch("stock", "<", 5, keep=COATS))
    listed = seller.answer(Ask("watches"))
    assert f"№ {first}: " in listed and "83,3%" in listed and "проверить не могу" in listed
    named = seller.answer(Ask("watches").with_options(action="remove", name="пальто"))
    assert f"№ {second}: " in named and f"№ {first}: " not in named
    remove(seller.snapshot, [first], NOW, Wording("ru"))
    assert own(seller, report(refused=5)) == []


def test_the_confirmation_has_the_condition_in_codes_words_and_todays_value(seller):
    text = confirmation(seller, watch("revenue", "<", 100_000, keep=COATS))
    assert "выручка меньше 100 000 ₽ за неделю («Пальто»)" in text and "2–8 марта 2026 («Пальто») — 140 000 ₽" in text
    with pytest.raises(ToolError):
        confirmation(seller, watch("stock", "<", 5, keep=(Name("product", "самовар"),)))
