"""What the owner reads. The figures are those of the shops in conftest.py, and can be worked out on paper."""

from dataclasses import replace
from decimal import Decimal

import pytest

from bot.answering.draft import footer
from bot.reports.figures import Figures
from tests.present.reading import EN, RU, daily, how_text, report, told, written
from tests.shops import plain


def test_the_first_line_is_the_answer_and_names_what_was_counted(whole):
    answer = written(whole, ("get_sales", {"period": "2026-02", "channel": "Ozon", "product": "Плед"}))
    assert plain(answer.text).splitlines()[:2] == [
        "Выручка за февраль 2026 («Плед»; Ozon): 56 000 ₽",
        "Это на 6 000 ₽ (9,7%) меньше, чем за январь 2026 (было 62 000 ₽).",
    ]
    assert plain(answer.lead) == "56 000 ₽"


def test_the_same_in_english(whole):
    assert told(whole, say=EN, metric="orders")[:2] == [
        "Orders for February 2026: 56",
        "That is 6 (9.7%) less than in January 2026 (62).",
    ]


def test_the_best_day_is_one_line(sample):
    lines = told(sample, group_by="day", direction="top", limit=1)
    assert lines[0] == "Лучший день по выручке за февраль 2026: 10 февраля, вт — 2 000 ₽"
    assert not any(line.startswith(("1.", "•")) for line in lines)


def test_a_tie_for_first_place_is_said(whole):
    assert told(whole, "rank_products", by="units")[1] == "Такой же результат ещё в 1 строке списка."


def test_the_footer_is_one_short_line(whole):
    reports = [report(whole)]
    assert footer(reports, "Europe/Moscow", False, RU) == "ℹ️ Данные по 17.03.2026"
    assert (
        footer(reports, "Asia/Omsk", True, EN) == "ℹ️ Data through 17 Mar 2026 · days in Europe/Moscow · the demo shop"
    )


def test_a_caption_does_not_repeat_its_chart(whole):
    answer = written(whole, ("get_sales", {"period": "2026-02", "group_by": "channel"}))
    assert "• Сайт — 28 000 ₽" in plain(answer.text)
    assert "Сайт" not in answer.caption and "Больше всего: Ozon — 56 000 ₽" in plain(answer.caption)


def test_a_cut_list_says_how_many_more_there_are(sample):
    answer = written(sample, ("rank_products", {"period": "2026-02", "limit": 2}))
    assert "…и ещё 2." in answer.text and "На графике показано 2, есть ещё 2." in answer.caption


def test_an_empty_list_says_so(whole):
    assert (
        told(whole, "rank_products", by="profit", where="profit < 0")[0]
        == "Товары с убытком за февраль 2026: таких нет"
    )


def test_a_list_by_a_threshold_leads_with_its_count(whole):
    lines = told(whole, group_by="order", where="sales > 1500")
    assert lines[0] == "Заказы за февраль 2026, у которых сумма больше 1 500 ₽: 28, в сумме 56 000 ₽"


def test_a_share_names_its_whole(whole):
    assert told(whole, channel="Ozon", share_of="channel") == [
        "Доля по выручке за февраль 2026 (Ozon): 66,7%",
        "56 000 ₽ из 84 000 ₽.",
    ]


def test_two_things_get_a_verdict_and_their_difference(whole):
    assert told(whole, analysis="versus", channel=["Сайт", "Ozon"])[:3] == [
        "Выручка за февраль 2026: впереди Ozon, на 28 000 ₽ (100%)",
        "",
        "• Ozon — 56 000 ₽",
    ]
    assert told(whole, analysis="versus", channel=["Сайт", "Ozon"], metric="orders")[0].endswith("поровну, по 28")


def test_channels_that_know_different_fees_get_no_verdict(late):
    lines = told(late, analysis="versus", channel=["Сайт", "Ozon"], metric="profit", period="2026-01")
    assert "Напрямую сравнивать нельзя" in lines[0] and "• Ozon — 34 100 ₽ (до комиссий)" in lines
    assert not any("впереди" in line or "Разница" in line for line in lines)


def test_why_gives_parts_that_add_up_to_the_change(whole):
    lines = told(whole, analysis="why", metric="profit")
    assert lines[0] == "Прибыль за февраль 2026: падение на 5 810 ₽ (15,3%)"
    assert lines[4:8] == [
        "• снижение выручки: −9 000 ₽",
        "• снижение себестоимости продаж: +3 900 ₽",
        "• рост расходов на логистику: −2 000 ₽",
        "• снижение комиссии: +1 290 ₽",
    ]


