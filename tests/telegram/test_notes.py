import pytest

RENT = "аренда 35 тысяч"


def expenses(shop):
    return shop.sales("this_month", metric="expenses")["expenses"]


async def test_a_note_is_saved_only_by_the_tap_and_can_be_undone(shop, running, owner):
    async with running():
        assert "Аренда — 35 000 ₽" in await owner.writes(RENT)
    assert expenses(shop) is None
    async with running():
        assert "Записал" in await owner.taps("Да, записать")
        assert expenses(shop) == "35000.00"
        assert "Убрано" in await owner.taps("Отменить запись")
    assert expenses(shop) is None and shop.sales("2026-02")["revenue"] == "6101.00"


async def test_a_refused_note_is_not_saved(shop, running, owner):
    async with running():
        await owner.writes(RENT)
        assert "не записываю" in await owner.taps("Нет")
        await owner.writes("да")
        assert "устарела" in await owner.taps("Да, записать")
    assert expenses(shop) is None


@pytest.mark.parametrize("label", ["Да, записать", "Нет"])
async def test_a_note_confirmed_in_words_is_beyond_its_buttons(shop, running, owner, label):
    async with running():
        await owner.writes(RENT)
        await owner.writes("да")
        assert "уже ответили" in await owner.taps(label)
        assert expenses(shop) == "35000.00"
        await owner.writes("/undo")
    assert expenses(shop) is None


async def test_a_notes_button_never_undoes_a_later_import(shop, running, owner):
    async with running():
        await owner.writes(RENT)
        await owner.writes("да")
        shop.load("order,date,sku,quantity,price\n99,2026-02-11,POT,1,2000\n")
        await owner.taps("Отменить запись")
    assert expenses(shop) is None and shop.sales("2026-02")["revenue"] == "8101.00"


async def test_the_demo_takes_no_note(demo, running, owner, telegram, home):
    async with running():
        assert "демо-магазин" in await owner.writes(RENT)
        assert not telegram.buttons()
        await owner.writes("да")
    assert not (home / "data/shop.db").exists()
