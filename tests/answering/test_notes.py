import pytest

from bot.agent import answer, new_history
from tests.shops import plain
from tests.standins.model_api import calls, says

RENT = "аренда 40000"


@pytest.fixture
def talk(agent):
    async def through(*lines, **settings):
        dependencies, history = agent(**{"INSTANT_ANSWERS": "true"} | settings), new_history()
        return [plain((await answer(line, history, dependencies)).text) for line in lines]

    return through


@pytest.mark.parametrize(
    ("note", "shown", "stored", "value"),
    [
        (RENT, "40 000 ₽", "SELECT sum(amount) FROM expenses", 40_000),
        (
            "себестоимость коврика 350",
            "350 ₽",
            "SELECT max(cost) FROM costs WHERE product = (SELECT id FROM products WHERE sku = 'RUG')",
            350,
        ),
        ("план на месяц 500000", "500 000 ₽", "SELECT sum(revenue) FROM plans", 500_000),
    ],
)
async def test_a_note_is_shown_and_then_saved_on_a_yes(shop, talk, note, shown, stored, value):
    asked, saved = await talk(note, "да")
    assert shown in asked and saved.startswith("Записал")
    with shop.snapshot.shop() as opened:
        assert opened.db.execute(stored).fetchone() == (value * 10_000,)


async def test_a_saved_expense_is_counted_and_a_second_yes_saves_nothing(shop, talk, model):
    model.close()
    *_, again, total = await talk(RENT, "да", "да", "расходы за март")
    assert "Записал" not in again and "40 000 ₽" in total


@pytest.mark.parametrize("between", ["нет", "выручка за февраль", "выручка хрюмзик за февраль"])
async def test_a_yes_after_something_else_saves_nothing(shop, talk, model, between):
    model.close()
    before = shop.snapshot.about().revision
    await talk(RENT, between, "да")
    assert shop.snapshot.about().revision == before


@pytest.mark.parametrize("mode", ["native", "json"])
@pytest.mark.parametrize(
    "reply",
    [
        says('{"choice": 1}'),
        says("да"),
        says("Я записал расход."),
        calls(("save_note", {"expense": "Аренда", "amount": 40000})),
        calls(("get_sales", {"period": "today", "note": RENT})),
    ],
    ids=range(5),
)
async def test_no_model_can_save_a_note_or_say_that_it_has(shop, talk, model, mode, reply):
    before = shop.snapshot.shop_path.read_bytes()
    model.play(reply)
    texts = await talk(RENT, "да", INSTANT_ANSWERS="false", LLM_TOOL_MODE=mode)
    assert shop.snapshot.shop_path.read_bytes() == before and "записал" not in str(texts).lower()


async def test_the_demo_takes_no_note(demo, empty, talk):
    refused, _ = await talk(RENT, "да")
    assert "ничего не записываю" in refused and not empty.snapshot.shop_path.exists()


async def test_a_recurring_expense_runs_until_it_is_stopped_and_a_payment_takes_its_place(shop, talk):
    notes = ("аренда склада 1000 каждый месяц с января", "аренда за февраль 1200", "с 1 марта аренду больше не плачу")
    shown = await talk(*(line for note in notes for line in (note, "да")))
    assert "заменит ежемесячные 1 000 ₽" in shown[2]
    by_month = [shop.sales(month, metric="expenses")["expenses"] for month in ("2026-01", "2026-02", "2026")]
    assert by_month == ["1000.00", "1200.00", "2200.00"]


async def test_a_new_cost_leaves_the_past_alone_and_a_correction_does_not(shop, talk):
    def profit():
        return shop.sales("2026-02", metric="profit", product="POT")["profit"]

    await talk("себестоимость чайника 1500", "да")
    assert profit() == "-100.00"
    *_, saved = await talk("исправь себестоимость чайника 1900", "да")
    assert profit() == "100.00" and "закрытый месяц" in saved


@pytest.mark.parametrize(
    ("note", "metric", "value"),
    [
        ("пришло 10 ваз", "stock", 17),
        ("осталось 2 вазы", "stock", 2),
        ("в пути 30 ваз, придут 5 апреля", "on_the_way", 30),
        ("разбила вазу", "stock", 6),
        ("продала 2 вазы за наличные", "revenue", "1800.00"),
        ("продала 3 вазы за 1000", "revenue", "1000.00"),
    ],
)
async def test_a_note_of_goods_changes_their_figures(shop, talk, note, metric, value):
    await talk(note, "да")
    assert shop.sales("month", metric=metric, product="VASE")[metric] == value


async def test_a_stated_tax_wins_over_the_setting(shop, talk):
    *_, tax = await talk("у меня усн 4% доходы", "да", "налог за январь", TAX="income:6")
    assert "56 ₽" in tax


async def test_two_products_are_joined_and_parted_again(shop, talk):
    def units():
        return shop.sales("2026-02", metric="units", product="чайник")["units"]

    await talk("POT и RUG это один товар", "да")
    assert shop.sales("2026-02", metric="units", product="коврик")["units"] == units() == 2
    await talk("POT и RUG разные товары", "да")
    assert units() == 1


@pytest.mark.parametrize(
    ("note", "cause"),
    [
        ("налог 7%", "7% с чего?"),
        ("пришло 5 ваз и 3 чайника", "по одной"),
        ("пришло 5 кружек", "Кружка синяя"),
        ("аренду больше не плачу", "не записано"),
    ],
)
async def test_a_note_that_cannot_be_saved_says_why(shop, talk, model, note, cause):
    model.close()
    before = shop.snapshot.about().revision
    refused, _ = await talk(note, "да")
    assert cause in refused and shop.snapshot.about().revision == before
