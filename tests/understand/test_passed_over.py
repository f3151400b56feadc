"""A word that may change the meaning is used, or the question gets no figures."""

from datetime import date

import pytest

from tests.understand.asking import BOUTIQUE, answered, offered, short, understood

DECEMBER = date(2026, 12, 16)


def shows_no_figures(question, **given):
    found = understood(question, **given)
    return not found.note and all(ask.kind == "saying" for ask in found.asks)


@pytest.mark.parametrize(
    "tail",
    [
        " без пледов",
        ", если пледы выкинуть",
        ", пледы не в счёт",
        " пледы не считай",
        ", пледы мне не нужны",
        " вычти оттуда пледы",
        " если бы не пледы",
        " пледы минус",
    ],
)
def test_an_exclusion_may_stand_on_either_side_of_its_name(tail):
    (ask,) = understood(f"выручка за февраль{tail}").asks
    assert (ask.keep, [name.value[:4] for name in ask.leave_out]) == ((), ["плед"])


def test_an_exclusion_takes_a_list_and_leaves_other_names_alone():
    assert (
        answered("выручка на озоне, пледы и вазы исключи") == "revenue month channel:Ozon -product:пледы -product:вазы"
    )


@pytest.mark.parametrize(
    "tail",
    [
        ", вазы к чёрту",
        ", вазы оставим за бортом",
        " как будто ваз не было",
        ", вазы мне тут только мешают",
        " вазы я хочу выпилить",
    ],
)
def test_an_exclusion_in_unknown_words_is_offered_first(tail):
    assert shows_no_figures(f"выручка за февраль{tail}")
    assert offered(f"выручка за февраль{tail}")[0] == "Выручка за февраль 2026, кроме «Ваза»"


@pytest.mark.parametrize(
    "tail",
    [" если не считать самый крупный заказ", " без лучшего дня", " кроме последней недели", " без чёрных курток"],
)
def test_an_exclusion_that_cannot_be_made_is_named_and_the_whole_is_offered(tail):
    question = f"выручка за февраль{tail}"
    found = understood(question, BOUTIQUE)
    assert (found.asks, short(found.candidates[0].asks)) == ((), "saying text=questions:cannot.leave_out")
    assert offered(question, BOUTIQUE)[0] == "Выручка за февраль 2026"


def test_taking_goods_off_sale_is_no_exclusion():
    assert "-product" not in answered("может убрать вазы из ассортимента, они прибыль приносят?")


@pytest.mark.parametrize(
    "message", ["не надо выручку за февраль", "топ товаров мне не нужен", "отмена", "no need for revenue"]
)
def test_a_refusal_is_no_question(message):
    assert answered(message) == "saying text=questions:refused"


def test_what_is_asked_beside_a_refusal_is_answered():
    assert answered("не надо выручку за февраль, дай прибыль") == "profit 2026-02"
    assert answered("прибыль за февраль, по каналам не надо") == "profit 2026-02"


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("выручка по товарам и месяцам", ("product", "month")),
        ("выручка каналы х недели", ("channel", "week")),
        ("прибыль в разрезе категорий и каналов", ("category", "channel")),
        ("выручка по каналам с разбивкой на недели", ("channel", "week")),
        ("revenue by channel and month", ("channel", "month")),
    ],
)
def test_a_second_breakdown_is_kept(question, rows):
    assert [ask.by for ask in understood(question).asks] == [rows]


@pytest.mark.parametrize(
    ("question", "asks"),
    [
        ("чего продали в большем количестве: ваз или пледов", "versus units month product:ваз product:пледов"),
        ("логистика на одну проданную вещь", "logistics month per=unit"),
        ("прибыль с одного заказа", "profit month per=order"),
        ("прибыль с одной вазы", "unit_profit month product:вазы"),
        ("выручка на заказ", "average_order month"),
    ],
)
def test_the_measure_that_is_asked_for_is_kept(question, asks):
    assert answered(question) == asks


@pytest.mark.parametrize(
    "question",
    [
        "выручка по каналам, месяцам и товарам",
        "разбей выручку за ноябрь",
        "сколько денег придёт в январе",
        "сколько выплатят в январе",
        "напомни 25 января про налог",
        "сколько налога платить в апреле",
        "сколько заказов будет в пятницу",
        "сколько озон мне должен",
        "сколько получу от озона",
        "на сколько вырастут продажи ваз, если снизить цену на 10%",
        "выручка за ноябрь, а пледы отдельно",
    ],
)
def test_what_no_figure_answers_gets_none(question):
    assert shows_no_figures(question, today=DECEMBER)


def test_the_past_is_still_answered_and_the_future_is_not_offered_as_it():
    assert answered("сколько продали в январе", today=DECEMBER) == "revenue 2026-01"
    assert answered("сколько озон выплатит за ноябрь", today=DECEMBER) == "payout 2026-11 channel:Ozon"
    assert not any("январь" in offer for offer in offered("сколько заработаем в январе", today=DECEMBER))


@pytest.mark.parametrize(
    "message", ["спасибо ты лучший", "ты просто топ", "спасибо, выручил", "спасибо за топ товаров"]
)
def test_thanks_ask_for_nothing(message):
    assert answered(message) == "saying text=thanks"


def test_a_question_after_thanks_is_answered():
    assert answered("спасибо, а что по возвратам") == "refunds month"


def test_an_offer_makes_sense():
    assert not any("№" in offer for offer in offered("один заказ"))
    assert offered("возвраты на маркетплейсе у щщщщ")[0] == "Возвраты за месяц: Ozon и Wildberries"
