"""What is drawn: the bars' lengths and places, and the words beside them."""

import math
from itertools import combinations

import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.image import imread

from bot.present.charts import chart_png, draw
from bot.present.charts.canvas import STYLE
from tests.present.reading import EN, RU, report
from tests.shops import plain


def drawn(shop, tool="get_sales", say=RU, **arguments):
    with rc_context(STYLE):
        return draw(report(shop, tool, **arguments).drawing(), say)


def words(holder):
    return [plain(" ".join(text.get_text().split())) for text in holder.texts if text.get_text()]


def columns(chart, layer=-1):
    return {round(bar.get_center()[0]): bar.get_height() for bar in chart.axes[0].containers[layer]}


def bars(chart):
    return [(bar.get_x(), bar.get_x() + bar.get_width()) for bar in chart.axes[0].patches]


def legend(chart):
    return [text.get_text() for text in chart.legends[0].texts]


def test_a_series_has_a_column_for_each_month_and_marks_the_unfinished_one(whole):
    chart = drawn(whole, period="this_year", group_by="month")
    assert words(chart) == ["Выручка по месяцам", "1 января – 17 марта 2026 · тыс. ₽ · данные неполные"]
    assert columns(chart) == {0: 93_000, 1: 84_000, 2: 51_000} and words(chart.axes[0]) == ["93", "84", "51"]
    assert [bool(bar.get_hatch()) for bar in chart.axes[0].patches] == [False, False, True]


def test_a_month_with_no_file_is_a_gap_and_not_a_zero(bare):
    assert columns(drawn(bare, period="all", group_by="month")) == {0: 15_500, 2: 28_000, 3: 8000}
    [line, _] = drawn(bare, period="all", group_by="day").axes[0].lines
    assert sum(map(math.isnan, line.get_ydata())) == 31


def test_days_stand_before_those_of_the_period_before(sample):
    chart = drawn(sample, period="2026-02-09..2026-02-15", group_by="day")
    assert columns(chart)[1] == 2000 and (columns(chart, 0)[0], columns(chart, 0)[3]) == (1601, -400)
    assert legend(chart) == ["2–8 февраля 2026"]


def test_weekdays_are_drawn_by_their_average(whole):
    chart = drawn(whole, period="2026-01", group_by="weekday")  # it has five Thursdays and four Mondays
    assert set(columns(chart).values()) == {3000} and "в среднем в день" in words(chart)[0]


def test_a_ranking_names_each_bar_and_says_that_it_is_cut(sample):
    chart = drawn(sample, "rank_products", limit=2)
    assert words(chart) == ["Выручка по товарам", "Февраль 2026 · показано 2 из 4"]
    assert bars(chart) == [(0, 2000), (0, 1900)]
    assert words(chart.axes[0])[:2] == ["Чайник медный", "2 000 ₽"]


def test_a_ranking_by_change_draws_the_change_and_says_so(whole):
    chart = drawn(whole, "rank_products", by="change", direction="bottom")
    assert words(chart) == ["Выручка по товарам: изменение", "Февраль 2026 · сравнение: январь 2026"]
    assert bars(chart) == [(0, -6000), (0, -3000)]


def test_a_picture_alone_shows_that_a_channel_lacks_its_fees(late):
    chart = drawn(late, period="2026-01", metric="profit", group_by="channel")
    assert words(chart)[1].endswith("данные неполные")
    assert words(chart.axes[0])[:3] == ["Ozon", "34 100 ₽", "до комиссий"]


def test_two_breakdowns_are_a_curve_for_each_name(whole):
    chart = drawn(whole, say=EN, period="2026-01-01..2026-02-28", group_by="channel", then_by="month")
    curves = {line.get_label(): list(line.get_ydata()) for line in chart.axes[0].lines[:2]}
    assert curves == {"Ozon": [62_000, 56_000], "Сайт": [31_000, 28_000]} and legend(chart) == ["Ozon", "Сайт"]


def test_each_step_of_the_waterfall_hangs_from_the_one_before(taxed):
    chart = drawn(taxed, analysis="statement")
    assert bars(chart) == [
        (0, 84_000),
        (84_000, 71_960),
        (71_960, 68_460),
        (0, 68_460),
        (68_460, 32_060),
        (0, 32_060),
        (32_060, 27_060),
        (27_060, 22_020),
        (0, 22_020),
    ]
    assert words(chart.axes[0])[-4:] == ["Налог", "−6%", "Чистая прибыль", "26,2%"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"group_by": "product"},
        {"analysis": "unit_economics", "product": "POT"},
        {"group_by": "week", "period": "all"},
        {"group_by": "hour"},
    ],
    ids=str,
)
def test_no_words_overlap_or_leave_the_picture_whatever_the_names(shop, arguments):
    shop.load("sku,name\nPOT,$\\frac{ ОЧЕНЬ ДЛИННОЕ название$ " + "чайника " * 20)
    chart = drawn(shop, **arguments)
    FigureCanvasAgg(chart).draw()
    axes = chart.axes[0]
    ticks = axes.get_xticklabels() if axes.axison else []
    boxes = [text.get_window_extent() for text in (*chart.texts, *axes.texts, *ticks) if text.get_text()]
    assert all(box.x0 >= 0 and box.x1 <= chart.bbox.x1 for box in boxes)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_the_picture_is_as_wide_as_a_phone(whole, tmp_path):
    (tmp_path / "chart.png").write_bytes(chart_png(report(whole, group_by="channel").drawing(), RU))
    assert imread(tmp_path / "chart.png").shape[1] == 1080


@pytest.mark.parametrize(
    "arguments",
    [{}, {"period": "2024", "group_by": "day"}, {"group_by": "product", "where": "revenue > 1"}, {"group_by": "order"}],
    ids=str,
)
def test_one_figure_no_data_and_a_list_to_act_on_get_no_chart(sample, arguments):
    assert report(sample, **arguments).drawing() is None
