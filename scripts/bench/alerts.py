"""Replays a year of weekly files through the importer and the watches: what is found, and what is said for nothing.

POLARS_MAX_THREADS=1 python -m scripts.bench.alerts [--seeds 101 102] [--weekly] [--retail FILE] [--show]

The files are small, and more threads only spin.
"""

import lzma
import tempfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import groupby
from pathlib import Path
from zoneinfo import ZoneInfo

import polars as pl

from bot.files.choices import Choices
from bot.importing.importing import Job
from bot.importing.outcome import outcome_of
from bot.query.query import Assumptions
from bot.reports.books import open_books
from bot.shop.snapshot import Snapshot
from bot.watching.finding import Finding
from bot.watching.look import look
from bot.watching.record import Record
from bot.watching.scene import Scene
from bot.words.wording import Wording
from scripts.bench.goals import HEADER, Row
from scripts.bench.weekly_seller import EVENT_WEEKS, EVENTS, WEEKS, Event, Seller

# The watches' constants were chosen on the seeds from 1 to 6, so those show nothing.
SEEDS, SIZES = (101, 102, 103), (10, 50, 250)
FOUND_PERCENT, WEEKS_TO_A_FALSE_ALARM = 90, 8
_SAY = Wording("en")
_WORDINGS = {
    "fine": ("fines.new",),
    "deduction": ("other.larger",),
    "revenue": ("revenue_fell",),
    "stock": ("sold_out",),
    "missing": ("gap",),
}
_OF_A_PRODUCT = ("returns", "loss", "stock")


class Replay:
    """One owner's home, which gets its files on Monday mornings."""

    def __init__(self, home: Path, *, shows: bool) -> None:
        self._home, self._shows, self._record = home, shows, Record()
        self._snapshot = Snapshot(home / "data/shop.db", home / "data/analytics.db")

    def send(self, day: date, files: Sequence[str], options: Sequence[str] = ()) -> None:
        paths = [self._home / f"{day}-{number}.csv" for number in range(len(files))]
        for path, content in zip(paths, files, strict=True):
            path.write_text(content, "utf-8")
        outcome = outcome_of(Job(paths, Choices().with_options(options)), self._snapshot, _morning_of(day), _SAY)
        if outcome.status != "done":
            raise SystemExit(outcome.text)

    def news(self, day: date) -> list[Finding]:
        """What the bot would say that morning. That the VAT threshold is near is true, and is left out."""
        with open_books(self._snapshot, Assumptions(_morning_of(day))) as books:
            scene = Scene(books.shop, books.assumed, self._record.said, self._record.seen_until)
            news, self._record = self._record.after(scene, look(scene, books.query))
        for finding in news if self._shows else ():
            print(f"  {day}: {finding.text(Wording('en', books.shop.about.currency))}")
        return [finding for finding in news if finding.matter.watch != "vat"]


def _morning_of(day: date) -> datetime:
    return datetime.combine(day, time(10), ZoneInfo("Europe/Moscow"))


def replayed(seller: Seller, *, is_weekly: bool, shows: bool = False) -> list[list[Finding]]:
    """What was said after each week.

    Importing is most of the cost. So unless `is_weekly`, a run of weeks with nothing but a report is imported
    as one file, and the clock then walks through it. The watches judge no week that has not ended by the clock.
    """
    said: list[list[Finding]] = []
    with tempfile.TemporaryDirectory() as home:
        replay = Replay(Path(home), shows=shows)
        for _, run in groupby(seller.weeks(), lambda week: week.number if is_weekly or week.stock else None):
            first, *rest = weeks = list(run)
            report = first.report and first.report + "".join((week.report or "").partition("\n")[2] for week in rest)
            files = [report, seller.costs() if first.number == 0 else None, first.stock]
            replay.send(weeks[-1].sent_on, list(filter(None, files)), ["--unmatched=keep"])
            said += (replay.news(week.sent_on) for week in weeks)
    return said


