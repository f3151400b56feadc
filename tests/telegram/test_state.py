import itertools
import json
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import date

import pytest

from bot.telegram.state import State
from tests.shops import ORDERS

PAGE = 4096
DAY = date(2026, 3, 17)
RELEASED_SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE updates (id INTEGER PRIMARY KEY, body TEXT NOT NULL UNIQUE, done INTEGER NOT NULL DEFAULT 0);
CREATE TABLE buttons (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, record TEXT NOT NULL);
CREATE TABLE digests (day TEXT PRIMARY KEY);
PRAGMA user_version = 1;
"""
update_ids = itertools.count(1)


def sent(number, kind="message", **content):
    return {"update_id": next(update_ids), kind: {"message_id": number, **content}}


def edited(number, **content):
    return sent(number, "edited_message", **content)


def file(unique_id):
    return {"file_id": f"id{next(update_ids)}", "file_unique_id": unique_id}


def zero_page(path, number):
    with path.open("r+b") as opened:
        opened.seek(number * PAGE)
        opened.write(bytes(PAGE))


def write_released(path, updates):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(RELEASED_SCHEMA)
        db.executemany("INSERT INTO updates (body, done) VALUES (?, ?)", [(json.dumps(u), done) for u, done in updates])
        db.execute("""INSERT INTO buttons (key, record) VALUES ('abc', '{"how": "so"}')""")
        db.execute("INSERT INTO digests VALUES (?)", (DAY.isoformat(),))


@pytest.fixture
def path(home):
    (home / "data").mkdir(exist_ok=True)
    return home / "data/telegram.db"


@pytest.mark.parametrize(
    ("first", "second", "is_news"),
    [
        ({"text": "a"}, {"text": "a"}, False),
        ({"text": "a"}, {"text": "b"}, True),
        ({"document": file("x"), "caption": "a"}, {"document": file("x"), "caption": "a"}, False),
        ({"document": file("x")}, {"document": file("x"), "caption": "a"}, True),
        ({"document": file("x")}, {"document": file("y")}, True),
    ],
)
def test_an_edit_counts_only_if_it_changes_something_even_after_a_restart(path, first, second, is_news):
    with closing(State(path)) as state:
        state.admit(original := sent(1, **first))
        state.finish(original)
        state.forget_finished()
    with closing(State(path)) as state:
        assert state.admit(edit := edited(1, **second)) == is_news
        assert not state.admit(edited(1, **second))
        assert state.unfinished() == ([edit] if is_news else [])


def test_an_edit_of_an_unknown_message_does_nothing_but_make_it_known(path):
    with closing(State(path)) as state:
        assert not state.admit(edited(1, document=file("x")))
        assert not state.admit(edited(2, text="a"))
        assert state.admit(edited(2, text="b"))


def test_a_batch_repeated_after_a_crash_is_no_change_back(path):
    batch = [sent(1, text="a"), edited(1, text="a"), edited(1, text="b")]
    with closing(State(path)) as state:
        assert [state.admit(update) for update in batch] == [True, False, True]
    with closing(State(path)) as state:
        assert not any(state.admit(update) for update in [*batch[1:], edited(1, text="b")])
        assert state.unfinished() == [batch[0], batch[2]]


def test_an_answered_text_is_not_kept(path):
    with closing(State(path)) as state:
        state.admit(question := sent(1, text="a private question"))
        state.admit(edited(1, text="a private question"))
        state.finish(question)
        state.forget_finished()
    assert [kept.name for kept in path.parent.iterdir()] == [path.name] and b"private" not in path.read_bytes()


def test_the_released_format_opens_whole(path):
    answered, waiting = sent(1, text="a"), [sent(2, document=file("x")), edited(3, text="c")]
    new_caption, reaction = edited(2, document=file("x"), caption="b"), edited(4, document=file("old"))
    write_released(path, [(answered, 1), *((update, 0) for update in (*waiting, new_caption, reaction))])
    for _ in range(2):
        with closing(State(path)) as state:
            assert state.unfinished() == [*waiting, new_caption]
            assert (state.buttons("abc"), state.digest_days()) == ({"how": "so"}, {DAY})
            assert not state.admit(answered)
    with closing(State(path)) as state:
        assert state.admit(edited(1, text="b"))


def test_a_newer_format_is_left_alone(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with closing(State(path)) as state:
        assert state.buttons(state.keep_buttons({"how": "so"})) == {"how": "so"}
    assert path.read_bytes() == before


def fill(state):
    """Enough for a table of several pages, values that go on in other pages, and free pages."""
    waiting = [sent(number, text="я" * (2000 if number == 5 else 150)) for number in range(12)]
    for update in (*waiting, gone := sent(99, text="я" * 3000)):
        state.admit(update)
    records = [{"csv": f"{number};" * (5000 if number % 10 == 0 else 300)} for number in range(30)]
    buttons = {state.keep_buttons(record): record for record in records}
    state.note_digest(DAY)
    state.finish(gone)
    state.forget_finished()
    return waiting, buttons


def losses(state, waiting, buttons):
    """The tables that have lost rows. No row may have changed."""
    unfinished = state.unfinished()
    assert unfinished == [update for update in waiting if update in unfinished]
    assert all(state.buttons(key) in (record, None) for key, record in buttons.items())
    has_lost = {
        "updates": unfinished != waiting,
        "buttons": any(state.buttons(key) is None for key in buttons),
        "digests": state.digest_days() != {DAY},
        "messages": not state.admit(edited(99, text="changed")),
    }
    return [table for table in has_lost if has_lost[table]]


def test_a_zeroed_page_costs_rows_of_one_table_unless_it_is_the_first(path):
    with closing(State(path)) as state:
        waiting, buttons = fill(state)
    whole = path.read_bytes()
    assert len(whole) > 20 * PAGE
    for number in range(len(whole) // PAGE):
        path.write_bytes(whole)
        zero_page(path, number)
        with closing(State(path)) as state:
            assert len(losses(state, waiting, buttons)) <= 1 or number == 0
            key = state.keep_buttons({"how": "so"})
        with closing(State(path)) as state:
            assert state.buttons(key) == {"how": "so"}
    assert os.name == "nt" or {kept.stat().st_mode & 0o077 for kept in path.parent.iterdir()} == {0}


@pytest.mark.parametrize("number", [0, 2, 3])
def test_what_a_killed_bot_left_in_the_write_ahead_log_outlives_a_zeroed_page(path, tmp_path, number):
    running = tmp_path / "running" / path.name
    with closing(State(running)) as state:
        waiting, _ = fill(state)
    with closing(State(running)) as state:
        state.note_digest(date(2026, 3, 18))
        shutil.copytree(running.parent, path.parent, dirs_exist_ok=True)
    zero_page(path, number)
    with closing(State(path)) as state:
        assert state.digest_days() == {DAY, date(2026, 3, 18)} and state.unfinished() == waiting


def test_a_page_zeroed_while_the_file_is_open_stops_nothing(path):
    with closing(State(path)) as state:
        waiting, buttons = fill(state)
    with closing(State(path)) as state:
        zero_page(path, 4)  # the index of the buttons
        assert losses(state, waiting, buttons) == []
    assert path.with_name("telegram.db.damaged").exists()


@pytest.mark.parametrize("number", [0, 1, 3, 6])
async def test_the_bot_answers_over_a_released_file_with_a_zeroed_page(shop, path, running, telegram, owner, number):
    write_released(path, [])
    zero_page(path, number)
    damaged = path.read_bytes()
    async with running():
        assert "6 101" in await owner.writes("выручка за февраль")
    assert path.with_name("telegram.db.damaged").read_bytes() == damaged


async def test_a_reaction_to_an_old_upload_imports_nothing(demo, running, telegram, owner, imports):
    unknown = telegram.message(document=telegram.file(ORDERS.encode(), file_name="older.csv"))
    async with running():
        upload = telegram.attach(ORDERS.encode(), file_name="orders.csv")
        await owner.writes("/reset")
    async with running():
        telegram.edit(upload)
        telegram.edit(unknown)
        await owner.writes("/reset")
        assert imports == [("orders.csv", "done")]
        await owner.does(telegram.edit, upload, document=telegram.file(ORDERS.encode(), file_name="newer.csv"))
    assert imports == [("orders.csv", "done"), ("newer.csv", "nothing_new")]