def test_a_channel_that_ends_early_cuts_both_periods_to_its_days(late):
    assert told(late)[:4] == [
        "Выручка за февраль 2026: 56 000 ₽",
        "⚠️ Ozon: данные есть только за 1–14 февраля 2026.",
        "Сравниваю только дни, которые есть у всех каналов.",
        "За 1–14 февраля 2026: 42 000 ₽ — столько же, сколько за 1–14 января 2026.",
    ]
    assert "Сравниваю только дни, которые есть у всех каналов." in told(late, analysis="why")


def test_one_with_under_half_of_the_days_is_named_and_left_out_of_the_change(late):
    period = "2026-02-12..2026-02-21"
    assert told(late, period=period)[2:4] == [
        "Не сравниваю из-за неполных данных: Ozon.",
        "Только Сайт: 10 000 ₽ — столько же, сколько за 2–11 февраля 2026.",
    ]
    assert "(Сайт)" in told(late, "rank_products", period=period, by="change", direction="bottom")[0]


def test_a_profit_with_no_fees_says_so_wherever_it_stands(late):
    lines = told(late, metric="profit", channel="Ozon", period="2026-01")
    assert lines[0] == "Прибыль до комиссий за январь 2026 (Ozon): 34 100 ₽"
    assert "нет данных о комиссиях" in lines[1] and "завышен" in lines[1]
    assert "Маржа до комиссий: 55%" in lines and "денежный отчёт площадки" in lines[-2]


def test_delivery_is_said_to_be_left_out_only_where_none_is_counted(whole, late):
    remark = "Расходы на доставку не учтены."
    assert remark in told(late, metric="profit") and remark not in told(whole, metric="profit")


def test_profit_names_the_sales_that_have_no_cost(sample):
    lines = told(sample, metric="profit")
    assert lines[0] == "Прибыль по части продаж за февраль 2026: 1 501 ₽"
    assert "⚠️ У 20% продаж нет себестоимости: в прибыль они не вошли." in lines


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ({"period": "2026-01"}, "Пришлите выгрузку за них"),
        ({"period": "2024"}, "Загружены данные за 1 декабря 2025 – 8 марта 2026"),
        ({"metric": "profit"}, "«Артикул;Себестоимость»"),
        ({"metric": "fees"}, "денежный отчёт площадки"),
        ({"metric": "storage"}, "«Дата;Расход;Сумма;Канал»"),
        ({"metric": "orders"}, "нет номеров заказов"),
        ({"metric": "tax"}, "Налог не задан"),
        ({"metric": "stock_value"}, "«Артикул;Остаток»"),
        ({"metric": "buyout_rate"}, "со статусами"),
        ({"group_by": "hour"}, "только даты"),
        ({"group_by": "region"}, "«Город» или «Регион»"),
        ({"group_by": "product", "metric": "profit", "where": "profit < 0"}, "«Артикул;Себестоимость»"),
    ],
    ids=str,
)
def test_what_is_not_known_has_no_figure_and_says_what_would_give_one(bare, arguments, remedy):
    text = "\n".join(told(bare, **arguments))
    assert remedy in text and "₽" not in text and "таких нет" not in text


def test_a_title_names_only_the_days_that_were_counted(bare):
    assert told(bare, period="this_month")[:2] == [
        "Выручка за 1–8 марта 2026: 8 000 ₽",
        "⚠️ Данные за 1–18 марта 2026 неполные: есть только за 1–8 марта 2026.",
    ]


def test_rent_paid_after_the_last_sale_keeps_the_whole_period_in_the_title(empty):
    empty.load(daily("2026-02-01", "2026-02-10", 100))
    empty.load("date,expense,amount\n2026-02-25,Аренда,700\n")
    assert told(empty, analysis="expenses")[0] == "Свои расходы за февраль 2026: 700 ₽"


def test_the_statement_goes_from_revenue_to_net_profit(taxed):
    assert told(taxed, analysis="statement")[:13] == [
        "Чистая прибыль за февраль 2026: 22 020 ₽",
        "",
        "Выручка: 84 000 ₽",
        "− комиссия: 12 040 ₽",
        "− логистика: 3 500 ₽",
        "= К выплате: 68 460 ₽",
        "− себестоимость: 36 400 ₽",
        "= Прибыль: 32 060 ₽ (маржа 38,2%)",
        "− свои расходы: 5 000 ₽",
        "− налог: 5 040 ₽",
        "= Чистая прибыль: 22 020 ₽",
        "",
        "Налог — оценка: 6% с доходов. Сверьте с бухгалтером.",
    ]


