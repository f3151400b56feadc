"""Whatever is asked of whatever shop has its words, its explanation and its file."""

import json
import re
from random import Random

import pytest

from bot.answering.draft import footer, written
from bot.present.spreadsheets import csv_text
from bot.query.dimensions import DIMENSIONS
from bot.query.metrics import DECLARED
from bot.reports import kinds
from tests.present.reading import EN, RU, how_text

CALLS = 200
_CHOICES = {
    "group_by": list(DIMENSIONS),
    "then_by": ["month", "channel", "product"],
    "direction": ["top", "bottom"],
    "limit": [1, 3],
    "compare": ["previous", "last_year", "2026-01"],
    "by_change": [True],
    "per": ["day", "week", "unit", "order"],
    "share_of": ["channel", "product"],
    "channel": ["Сайт", ["Сайт", "Ozon"]],
    "weekday": ["saturday", ["monday", "sunday"]],
    "where": ["revenue > 1000", "profit < 0", "stock < 9", "margin < 50", "logistics > 0"],
    "analysis": [name for name, kind in kinds().items() if kind.purpose],
    "target": [100, 10**6],
}
_PERIODS = ["2026-02", "2026-02", "2026-01", "all", "today", "yesterday", "this_month", "2024"]
_OFTEN = ("group_by", "analysis")


def any_arguments(rng):
    chosen = {
        name: rng.choice(values) for name, values in _CHOICES.items() if rng.random() < 0.15 + 0.3 * (name in _OFTEN)
    }
    return chosen | {"period": rng.choice(_PERIODS), "metric": rng.sample(list(DECLARED), rng.choice((1, 1, 2)))}


@pytest.mark.parametrize("name", ["sample", "taxed", "late", "bare"])
def test_any_report_is_told_whole(request, name):
    shop, rng, reports = request.getfixturevalue(name), Random(name), 0
    for _ in range(CALLS):
        arguments, say = any_arguments(rng), rng.choice((RU, EN))
        call = shop.call("get_sales", **arguments)
        assert call.report or call.error.code != "unavailable", arguments
        if not call.report:
            continue
        reports += 1
        json.dumps(call.result)
        answer = written("instant", [call], say)
        everything = "\n".join((answer.text, how_text(call.report, say), csv_text([call.report.cells(say)], say)))
        assert not re.search(r"None|[{}]|\(\)|\dE[+-]|\w\.\.\s", everything), arguments
        assert answer.lead in answer.text.splitlines()[0], arguments
        assert answer.text.startswith(answer.caption.partition("\n")[0]), arguments
        assert "\n" not in footer([call.report], "Europe/Moscow", False, say)
    assert reports > CALLS / 5
