import pytest

from scripts.accuracy import check_verdicts, demo_without_a_model, instant_verdicts, items


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return demo_without_a_model(tmp_path_factory.mktemp("home"))


def test_no_instant_answer_of_the_scored_set_is_wrong(demo):
    verdicts = list(instant_verdicts(items("questions"), demo))
    assert [case for mark, case in verdicts if mark == "wrong"] == []
    assert {"right", "trap declined"} <= {mark for mark, _ in verdicts}


def test_the_figure_check_parts_the_scored_answers_from_their_corrupted_copies(demo):
    verdicts = list(check_verdicts(items("answers"), demo))
    assert [case for mark, case in verdicts if mark in ("right answer rejected", "wrong answer passed")] == []
    assert len(verdicts) >= 200
