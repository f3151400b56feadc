"""«Что изменилось», «что делать», the digest, and the next thing to send."""

from decimal import Decimal

from bot.ask import Ask, Name
from bot.query.query import Assumptions
from bot.watching.finding import Finding, Matter
from bot.watching.listing import Shortlist
from bot.watching.next_step import next_step
from bot.words.wording import Wording
from tests.shops import NOW
from tests.weekly import COSTS, ordinary, report

BAD_WEEK = report(rate=25, fine=("Подмена", 5000))


def items(text):
    return [line for line in text.splitlines() if line[:1].isdigit() and line[1:3] == ". "]


def test_changes_are_listed_however_often_they_were_said(seller):
    assert (
        "Ничего необычного" in (quiet := seller.answer(Ask("changes"))) and "2–8 марта" in quiet and "🔔" not in quiet
    )
    told = seller.news(BAD_WEEK)
    listed = seller.answer(Ask("changes"))
    assert listed.startswith("🔔") and [item[3:] for item in items(listed)] == told


def test_a_young_shop_is_not_told_that_all_is_well(fresh):
    fresh.load(report())
    assert fresh.answer(Ask("changes")).startswith("Мало истории")


def test_changes_of_one_channel(seller):
    seller.load(BAD_WEEK, "order,date,sku,quantity,price,channel\n1,2026-03-10,A,1,100,Сайт\n")
    assert not items(seller.answer(Ask("changes", keep=(Name("channel", "Сайт"),))))


def test_ordinary_costs_are_no_losses(seller):
    seller.load(report())
    text = seller.answer(Ask("todo"))
    assert "ничего тревожного" in text and not items(text)


def test_what_to_do_is_ranked_by_money_and_names_a_fine_once(seller):
    seller.load(BAD_WEEK, "sku,name,cost,stock\nHAT,Шляпа,700,10\nCOAT,,1500,900\nSCARF,,300,900\n")
    commission, dead, fine = items(seller.answer(Ask("todo")))
    assert "8 750 ₽" in commission and "7 000 ₽ (Шляпа)" in dead and "5 000 ₽" in fine and "оспорьте" in fine


def test_what_to_do_about_a_past_month_has_nothing_of_today(early):
    early.load(report(3, fine=("Подмена", 900)), *ordinary(2, 1), BAD_WEEK)
    (fines,) = items(early.answer(Ask("todo", period="2026-02")))
    assert "Штрафы за февраль 2026: 900 ₽" in fines


def test_the_digest_leads_with_what_changed_but_for_what_is_muted(seller):
    seller.load(BAD_WEEK)
    text = seller.answer(Ask("digest"))
    assert text.index("комиссия выросла") < text.index("штраф") < text.index("175 000 ₽") and "🔔" not in text
    assert "комиссия выросла" not in seller.answer(Ask("digest").with_options(muted="fees"))
    assert "комиссия" not in seller.answer(Ask("digest"), days_later=20)


def test_the_digest_gives_no_yesterday_that_lacks_a_marketplace(seller):
    site = "".join(f"{day},2026-03-{day:02},A,1,100,Сайт\n" for day in range(1, 18))
    seller.load(report(), "order,date,sku,quantity,price,channel\n" + site)
    assert "9–15 марта 2026: 175 700 ₽" in seller.answer(Ask("digest"))


def test_many_of_one_kind_leave_room_for_the_rest():
    sizes = [Finding(Matter("stock", str(n)), "sold_out", money=Decimal(100 - n)) for n in range(50)]
    shown, left_off = Shortlist.of([*sizes, fine := Finding(Matter("charges", ""), "fines.new")])
    assert shown == [*sizes[:4], fine] and left_off == {"stock": 46}


def test_the_next_step_follows_what_has_been_sent(fresh):
    steps = []
    for files in ([report()], [COSTS], ["sku,stock\nCOAT,5\nSCARF,5\n"], ordinary(5, 1)):
        fresh.load(*files)
        with fresh.snapshot.shop() as shop:
            steps.append(next_step(shop, Assumptions(NOW)))
    assert [step.name for step in steps] == ["costs", "stock", "history", "tax"]
    assert "«Финансовые отчёты»" in steps[2].text(Wording("ru"))


def test_slow_sellers_that_are_sold_out_are_one_item_together(fresh):
    codes = [f"S{number}" for number in range(10)]
    sales = [f"{code}{day},2026-03-{day:02},{code},1,1000" for code in codes for day in (1, 6, 12, 17)]
    assert (
        fresh.news("\n".join(["order,date,sku,quantity,price", *sales]), "sku,stock\n" + ",0\n".join([*codes, ""]))
        == []
    )
    (item,) = items(fresh.answer(Ask("todo")))
    assert "10 позиций" in item and "что заказать" in item


def test_a_channel_that_was_left_long_ago_is_no_longer_judged(fresh):
    site = "".join(f"{day},2026-03-{day:02},A,1,100,Сайт\n" for day in range(1, 18))
    fresh.load(*ordinary(17, 13), report(12, rate=25), "order,date,sku,quantity,price,channel\n" + site)
    assert not items(fresh.answer(Ask("changes")))
