from datetime import timedelta
from decimal import Decimal

from bot.journal import Journal
from tests.shops import NOW

RECORD = {"outcome": "answered", "prompt_tokens": 10, "completion_tokens": 1, "cached_tokens": 4, "cost_usd": "0.5",
          "catches": ["figure"], "seconds": 2.0, "question": "100% %s"}  # fmt: skip


def test_stats_sum_three_windows_across_rotation_and_a_torn_line(home, monkeypatch):
    monkeypatch.setattr("bot.logs.MAX_BYTES", 500)
    journal = Journal(home / "journal.jsonl")
    for days in (30, 29, 7, 6, 0):
        journal.write(NOW - timedelta(days), RECORD)
    with journal.path.open("a") as file:
        file.write('{"at": "20')
    windows = journal.stats(NOW)
    assert len(list(home.iterdir())) > 1
    assert [(stats.tokens, stats.cost_usd) for stats in windows] == [(11, Decimal("0.5")), (22, 1), (44, 2)]
