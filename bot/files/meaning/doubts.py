"""Turns what goes wrong in a table's rows into questions for the owner."""

from collections.abc import Iterator
from typing import Any

from bot.files.choices import FEE_ROW, REFUND_ROW, RETURNED_SALE, SALE_ROW, SKIPPED_ROW
from bot.files.layout import Layout
from bot.files.plain.orders import ORDERS
from bot.files.reading.sheet import Sheet
from bot.files.refusals import Answer, BadCell, Question, Unsettled
from bot.files.statuses import is_about_a_return

_MEANINGS = {
    "status": ("cancelled", "new", "packing", "shipped", "delivered", RETURNED_SALE),
    "kind": (SKIPPED_ROW, REFUND_ROW, SALE_ROW),
    "operation": (FEE_ROW, REFUND_ROW, SALE_ROW),
}
_OF_A_RETURN = (RETURNED_SALE, REFUND_ROW, "cancelled", "delivered")


def rows_of(layout: Layout, sheet: Sheet) -> Iterator[Any]:
    try:
        yield from layout.read(sheet)
    except BadCell as error:
        raise Unsettled(sheet.grid.name, _about_a_cell(error, sheet, layout)) from error
    if sheet.bad_rows.unknown_words:
        questions = (_about_a_word(*known_as, rows) for known_as, rows in sheet.bad_rows.unknown_words.most_common())
        raise Unsettled(sheet.grid.name, *questions)


def _about_a_word(topic: str, word: str, rows: int) -> Question:
    meanings = _OF_A_RETURN if topic == "status" and is_about_a_return(word) else _MEANINGS[topic]
    answers = [Answer(meaning, (f"--status={word}={meaning}",)) for meaning in meanings]
    return Question(topic, answers, {"word": word, "rows": rows})


def _about_a_cell(error: BadCell, sheet: Sheet, layout: Layout) -> Question:
    details: dict[str, object] = {"cause": error, "value": error.details["value"]}

    def ignoring(meaning: str, *fields: str) -> Answer:
        titles = [sheet.title_of(field) for field in fields if field in sheet.places]
        return Answer(meaning, tuple(f"--ignore={title}" for title in titles), titles[0])

    match error.reason:
        case "date_order":
            return Question(
                "date_order", [Answer(order, (f"--date-order={order}",)) for order in ("dmy", "mdy")], details
            )
        case "decimal_mark":
            answers = [Answer(mark, (f"--decimal={mark}",)) for mark in ("comma", "dot")]
            return Question("decimal_mark", answers, details, weighs_answers=True)
        case "disagree":
            answers = [ignoring("trust_amount", "price", "net_price", "gross"), ignoring("trust_price", "amount")]
            return Question("disagreeing_row", answers, details, weighs_answers=True)
        case "status" | "kind" | "operation":
            details["column"] = sheet.title_of(error.field) if error.field in sheet.places else error.field
            return Question(
                "no_statuses", [Answer("ignore", (f"--ignore={details['column']}",), str(details["column"]))], details
            )
    # Without its order numbers a plain table is a sales log, and loses no money.
    as_a_log = [ignoring("ignore", "order")] if layout is ORDERS and error.field == "order" else []
    return Question("bad_row", [Answer("skip_bad_rows", ("--skip-bad-rows",)), *as_a_log], details)
