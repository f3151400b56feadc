"""A seller may have several cabinets on one platform. Their reports of stock add up, and each replaces its own."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.ledger.goods.statements import Statement
from bot.shop.word_forms import fold

Report = tuple[int, int]  # its entry, and its table there


@dataclass(eq=False)
class _Cabinet:
    reports: list[Report] = field(default_factory=list)
    ids: set[str] = field(default_factory=set)
    codes: set[str] = field(default_factory=set)

    def shares_goods_with(self, other: "_Cabinet") -> bool:
        """Two cabinets may use the same articles, but the platform gives each its own ids."""
        return not (self.ids.isdisjoint(other.ids) if self.ids and other.ids else self.codes.isdisjoint(other.codes))


def report_of(said: Statement) -> Report:
    return said.entry, said.report or 0


def cabinets_of(statements: Iterable[Statement]) -> dict[Report, Report]:
    """For each platform's report of stock, the first one of its cabinet."""
    reports: dict[Report, list[Statement]] = defaultdict(list)
    for said in statements:
        if said.fact == "count" and said.report is not None:
            reports[report_of(said)].append(said)
    by_channel: dict[str, list[_Cabinet]] = defaultdict(list)
    for report, rows in sorted(reports.items()):
        codes = {fold(code) for said in rows for code in (said.sku or said.name, said.barcode) if code}
        new = _Cabinet([report], {said.platform_id for said in rows} - {""}, codes)
        known = by_channel[rows[0].channel]
        for same in [one for one in known if rows[0].is_of_every_cabinet or one.shares_goods_with(new)]:
            known.remove(same)
            new = _Cabinet(same.reports + new.reports, same.ids | new.ids, same.codes | new.codes)
        known.append(new)
    return {report: min(one.reports) for known in by_channel.values() for one in known for report in one.reports}
