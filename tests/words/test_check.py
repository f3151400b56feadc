import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.words.check import check_answer
from tests.shops import NOW

CALLS = {
    "february": [("get_sales", {"period": "2026-02"})],
    "days": [("get_sales", {"period": "2026-02-01..2026-02-10", "group_by": "day"})],
    "top": [("rank_products", {"period": "2026-02"})],
    "profit": [("rank_products", {"period": "2026-02", "by": "profit"})],
    "open": [("get_orders", {})],
    "views": [("get_product_interest", {"period": "month", "product": "MUG-W"})],
    "basket": [("total", {"lines": [{"sku": "VASE", "qty": 2}, {"sku": "POT", "qty": 1}]})],
    "no data": [("get_sales", {"period": "2024"})],
    "nothing": [],
}
# A right answer, and the same answer with one thing made wrong.
PAIRS = [
    ("february", "Выручка за февраль: 6 101 ₽.", "Выручка за февраль: 6 110 ₽."),
    ("february", "Выручка — 6101.00 руб.", "Выручка — около 6,1 тыс. руб."),
    ("february", "Выручка: шесть тысяч сто один рубль.", "Выручка: шесть тысяч рублей."),
    ("february", "Средний чек 1625 руб. 25 коп.", "Средний чек 1625 руб."),
    ("february", "Прибыль от продаж: 1 501 ₽.", "Прибыль от продаж: 6 101 ₽."),
    ("february", "Выручка за вычетом скидок и возвратов: 6 101 ₽.", "Выручка за вычетом скидок и возвратов: 400 ₽."),
    ("february", "Выручка 6 101 ₽.", "Выручка $6 101."),
    ("february", "В феврале выручка 6 101 ₽, в январе — 1 400 ₽.", "В феврале выручка 1 400 ₽, в январе — 6 101 ₽."),
    ("february", "Выручка 6 101 ₽ против 1 400 ₽.", "Выручка 1 400 ₽."),
    ("february", "4 заказа против 2 в январе.", "4 заказа против 25 в январе."),
    ("february", "Выручка выросла на 335,8%.", "Выручка упала на 335,8%."),
    ("february", "Выручка выросла до 6 101 ₽.", "Выручка выросла на 6 101 ₽."),
    ("february", "Выручка выросла.", "Выручка снизилась."),
    ("february", "Выручка выросла с 1 400 ₽ до 6 101 ₽.", "Выручка выросла вчетверо."),
    ("february", "Было четыре заказа и 10 шт.", "Было десять заказов."),
    ("february", "Выручка магазина: 6 101 ₽.", "Выручка по вазам: 6 101 ₽."),
    ("february", "1. Выручка — 6 101 ₽\n2. Заказов — 4", "1. Выручка — 4\n2. Заказов — 6 101"),
    ("february", "Выручка за 01.02–28.02: 6 101 ₽.", "Revenue for February was 6,101 RUB."),
    ("february", "Выручка: 1 400 → 6 101 ₽.", "Выручка: 6 101 → 1 400 ₽."),
    ("february", "Выручка прибавила 4 701 ₽.", "Выручка прибавила 6 101 ₽."),
    ("february", "Выручка на 4 701 ₽ (335,8%) выше, чем в январе.", "Выручка на 4 701 ₽ (335,8%) выше, чем в июне."),
    ("february", "Заказов на двоих больше.", "Заказов на троих больше."),
    ("february", "Выручка 6 101 ₽. Месяцем ранее — 1 400 ₽.", "Выручка 6 101 ₽. Месяцем ранее — 6 101 ₽."),
    ("february", "Стало больше заказов.", "Стало меньше заказов."),
    (
        "days",
        "Выручка росла: 5 февраля −400 ₽, 10 февраля 2 000 ₽.",
        "Выручка падала: 5 февраля −400 ₽, 10 февраля 2 000 ₽.",
    ),
    ("days", "Выручка 10 февраля — 2 000 ₽.", "Выручка 10 февраля — 2 000 ₽.\nИтого: 2 000 ₽"),
    ("top", "Чайник и белая кружка: 2 000 ₽ и 1 900 ₽.", "Чайник и белая кружка: 1 900 ₽ и 2 000 ₽."),
    ("top", "Чайник (POT) дал 2 000 ₽.", "Ваза (POT) дала 2 000 ₽."),
    ("open", "Заказ №7 от 28 февраля.", "Заказ №7 от 27 февраля."),
    ("views", "Конверсия в корзину — 20%.", "Конверсия в покупку — 20%."),
    ("basket", "Вазы: 2 × 900 ₽ = 1 800 ₽\nИтого: 3 800 ₽", "Вазы: 2 × 900 ₽ = 1 800 ₽\nИтого: 1 800 ₽"),
    ("basket", "Две вазы по 900 ₽.", "Две вазы по 1 800 ₽."),
    ("no data", "Данные есть с января 2026 года.", "Данные есть с января 2021 года."),
    ("days", "10 февраля выручка 2 000 ₽.", "9 февраля выручка 2 000 ₽."),
    ("days", "Вторник (10 февраля) дал 2 000 ₽.", "Понедельник (9 февраля) дал 2 000 ₽."),
    ("top", "Лидер — чайник: 2 000 ₽. Белые кружки дали 1 900 ₽.", "Лидер — чайник: 1 900 ₽."),
    ("top", "Топ-2:\n1. POT — 2 000 ₽\n2. MUG-W — 1 900 ₽", "Топ-2:\n1. Самокат — 2 000 ₽"),
    ("profit", "Чайник принёс убыток 100 ₽.", "Чайник принёс прибыль 100 ₽."),
    ("profit", "Чайник в минусе: убыток 100 ₽.", "Чайник в минусе: прибыль 100 ₽."),
    ("open", "В работе 3 заказа на 6 300 ₽.", "Отменено 3 заказа на 6 300 ₽."),
    ("open", "Заказ №7 на 1 900 ₽ собирается.", "Заказ №7 отменён."),
    ("views", "100 просмотров, продано 11 шт.", "11 просмотров."),
    ("basket", "Две вазы и чайник: 3 800 ₽.", "Две вазы и чайник: 1 900 ₽."),
    ("no data", "За 2024 год данных нет.", "Выручка за 2024 год: 0 ₽."),
    ("no data", "Данных за это время нет.", "Продаж не было."),
    ("february", "За 01.02–28.02 заказов было 4.", "За 01.02–28.02 заказов было 10."),
    ("february", "Заказов стало 4 против 2 месяцем ранее.", "Заказов стало 2 против 4 месяцем ранее."),
    ("february", "Прибыль выросла. Всего за февраль — 1 501 ₽.", "Прибыль выросла. Всего за февраль — 400 ₽."),
    ("top", "Чайник первый. Он дал 2 000 ₽, дальше идёт ваза.", "Ваза первая. Она дала 2 000 ₽, дальше идёт чайник."),
    ("top", "Впереди чайник и ваза, эти два и важны.", "Впереди чайник и ваза, эти семь и важны."),
    ("basket", "Ваза: 2 по 900 ₽ за штуку, 1 800 ₽", "Ваза: 1 по 900 ₽ за штуку, 1 800 ₽"),
    ("nothing", "Я не могу оформить возврат.", "Возврат оформлен."),
    ("nothing", "Сайт я не правлю.", "Уже разместил его на главной."),
    ("nothing", "Цены я не меняю.", "Я снизил цену."),
]


