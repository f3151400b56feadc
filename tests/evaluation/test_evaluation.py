import re

from bot.evaluation.questions import load_questions
from tests.standins.model_api import calls, says

QUESTIONS = """version = 1
[[question]]
ask = ["Сколько за февраль?"]
sql = "SELECT 61010000 AS money"
[[question]]
ask = ["Сколько за январь?"]
sql = "SELECT 7770000 AS money"
[[question]]
ask = ["А за декабрь?"]
sql = "SELECT 1"
[[question]]
ask = ["Что будет завтра?"]
expect = "decline"
"""


def test_each_answer_is_marked_and_written_up(shop, polka, model):
    february = calls(("get_sales", {"period": "2026-02"})), says("Выручка за февраль: 6 101 ₽.")
    model.play(*february, *february, says("Выручка 5 ₽."), says("Выручка 5 ₽."), says("Не знаю."))
    status, printed = polka("eval", "--questions", shop.write("own.toml", QUESTIONS))
    assert status == 0 and re.findall(r"^ +\d+ (\w+)", printed, re.M) == ["right", "wrong", "declined", "right"]
    assert "| 2/4 | 1 | 1 | 1 | 1 | 0 |" in (shop.home / "logs/model-compare.md").read_text()
    assert "Сколько за январь?" in next(shop.home.glob("logs/eval-scripted-1b-*.md")).read_text()


def test_the_tools_agree_with_the_reference_sql_wherever_the_grammar_answers(polka, model):
    model.close()
    status, printed = polka("eval", "--instant", "--questions", "all")
    marks = re.findall(r"^ *\d+ (\w+)", printed, re.M)
    assert status == 0 and marks.count("right") > 50 and "wrong" not in marks


def test_the_core_set_grades_a_real_snapshot(shop, polka, model):
    model.close()
    status, printed = polka("eval", "--instant")
    assert status == 0 and " right " in printed and " wrong " not in printed


def test_the_shipped_sets_are_whole():
    assert len(load_questions("core")) == 15 and len(load_questions("more")) >= 60


def test_a_broken_question_file_is_named(empty, polka):
    status, printed = polka("eval", "--questions", empty.write("own.toml", "version = 1\n[[question]]\nsql = ''\n"))
    assert status == 1 and "question.0.ask" in printed
