from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.present import examples
from bot.query.dimensions import DIMENSIONS
from bot.query.metrics import DECLARED
from bot.reports import check
from bot.understand import Before, plain_asks, understand
from bot.words.lexicon import lexicon
from bot.words.wording import LANGUAGES, Wording, texts
from tests.understand.asking import BOUTIQUE, SHOP, TODAY, plainly

COMBINATIONS = {
    "Привет! Сколько мы наторговали за вчера?": "revenue yesterday",
    "выурчка на озоне по неделям за 10 дней": "revenue 2026-03-09..2026-03-18 channel:Ozon by=week",
    "сколько всего кружек за февраль": "units 2026-02 product:кружек by=product",
    "сколько принесли вазы за февраль": "revenue 2026-02 product:вазы",
    "сколько ваз купили вчера": "units yesterday product:ваз",
    "сколько ушло на рекламу": "ads month",
    "доля озона": "revenue month channel:Ozon share_of=channel",
    "сколько процентов выручки дал текстиль": "revenue month category:Текстиль share_of=category",
    "три лучших недели за год": "revenue year by=week top limit=3",
    "топ-3 месяца": "revenue year by=month top limit=3",
    "топ 5 недели": "revenue week by=product top limit=5",
    "какой маркетплейс лучший": "revenue month channel:маркетплейс by=channel top",
    "эта неделя лучше прошлой?": "revenue this_week",
    "заказы от 2 до 5 тысяч": "sales month by=order sales>=2000 sales<=5000 top",
    "ghb,skm pf atdhfkm": "profit 2026-02",
    "сколько заказов было 14го": "orders 2026-03-14",
    "февраль уже обогнали?": "revenue this_month compare=2026-02",
    "продажи за февраль в рублях и в штуках": "revenue,units 2026-02",
    "выручку прибыль и заказы за февраль": "revenue,profit,orders 2026-02",
    "доля топ-5": "revenue month by=product top limit=5 share_of=product",
    "февраль против декабря": "revenue 2026-02 compare=2025-12",
    "по каналам по месяцам": "revenue year by=channel,month",
    "товары с маржой ниже 30%": "margin month by=product margin<30 bottom",
    "самый большой заказ": "sales month by=order top",
    "заказов в среднем в день": "orders month per=day",
    "выручка по субботам": "revenue month weekday:saturday",
    "выручка в казани по промокоду zima10": "revenue month region:Казань coupon:ZIMA10",
    "почему упала прибыль": "why profit",
    "Топ-3 февраля": "revenue 2026-02 by=product top limit=3",
    "какие товары упали за неделю": "revenue week by=product bottom by_change",
    "прибыль озон или вб": "versus profit month channel:Ozon channel:Wildberries",
    "заказы есть?": "orders today",
    "какая сейчас комиссия": "fee_change commission",
    "какая будет выручка в этом месяце": "pace",
    "average order value over the last 30 days": "average_order month",
    "топ товаров за год, чтобы понять что заказать": "revenue year by=product top",
}
MONEY = {
    "закрой февраль": "statement 2026-02",
    "сколько вб удержал": "fees month channel:Wildberries",
    "ДРР": "ad_share month",
    "налог за 4 квартал": "tax 2025-Q4",
    "налог по месяцам": "tax year by=month",
    "размер штрафа за февраль": "fines 2026-02",
    "юнит-экономика пледа на вб": "unit_economics month product:пледа channel:Wildberries",
    "себестоимость пледа": "unit_cost month product:пледа",
    "себестоимость пледов за февраль": "cost 2026-02 product:пледов",
    "сколько пледов дозаказать, срок поставки 21 день": "reorder product:пледов lead_days=21",
    "сколько нужно в день до 1,5 млн": "pace target=1500000",
}
NAMES_THAT_ARE_WORDS = {
    "выручка по полкам": "revenue month product:полкам",
    "Полка, выручка за неделю": "revenue week",
    "выручка, товар «Май»": "revenue month product:май",
    "выручка за май": "revenue 2025-05",
    "продажи куклы Марта": "revenue month product:куклы марта",
    "выручка по коврикам в прихожую за год": "revenue year product:коврикам в прихожую",
}
PERIODS = {
    "выручка сегодня по сравнению со вчера": "revenue today compare=yesterday",
    "февраль к тому же месяцу прошлого года": "revenue 2026-02 compare=last_year",
    "сравни февраль с прошлым февралем": "revenue 2026-02 compare=2025-02",
    "выручка в феврале 25 года": "revenue 2025-02",
    "прибыль за прошлую неделю с пн по вс": "profit last_week",
    "итоги года": "revenue this_year",
    "налог за 9 месяцев 2025 года": "tax 2025-01-01..2025-09-30",
    "выручка за вторую неделю февраля": "revenue 2026-02-08..2026-02-14",
    "выручка за последние 10 дней февраля": "revenue 2026-02-19..2026-02-28",
}
LOOK_UPS = {
    "заказы в работе дольше 5 дней": "orders older_than_days=5",
    "заказ №2025": "orders number=2025",
    "сколько раз вазу клали в корзину за неделю": "interest week product:вазу focus=carts",
    "конверсия сайта": "interest month",
    "сколько осталось ваз": "stock product:ваз",
    "сколько выйдет за две вазы и чайник": "basket product:вазы product:чайник quantities=2,1",
}
TWO_QUESTIONS = {
    "выручка за январь и февраль 2025": "revenue 2025-01 + revenue 2025-02",
    "сколько заказов вчера и какой товар лучший": "orders yesterday + revenue yesterday by=product top",
    "сколько заказов вчера и сколько осталось ваз": "orders yesterday + stock product:ваз",
    "выручка вчера и сколько заказов сейчас в работе": "revenue yesterday + orders",
}


