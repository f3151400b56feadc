import asyncio
from contextlib import asynccontextmanager, suppress

import pytest

from bot.cli.arguments import parser
from bot.files.choices import choices_of
from bot.importing.importing import Job
from bot.importing.outcome import outcome_of
from bot.shop.snapshot import Snapshot
from bot.telegram.app import serve
from bot.telegram.state import State
from bot.words.wording import Wording
from tests.shops import NOW, plain
from tests.standins.bot_api import OWNER, TOKEN
from tests.standins.server import until


@pytest.fixture(autouse=True)
def nothing_unasked(monkeypatch):
    """The paper shop's mugs are running out, and most tests count messages."""
    monkeypatch.setattr("bot.telegram.alerts.FIRST_LOOK_AFTER", 600)
    monkeypatch.setattr("bot.telegram.progress.SHOWN_AFTER", 600)


@pytest.fixture
def screen():
    return []


@pytest.fixture
def imports(monkeypatch):
    """Runs imports in this process, which saves a second each. Lists the name and the status of each."""
    made = []

    async def run_import(paths, options, settings, on_progress=None):
        given = parser().parse_args(["import", *options])
        job = Job(paths, choices_of(given), given.query and given.query.read_text(), only_if_new=given.only_if_new)
        snapshot, say = Snapshot(settings.shop_path, settings.analytics_path), Wording(settings.bot_language)
        outcome = await asyncio.to_thread(outcome_of, job, snapshot, NOW, say, asks_first=True)
        made.append((" ".join(path.name for path in paths), outcome.status))
        return outcome

    monkeypatch.setattr("bot.telegram.uploads.run_import", run_import)
    return made


@pytest.fixture
def running(agent, imports, screen, monkeypatch):
    """The whole bot, with its real dispatcher, as a task of this test."""
    monkeypatch.setattr("bot.telegram.connection.LONGEST_PAUSE", 0.01)
    monkeypatch.setattr("bot.telegram.folders.LOOK_EVERY", 0.02)
    monkeypatch.setattr("bot.telegram.folders.QUIET_SECONDS", 0.05)

    @asynccontextmanager
    async def run(**settings):
        given = {"TELEGRAM_BOT_TOKEN": TOKEN, "OWNER_TELEGRAM_ID": OWNER, "INSTANT_ANSWERS": "true"} | settings
        task = asyncio.create_task(serve(agent(**given), OWNER, screen.append))
        try:
            yield task
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    return run


class Owner:
    """Each method returns what the bot said in reply."""

    def __init__(self, telegram):
        self._telegram, self.handled = telegram, set()

    async def does(self, action, *arguments, **keywords):
        """Waits until the bot has finished with the last update that `action` makes."""
        before = len(self._telegram.sent())
        action(*arguments, **keywords)
        await until(lambda: self._telegram.latest_update in self.handled)
        return plain("\n".join(self._telegram.texts()[before:]))

    async def writes(self, text):
        return await self.does(self._telegram.write, text)

    async def presses(self, data):
        return await self.does(self._telegram.press, data)

    async def taps(self, label):
        return await self.presses(self._telegram.button(label))

    async def sends(self, content, name="orders.csv", **fields):
        return await self.does(self._telegram.attach, content.encode(), file_name=name, **fields)

    async def hears(self, words):
        """Waits for a message that nobody asked for."""
        found = await until(lambda: [text for text in map(plain, self._telegram.texts()) if words in text])
        return found[-1]


@pytest.fixture
def owner(telegram, monkeypatch):
    owner, finish = Owner(telegram), State.finish

    def finish_and_tell(state, update):
        finish(state, update)
        owner.handled.add(update["update_id"])

    monkeypatch.setattr(State, "finish", finish_and_tell)
    return owner
