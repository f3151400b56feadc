"""Finds a plain table's header, which may stand under a title and take two rows."""

import re
from itertools import zip_longest

from bot.files.meaning.monthly_expenses import heads_a_month
from bot.files.meaning.vocabulary import guess_role
from bot.files.reading.columns import Header, header_of
from bot.files.reading.grid import HEADER_WITHIN, Cells, filled_texts

# Under these groups a column is something else than it would be alone: «Покупатель / Название» is no product.
_TELLING_GROUPS = {"customer", "person", "returned", "refunded", "shipping", "supplier", "staff"}


def find_header(rows: list[Cells]) -> Header | None:
    """The row, or pair of rows, that names the most roles. Failing that, a row of months, or the first about full."""
    filled = [len(filled_texts(cells)) for cells in rows]
    if not any(filled):
        return None
    best, best_score = None, 1
    for number, cells in enumerate(rows, 1):
        if not _is_wordy(cells):
            continue
        candidates = [cells]
        if number > 1 and filled[number - 2] > 1 and _is_wordy(rows[number - 2]):
            candidates.insert(0, _joined(rows[number - 2], cells))
        for titles in candidates:
            if (score := len(_roles_in(titles))) > best_score:
                best, best_score = header_of(titles, number), score
    full = [number for number, count in enumerate(filled, 1) if 2 * count > max(filled)]
    of_months = (number for number in full[:2] if sum(map(heads_a_month, filled_texts(rows[number - 1]))) > 1)
    number = next(of_months, full[0])
    return best or header_of(rows[number - 1], number)


def late_header_row(rows: list[Cells]) -> int | None:
    """The number of a header that stands too low to be taken, where no row above looks like one."""
    for number, cells in enumerate(rows, 1):
        if _is_wordy(cells) and len(_roles_in(cells)) > 1:
            return number if number > HEADER_WITHIN else None
    return None


def _roles_in(cells: Cells) -> set[str]:
    return {guess_role(str(title)).role for title in cells} - {""}


def _is_wordy(cells: Cells) -> bool:
    texts = filled_texts(cells)
    return len(texts) > 1 and 4 * sum(re.match(r"\W*\d", text) is not None for text in texts) < len(texts)


def _joined(groups: Cells, names: Cells) -> list[str]:
    titles, group = [], ""
    for above, below in zip_longest(groups, names, fillvalue=""):
        above, below = str(above).strip(), str(below).strip()
        group = above or group
        titles.append(_title(group, below) if below and below != above else above)
    return titles


def _title(group: str, name: str) -> str:
    whole = f"{group} {name}".strip()
    of_whole, of_name, of_group = guess_role(whole), guess_role(name), guess_role(group)
    if of_name.role and of_name.role not in ("bare_number", "bare_name") and of_name.role == of_whole.role:
        return name
    if (of_whole.role and of_whole.is_sure) or of_group.ideas & _TELLING_GROUPS:
        return whole
    return name if of_name.role or not of_group.role else group
