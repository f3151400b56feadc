from datetime import date, timedelta

import pytest

from bot.watching.usual import Usual, chance_of_so_many
from tests.weekly import ordinary, report

WEEK = "Wildberries, 9–15 марта: "


def test_an_ordinary_week_is_quiet(seller):
    assert seller.news(report(sold=6, delivery=52, storage=330, fine=("Мелочь", 100))) == []


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"rate": 25}, "комиссия выросла до 25% с обычных 20%. За неделю это лишние 8 750 ₽."),
        ({"rate": 17}, "комиссия снизилась до 17% с обычных 20%. За неделю это сберегло 5 250 ₽."),
        ({"delivery": 80}, "логистика — 80 ₽ на одну отправку при обычных 50 ₽. За неделю это лишние 2 520 ₽."),
        ({"storage": 900}, "хранение — 6 300 ₽ при обычных 2 100 ₽ в неделю."),
        ({"fine": ("Подмена товара", 5000)}, "штраф 5 000 ₽ — «Подмена товара». Раньше такого не было."),
        ({"taken": ("Утилизация", 700)}, "удержание 700 ₽ — «Утилизация». Раньше такого не было."),
        ({"refused": 5}, "выкуп упал до 50% с обычных 83,3%. Это около 116 667 ₽ выручки."),
        ({"sold": 2, "refused": 0}, "выручка упала до 70 000 ₽ с обычных 175 000 ₽ в неделю."),
        ({"sold": 10, "refused": 2}, "выручка выросла до 350 000 ₽ с обычных 175 000 ₽ в неделю."),
    ],
)
def test_a_change_is_told_alone_with_its_figures_and_a_question_that_says_why(seller, change, told):
    assert seller.news(report(**change)) == [WEEK + told]
    assert "9–15 марта" in seller.answer(seller.findings[0].why)


def test_returns_are_told_by_product(seller):
    told = seller.news(report(returned=1))
    assert WEEK + "«Пальто» вернули 7 шт. на 28 000 ₽ при 35 проданных. Обычно возвращают 0 в неделю." in told
    assert all(seller.answer(finding.why) for finding in seller.findings)


def test_a_product_that_begins_to_sell_at_a_loss(seller):
    # 35 × (1,800 × 0.8 − 1,500) − 42 parcels × 50.
    assert WEEK + "«Пальто» теперь продаётся в убыток: −4 200 ₽ на 35 шт." in seller.news(report(coat=1800))
    assert all(seller.answer(finding.why) for finding in seller.findings)


def test_items_are_ranked_by_money(seller):
    told = seller.news(report(rate=25, fine=("Подмена", 5000), taken=("Утилизация", 9000)))
    assert [text.removeprefix(WEEK).split()[0] for text in told] == ["удержание", "комиссия", "штраф"]


def test_a_charge_that_is_usual_is_told_only_when_it_is_much_larger(early):
    assert len(early.news(report(3, taken=("Подписка", 3000)))) == 1
    assert early.news(report(2), report(1, taken=("Подписка", 4000))) == []
    (told,) = early.news(report(taken=("Подписка", 9000)))
    assert "Раньше было не больше 4 000 ₽" in told


def test_one_wholesale_return_is_no_sign_of_a_fault(fresh):
    days = [date(2026, 3, 15) - timedelta(back) for back in range(63)]
    rows = [f"{day}-{n},{day},{sku},10,100" for day in days for n, sku in enumerate("ABCDEFGH")]
    assert fresh.news("\n".join(["order,date,sku,quantity,price", *rows, "back,2026-03-14,A,-40,100"])) == []


def test_orders_that_are_still_on_their_way_are_no_fall_in_the_buyout(fresh):
    days = [date(2026, 3, 15) - timedelta(back) for back in range(63)]
    status = {day: "shipped" if day > date(2026, 3, 9) else "delivered" for day in days}
    rows = [f"{day}-{n},{day},{'cancelled' if n < 2 else status[day]},A,1,100" for day in days for n in range(20)]
    assert fresh.news("\n".join(["order,date,status,sku,quantity,price", *rows])) == []


def test_with_too_little_past_nothing_is_unusual(fresh):
    assert fresh.news(*ordinary(3, 1), report(rate=40, sold=1, taken=("Утилизация", 9000))) == []


def test_a_missing_week_is_told_until_it_comes(early):
    (told,) = early.news(*ordinary(3, 2), report())
    assert "нет данных за 2–8 марта 2026" in told
    assert early.news() == early.news(report(1)) == [] and not early.record.said


def test_a_usual_report_that_is_late_is_told_once(seller):
    assert seller.news(report(), days_later=8) == []
    (told,) = seller.news(days_later=9)
    assert "данные кончаются 15 марта 2026" in told and "раз в 7 дней" in told
    assert seller.news(days_later=10) == []


def test_a_good_seller_that_runs_out_is_told_once_until_it_is_restocked(seller):
    def counted(coats):
        return seller.news(f"sku,stock\nCOAT,{coats}\nSCARF,900\n")

    assert seller.news(report()) == counted(500) == []
    (told,) = counted(20)
    assert "«Пальто»: осталось 20 шт., хватит на 4 дня, а поставка идёт 14 дней" in told
    assert seller.answer(seller.findings[0].why)
    assert counted(0) == counted(75) == counted(19) == counted(400) == []
    assert "остатка нет" in counted(-0.0)[0]


def test_the_vat_threshold_is_told_when_near_and_when_passed(fresh):
    def sales(first, last):
        days = [date(2026, 1, 1) + timedelta(step) for step in range(first, last)]
        return "order,date,sku,quantity,price\n" + "".join(f"{day},{day},A,1,270000\n" for day in days)

    (near,) = fresh.news(sales(0, 60), days_later=-16)
    assert "16 200 000 ₽ из 20 000 000 ₽" in near and "около 16 марта 2026" in near
    assert fresh.news(sales(60, 67), days_later=-9) == []
    assert "пройден" in fresh.news(sales(67, 76))[0]


def test_one_wild_week_does_not_hide_the_next():
    assert Usual.of([100, 102, 98, 101, 500, 99, 100, 97]).deviations(130) > 3.5


@pytest.mark.parametrize(("count", "expected", "exact"), [(5, 1, 0.00366), (10, 3, 0.0011), (2, 3, 0.8)])
def test_the_chance_of_a_count_is_never_understated(count, expected, exact):
    assert exact * 0.99 <= chance_of_so_many(count, expected) <= exact * 1.3
