"""The example questions, and what the classifier and the offers make of wordings that the grammar declines."""

import re
from collections import Counter

import pytest

from bot.reports import kinds
from bot.reports.saying import key_of
from bot.understand import understand
from bot.understand.bank import examples
from bot.understand.classifier import classifier
from bot.understand.meanings import meanings
from bot.understand.offers import worded
from bot.words.wording import LANGUAGES, Wording, has_text
from scripts.train_classifier import fingerprint
from tests.understand.asking import BOUTIQUE, SHOP, TODAY, answered, short, understood

_STAND_INS = {
    "product": "ваза", "channel": "ozon", "region": "казань", "coupon": "zima10", "period": "февраль", "number": "150",
    "size": "xl", "reason": "утилизацию",
}  # fmt: skip


def test_the_shipped_classifier_knows_the_present_examples():
    assert classifier().fingerprint == fingerprint(), "run `make classifier`"


def test_every_meaning_has_examples_and_every_example_a_meaning():
    counts = Counter(example.label for example in examples())
    assert counts.keys() == meanings().keys()
    assert min(counts.values()) >= 20


def test_every_kind_of_question_can_be_asked_in_words():
    reached_by_their_metric = {"stock", "reorder", "tax", "expenses", "lowest_price", "basket"}
    assert {meaning.ask.kind for meaning in meanings().values()} | reached_by_their_metric == kinds().keys()


def test_examples_hold_only_known_placeholders_and_none_has_two_labels():
    assert {name for _, text in examples() for name in re.findall(r"{(.*?)}", text)} == _STAND_INS.keys()
    assert [text for text, count in Counter(text for _, text in examples()).items() if count > 1] == []


def test_every_meaning_that_gives_no_figure_has_its_text():
    said = [text for meaning in meanings().values() if (text := meaning.ask.option("text"))]
    assert [text for text in said if not has_text(key_of(text))] == []


@pytest.mark.parametrize(
    ("question", "asks"),
    [
        ("на чём больше всего зарабатываю", "profit month by=product top"),
        ("что отгрузить надо сегодня", "orders status=to_ship"),
        ("скока озон содрал за февраль", "fees 2026-02 channel:Ozon"),
        ("будьте добры, сколько денег заморожено на складе", "stock_value"),
        ("чего ноль на складе", "stock by=product stock<=0 bottom"),
        ("сколько заказов с промокодом", "orders month by=coupon"),
        ("в какой день недели больше заказов", "orders quarter by=weekday"),
        ("процент возвратов в штуках за февраль", "return_rate 2026-02"),
        ("Добрый день, подскажите, пожалуйста, какую выручку мы получили вчера?", "revenue yesterday"),
        ("подними цену на вазу до 990", "saying text=read_only"),
        ("а как мне тебе отчёт с вб закинуть", "saying text=how_to_import"),
        ("что пишут в отзывах про вазу", "saying text=cannot.reviews"),
        ("кто кроме меня видит мои данные", "saying text=privacy"),
    ],
)
def test_a_careless_wording_is_answered(question, asks):
    assert answered(question) == asks


@pytest.mark.parametrize(
    "question",
    [
        "выручка от женщин",
        "выручка на авито",
        "выручка без НДС",
        "сколько продали самокатов за февраль",
        "что покупают вместе с вазой",
        "сколько заказов было со скидкой",
        "выручка по кварталам",
        "refund the biggest order of february",
        "средний чек без промокодных заказов",
        "что лучше брали в феврале перед праздниками",
        "сколько озон перечислит до конца года",
        "какая чистая прибыль выходит в среднем",
        "сколько продано красных кружек",
        "сколько заказов объединили",
        "в каком городе самые крупные покупки",
    ],
)
def test_a_condition_that_code_cannot_apply_never_gets_a_figure(question):
    assert all(ask.kind == "saying" for ask in understood(question).asks)


def test_a_taught_wording_is_sure_with_other_names_and_dates():
    unsure = understood("щщщщ ваза за февраль")
    assert unsure.asks == ()
    taught = understand("щщщщ плед за январь", SHOP, TODAY, taught={unsure.wording: "profit"}.get)
    assert short(taught.asks) == "profit 2026-01 product:плед"


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_meaning_can_be_offered_in_words_that_are_read_back(language):
    unworded, offers = set(), set()
    for label, meaning in meanings().items():
        texts = [] if meaning.ask.kind in ("saying", "freshness", "entries", "watches") else examples()
        questions = [text.format(**_STAND_INS) for own, text in texts if own == label][:4]
        found = [asks for question in questions if len(asks := understand(question, BOUTIQUE, TODAY).asks) == 1]
        for asks in (asks for asks in found if asks[0].kind != "saying"):
            offer = worded(asks, BOUTIQUE, TODAY, Wording(language))
            (offers if offer else unworded).add(offer or short(asks))
    assert len(offers) > 150
    assert len(unworded) <= 0.02 * len(offers), unworded
