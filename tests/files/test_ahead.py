import threading

import pytest

from bot.files.ahead import mapped_ahead


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_results_keep_their_order(count):
    assert list(mapped_ahead(str, range(count))) == list(map(str, range(count)))


def test_items_are_taken_on_the_callers_thread_and_only_one_ahead():
    taken_on = []
    results = mapped_ahead(str, (taken_on.append(threading.current_thread()) for _ in range(9)))
    next(results)
    assert taken_on == [threading.current_thread()] * 2


def test_a_failure_comes_in_its_turn():
    results = mapped_ahead(int, ["1", "two", "3"])
    assert next(results) == 1
    with pytest.raises(ValueError, match="two"):
        next(results)
