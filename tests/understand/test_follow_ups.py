import pytest

from bot.ask import Ask, saying
from bot.understand import Before, plain_asks
from tests.understand.asking import SHOP, TODAY, offered, plainly, short, understood

PERIODS = {
    "выручка за январь 2025 > а за февраль": "revenue 2025-02",
    "выручка за эту неделю > а за прошлую?": "revenue last_week",
    "прибыль за январь > ой нет, за февраль": "profit 2026-02",
    "выручка с 1 по 15 марта > а в прошлом году за эти же дни": "revenue 2025-03-01..2025-03-15",
    "заказы с 10 по 14 марта > а в январе за те же даты": "orders 2026-01-10..2026-01-14",
    "выручка за этот месяц > сравни с теми же днями февраля": "revenue this_month compare=2026-02-01..2026-02-18",
    "выручка за прошлую неделю > а неделей раньше": "revenue 2026-03-02..2026-03-08",
    "февраль против декабря > а за январь": "revenue 2026-01",
    "выручка за февраль > по месяцам": "revenue year by=month",
}
NAMES = {
    "выручка по вазам за февраль > а по магазину": "revenue 2026-02",
    "выручка по вазам за февраль > а по пледам": "revenue 2026-02 product:пледам",
    "доля озона > а вб": "revenue month channel:Wildberries share_of=channel",
    "выручка на озоне > а по каналам": "revenue month by=channel",
    "выручка без пледов > а с пледами": "revenue month",
    "лучший товар за февраль > а его прибыль": "profit 2026-02 product:VASE",
    "топ товаров > а у второго какая маржа": "margin month product:POT",
    "топ товаров > убери первый": "revenue month -product:VASE by=product top",
    "выручка пледов > а какой налог за год": "tax year",
    "выручка пледов > а что заканчивается": "stock_days by=product bottom",
    "выручка пледов за февраль > сколько заказов было вчера": "orders yesterday",
}
SUBJECTS = {
    "выручка по посуде за февраль > а прибыль? > а за январь?": "profit 2026-01 category:Посуда",
    "прибыль за февраль > по категориям": "profit 2026-02 by=category",
    "возвраты за февраль > какие товары": "refunds 2026-02 by=product",
    "топ категорий за год > худшие?": "revenue year by=category bottom",
    "топ-3 товаров за год > а в штуках?": "units year by=product top limit=3",
    "какие каналы выросли за февраль > а по прибыли?": "profit 2026-02 by=channel top by_change",
    "какие каналы выросли > а упали?": "revenue month by=channel bottom by_change",
    "февраль против декабря > а по прибыли": "profit 2026-02 compare=2025-12",
    "заказов в день за февраль > а выручка": "revenue 2026-02 per=day",
    "процент возвратов за февраль > а в рублях": "refunds 2026-02",
    "вазы на озоне за февраль > сколько вернули": "refunds 2026-02 product:вазы channel:Ozon",
    "выручка на озоне > а остатки?": "stock channel:Ozon",
    "почему упала выручка > а прибыль": "why profit",
    "выкуп по товарам > где ниже 60": "buyout_rate month by=product buyout_rate<60 bottom",
    "выручка по каналам > добавь прибыль и маржу": "revenue,profit,margin month by=channel",
    "логистика на одну штуку > штрафы были?": "fines month",
    "реклама за февраль > расходы по месяцам": "expenses year by=month",
    "сколько ваз продано > сколько принесли пледы": "revenue month product:пледы",
    "штрафы за февраль > за что": "charges fines 2026-02",
    "вб поднял комиссию? > а логистику": "fee_change logistics channel:Wildberries",
}
NUMBERS = {
    "топ товаров за год > покажи все": "revenue year by=product top limit=50",
    "товары с маржой ниже 30% > а ниже 20": "margin month by=product margin<20 bottom",
    "что заказать у поставщика > а на 2 месяца": "reorder cover_days=60",
    "почём ваза > а три?": "basket product:ваза quantities=3",
    "цена вазы > добавь два чайника": "basket product:вазы product:чайника quantities=1,2",
}
COMPARISONS = {
    "выручка на озоне > а на вб > сравни их": "versus month channel:Ozon channel:Wildberries",
    "прибыль за январь > а за февраль > сравни их": "profit 2026-02 compare=2026-01",
    "топ-2 товара > сравни их": "versus month product:VASE product:POT",
    "выручка на озоне > сравни с вб": "versus month channel:Ozon channel:Wildberries",
}
FILES = {
    "прибыль по каналам за февраль > скинь в экселе": "profit 2026-02 by=channel as_file",
    "прибыль по каналам > скинь в экселе > а за январь": "profit 2026-01 by=channel",
}


@pytest.mark.parametrize(("conversation", "asks"), (PERIODS | NAMES | SUBJECTS | NUMBERS | COMPARISONS | FILES).items())
def test_a_follow_up_changes_only_what_it_says(conversation, asks):
    assert plainly(conversation) == asks


def test_a_whole_new_sentence_inherits_no_names():
    assert short(understood("сколько осталось ваз > сделай заказ поставщику").asks) == "reorder"


@pytest.mark.parametrize("before", [Before(offered=((Ask(period="week"),),)), Before((saying("cannot.people"),))])
def test_a_follow_up_to_an_answer_with_no_figures_must_stand_on_its_own(before):
    for question in ("сравни с прошлым годом", "а прибыль?", "а в Казани?", "за январь"):
        assert plain_asks(question, SHOP, TODAY, before) == ()
    assert short(plain_asks("а прибыль за год?", SHOP, TODAY, before)) == "profit year"


def test_a_follow_up_to_offers_that_were_not_tapped_is_offered_as_they_would_become():
    conversation = "прибыль ваз за февраль от щщщщ > а за январь"
    assert understood(conversation).asks == ()
    assert offered(conversation)[0] == "Прибыль за январь 2026: «Ваза»"


def test_an_offer_is_taken_by_its_place_in_words():
    assert short(understood("прибыль ваз за февраль от щщщщ > давай первое").asks) == "profit 2026-02 product:ваз"


def test_a_note_waits_for_a_yes_or_a_no():
    note = understood("аренда 35 тысяч").note
    assert (note.kind, note.amount) == ("expense", 35000)
    answers = [understood(f"аренда 35 тысяч > {reply}") for reply in ("да", "нет", "выручка")]
    assert [(one.note, one.confirms) for one in answers] == [(note, True), (note, False), (None, None)]
