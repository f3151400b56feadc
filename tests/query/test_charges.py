"""What was charged and why, over the weeks of tests/weekly.py."""

import pytest

from bot.ask import Name
from bot.shop.errors import ToolError
from tests import weekly
from tests.present.reading import daily
from tests.query.asking import COAT, said
from tests.shops import TestShop

FINE, TAKEN = ("Отсутствие маркировки", 9000), ("Оказание услуг по утилизации товара", 4000)


def weeks(home, before, **last):
    shop = TestShop(home)
    shop.load(*(weekly.report(back) for back in range(before, 0, -1)), weekly.report(**last), weekly.COSTS)
    return shop


@pytest.fixture(scope="module")
def eventful(tmp_path_factory):
    return weeks(tmp_path_factory.mktemp("eventful"), 5, rate=25, fine=FINE, taken=TAKEN)


def test_a_fine_comes_with_its_reason_and_day(eventful):
    lines = said(eventful, "charges", metrics=("fines",), period="last_week")
    assert lines[0] == "Штрафы за 9–15 марта 2026: 9 000 ₽"
    assert any(line.startswith("• Отсутствие маркировки — 9 000 ₽ (") and "марта" in line for line in lines)


def test_all_the_fees_go_by_kind_and_then_by_reason(eventful):
    lines = said(eventful, "charges", period="last_week")
    assert lines[0].endswith("63 050 ₽") and "• Комиссия — 43 750 ₽" in lines
    assert lines.index("    ◦ К клиенту при отмене — 700 ₽") == lines.index("• Логистика — 4 200 ₽") + 2


def test_a_sale_has_no_reason(eventful):
    with pytest.raises(ToolError):
        said(eventful, "figures", metrics=("revenue",), by=("reason",))


def test_a_kind_of_fee_is_not_zero_beside_money_under_an_unknown_name(home):
    shop = weeks(home, 0, taken=("Взнос в фонд чудес", 700))
    assert shop.sales("last_week", metric="ads")["ads"] is None
    assert "«Взнос в фонд чудес» 700 ₽" in " ".join(said(shop, "figures", metrics=("ads",), period="last_week"))


def test_a_commission_that_rose_is_priced(eventful):
    lines = said(eventful, "fee_change", metrics=("commission",))
    assert lines[0] == "Ставка комиссии за 9–15 марта 2026 выросла: 25% против 20% за 2–8 марта 2026."
    assert "По прежней ставке удержали бы примерно на 8 750 ₽ меньше." in lines
    assert "По неделям: 20% → 20% → 20% → 20% → 20% → 25%" in lines


def test_a_fee_that_grew_with_the_sales_did_not_rise(home):
    lines = said(weeks(home, 1, sold=10), "fee_change", metrics=("commission",))
    assert "не изменилась" in lines[0] and "В деньгах: 35 000 ₽ → 70 000 ₽" in lines


def test_more_sales_where_the_rate_is_high_are_no_rise(empty):
    empty.load(
        daily("2026-03-02", "2026-03-15", 1000, fee=30),
        daily("2026-03-02", "2026-03-08", 1000, "Ozon", fee=200),
        daily("2026-03-09", "2026-03-15", 3000, "Ozon", fee=600),
    )
    assert "на те же товары и площадки не изменилась" in said(empty, "fee_change", metrics=("commission",))[0]


def test_a_payouts_check_names_what_is_unusual_by_money(eventful):
    lines = said(eventful, "payout_check")
    assert lines[0] == "К выплате за 9–15 марта 2026: 111 950 ₽"
    assert [line for line in lines if line.startswith("•")] == [
        "• Штрафы: 9 000 ₽, обычно 0 ₽. Больше всего — «Отсутствие маркировки»",
        "• Ставка комиссии: 25%, обычно 20% — выплата меньше примерно на 8 750 ₽",
        "• Прочие удержания: 4 000 ₽, обычно 0 ₽. Больше всего — «Оказание услуг по утилизации товара»",
    ]


def test_a_usual_week_is_called_so_only_after_enough_of_them(eventful):
    assert "ничего необычного" in " ".join(said(eventful, "payout_check", period="2026-03-02..2026-03-08"))
    early = " ".join(said(eventful, "payout_check", period="2026-02-16..2026-02-22"))
    assert "сравнить не с чем" in early and "ничего необычного" not in early


def test_a_products_share_of_common_charges_stands_apart(eventful):
    lines = said(eventful, "full_profit", period="last_week", keep=COAT)
    assert "= Прибыль: 50 400 ₽" in lines and "− доля общих удержаний (оценка): 12 080 ₽" in lines
    assert lines[0].endswith("около 38 320 ₽")


def test_full_profits_add_up_to_the_statement(eventful):
    text = "\n".join(said(eventful, "full_profit", period="last_week", keep=(Name("channel", "Wildberries"),)))
    assert "Пальто — 38 320 ₽" in text and "Шарф — 10 630 ₽" in text and "Всего: 48 950 ₽" in text
    assert eventful.sales("last_week", metric="profit")["profit"] == "48950.00"


def test_the_buyout_by_model_counts_what_was_refused(eventful):
    rows = eventful.sales("last_week", metric="buyout_rate", group_by="product")["rows"]
    assert {row["key"]: row["buyout_rate"] for row in rows} == {"Пальто": "83.3", "Шарф": "83.3"}
