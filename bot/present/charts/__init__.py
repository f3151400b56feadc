"""A table or a statement as a picture that reads on a phone. Loaded on first use, as matplotlib is slow to import."""

import io
import threading

from matplotlib import rc_context
from matplotlib.figure import Figure

from bot.present.chart_choice import Drawing, Waterfall, is_series
from bot.present.charts.bars import ranking, waterfall
from bot.present.charts.canvas import STYLE
from bot.present.charts.series import curves, series
from bot.words.wording import Wording

DPI = 200
_drawing = threading.Lock()  # matplotlib's settings are global


def chart_png(drawing: Drawing, say: Wording) -> bytes:
    with _drawing, rc_context(STYLE):  # type: ignore[arg-type]
        drawn = draw(drawing, say)
        picture = io.BytesIO()
        drawn.savefig(picture, format="png", dpi=DPI)
        drawn.clear()
    return picture.getvalue()


def draw(drawing: Drawing, say: Wording) -> Figure:
    if isinstance(drawing, Waterfall):
        return waterfall(drawing, say)
    if len(drawing.query.by) > 1:
        return curves(drawing, say)
    return series(drawing, say) if is_series(drawing.query) else ranking(drawing, say)
