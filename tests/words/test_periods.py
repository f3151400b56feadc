from datetime import date, datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.shop.period import compared_period
from bot.words.lexicon import lexicon
from bot.words.periods import PeriodError, resolve

TODAY = date(2026, 3, 18)  # a Wednesday


@pytest.mark.parametrize(
    ("texts", "first", "last"),
    [
        ("today|day|сегодня|за день", "2026-03-18", "2026-03-18"),
        ("позавчера|в понедельник|2 дня назад|16 марта|March 16th|16.03|16-го марта", "2026-03-16", "2026-03-16"),
        ("в четверг|last Thursday|в четверг на прошлой неделе|12.03.26", "2026-03-12", "2026-03-12"),
        ("week|за неделю|последние 7 дней|the past week", "2026-03-12", "2026-03-18"),
        ("last_week|на прошлой неделе|last week", "2026-03-09", "2026-03-15"),
        ("this_month|с начала месяца|2026-03|март|MTD|с 1 по 31 марта|с марта", "2026-03-01", "2026-03-18"),
        ("за две недели|14 дней|last 2 weeks", "2026-03-05", "2026-03-18"),
        ("апрель|in April|апрель прошлого года|04.2025", "2025-04-01", "2025-04-30"),
        ("last_quarter|4 квартал|Q4 2025|с октября по декабрь", "2025-10-01", "2025-12-31"),
        ("с 25 декабря по 5 января|Dec 25 - Jan 5|25.12.2025-05.01.2026", "2025-12-25", "2026-01-05"),
        ("1-15 февраля|первая половина февраля|February 1-15|between 1 and 15 February", "2026-02-01", "2026-02-15"),
        ("last_year|2025|в 2025 году", "2025-01-01", "2025-12-31"),
        ("на выходных", "2026-03-14", "2026-03-15"),
    ],
)
def test_words_resolve_to_days(texts, first, last):
    found = {text: resolve(text, TODAY) for text in texts.split("|")}
    assert {text: (str(days.first), str(days.last)) for text, days in found.items()} == dict.fromkeys(
        found, (first, last)
    )


@pytest.mark.parametrize(
    "text",
    [
        "",
        "завтра",
        "2027",
        "30 февраля",
        "2026-13",
        "2026-03-05..2026-03-01",
        "с 15 по 1 февраля",
        "до марта",
        "0 дней",
    ],
)
def test_what_is_no_period_is_refused(text):
    with pytest.raises(PeriodError):
        resolve(text, TODAY)


@pytest.mark.parametrize(
    ("text", "compare", "today", "expected"),
    [
        ("yesterday", "previous", TODAY, "2026-03-10 2026-03-10 None"),
        ("week", "previous", TODAY, "2026-03-05 2026-03-11 14:30:00"),
        ("this_week", "previous", TODAY, "2026-03-09 2026-03-11 14:30:00"),
        ("last_month", "previous", TODAY, "2026-01-01 2026-01-31 None"),
        ("this_month", "previous", TODAY, "2026-02-01 2026-02-18 14:30:00"),
        ("this_month", "previous", date(2026, 3, 30), "2026-02-01 2026-02-28 None"),
        ("2025-02", "last_year", TODAY, "2024-02-01 2024-02-29 None"),
    ],
)
def test_the_compared_period(text, compare, today, expected):
    other = compared_period(resolve(text, today), compare, datetime.combine(today, time(14, 30)))
    assert f"{other.first} {other.last} {other.until}" == expected


pieces = [word.rstrip("~*") for word in lexicon("periods").words()] + [
    "0",
    "1",
    "31",
    "2026",
    "9" * 12,
    "31.02",
    "0000-00",
]


@given(
    st.lists(st.sampled_from(pieces), max_size=6).map(" ".join) | st.text(),
    st.dates(date(1995, 1, 1), date(2099, 1, 1)),
)
def test_any_text_gives_past_days_or_a_clear_error(text, today):
    try:
        period = resolve(text, today)
    except PeriodError as error:
        assert str(error)
    else:
        assert period.first <= period.last <= today
