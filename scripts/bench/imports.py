"""`polka import` as a whole process: of large files beside pandas, and of small ones with an awkward shape."""

import asyncio
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bot.agent import answer_asks
from bot.ask import Ask
from scripts.bench import shop_files
from scripts.bench.answers import dependencies_of
from scripts.bench.goals import Row, against, amount, at_most
from scripts.bench.processes import Run, run_python
from scripts.bench.wildberries_file import DELIVERY, OPERATION, PAYOUT, PRICE, UNITS, weekly_report

LONG_ORDER, LONG_LOG, REPORT_ROWS = 40_000, 30_000, 170_000
TURNS = 3
_PANDAS = """import sqlite3, sys, pandas
db = sqlite3.connect(sys.argv[2])
pandas.{read}.to_sql("lines", db, index=False)
db.execute('CREATE INDEX by_date ON lines ("{date}")')
db.commit()"""

Figures = dict[str, Decimal]


class Peer(NamedTuple):
    script: str
    figures: str  # SQL over its table, with each column named as the metric that it must equal


_COUNTED = "FROM lines WHERE status != 'cancelled'"
_SALES = 'sum(quantity * price) AS revenue, sum(quantity) AS units, count(DISTINCT "order") AS orders'
_READ_CSV = _PANDAS.format(read="read_csv(sys.argv[1])", date="date")
_OF_ORDERS = Peer(_READ_CSV, f"SELECT {_SALES}, sum(quantity * cost) AS cost {_COUNTED}")
_WITH_FEES = Peer(_READ_CSV, f"SELECT {_SALES}, sum(fee) AS commission, sum(logistics) AS logistics {_COUNTED}")
_OF_A_LOG = Peer(_READ_CSV, "SELECT sum(quantity * price) AS revenue, sum(quantity) AS units FROM lines")
_OF_A_REPORT = Peer(
    _PANDAS.format(read="read_excel(sys.argv[1], engine='calamine')", date="Дата продажи"),
    f"""SELECT sum(sign * "{UNITS}" * "{PRICE}") AS revenue, sum(sign * "{UNITS}") AS units,
    sum(sign * "{PAYOUT}" - "{DELIVERY}") AS payout
    FROM (SELECT *, iif("{OPERATION}" = 'Возврат', -1, 1) AS sign FROM lines)""",
)


def imported(*arguments: Path | str, env: dict[str, str]) -> Run:
    return run_python("-m", "bot", "import", *arguments, env=env)


def first_import(file: Path, home: Path, env: dict[str, str]) -> Run:
    shutil.rmtree(home / "data", ignore_errors=True)
    return imported(file, env=env | {"POLKA_HOME": str(home)})


def of_the_shop(home: Path, orders: int, env: dict[str, str]) -> Iterator[Row]:
    first, pandas, expected = _in_turns(_OF_ORDERS, shop_files.history(home, orders), home, env)
    yield from _beside_pandas("first import", first, pandas, 2, most_megabytes=500)
    week = shop_files.last_week(home, orders)
    _, of_the_week = _by_peer(_OF_ORDERS, week, env)
    added, removed = [], []
    for _ in range(TURNS):
        added.append(imported(week, env=env))
        _check(home, {name: figure + of_the_week[name] for name, figure in expected.items()}, env)
        removed.append(imported("--undo", env=env))
        _check(home, expected, env)
    for what, run in (("adding a week", _typical(added)), ("removing it", _typical(removed))):
        yield against(what, run.seconds, "s", "the first import", first.seconds, 0.1)
        yield against("its processor time", run.processor_seconds, "s", "the first import", first.processor_seconds)
    imported(week, shop_files.views(home), shop_files.catalogue(home), env=env)


