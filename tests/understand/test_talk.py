"""Questions as people put them in a talk: leaning on the one before, inside a story, mended on the way."""

import pytest

from bot.shop.assortment import Listing, Product, Variant
from bot.shop.catalogue import Catalogue
from tests.understand.asking import BOUTIQUE, answered, offered, short, understood

GOING_ON = {
    "выручка курток за февраль > какой размер чаще берут": "units 2026-02 product:курток by=size top",
    "выручка ваз за февраль > в каких городах покупают": "revenue 2026-02 product:ваз by=region",
    "выручка озона за февраль > сколько из этого съела комиссия": "commission 2026-02 channel:Ozon",
    "остаток ваз > когда закончатся": "stock_days product:ваз",
    "остаток ваз > а в пути есть?": "incoming product:ваз",
    "остаток ваз на озоне > а у меня на складе": "stock product:ваз place:мой склад",
    "возвраты за февраль > сколько штук": "returned_units 2026-02",
    "возвраты за февраль > где больше": "refunds 2026-02 by=channel top",
    "заказы за вчера > сколько отменили": "cancelled_orders yesterday",
    "прибыль за февраль > почему меньше чем в декабре": "why profit 2026-02 compare=2025-12",
    "прибыль за февраль > из чего сложилась": "statement 2026-02",
    "топ товаров за год > а наоборот": "revenue year by=product bottom",
    "выручка за 10 февраля > а за 11": "revenue 2026-02-11",
    "если скинуть 10% на платье миди > а 44": "what_if product:платье миди price:percent:-44",
    "минимальная цена вазы > а если 25": "what_if product:вазы price:percent:-25",
    "возвраты за февраль > по каким моделям больше": "refunds 2026-02 by=product top",
    "скидки за февраль > на какие товары больше всего": "discounts 2026-02 by=product top",
    "возвраты за вчера > что именно": "refunds yesterday by=product",
    "средний чек > как менялся за год": "average_order year by=month",
    "выручка за февраль > а январь для сравнения": "revenue 2026-02 compare=2026-01",
    "закрой февраль > почему прибыль меньше чем в январе": "why profit 2026-02 compare=2026-01",
    "прибыль за февраль > класс, а по каналам": "profit 2026-02 by=channel",
    "выручка за 3 квартал > а за второй": "revenue 2025-Q2",
    "выручка ваз за февраль > что заканчивается": "stock_days by=product bottom",
}
STORIES = {
    "я тут в очереди стою, какая выручка за вчера": "revenue yesterday",
    "я сижу считаю бюджет на январь и не могу сообразить сколько в феврале ушло на рекламу": "ads 2026-02",
    "я сейчас на складе стою мне надо понять какая прибыль за февраль": "profit 2026-02",
    "мне кажется вазы никто не забирает какой у них процент выкупа": "buyout_rate month product:вазы",
    "я думаю что сайт совсем зачах покажи прибыль по каждому каналу": "profit month by=channel",
    "в москве вроде хорошо берут а вот в казани какая выручка за месяц": "revenue month region:Казань",
    "реклама жрет кучу денег скажи какая прибыль за февраль": "profit 2026-02",
    "покажи остаток ваз а то тут женщина хочет сразу три штуки": "stock product:ваз",
}
REPAIRS = {
    "выручка за январь нет стой за февраль": "revenue 2026-02",
    "прибыль на озоне за февраль вернее на вб": "profit 2026-02 channel:Wildberries",
    "сколько продали ваз нет не ваз пледов за февраль": "units 2026-02 product:пледов",
    "топ пять нет давай лучше десять товаров": "revenue month by=product top limit=10",
}
WHAT_IS_MEANT = {
    "почему вчера так мало заказов": "why orders yesterday",
    "выручка прибыль маржа февраль": "revenue,profit,margin 2026-02",
    "вазы продажи и остаток": "revenue month product:вазы + stock product:вазы",
    "заказы за февраль файлом": "sales 2026-02 by=order as_file",
    "сколько вб перечислил в феврале": "payout 2026-02 channel:Wildberries",
    "сколько вернули ваз за февраль": "returned_units 2026-02 product:ваз",
    "какие заказы были вчера": "sales yesterday by=order",
    "выручка по каналам сайт не нужен": "revenue month -channel:Сайт by=channel",
    "выручка за первые десять дней февраля": "revenue 2026-02-01..2026-02-10",
    "где выгоднее продавать": "margin,profit month by=channel",
    "какую макс скидку можно дать": "lowest_price",
    "комиссия озона в процентах какая выходит": "commission_share month channel:Ozon",
    "какую часть выручки съедает логистика": "logistics_share month",
    "заказы за 5 и 6 марта": "orders 2026-03-05 + orders 2026-03-06",
    "выручка за неделю с 2 марта": "revenue 2026-03-02..2026-03-08",
    "how many wool blankets are left": "stock product:шерстяной плед",
}


@pytest.mark.parametrize(("conversation", "asks"), (GOING_ON | STORIES | REPAIRS | WHAT_IS_MEANT).items())
def test_it_is_read_as_meant(conversation, asks):
    assert answered(conversation, BOUTIQUE) == asks


def test_a_whole_question_that_may_go_on_with_the_earlier_names_is_offered_both_ways():
    assert offered("выручка озона за февраль > топ товаров по прибыли") == [
        "Товары: топ по прибыли за февраль 2026: Ozon",
        "Товары: топ по прибыли за февраль 2026",
    ]


def test_the_rest_after_a_name_is_offered_as_all_but_it():
    assert offered("выручка озона за февраль > а остальные")[0] == "Выручка за февраль 2026, кроме Ozon"


@pytest.mark.parametrize(
    "question",
    [
        "мы недавно начали продавать самокаты скажи какая выручка за февраль",
        "я вчера разместилась на щщщщ скажи какая там выручка за февраль",
        "how many silk blankets are left",
    ],
)
def test_what_the_shop_lacks_is_not_answered_with_what_it_has(question):
    assert understood(question).asks == ()


@pytest.mark.parametrize(
    ("question", "text", "offers"),
    [
        ("эквайринг за февраль", "acquiring", ["Комиссия за февраль 2026"]),
        ("во сколько обходятся возвраты", "cost_of_returns", ["Возвраты за месяц", "Логистика за месяц"]),
    ],
)
def test_a_part_of_a_larger_figure_is_explained_and_the_whole_offered(question, text, offers):
    assert short(understood(question).candidates[0].asks) == f"saying text=questions:cannot.{text}"
    assert offered(question) == offers


def test_a_watch_with_no_figure_of_its_own_takes_the_one_just_shown():
    note = understood("выкуп на вб > предупреди, если упадёт ниже 70").note
    assert short([note.watch]) == "buyout_rate channel:Wildberries buyout_rate<70"
    assert note.name.startswith("Процент выкупа: Wildberries")


def test_the_start_of_a_models_codes_names_the_model():
    variants = [
        Variant(1, 1, "38", "черный"),
        Variant(2, 1, "39", "черный"),
        Variant(3, 1, "38", "белый"),
        Variant(4, 2),
    ]
    codes = {1: "B7-1-38", 2: "B7-1-39", 3: "B7-2-38", 4: "B70-1"}
    listings = [Listing(key, key, sku=code) for key, code in codes.items()]
    shop = Catalogue([Product(1, "Ботинки", "Ботинки"), Product(2, "B70-1", "Кеды")], {}, variants, listings)
    assert answered("остаток B7", shop) == "stock product:Ботинки"
    assert answered("остаток B7-1", shop) == "stock product:Ботинки черный"
