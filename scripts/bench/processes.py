"""Whole processes: their time, and their memory."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from scripts.running_bot import start_bot
from tests.standins.bot_api import BotApi
from tests.standins.server import wait_for

MEGABYTE = 1 << 20
PANDAS = """import sqlite3, sys, pandas
db = sqlite3.connect(sys.argv[2])
pandas.read_csv(sys.argv[1]).to_sql("lines", db, index=False)
db.execute("CREATE INDEX by_date ON lines (date)")
db.commit()"""
_QUESTIONS = (
    "выручка за {} дней", "прибыль по S{} за год", "заказ {}", "какие заказы в работе", "цена S{}",
    "средний чек за {} дней", "сколько раз смотрели S{}", "выручка за неделю", "прибыль за месяц",
)  # fmt: skip


def run_python(*arguments: str | Path, env: dict[str, str]) -> tuple[float, float]:
    """Seconds, and peak megabytes as sampled every 5 ms."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, *map(str, arguments)], env=env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
    if process.returncode:
        sys.exit(f"{arguments} failed")
    return time.perf_counter() - started, peak / MEGABYTE


def bot_memory(env: dict[str, str], telegram: BotApi, questions: int) -> list[float]:
    """Megabytes after each tenth of the questions. One in 100 draws a chart, and one in 100 goes to the model."""
    process, readings = start_bot(env), []
    try:
        for tenth in range(10):
            batch = range(tenth * questions // 10, (tenth + 1) * questions // 10)
            for n in batch:
                rare = {0: "топ товаров за {} дней", 50: "Растолкуй {}"}.get(n % 100)
                telegram.write((rare or _QUESTIONS[n % len(_QUESTIONS)]).format(2 + n % 900))
            wait_for(lambda batch=batch: len(telegram.sent()) >= len(batch), 600)
            telegram.requests.clear()
            readings.append(psutil.Process(process.pid).memory_info().rss / MEGABYTE)
    finally:
        process.terminate()
        process.wait()
    return readings
