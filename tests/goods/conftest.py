from datetime import timedelta

import pytest

from bot.importing import linking, taking_back
from bot.ledger.given_facts import GivenFacts
from bot.ledger.goods.from_notes import facts_of
from bot.ledger.saving import save
from bot.notes.note import Note
from bot.shop.stored import SCALE, to_date
from bot.words.wording import Wording
from tests.desk import Desk
from tests.shops import NOW


class Seller(Desk):
    """A table's rows are parted by ` / `."""

    sent = 0

    def send(self, content, *options, later=0, **how):
        self.sent += 1
        content = content.replace(" / ", "\n") if isinstance(content, str) else content
        how = {"name": f"file{self.sent}.csv", "now": NOW + timedelta(later)} | how
        return super().send(content, *options, **how)

    def sell(self, channel, *goods, day="2025-10-05"):
        """One of each `code;name[;size[;barcode]]`, at 1000."""
        rows = [f"{self.sent}-{n};{day};1;1000;{one}" + ";" * (3 - one.count(";")) for n, one in enumerate(goods)]
        table = " / ".join(["Заказ;Дата;Количество;Цена;Артикул;Товар;Размер;Баркод", *rows])
        outcome = self.send(table, f"--channel={channel}", "--overlap=add")
        assert outcome.status == "done", outcome.text
        return outcome

    def rows(self, sql, *values):
        with self.snapshot.shop() as shop:
            return shop.db.execute(sql, values).fetchall()

    def goods(self):
        """The sold codes of each model's variants."""
        found = {}
        for name, variant, code, size in self.rows(
            """SELECT p.name || char(9) || p.id, variant, iif(l.sku = '', l.name, l.sku), l.size
            FROM listings l JOIN products p ON p.id = l.product WHERE is_sold"""
        ):
            found.setdefault(name, {}).setdefault(variant, set()).add(f"{code}:{size}".rstrip(":"))
        return sorted(
            (name.split("\t")[0], sorted(" ".join(sorted(codes)) for codes in variants.values()))
            for name, variants in found.items()
        )

    def costs(self, code):
        rows = self.rows("SELECT DISTINCT since, cost FROM costs JOIN listings USING (variant) WHERE sku = ?", code)
        return {f"{to_date(since // 86400)}" if since else "": cost / SCALE for since, cost in rows}

    def stock(self):
        latest = "SELECT name, quantity, max(day) FROM counts JOIN places ON id = place GROUP BY variant, place"
        return dict(self.rows(f"SELECT name, sum(quantity) AS units FROM ({latest}) GROUP BY name HAVING units"))

    def purchases(self):
        return sorted(self.rows("SELECT quantity, is_expected FROM purchases"))

    def confirm(self, outcome):
        (proposal,) = outcome.proposals
        return linking.confirm(self.snapshot, proposal.offers[0].options[0].partition("=")[2], NOW, Wording("en"))

    def undo(self):
        taking_back.undo(self.snapshot, NOW, Wording("en"))

    def note(self, kind, code, other="", *, is_expected=False, **fields):
        def variants(sku):
            return [key for (key,) in self.rows("SELECT DISTINCT variant FROM listings WHERE sku = ?", sku)]

        note, sides = Note(kind, name=code, other=other, **fields), (variants(code), variants(other) if other else ())
        with self.snapshot.shop() as shop:
            facts = facts_of(note, shop.db, NOW.date(), *sides, is_expected=is_expected)
        save(self.snapshot, NOW, kind, GivenFacts(goods=facts))


@pytest.fixture
def seller(home):
    return Seller(home)
