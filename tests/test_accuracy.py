from pathlib import Path

import pytest

from bot.reports import kinds
from scripts import accuracy
from scripts.accuracy import shop_without_a_model, verdict_on
from scripts.accuracy.labels import Question, ask_of, questions_in

REVENUE = {"period": "2026-11"}
PROFIT = REVENUE | {"metrics": ["net_profit"]}


@pytest.fixture(scope="module")
def demo_shop(tmp_path_factory):
    return shop_without_a_model(tmp_path_factory.mktemp("home"))


@pytest.mark.parametrize(
    ("text", "answers", "verdict"),
    [
        ("выручка за ноябрь", [REVENUE], "right at once"),
        ("выручка за ноябрь", [PROFIT, {}], "right at once"),
        ("выручка за ноябрь", [PROFIT], "wrong"),
        ("выручка за ноябрь", [], "wrong"),
        ("выручка за ноябрь по пледам", [REVENUE], "wrong"),
        ("выручка за ноябрь по пледам", [REVENUE | {"leave_out": ["product:Плед"]}], "wrong"),
        ("выручка за ноябрь по пледам", [REVENUE | {"keep": ["product:TE-1"]}], "right at once"),
        ("выручка за ноябрь по каналам", [REVENUE], "wrong"),
        ("худшие товары за ноябрь", [REVENUE | {"by": ["product"], "order": "top"}], "wrong"),
        ("напиши, если выкуп ниже 40%", [{"note": "watch"}], "right at once"),
        ("ноябрь против октября", [REVENUE | {"compare": "previous"}], "right at once"),
        ("ноябрь против сентября", [REVENUE | {"compare": "previous"}], "wrong"),
        ("выручка за ноябрь от щщщщ", [REVENUE], "right after one tap"),
        ("выручка за ноябрь от щщщщ", [REVENUE | {"period": "2026-03"}], "not answered"),
        ("выручка за ноябрь от щщщщ", [], "declined rightly"),
    ],
)
async def test_each_verdict_is_earned(demo_shop, text, answers, verdict):
    assert (await verdict_on(Question([text], answers), demo_shop))[0] == verdict


def test_every_label_is_of_a_known_kind():
    sets = [questions_in(path) for path in Path(accuracy.__file__).parent.glob("*.toml")]
    labels = [label for questions in sets for question in questions for label in question.labels]
    assert len(labels) > 100
    assert {ask_of(label).kind for label in labels} <= kinds().keys()