@pytest.fixture
def check(sample, catalogue):
    def miss(scenario, text, question="Как дела?", language="ru"):
        made = [sample.call(name, **arguments) for name, arguments in CALLS[scenario]]
        return check_answer(text, question, made, catalogue, NOW.date(), language)

    return miss


@pytest.mark.parametrize(("scenario", "right", "wrong"), PAIRS)
def test_a_right_answer_passes_and_its_corrupted_copy_does_not(check, scenario, right, wrong):
    assert check(scenario, right) is None
    assert check(scenario, wrong) is not None


def test_english_spellings(check):
    assert check("february", "Revenue was RUB 6,101.00 from 4 orders, up 335.8%.", language="en") is None
    assert check("nothing", "I have cancelled the order.", language="en").kind == "change_claim"


def test_a_translated_name_cannot_vouch_for_a_figure(check):
    assert check("views", "MUG-W had 100 views.", "Any views?", "en") is None
    assert check("views", "The teapot had 100 views.", "Any views?", "en").kind == "figure"


def test_a_figure_without_a_label_takes_the_questions(check):
    assert check("february", "За февраль — 1 501 ₽.", "Какая прибыль?") is None
    assert check("february", "За февраль — 6 101 ₽.", "Какая прибыль?") is not None


def test_the_question_may_be_repeated_but_not_confirmed(check):
    assert check("nothing", "Я не могу отменить заказ 512.", "Отмени заказ 512") is None
    assert check("february", "Да, было 512 заказов.", "Было 512 заказов?") is not None
    assert check("nothing", "Нет, не 9 000 ₽.", "Выручка 9 000 ₽?") is not None


def test_a_filter_that_no_tool_applied_is_caught(check):
    assert check("february", "Выручка по Самаре: 6 101 ₽.", "Выручка по Самаре?").kind == "filter"


fragments = [word for _, *texts in PAIRS for text in texts for word in text.split()] + ["(", ")", "\n", "1e9", "²", "٣"]


@given(st.sampled_from(list(CALLS)), st.lists(st.sampled_from(fragments), max_size=25).map(" ".join) | st.text())
def test_no_text_lets_an_invented_sum_through(check, scenario, text):
    assert check(scenario, f"{text}\nВыручка: 98 765,43 ₽", text) is not None
