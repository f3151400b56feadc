"""What becomes of a row that fails: it is no data at all, or is skipped, asked about, or stops the import."""

from collections import Counter

from bot.files.reading.amounts import BLANKS
from bot.files.reading.columns import Header, header_key
from bot.files.reading.grid import Cells, filled_texts, text_at
from bot.files.reading.remarks import Remarks
from bot.files.reading.totals import explains_header, may_be_totals_label, repeats_header
from bot.files.refusals import BadCell, Refused

KEPT_EXAMPLES = 5
# Doubts about the whole file: skipping the rows that show them would drop good data.
_DOUBTS = ("date_order", "decimal_mark")
_UNKNOWN_WORDS = ("status", "kind", "operation")  # gathered to the end, so that all are asked about at once
_MOST_UNKNOWN_WORDS = 40


class BadRows:
    def __init__(self, file: str, header: Header, places: dict[str, int], remarks: Remarks, *, may_skip: bool) -> None:
        self._file, self._header, self._places = file, header, places
        self._remarks, self._may_skip = remarks, may_skip
        self.unknown_words: Counter[tuple[str, str]] = Counter()
        self.breaks: list[int] = []  # the skipped rows that may have begun another order

    def add(self, error: BadCell, row: int, cells: Cells) -> None:
        texts = filled_texts(cells)
        if all(text.casefold() in (*BLANKS, "na") for text in texts):
            return
        read = {field: text for field, place in self._places.items() if (text := text_at(cells, place))}
        if why := self._why_no_data(row, texts, read):
            self._remarks.skipped[why] += 1
            return
        self.reject(error, row)
        if read.keys() & {"order", "date"} and error.reason not in _UNKNOWN_WORDS:
            self.breaks.append(row)

    def reject(self, error: BadCell, row: int) -> None:
        """For a row that is surely data."""
        title = self._title_of(error.field) if error.field in self._places else error.field
        column = title if header_key(title) == header_key(error.field) else f"{title} ({error.field})"
        error.details |= {"file": self._file, "row": str(row), "column": column}
        if error.reason in _UNKNOWN_WORDS:
            self.unknown_words[error.reason, error.value] += 1
            if len(self.unknown_words) > _MOST_UNKNOWN_WORDS:
                raise error
            return
        if not self._may_skip or error.reason in _DOUBTS:
            raise error
        self._remarks.skipped["bad"] += 1
        if len(self._remarks.bad_rows) < KEPT_EXAMPLES:
            self._remarks.bad_rows.append(error.with_traceback(None))

    def _title_of(self, field: str) -> str:
        return self._header.titles[self._places[field]]

    def _why_no_data(self, row: int, texts: list[str], read: dict[str, str]) -> str | None:
        """It may be a total, a remark or the header again."""
        is_header = repeats_header(texts, self._header.titles)
        if is_header and any(self._has_moved(field, title) for field, title in read.items()):
            raise Refused("other_header", file=self._file, row=str(row))
        if is_header or not read:
            return "remarks"
        if "date" not in self._places:
            return "totals" if may_be_totals_label(texts[0]) else None
        is_dated = read.get("date", "")[:1].isdigit() and not may_be_totals_label(read["date"])
        if any(map(may_be_totals_label, texts[:3])) and not (is_dated and read.keys() & {"sku", "name"}):
            return "totals"
        is_caption = len(texts) == 1 and (" " in texts[0] or not any(map(str.isdigit, texts[0])))
        if is_caption or (row == self._header.row_number + 1 and explains_header(texts)):
            return "remarks"
        has_only_numbers = not any(sum(map(str.isalpha, text)) > 3 for text in texts)
        return "totals" if has_only_numbers and not read.keys() & {"order", "date", "sku", "name"} else None

    def _has_moved(self, field: str, title: str) -> bool:
        """Whether a repeated header has another column's title over this field."""
        return self._header.place_of(title) is not None and header_key(title) not in header_key(self._title_of(field))
