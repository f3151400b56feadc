"""A home of the first release opens whole, with no action by its owner."""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bot.agent import answer
from bot.journal import Journal
from tests.shops import CATALOGUE, NOW, ORDERS, plain

FORMAT_1 = Path(__file__).with_name("format_1.sql").read_text("utf-8")
WITHOUT_THE_LAST_ORDER = "DELETE FROM lines WHERE order_id = 11; DELETE FROM orders WHERE id = 11;"
# What the first release itself answered over this file.
RELEASED = {"revenue": "12351.50", "orders": 9, "fees": "50.00", "profit": "4751.50", "new_customers": 5}


def write_released(path, changes=""):
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(FORMAT_1 + changes)


@pytest.fixture
def old(shop):
    """The file of views has kept its format, so the paper shop's own stays."""
    write_released(shop.snapshot.shop_path)
    write_released(shop.home / "data/shop.db.previous", WITHOUT_THE_LAST_ORDER)
    (shop.home / "data/analytics.db.previous").unlink()
    return shop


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


async def test_undo_goes_back_to_the_old_copy(old, ask):
    assert "12 351,50 ₽" in await ask("выручка за всё время")
    undo(old.snapshot)
    assert "9 951,50 ₽" in await ask("выручка за всё время")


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


@pytest.mark.parametrize("step", ["refresh_sums", "rename"])
async def test_a_kill_leaves_the_old_file_and_the_next_start_finishes(old, ask, step):
    before = old.snapshot.shop_path.read_bytes()
    dying = f"import os, bot.cli, bot.ledger.migration as m; m.{step} = lambda *_: os._exit(9)"
    command = [sys.executable, "-c", f"{dying}; bot.cli.main()", "ask", "выручка"]
    assert await (await asyncio.create_subprocess_exec(*command)).wait() == 9
    assert old.snapshot.shop_path.read_bytes() == before
    await ask("выручка за февраль")
    assert old.sales().items() >= RELEASED.items() and not list(old.home.glob("data/*.new"))
    undo(old.snapshot)
    assert "9 951,50 ₽" in await ask("выручка за всё время")
