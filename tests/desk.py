"""Sends files as an owner does, and builds them as spreadsheets do."""

import io
import zipfile

import openpyxl

from bot.files.choices import Choices
from bot.importing import taking_back
from bot.importing.importing import Job
from bot.importing.outcome import outcome_of
from bot.ledger.given_facts import GivenFacts
from bot.ledger.saving import save
from bot.query.columns import read_columns
from bot.shop.period import EVER
from bot.shop.stored import FEE_KINDS, SCALE
from bot.words.wording import Wording
from tests.shops import NOW, TestShop, plain


class Desk(TestShop):
    def send(self, content, *options, name="file.csv", now=NOW, asks_first=False):
        job = Job([self.write(name, content)], Choices().with_options(options))
        return outcome_of(job, self.snapshot, now, Wording("en"), asks_first=asks_first)

    def send_all(self, paths, *options, **job):
        return outcome_of(Job(paths, Choices().with_options(options), **job), self.snapshot, NOW, Wording("en"))

    def accept(self, content, *options, **how):
        """The receipt of a file that must load with no question."""
        outcome = self.send(content, *options, **how)
        assert outcome.status == "done", outcome.text
        return plain(outcome.text)

    def turn_down(self, content, *options, **how):
        outcome = self.send(content, *options, **how)
        assert outcome.status != "done", outcome.text
        return plain(outcome.text)

    def answer(self, content, way, *options, **how):
        """Of a file that must be asked about: the question. It is then sent with the answer `--overlap=way`."""
        outcome = self.send(content, *options, **how)
        assert outcome.status == "asked", outcome.text
        (chosen,) = (offer for offer in outcome.questions[0].offers if f"--overlap={way}" in offer.options)
        self.accept(content, *options, *chosen.options, **how)
        return plain(outcome.text)

    def note(self, now=NOW, **told):
        return save(self.snapshot, now, "a note", GivenFacts(**told)).entry

    def undo(self, now=NOW):
        return plain(taking_back.undo(self.snapshot, now, Wording("en")))

    def remove(self, *named, now=NOW):
        return plain(taking_back.remove(self.snapshot, named, now, Wording("en")))

    def put_back(self, *named, now=NOW):
        return plain(taking_back.put_back(self.snapshot, named, now, Wording("en")))

    def select(self, query):
        with self.snapshot.shop() as shop:
            return shop.db.execute(query).fetchall()

    def figures(self, *names, period="all", **filters):
        result = self.sales(period, **filters)
        return {name: result[name] for name in names}

    def revenue(self, period="all", **filters):
        return self.sales(period, **filters)["revenue"]

    def fees(self):
        """Of each kind that is charged, in whole roubles."""
        with self.snapshot.shop() as shop:
            sums = read_columns(shop.db, "days", EVER, FEE_KINDS).sum().row(0, named=True)
        return {kind: total // SCALE for kind, total in sums.items() if total}

    def covered(self, channel):
        """For each thing that the channel's files held, its runs of days as `MM-DD..MM-DD`."""
        (runs,) = (known.runs for known in self.snapshot.about().channels if known.name == channel)
        return {facet: " ".join(f"{run.first:%m-%d}..{run.last:%m-%d}" for run in some) for facet, some in runs.items()}

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in (self.home / "data").iterdir())


def offer(outcome, label):
    (question,) = outcome.questions
    (found,) = (offer for offer in question.offers if offer.label.startswith(label))
    return found


def table(*rows):
    return "".join(f"{row}\n" for row in rows)


def workbook(adjust=lambda book: None, **sheets):
    """A row is a list of cells, or a text with `;` between them."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(list(map(_typed, row.split(";"))) if isinstance(row, str) else row)
    adjust(book)
    book.save(file)
    return file.getvalue()


def _typed(text):
    try:
        return float(text)
    except ValueError:
        return text or None


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return file.getvalue()
