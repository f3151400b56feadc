"""Which listings are one variant: those that share a barcode, or a code and a size, or a row of the owner's table."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from bot.ledger.goods.groups import Groups
from bot.ledger.goods.statements import Cut, Statement, Statements
from bot.shop.word_forms import fold

_SHORTEST_BARCODE = 6
_UNCUT = Cut("", "")


@dataclass(eq=False)
class JoinedVariant:
    listings: list[str] = field(default_factory=list)  # their keys
    said: list[Statement] = field(default_factory=list)  # the owner's word first, and the newest first
    codes: set[str] = field(default_factory=set)  # without the barcodes
    cut: Cut = _UNCUT
    covered: list["JoinedVariant"] = field(default_factory=list)  # where it has no size: the sizes that go by its code

    @property
    def is_sold(self) -> bool:
        return self.said[-1].fact == "sold"


class Row(NamedTuple):
    said: Statement
    barcodes: list[str]
    codes: list[str]
    cut: Cut


def rows_of(statements: Sequence[Statement]) -> list[Row]:
    """A code is a barcode wherever any file calls it one."""
    known = {fold(said.barcode) for said in statements if len(said.barcode) >= _SHORTEST_BARCODE}
    rows = []
    for said in statements:
        codes = said.all_codes
        if 0 < len(said.barcode) < _SHORTEST_BARCODE and len(codes) > 1:
            del codes[0]  # a placeholder, such as 0
        rows.append(Row(said, [c for c in codes if c in known], [c for c in codes if c not in known], said.cut))
    return rows


class Tokens:
    """What two rows must share to be one variant."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._cuts: dict[str, set[Cut]] = defaultdict(set)
        self._told_by: dict[str, int] = {}  # the newest table that gives the code a size or a colour
        self._coloured: set[str] = set()  # codes that one source has in several colours
        self._of_models: set[tuple[int, str]] = set()  # codes that a table repeats beside differing other codes
        colours: dict[Hashable, str] = {}
        neighbours: dict[Hashable, frozenset[str]] = {}
        for said, _, codes, cut in rows:
            for code in codes:
                if cut != _UNCUT and (said.fact == "sold" or self._told_by.setdefault(code, said.entry) == said.entry):
                    self._cuts[code].add(cut)
                source = said.channel if said.fact == "sold" else said.entry
                if cut.colour and colours.setdefault((source, code), cut.colour) != cut.colour:
                    self._coloured.add(code)
                if said.codes and not cut.size:
                    others = frozenset(codes)
                    if neighbours.setdefault((said.entry, code, cut), others) != others:
                        self._of_models.add((said.entry, code))

    def of(self, row: Row) -> Iterator[Hashable]:
        said, barcodes, codes, cut = row
        yield from barcodes
        for code in codes:
            whole = self._completed(code, cut)
            is_of_a_model = (said.entry, code) in self._of_models or (self.has_sizes(code) and (barcodes or said.codes))
            if whole.size or not is_of_a_model:
                yield code, whole
        if said.model and cut.size and cut.colour:
            yield "model", fold(said.model), cut

    def has_sizes(self, code: str) -> bool:
        return any(cut.size for cut in self._cuts.get(code, ()))

    def _completed(self, code: str, cut: Cut) -> Cut:
        """Ozon's article has no size beside it, and is the one size that the owner's table gives it."""
        if code not in self._cuts:
            return cut
        is_coloured = code in self._coloured
        own = cut if is_coloured else Cut(cut.size, "")
        if own.size and (own.colour or not is_coloured):
            return own
        known = {other if is_coloured else Cut(other.size, "") for other in self._cuts[code]}
        fuller = [other for other in known if other != own and own.covers(other)]
        return fuller[0] if len(fuller) == 1 and (own.size or code in self._told_by) else own


