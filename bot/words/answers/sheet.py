"""A report as a CSV file that opens right in the Excel of the owner's language."""

import csv
import io
import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from bot.shop.reports import SALES_METRICS, InterestReport, RankingReport, Report, SalesReport
from bot.words.wording import Wording, capitalised

Table = list[Sequence[object]]
_FORMULA = re.compile(r'(^|[,;])(?="*[-+=@])')


def csv_text(reports: Sequence[Report], say: Wording) -> str:
    """Empty where no report is a table. Encode it with a byte-order mark, or Excel misreads Cyrillic."""
    tables = [table for report in reports if (table := _table(report, say))]
    rows = [row for table in tables for row in ([], *table)][1:]
    file = io.StringIO()
    writer = csv.writer(file, delimiter=";" if say.language == "ru" else ",")
    writer.writerows([_cell(value, say) for value in row] for row in rows)
    return file.getvalue()


def _table(report: Report, say: Wording) -> Table:
    def header(*columns: str) -> list[str]:
        return [say(f"answers.column.{column}") for column in columns]

    match report:
        case SalesReport(rows=rows) if rows:
            by_date = report.group_by in ("day", "week")
            return [
                header("name" if report.group_by == "channel" else "date", "revenue", "orders", "units", "profit"),
                *(
                    [date.fromisoformat(r.key) if by_date else r.key, r.revenue, r.orders, r.units, r.profit]
                    for r in rows
                ),
            ]
        case SalesReport(coverage="full" | "partial"):
            periods = (report, report.previous) if report.change else (report,)
            names = {metric: capitalised(say(f"answers.metric.{metric}")) for metric in SALES_METRICS}
            return [
                [*header("metric"), *(say.short(metrics.period) for metrics in periods)],
                *([name, *(getattr(metrics, metric) for metrics in periods)] for metric, name in names.items()),
            ]
        case RankingReport(rows=ranked) if ranked:
            extra = [column for column in ("revenue", "units") if column != report.by]
            return [
                header("sku", "name", report.by, *extra),
                *([row.sku, row.name, row.value, *(getattr(row, column) for column in extra)] for row in ranked),
            ]
        case InterestReport(rows=viewed) if viewed:
            columns = ("sku", "name", "views", "carts", "units")
            return [header(*columns), *([getattr(row, column) for column in columns] for row in viewed)]
    return []


def _cell(value: object, say: Wording) -> object:
    if isinstance(value, Decimal) and say.language == "ru":
        return str(value).replace(".", ",")
    if isinstance(value, date) and say.language == "ru":
        return say.short(value)
    if not isinstance(value, str):
        return value
    # An Excel with the other list separator splits the name there, so what follows one is guarded too.
    return _FORMULA.sub(r"\1'", " ".join(value.split()))
