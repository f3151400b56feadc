"""The list of what was sent, and its buttons."""

import pytest

from bot.ask import Ask, Name
from bot.query.query import Assumptions
from bot.reports import run_ask
from tests.shops import NOW

HEADER = "order,date,sku,quantity,price,channel\n"


def sale(day, price, channel="Сайт"):
    return f"{HEADER}{channel}{day},2026-03-{day:02},POT,1,{price},{channel}\n"


@pytest.fixture
def three(empty):
    files = {"сайт март.csv": sale(3, 1), "отчёт озона.csv": sale(5, 20, "Ozon"), "ещё.csv": sale(9, 300)}
    for name, content in files.items():
        empty.load(empty.write(name, content))
    return empty


async def test_any_file_is_removed_and_put_back_by_its_button(three, running, owner):
    async with running():
        listed = await owner.writes("/files")
        assert listed.index("ещё.csv") < listed.index("отчёт озона.csv") < listed.index("сайт март.csv")
    async with running():
        await owner.taps("Убрать № 2")
        assert three.sales()["revenue"] == "301.00"
        assert "можно вернуть до 17 апреля" in await owner.writes("какие файлы я загружала")
        await owner.taps("↩ Вернуть № 2")
    assert three.sales()["revenue"] == "321.00"


async def test_words_alone_remove_nothing(three, running, owner, telegram):
    async with running():
        assert "отчёт озона.csv" in await owner.writes("удали файл за 5 марта")
    assert list(telegram.buttons()) == ["Убрать № 2"] and three.sales()["revenue"] == "321.00"


@pytest.mark.parametrize(
    ("ask", "numbers"),
    [
        (Ask("entries", period="today"), [3, 2, 1]),
        (Ask("entries", period="2026-03-09"), [3]),
        (Ask("entries", keep=(Name("channel", "озон"),)), [2]),
        (Ask("entries").with_options(name="отчет озон"), [2]),
        (Ask("entries").with_options(name="1"), [1]),
        (Ask("entries").with_options(action="remove", latest=1), [3]),
    ],
)
def test_words_narrow_the_list(three, ask, numbers):
    report = run_ask(ask, three.snapshot, Assumptions(NOW))
    assert [entry.id for entry in report.listed] == numbers and not report.is_a_miss


@pytest.mark.parametrize("options", [{"name": "самовар"}, {"action": "restore"}, {"what": "note"}])
def test_what_is_not_there_is_said_to_be_missing(three, options):
    assert run_ask(Ask("entries").with_options(**options), three.snapshot, Assumptions(NOW)).is_a_miss


async def test_a_long_list_comes_by_pages(three, running, owner, telegram, monkeypatch):
    monkeypatch.setattr("bot.reports.entries.PAGE", 2)
    async with running():
        assert "сайт март" not in await owner.writes("/files")
        assert "сайт март" in await owner.taps("Раньше") and "Раньше" not in telegram.buttons()


async def test_the_only_file_can_be_put_back_while_the_demo_answers(demo, running, owner):
    async with running():
        assert "ничего не присылали" in await owner.writes("/files")
        await owner.sends(sale(3, 777))
        await owner.writes("/undo")
        assert "демо" in await owner.writes("выручка за март")
        await owner.writes("/files")
        await owner.taps("↩ Вернуть № 1")
        assert "777 ₽" in await owner.writes("выручка за март")


async def test_an_undo_button_of_an_earlier_format_takes_nothing_back(three, running, owner, telegram):
    async with running():
        assert "устарела" in await owner.presses("undo::0123456789abcdef")
    assert "Убрать № 3" in telegram.buttons() and three.sales()["revenue"] == "321.00"