def variants_of(statements: Statements) -> list[JoinedVariant]:
    """The owner's newest word is taken first, and no older link undoes it."""
    listed = [said for said in statements.all if said.fact != "sold" and said.key in statements.by_listing]
    distinct = {(said.entry, said.key, said.codes, said.model): said for said in listed}
    of_sales = [said for all_said in statements.by_listing.values() if (said := all_said[-1]).fact == "sold"]
    linking = {
        said.entry for said in listed if said.is_the_owners and (said.codes or said.model or said.fact == "apart")
    }
    told = sorted(distinct.values(), key=lambda said: (said.entry not in linking, not said.is_the_owners))
    rows = rows_of([*told, *of_sales])
    tokens = Tokens(rows)
    groups: Groups[str] = Groups()
    for entry, run in groupby(rows, lambda row: row.said.entry):
        with_tokens = [(row, list(tokens.of(row))) for row in run]
        if entry in linking:
            _tell_apart(groups, entry, with_tokens)
        for row, shared in with_tokens:
            for token in shared:
                groups.share(row.said.key, token)
    _join_without_zeros(groups, rows)
    _join_names_to_codes(groups, rows, statements)
    return _gathered(groups, rows, statements)


def _tell_apart(groups: Groups[str], entry: int, rows: list[tuple[Row, list[Hashable]]]) -> None:
    """In a table of codes each row is another variant. In any other, only rows of different models are."""
    links_codes = any(row.said.codes for row, _ in rows)
    within: Groups[str] = Groups()
    for row, shared in rows if links_codes else ():
        for token in shared:
            within.share(row.said.key, token)
    for (said, *_), shared in rows:
        for token in filter(groups.is_held, shared):  # by a newer word, which comes first
            groups.share(said.key, token)
        if said.fact == "apart":
            groups.mark(said.key, entry, said.group)
        elif said.fact == "listed" and (links_codes or said.model):
            groups.mark(said.key, entry, within.root(said.key) if links_codes else fold(said.model))


def _join_without_zeros(groups: Groups[str], rows: Sequence[Row]) -> None:
    """A spreadsheet saves 007 as 7. They may be one product in two files, and are two products in one."""
    alike: dict[Hashable, list[Statement]] = defaultdict(list)
    for row in rows:
        if row.said.sku.isdecimal():
            alike[row.said.sku.lstrip("0"), row.cut.size].append(row.said)
    for group in alike.values():
        codes = {said.sku for said in group}
        if len(codes) != 2 or len({fold(said.name) for said in group if said.name != said.sku} - {""}) > 1:
            continue
        first, second = ({s.entry for s in group if s.sku == code and s.fact != "sold"} for code in codes)
        are_in_one_file = first & second or any(said.group for said in group if said.fact == "sold")
        for said in () if are_in_one_file else group:
            groups.join(said.key, group[0].key)


def _join_names_to_codes(groups: Groups[str], rows: Sequence[Row], statements: Statements) -> None:
    """What is known by its name alone is the one variant that has this very name."""
    uncoded = [row for row in rows if row.said.name and (not row.said.has_a_code or row.said.sku == row.said.name)]
    keys, wanted = {row.said.key for row in uncoded}, {fold(row.said.name) for row in uncoded}
    namesakes: dict[str, list[Statement]] = defaultdict(list)
    for said in statements.all if uncoded else ():
        if said.key in statements.by_listing and said.key not in keys:
            for name in {fold(said.name), fold(said.model)} & wanted:
                namesakes[name].append(said)
    for row in uncoded:
        fitting = {groups.root(s.key) for s in namesakes.get(fold(row.said.name), ()) if row.cut.agrees_with(s.cut)}
        if len(fitting) == 1:
            groups.join(row.said.key, fitting.pop())


def _gathered(groups: Groups[str], rows: Sequence[Row], statements: Statements) -> list[JoinedVariant]:
    found: dict[str, JoinedVariant] = defaultdict(JoinedVariant)
    of_listing = {key: found[groups.root(key)] for key in statements.by_listing}
    for key, variant in of_listing.items():
        variant.listings.append(key)
    for said in sorted(statements.all, key=lambda said: not said.is_the_owners):
        if said.key in of_listing:
            of_listing[said.key].said.append(said)
    for said, _, codes, cut in rows:
        variant = of_listing[said.key]
        variant.codes.update(codes)
        if cut != variant.cut:
            variant.cut = Cut(variant.cut.size or cut.size, variant.cut.colour or cut.colour)
    return list(found.values())