def test_with_no_tax_the_last_line_does_not_pass_for_net_profit(whole):
    lines = told(whole, analysis="statement")
    assert lines[0] == "Чистая прибыль до налога за февраль 2026: 27 060 ₽"
    assert "= Чистая прибыль до налога: 27 060 ₽" in lines


def test_a_statement_says_all_that_it_lacks_and_how_to_supply_it(bare):
    lines = told(bare, analysis="statement")
    assert lines[0] == "Чистая прибыль за февраль 2026: не больше 28 000 ₽" and "«A»" in lines[1]
    remedies = ("эквайринг и доставку", "«Артикул;Себестоимость»", "«Аренда 35 тысяч»", "Налог не задан")
    assert all(remedy in "\n".join(lines) for remedy in remedies)


def test_fees_of_no_known_kind_ask_for_the_file_again(whole):
    table = report(whole, metric="storage").table
    migrated = replace(table, total=table.total | {"unsorted_fees": Decimal(900)})
    assert plain(Figures(migrated).text(RU).text()).splitlines() == [
        "Плата за хранение за февраль 2026: нет данных",
        "⚠️ Удержания на 900 ₽ загружены без разбивки по видам.",
        "Пришлите те файлы ещё раз, и разбивка удержаний появится.",
    ]


@pytest.mark.parametrize(
    ("arguments", "answer", "assumption"),
    [
        ({"metric": "reorder", "product": "Кружка"}, "34 шт.", "поставка 14 дней, запас ещё на 30 дней"),
        ({"metric": "stock_days", "product": "Кружка"}, "10 дней", "так же, как за февраль 2026"),
        ({"metric": "stock_value"}, "456 100 ₽", "по сегодняшней себестоимости"),
        ({"metric": "discount_room", "product": "Плед"}, "43,8%", "прибыль станет нулевой"),
        ({"analysis": "abc"}, "2 из 2", "A — до 80%"),
        ({"analysis": "pace"}, "около 93 000 ₽", "оценка по полным дням"),
        ({"analysis": "pace", "target": 121_000}, "нужно 5 000 ₽ в день", "14 дней, считая с 18 марта"),
    ],
    ids=str,
)
def test_each_decision_states_its_assumption(whole, arguments, answer, assumption):
    first, *rest = told(whole, **arguments)
    assert answer in first and any(assumption in line for line in rest)


def test_look_ups_lead_with_what_was_asked(sample):
    assert told(sample, "lookup_price", sku="POT") == ["«Чайник медный» (POT): цена 2 000 ₽", "Остаток 10 шт."]
    assert told(sample, "get_orders", status="to_ship")[0] == "К отправке: 2 заказа на 4 300 ₽"
    assert told(sample, "total", lines=[{"sku": "POT", "qty": 2}])[0] == "Итого: 4 000 ₽"
    assert told(sample, "get_product_interest", period="this_month")[0].endswith(": 410 просмотров")


def test_an_ambiguous_name_is_a_question_back(sample):
    question, *choices = told(sample, "lookup_price", sku="кружка")
    assert question.endswith("Какой нужен?") and {line[3:] for line in choices} == {
        "Кружка белая (MUG-W)",
        "Кружка синяя (MUG-B)",
    }


@pytest.mark.parametrize("group_by", [None, "channel"])
def test_how_it_was_counted_goes_from_revenue_down_to_the_metric(whole, group_by):
    lines = plain(how_text(report(whole, metric="profit", group_by=group_by))).splitlines()
    assert lines[:7] == [
        "Как посчитано: прибыль за февраль 2026",
        "Выручка: 84 000 ₽",
        "− комиссия: 12 040 ₽",
        "− логистика: 3 500 ₽",
        "= К выплате: 68 460 ₽",
        "− себестоимость: 36 400 ₽",
        "= Прибыль: 32 060 ₽ (маржа 38,2%)",
    ]


def test_a_ratio_is_explained_in_figures(sample, taxed):
    assert "(6 601 ₽ − 100 ₽) / 4 = 1 625,25 ₽" in plain(how_text(report(sample, metric="average_order")))
    assert "84 000 ₽ × 6% = 5 040 ₽" in plain(how_text(report(taxed, metric="tax")))


def test_an_answer_with_no_figure_has_nothing_to_explain(bare):
    assert how_text(report(bare, metric="fees")) == ""


def test_a_profit_by_month_says_what_is_not_taken_off(whole):
    assert "before your own expenses and the tax" in " ".join(told(whole, say=EN, metric="profit", group_by="month"))
