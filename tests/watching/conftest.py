import json
import shutil
from datetime import timedelta

import pytest

from bot.ledger.given_facts import GivenFacts
from bot.ledger.saving import save
from bot.query.query import Assumptions
from bot.reports import run_ask
from bot.reports.books import open_books
from bot.watching.look import look
from bot.watching.record import Record
from bot.watching.scene import Scene
from bot.words.wording import Wording
from tests.shops import NOW, TestShop, plain
from tests.weekly import COSTS, ordinary


class Watched(TestShop):
    record = Record()

    def copied_to(self, home):
        shutil.copytree(self.home / "data", home / "data")
        copy = Watched(home)
        copy.record = self.record
        return copy

    def news(self, *files, days_later=0, **assumed):
        """What would be said after these files."""
        if files:
            self.load(*files)
        with open_books(self.snapshot, Assumptions(NOW + timedelta(days_later), **assumed)) as books:
            scene = Scene(books.shop, books.assumed, self.record.said, self.record.seen_until)
            news, self.record = self.record.after(scene, look(scene, books.query))
        assert all(finding.text(Wording("en")) for finding in news)
        self.findings = news
        return [plain(finding.text(Wording("ru"))) for finding in news]

    def answer(self, ask, days_later=0):
        report = run_ask(ask, self.snapshot, Assumptions(NOW + timedelta(days_later)))
        assert report.text(Wording("en")).text()
        return plain(report.text(Wording("ru")).text())

    def watch(self, ask):
        return save(
            self.snapshot, NOW, "a watch", GivenFacts(stated={f"watch:{hash(ask)}": json.dumps(ask.as_json())})
        ).entry


@pytest.fixture(scope="session")
def histories(tmp_path_factory):
    early = Watched(tmp_path_factory.mktemp("early"))
    early.news(*ordinary(9, 4), COSTS)
    seller = early.copied_to(tmp_path_factory.mktemp("seller"))
    assert seller.news(*ordinary(3, 1)) == []
    return early, seller


@pytest.fixture
def fresh(home):
    return Watched(home)


@pytest.fixture
def early(histories, home):
    """With ordinary weeks, but for the last four. That its report is late has been said."""
    return histories[0].copied_to(home)


@pytest.fixture
def seller(histories, home):
    """With ordinary weeks up to the one before the last."""
    return histories[1].copied_to(home)