def is_found(event: Event, said: Sequence[Sequence[Finding]]) -> bool:
    """By its own name, and while it lasts."""
    return any(
        finding.wording in _WORDINGS.get(event.kind, (event.kind,))
        and (event.kind not in _OF_A_PRODUCT or event.product in str(finding.figures["name"]))
        for week in said[event.week : event.week + EVENT_WEEKS]
        for finding in week
    )


def measured(
    seeds: Sequence[int] = SEEDS, sizes: Sequence[int] = SIZES, *, is_weekly: bool = False, shows: bool = False
) -> Iterator[Row]:
    all_missed, all_loud = Counter[str](), 0
    for size in sizes:
        missed, loud = Counter[str](), 0
        for seed in seeds:
            seller = Seller(seed, size, is_eventful=True)
            said = replayed(seller, is_weekly=is_weekly)
            missed.update(event.kind for event in seller.events if not is_found(event, said))
            loud += sum(map(bool, replayed(Seller(seed, size, is_eventful=False), is_weekly=is_weekly, shows=shows)))
        yield from _rows(f"{size} orders a day", missed, loud, len(seeds))
        all_missed, all_loud = all_missed + missed, all_loud + loud
    yield from _rows("all shops", all_missed, all_loud, len(seeds) * len(sizes))


def _rows(shops: str, missed: Counter[str], loud: int, years: int) -> Iterator[Row]:
    planted, weeks = years * len(EVENTS), years * WEEKS
    found = 100 * (planted - missed.total()) / planted
    lost = ", ".join(f"{kind} {count}" for kind, count in missed.most_common())
    figures = f"{planted - missed.total()} of {planted}, {found:.0f}%"
    yield Row(
        f"events found, {shops}", figures, lost and f"missed: {lost}", f"{FOUND_PERCENT}%", found >= FOUND_PERCENT
    )
    goal, is_met = f"1 in {WEEKS_TO_A_FALSE_ALARM} weeks", loud * WEEKS_TO_A_FALSE_ALARM <= weeks
    yield Row(f"false alarms, {shops}", f"{loud} in {weeks} weeks", "", goal, is_met)


def of_online_retail(path: Path, *, shows: bool = False) -> Iterator[Row]:
    """Online Retail (Chen, 2015, UCI, CC BY 4.0) as CSV. Nobody has labelled its events, so this only counts."""
    text = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    monday = pl.col("InvoiceDate").str.head(10).str.to_date().dt.truncate("1w")
    weeks = pl.read_csv(text, infer_schema=False).with_columns(monday=monday).sort("monday", maintain_order=True)
    said = []
    with tempfile.TemporaryDirectory() as home:
        replay = Replay(Path(home), shows=shows)
        for rows in weeks.partition_by("monday"):
            sent_on = rows["monday"][0] + timedelta(7)
            replay.send(sent_on, [rows.drop("monday").write_csv()], ["--currency=GBP"])
            said.append(replay.news(sent_on))
    kinds = Counter(finding.wording for week in said for finding in week)
    items = ", ".join(f"{kind} {count}" for kind, count in kinds.most_common())
    yield Row("messages on Online Retail", f"{sum(map(bool, said))} in {len(said)} weeks", items)


def main() -> None:
    parser = ArgumentParser(prog="python -m scripts.bench.alerts")
    parser.add_argument("--seeds", type=int, nargs="*", default=SEEDS)
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, help="orders a day")
    parser.add_argument("--retail", type=Path, help="Online Retail as CSV, which may be packed with xz")
    parser.add_argument(
        "--show", action="store_true", help="prints the false alarms, and all that is said of Online Retail"
    )
    parser.add_argument("--weekly", action="store_true", help="imports every week by itself, which takes minutes")
    options = parser.parse_args()
    print(HEADER)
    for row in (
        measured(options.seeds, options.sizes, is_weekly=options.weekly, shows=options.show) if options.seeds else ()
    ):
        print(row, flush=True)
    for row in of_online_retail(options.retail, shows=options.show) if options.retail else ():
        print(row)


if __name__ == "__main__":
    main()
