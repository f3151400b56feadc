"""Where Polka knows how a gap is mended, or what a word stands for, it says so."""

from bot.ask import Ask, Name
from bot.query.query import Assumptions
from bot.reports import run_ask
from tests.present.reading import RU, daily, told
from tests.shops import NOW, plain


def text_of(shop, ask):
    return plain(run_ask(ask, shop.snapshot, Assumptions(NOW)).text(RU).text())


def test_a_missing_week_is_named_with_the_place_of_its_report(empty):
    empty.load(daily("2026-02-01", "2026-02-08", 100, "Wildberries"))
    empty.load(daily("2026-02-23", "2026-02-28", 100, "Wildberries"))
    for text in ("\n".join(told(empty)), text_of(empty, Ask("freshness"))):
        assert "9–22 февраля 2026" in text and "Где взять файл Wildberries: «Финансовые отчёты»" in text


def test_missing_fees_name_the_platforms_money_report(late):
    assert "«Детализация начислений»" in told(late, metric="profit", channel="Ozon", period="2026-01")[-1]


def test_the_site_is_the_channel_of_a_site_builder(empty):
    empty.load(daily("2026-02-01", "2026-02-28", 100, "Tilda"), daily("2026-02-01", "2026-02-28", 7, "Ozon"))
    assert told(empty, channel="сайт")[0] == "Выручка за февраль 2026 (Tilda): 2 800 ₽"


def test_marketplaces_go_by_their_own_names(empty):
    empty.load(*(daily("2026-02-01", "2026-02-28", 100, name) for name in ("Ozon", "Wildberries", "Сайт")))
    text = text_of(empty, Ask(period="2026-02", keep=(Name("channel", "marketplace"),)))
    assert text.startswith("Выручка за февраль 2026 (Ozon + Wildberries): 5 600 ₽")


def test_a_ranking_does_not_repeat_its_leader(sample):
    lines = told(sample, "rank_products")
    assert "Чайник медный — 2 000 ₽" in lines[0] and lines[2] == "Дальше:" and lines[3].startswith("2. ")


def test_a_file_with_no_shipping_statuses_has_no_unsent_orders(empty):
    header = "order,date,status,sku,quantity,price,channel\n"
    empty.load(header + "1,2026-03-02,paid,A,1,900,Tilda\n2,2026-03-03,new,A,1,5,Tilda\n")
    assert empty.result("get_orders", status="to_ship")["count"] is None
    empty.load(header + "3,2026-03-02,paid,A,1,70,Ozon\n4,2026-03-03,shipped,A,1,5,Ozon\n")
    assert told(empty, "get_orders", status="to_ship")[:2] == [
        "К отправке: 1 заказ на 70 ₽",
        "⚠️ Tilda: нет данных об отправке заказов.",
    ]


def test_a_cancelled_order_with_no_price_is_not_worth_nothing(empty):
    header = "order,date,status,sku,quantity,price\n"
    empty.load(header + "1,2026-03-02,cancelled,A,1,0\n2,2026-03-02,delivered,A,1,900\n")
    assert empty.result("get_orders", status="cancelled")["amount"] is None
    assert "₽" not in "".join(told(empty, "get_orders", status="cancelled"))
    empty.load(header + "3,2026-03-03,cancelled,A,1,700\n")
    assert told(empty, "get_orders", status="cancelled")[:2] == [
        "Отменено: 2 заказа",
        "⚠️ У 1 из них в отчёте нет цены. Остальные — на 700 ₽.",
    ]


def test_two_products_of_one_name_are_told_apart_by_their_codes(empty):
    empty.load("order,date,sku,name,quantity,price\n1,2026-02-02,K1,Ваза,1,900\n2,2026-02-03,K2,Ваза,1,700\n")
    text = "\n".join(told(empty, group_by="product"))
    assert "Ваза (K1) — 900 ₽" in text and "Ваза (K2) — 700 ₽" in text


def test_the_channel_of_a_file_that_names_none_is_not_listed_in_english(empty):
    empty.load(daily("2026-02-01", "2026-02-02", 100, None))
    assert told(empty, channel="авито")[1] == "Есть такие: магазин."