def of_other_layouts(files: Path, orders: int, env: dict[str, str]) -> Iterator[Row]:
    """In a home of their own, so that the large shop stays."""
    home = files / "layouts"
    home.mkdir(exist_ok=True)
    rows = min(REPORT_ROWS, orders)
    for what, file, peer, factor in (
        ("the same orders with columns of fees", shop_files.history_with_fees(files, orders), _WITH_FEES, 2),
        (f"a Wildberries workbook of {rows:,} rows", weekly_report(files, rows), _OF_A_REPORT, 1.5),
    ):
        ours, pandas, _ = _in_turns(peer, file, home, env)
        yield from _beside_pandas(what, ours, pandas, factor)
    tenth, whole = (_log_sent_again(home, rows, env) for rows in (LONG_LOG // 10, LONG_LOG))
    what = f"a log of {LONG_LOG:,} rows with no order numbers, sent again with one more"
    yield against(what, whole.seconds, "s", "a tenth of it", tenth.seconds, 10)
    shutil.rmtree(home)


def _log_sent_again(home: Path, rows: int, env: dict[str, str]) -> Run:
    """The very same bytes would be known by their hash, and no row would be compared."""
    log, longer = shop_files.sales_log(home, rows), home / "longer.csv"
    first_import(log, home, env)
    longer.write_text(log.read_text("utf-8") + "2026-11-30,S1,1,77\n", "utf-8")
    again = imported(longer, env=env | {"POLKA_HOME": str(home)})
    _check(home, _by_peer(_OF_A_LOG, longer, env)[1], env)
    return again


def _in_turns(peer: Peer, file: Path, home: Path, env: dict[str, str]) -> tuple[Run, Run, Figures]:
    ours, theirs = [], []
    for _ in range(TURNS):
        run, expected = _by_peer(peer, file, env)
        theirs.append(run)
        ours.append(first_import(file, home, env))
        _check(home, expected, env)
    return _typical(ours), _typical(theirs), expected


def _typical(runs: list[Run]) -> Run:
    """The medians, since one run varies by a quarter on a shared machine."""
    return Run(*map(median, zip(*runs, strict=True)))


def _by_peer(peer: Peer, file: Path, env: dict[str, str]) -> tuple[Run, Figures]:
    copy = file.with_name("pandas.db")
    copy.unlink(missing_ok=True)
    run = run_python("-c", peer.script, file, copy, env=env)
    with closing(sqlite3.connect(copy)) as db:
        db.row_factory = sqlite3.Row
        figures = {name: Decimal(f"{figure:.2f}") for name, figure in dict(db.execute(peer.figures).fetchone()).items()}
    copy.unlink()
    return run, figures


def _check(home: Path, expected: Figures, env: dict[str, str]) -> None:
    """A fast import of other figures is no result."""
    ask = Ask(metrics=tuple(expected), period="all")
    (report,) = asyncio.run(answer_asks("", (ask,), [], dependencies_of(home, env))).reports
    figures = {name: report.result()[name] for name in expected}
    if any(figure is None or Decimal(figure) != expected[name] for name, figure in figures.items()):
        sys.exit(f"Polka has {figures}, and the peer has {expected}")


def _beside_pandas(what: str, ours: Run, pandas: Run, factor: float, most_megabytes: int = 0) -> Iterator[Row]:
    yield against(what, ours.seconds, "s", "pandas into SQLite", pandas.seconds, factor)
    yield against("its processor time", ours.processor_seconds, "s", "pandas", pandas.processor_seconds)
    if most_megabytes:
        yield at_most(
            "its peak memory", ours.megabytes, "MB", most_megabytes, f"pandas: {amount(pandas.megabytes, 'MB')}"
        )
    else:
        yield against("its peak memory", ours.megabytes, "MB", "pandas", pandas.megabytes)


def of_awkward_files(folder: Path, env: dict[str, str]) -> Iterator[Row]:
    short, long = (shop_files.one_order(folder, lines) for lines in (LONG_ORDER // 10, LONG_ORDER))
    tenth, whole = (first_import(file, folder, env) for file in (short, long))
    what = f"one order of {LONG_ORDER:,} lines, half of them refunds"
    yield against(what, whole.seconds, "s", "a tenth of it", tenth.seconds, 10)
    yield against(
        "the same file again",
        imported(long, env=env | {"POLKA_HOME": str(folder)}).seconds,
        "s",
        "the first time",
        whole.seconds,
        3,
    )
    books = (shop_files.small_workbook(folder, with_far_cell=is_far) for is_far in (False, True))
    near, far = (first_import(book, folder, env) for book in books)
    yield against("a workbook of 20 rows with a cell at XFD1048576", far.seconds, "s", "without it", near.seconds, 2)
    yield against("its peak memory", far.megabytes, "MB", "without it", near.megabytes, 2)
