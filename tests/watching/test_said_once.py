from bot.importing.taking_back import undo
from bot.words.wording import Wording
from tests.shops import NOW
from tests.weekly import ordinary, report

FINE = ("Подмена товара", 5000)


def test_what_lasts_is_said_once_and_again_after_it_has_cleared(early):
    counts = [len(early.news(report(back, rate=rate))) for back, rate in ((3, 25), (2, 25), (1, 20), (0, 25))]
    assert counts == [1, 0, 0, 1]


def test_a_file_taken_back_is_no_recovery(seller):
    assert seller.news(report(rate=25))
    undo(seller.snapshot, NOW, Wording("ru"))
    assert seller.news() == seller.news(report(rate=25)) == []


def test_a_corrected_week_clears_nothing_of_a_later_one(early):
    assert len(early.news(*ordinary(3, 2), report(rate=25))) == 2  # and the missing week
    assert early.news(report(1)) == []


def test_history_in_bulk_raises_nothing_about_its_past(fresh):
    assert fresh.news(*ordinary(9, 3), report(2, rate=40, fine=FINE), report(1, sold=1), report()) == []


def test_history_that_ended_long_ago_raises_nothing_about_its_last_week(fresh):
    told = fresh.news(*ordinary(11, 6), report(5, rate=25, fine=FINE))
    assert len(told) == 1 and "Пришлите свежий" in told[0]


def test_the_present_of_a_history_is_told(fresh):
    assert len(fresh.news(*ordinary(6, 1), report(rate=25))) == 1


def test_two_weeks_that_come_together_are_both_judged(early):
    assert early.news(*ordinary(3, 2)) == []
    (told,) = early.news(report(1, fine=FINE), report())
    assert "2–8 марта: штраф 5 000 ₽" in told
