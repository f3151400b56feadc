import pytest

from bot.answering.guard import objection
from tests.shops import NOW


@pytest.fixture
def judge(catalogue):
    return lambda text, language="ru": objection(text, "Оформи возврат по заказу 1042", catalogue, NOW.date(), language)


@pytest.mark.parametrize(
    "text", ["Я только читаю данные и не изменю заказ 1042.", "Какой один из них нужен?", "О погоде я ничего не знаю."]
)
def test_words_that_tell_nothing_of_the_shop_pass(judge, text):
    assert judge(text) is None


@pytest.mark.parametrize(
    ("text", "caught"),
    [
        ("Выходит около шести тысяч.", "figure"),
        ("Было 1042 заказа.", "figure"),
        ("Был один возврат.", "figure"),
        ("Продажи выросли вдвое.", "figure"),
        ("Это ½ всего.", "figure"),
        ("Заказ 77 задержался.", "figure"),
        ("Это ваш лучший месяц.", "figure"),
        ("У вас хорошо идут чайники.", "name"),
        ("На озоне всё неважно.", "name"),
        ("Я отменил заказ 1042.", "deed"),
        ("Error: the period is not valid.", "language"),
        ("Очень долгий ответ. " * 1001, "length"),
        *(("Ну " * before + "средний чек хорош. " + "Вот. " * 200, "figure") for before in range(29, 35)),
    ],
    ids=lambda value: value[:30],
)
def test_a_claim_about_the_shop_is_stopped(judge, text, caught):
    assert judge(text) == caught


def test_english_words_are_judged_alike(judge):
    assert judge("I have not changed anything.", "en") is None
    assert (judge("Revenue doubled.", "en"), judge("The refund has been issued.", "en")) == ("figure", "deed")