@pytest.mark.parametrize(
    ("question", "asks"), (COMBINATIONS | MONEY | NAMES_THAT_ARE_WORDS | PERIODS | LOOK_UPS | TWO_QUESTIONS).items()
)
def test_a_plain_question_becomes_its_ask(question, asks):
    assert plainly(question) == asks


@pytest.mark.parametrize(
    ("today", "month", "year"),
    [
        (date(2027, 1, 4), "last_month", "last_year"),
        (date(2026, 11, 29), "this_month", "last_year"),
        (date(2026, 12, 26), "last_month", "this_year"),
    ],
)
def test_to_close_is_to_close_a_calendar_unit(today, month, year):
    assert plainly("закрой месяц", today=today) == f"statement {month}"
    assert plainly("закрой год", today=today) == f"statement {year}"


@pytest.mark.parametrize(
    "conversation",
    [
        "выручка за неделю по Самаре",
        "выручка от женщин",
        "выручка по бухгалтеру",
        "выручка без НДС",
        "выручка завтра",
        "выручка до февраля",
        "выручка по 15 февраля",
        "выручка за неделю в долларах",
        "выручка за 31 февраля",
        "сколько заказов со скидкой",
        "прибыль без рекламы",
        "заказы от трёх товаров",
        "выручка в казани > сравни их",
        "убыточные товары > почему",
        "прибыль на одного клиента",
        "максимальная выручка за год",
        "сколько товаров в заказе",
        "цена вазы в феврале",
        "остаток ваз за квартал",
        "сколько было ваз на первое марта",
        "рейтинг вазы",
        "в каком городе самые крупные покупки",
        "вазы и остальные",
        "по две вазы и чайника сколько стоит",
        "сколько заказчиков",
        "сколько его осталось",
        "а за месяц?",
        "один заказ",
        "мы начали продавать самокаты, какая выручка",
        "ваза " * 101,
    ],
    ids=lambda text: text[:40],
)
def test_the_grammar_gives_up_on_what_it_cannot_account_for(conversation):
    assert plainly(conversation) == ""


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_example_that_the_bot_offers_is_plain(language):
    assert all(plainly(question) for question in examples(Wording(language)))


def test_every_metric_and_dimension_has_its_words():
    assert texts("metrics")["metric"].keys() == DECLARED.keys()
    assert texts("metrics")["dimension"].keys() == DIMENSIONS.keys()


_LEXICONS = ("questions", "periods", "numbers", "suppositions", "watches", "entries")
words = [word.rstrip("~*") for name in _LEXICONS for word in lexicon(name).words()]
names = ["ваза", "посуда", "куртка", "черная", "44", "озон", "3", "заказ", "а", "20%", "выручка", "если", ","]
phrases = st.lists(st.sampled_from([*words, *names * 60]), max_size=6).map(" ".join)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(phrases | st.text(), phrases)
def test_any_words_give_sound_asks_or_nothing(first, second):
    earlier = understand(first, BOUTIQUE, TODAY)
    later = understand(second, BOUTIQUE, TODAY, Before(earlier.asks))
    for asks in (earlier.asks, later.asks, *(candidate.asks for candidate in later.candidates)):
        assert all(check(ask).kind == ask.kind for ask in asks)


@settings(deadline=None, derandomize=True)
@given(phrases, st.integers(0, 5))
def test_one_unknown_word_after_the_start_stops_the_grammar(phrase, place):
    known = ["выручка", *phrase.split()]
    asks = plain_asks(" ".join([*known[: place + 1], "щщщщщщ", *known[place + 1 :]]), SHOP, TODAY)
    assert all(ask.kind in ("saying", "entries") for ask in asks)
