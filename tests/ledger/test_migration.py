"""A home of format 1 or 2 opens whole, with no action by its owner."""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bot.agent import answer
from bot.files.refusals import Refused
from bot.journal import Journal
from bot.ledger.saving import bring_up_to_date
from tests.desk import Desk
from tests.files.exports import charge, goods, weekly
from tests.ledger import old_files
from tests.shops import CATALOGUE, NOW, ORDERS, plain

FORMAT_1 = Path(__file__).with_name("format_1.sql").read_text("utf-8")
FORMAT_2 = Path(__file__).with_name("format_2.sql").read_text("utf-8")
# What the code that wrote each file answered over it.
FEBRUARY = {
    "revenue": "2270.00",
    "units": 8,
    "fees": "1735.00",
    "logistics": "150.00",
    "ads": "1300.00",
    "fines": "50.00",
    "storage": "30.00",
    "expenses": "35000.00",
    "profit": "-105.00",
    "orders": 3,
}
RELEASED = {"revenue": "12351.50", "orders": 9, "fees": "50.00", "profit": "4751.50", "new_customers": 5}


def write_released(path, script=FORMAT_1):
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


@pytest.fixture
def old(shop):
    """The file of views has kept its format, so the paper shop's own stays."""
    write_released(shop.snapshot.shop_path)
    return Desk(shop.home)


@pytest.fixture
def second(desk):
    desk.snapshot.shop_path.parent.mkdir()
    write_released(desk.snapshot.shop_path, FORMAT_2)
    bring_up_to_date(desk.snapshot, NOW)
    return desk


@pytest.fixture
def ask(agent):
    dependencies = agent(INSTANT_ANSWERS="true")

    async def asked(question):
        return plain((await answer(question, [], dependencies)).text)

    return asked


async def test_the_first_question_finds_the_orders_the_catalogue_and_the_views(old, ask):
    assert (await ask("выручка за февраль")).startswith("Выручка за февраль 2026: 6 101 ₽")
    assert old.sales().items() >= RELEASED.items()
    assert old.result("lookup_price", sku="VASE").items() >= {"price": "900.00", "stock": 7}.items()
    assert old.result("get_orders", number="7")["amount"] == "1900.00"
    assert old.result("get_product_interest", period="2026-03")["views"] == 410


async def test_old_fees_stay_in_the_total_and_a_kind_asks_for_the_file_again(old, ask):
    text = await ask("логистика за февраль")
    assert "нет данных" in text and "Удержания на 50 ₽" in text and "ещё раз" in text
    old.load(ORDERS)
    figures = {"fees": "50.00", "commission": "50.00", "unsorted_fees": "0.00"}
    assert old.sales("2026-02", metric=list(figures)).items() >= figures.items()


def test_an_import_over_it_doubles_nothing_and_knows_its_buyers(old):
    old.load(CATALOGUE, ORDERS)
    assert old.sales().items() >= RELEASED.items()
    old.load("order,date,sku,quantity,price,customer,channel\n12,2026-03-18 12:00,POT,1,2000,anna@mail.test,Сайт\n")
    assert old.sales().items() >= {"orders": 10, "new_customers": 5}.items()


def test_undo_leaves_it_alone_and_the_old_file_stays_beside_it(old):
    before = old.snapshot.shop_path.read_bytes()
    old.accept("order,date,sku,quantity,price\n99,2026-03-18,POT,1,7\n")
    old.undo()
    with pytest.raises(Refused, match="nothing_to_undo"):
        old.undo()
    assert old.sales().items() >= RELEASED.items()
    assert (old.home / "data/shop.db.format-1").read_bytes() == before


def test_an_older_export_changes_no_status(old):
    old.accept("order,date,status,sku,quantity,price,channel\n8,2026-03-11 10:00,new,MUG-W,5,400,Сайт\n")
    assert old.sales().items() >= RELEASED.items()


def february(desk):
    return {name: desk.sales("2026-02", metric=[name])[name] for name in FEBRUARY}


def test_format_2_keeps_its_figures_its_statuses_and_its_plan(second):
    assert february(second) == FEBRUARY
    assert second.result("get_orders", number="5-0001-1")["orders"][0]["status"] == "shipped"
    assert second.select("SELECT revenue FROM plans") == [(50_000_000,)]


def test_its_files_sent_again_double_nothing_and_bring_the_reasons(second):
    sent = [second.send(file) for file in old_files.FILES]
    assert [outcome.status for outcome in sent] == ["done"] * len(sent)
    assert february(second) == FEBRUARY
    assert second.select("SELECT name FROM lines JOIN reasons ON id = reason WHERE fines") == [("Подмена товара",)]
    second.remove(*(outcome.entries[0] for outcome in sent))
    assert february(second) == FEBRUARY


def test_a_report_sent_again_brings_the_sizes(second):
    header, *rows = old_files.WEEK.splitlines()
    second.accept("\n".join([f"{header};Размер", *(f"{row};{'M' if ';V;' in row else ''}" for row in rows)]))
    assert february(second) == FEBRUARY
    assert second.select("SELECT DISTINCT size FROM lines JOIN listings l ON l.id = listing WHERE sku = 'V'") == [
        ("M",)
    ]


def test_a_corrected_report_replaces_the_old_charge(second):
    second.accept(old_files.WEEK.replace(";70;", ";7;"))
    assert february(second)["logistics"] == "87.00"


def test_the_next_week_adds_its_late_charge_for_an_old_order(second):
    second.accept(
        weekly(goods("Продажа", "d", "2026-02-10"), charge("Логистика", "2026-02-02", order="a", sku="V", logistics=9))
    )
    assert february(second)["logistics"] == "159.00"


async def test_weeks_of_silence_are_no_zero(old, ask):
    """Format 1 does not tell which days its files covered."""
    assert "данных нет" in await ask("выручка на сайте за 10 января")
    assert ": 0 ₽" in await ask("выручка на сайте за 20 февраля")


async def test_the_old_journal_is_added_to(old, ask):
    journal = Journal(old.home / "logs/journal.jsonl")
    journal.path.parent.mkdir(exist_ok=True)
    earlier = json.dumps({"version": 1, "at": NOW.isoformat(), "outcome": "instant"})
    journal.path.write_text(f"{earlier}\n")
    await ask("выручка за февраль")
    first, second = journal.path.read_text("utf-8").splitlines()
    assert first == earlier and json.loads(second).items() >= json.loads(earlier).items()


@pytest.mark.parametrize("step", ["bot.ledger.migration.build", "bot.ledger.swap.rename"])
async def test_a_kill_leaves_the_old_file_and_the_next_start_finishes(old, ask, step):
    before = old.snapshot.shop_path.read_bytes()
    dying = f"import os, bot.cli, bot.ledger.migration; {step} = lambda *_: os._exit(9)"
    command = [sys.executable, "-c", f"{dying}; bot.cli.main()", "ask", "выручка"]
    assert await (await asyncio.create_subprocess_exec(*command)).wait() == 9
    assert old.snapshot.shop_path.read_bytes() == before
    await ask("выручка за февраль")
    assert old.sales().items() >= RELEASED.items() and not list(old.home.glob("data/*.new"))
