"""Reads a file to its facts, with no shop behind it."""

from typing import NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

from bot.files.choices import Choices
from bot.files.refusals import Refused, Unrelated
from bot.files.tables import Context, FileTable, opened
from bot.shop.stored import SCALE, to_date
from bot.words.wording import Wording

MOSCOW = ZoneInfo("Europe/Moscow")


class Read(NamedTuple):
    tables: list[FileTable]
    facts: list

    @property
    def frame(self):
        return pl.concat(self.facts)

    @property
    def export(self):
        return self.tables[0].export

    @property
    def period(self):
        return "..".join(f"{to_date(day):%m-%d}" for day in self.export.period)

    def total(self, column):
        return self.frame[column].sum() / SCALE

    def sums_by(self, key, column):
        sums = self.frame.group_by(key).agg(pl.col(column).sum())
        return {name: total / SCALE for name, total in sums.iter_rows() if total}


class Reader:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, content, *options, name="file.csv", zone=MOSCOW):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with opened([path], Context(Choices().with_options(options), lambda header: {}, zone, b"salt")) as (file,):
            return Read(file.tables, [facts for table in file.tables for facts in table.facts()])

    def refusal(self, content, *options, **how):
        try:
            self(content, *options, **how)
        except Refused as refusal:
            return refusal.text(Wording("en"))
        except Unrelated as unrelated:
            return unrelated.refusal.text(Wording("en"))
        raise AssertionError("it was read")
