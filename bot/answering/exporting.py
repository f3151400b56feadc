"""What stands behind an answer: its file, its chart, and «Как посчитано»."""

from dataclasses import replace
from datetime import datetime
from typing import Literal

from bot.answering.dependencies import Dependencies
from bot.answering.query_thread import on_query_thread
from bot.answering.result import AgentResult
from bot.ask import Asks
from bot.present.spreadsheets import csv_text, workbook
from bot.reports import report_on
from bot.reports.books import open_books
from bot.shop.errors import ToolError
from bot.words.wording import Wording, paragraphs

FileType = Literal["csv", "xlsx"]


async def export(
    asks: Asks, dependencies: Dependencies, file_type: FileType = "xlsx", at: datetime | None = None
) -> bytes | None:
    """Runs the Asks again, with no limit on their rows. None where they give no table.

    `at` is when they were first answered, since «вчера» is another day next week.
    """
    return await on_query_thread(lambda: _file(asks, dependencies, file_type, at or dependencies.now()))


async def chart(result: AgentResult, dependencies: Dependencies) -> bytes | None:
    """A PNG picture, or None where there is nothing to draw."""
    return await on_query_thread(lambda: _picture(result, dependencies))


def explanation(result: AgentResult, dependencies: Dependencies) -> str:
    """Empty where there is nothing to explain."""
    say = _in_its_currency(result, dependencies.say)
    return paragraphs(*dict.fromkeys(block for report in result.reports for block in report.explanation(say)))


def _file(asks: Asks, dependencies: Dependencies, file_type: FileType, now: datetime) -> bytes | None:
    assumed = dependencies.assumptions(now)
    with open_books(dependencies.snapshot(), assumed, every_row=True) as books:
        say = replace(dependencies.say, currency=books.shop.about.currency)
        try:
            reports = [report_on(ask, books) for ask in asks]
        except ToolError:
            return None  # what it named is gone from the data
        if file_type == "csv":
            text = csv_text([report.cells(say) for report in reports], say)
            return text.encode("utf-8-sig") if text else None
        sheets = [sheet for report in reports for sheet in report.worksheets(books, say)]
    return workbook(sheets, say) if sheets else None


def _picture(result: AgentResult, dependencies: Dependencies) -> bytes | None:
    if (drawing := result.drawing) is None:
        return None
    from bot.present.charts import chart_png

    return chart_png(drawing, _in_its_currency(result, dependencies.say))


def _in_its_currency(result: AgentResult, say: Wording) -> Wording:
    return replace(say, currency=result.source.currency) if result.source else say
