"""One message for a whole import. Of several tables it gives totals by channel, and only what is new or doubtful."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

import polars as pl
from polars import col

from bot.importing.details import LISTED, details_of, effects_of, kind_of, plain_sum
from bot.importing.importing import Imported
from bot.ledger.changes import MonthChange
from bot.ledger.goods import receipt as goods_receipt
from bot.query.columns import read_columns
from bot.shop.period import Period
from bot.shop.snapshot import Shop, Snapshot
from bot.shop.stored import FEE_KINDS, money
from bot.words.wording import Wording, paragraphs

LONGEST = 3500  # characters: one message in a chat, with room for what a caller adds
_WARNING = "⚠️"


class Receipt(NamedTuple):
    text: str
    details: str  # of each table; empty where the text has them


def receipt(imported: Imported, snapshot: Snapshot, today: date, say: Wording) -> Receipt:
    with snapshot.analytics() as analytics:
        has_views = analytics is not None and analytics.span is not None
    with snapshot.shop() as shop:
        about, say = shop.about, replace(say, currency=shop.about.currency)
        details = paragraphs(
            *(details_of(one, _of_goods(shop, [one.goods], say), say) for one in imported.tables),
        )
        is_whole = len(imported.tables) == 1 and len(details) < LONGEST // 3 * 2
        summary = details if is_whole else _summary(imported, shop, say)
        lacking = [f"• {what}" for what in _lacking(imported, shop, say, has_views=has_views)]
    rest = paragraphs(
        month_change_lines(imported.changed_months, say),
        [
            *repeated_lines(imported, say),
            *(say("ledger.receipt.superseded", number=str(entry.id)) for entry in imported.superseded[:LISTED]),
            *_few([say(f"imports.passed_over.{part.why}", name=part.name) for part in imported.passed_over], say),
            say("imports.assumed_currency", currency=about.currency) if imported.currency_was_assumed else "",
            say("imports.future", last=about.span.last) if about.span and about.span.last > today else "",
        ],
        [say("imports.lacks.title"), *lacking] if lacking else [],
    )
    done = say("imports.done", span=about.span) if about.span else say("imports.done_without_orders")
    if about.span and not any(one.table.layout.holds == "orders" for one in imported.tables):
        done = say("ledger.receipt.done")
    text = paragraphs(summary, rest)
    if len(text) <= LONGEST:
        return Receipt(paragraphs(text, done), "" if is_whole else details)
    return Receipt(paragraphs(text[:LONGEST].rpartition("\n")[0], "…", done), paragraphs(details, rest))


def month_change_lines(changes: Sequence[MonthChange], say: Wording) -> list[str]:
    """Both figures of each closed month. Of many months, the earliest are summed up."""
    if len(changes) > LISTED + 1:
        early, changes = changes[:-LISTED], changes[-LISTED:]
        names = dict.fromkeys(name for change in early for name in change.figures)
        lines = [
            say(
                "ledger.change.months",
                count=len(early),
                first=early[0].month,
                last=early[-1].month,
                figures=_figures({name: _summed(early, name) for name in names}, say),
            )
        ]
        return [*lines, *month_change_lines(changes, say)]
    return [say("ledger.change.month", month=change.month, figures=_figures(change.figures, say)) for change in changes]


def _summed(changes: Sequence[MonthChange], name: str) -> tuple[int, int]:
    pairs = [change.figures[name] for change in changes if name in change.figures]
    return sum(before for before, _ in pairs), sum(after for _, after in pairs)


def _figures(figures: dict[str, tuple[int, int]], say: Wording) -> str:
    return "; ".join(
        say("ledger.change.figure", name=say(f"ledger.figure.{name}"), before=money(before), after=money(after))
        for name, (before, after) in figures.items()
    )


def repeated_lines(imported: Imported, say: Wording) -> list[str]:
    if len(imported.repeated) > 2:
        return [say("ledger.receipt.many_repeated", count=len(imported.repeated))]
    return [
        say("ledger.receipt.repeated", file=name, number=str(entry.id), day=entry.received_at.date())
        for name, entry in imported.repeated
    ]


def _few(lines: list[str], say: Wording) -> list[str]:
    return (
        lines if len(lines) <= LISTED + 1 else [*lines[:LISTED], say("ledger.receipt.more", count=len(lines) - LISTED)]
    )


def _of_goods(shop: Shop, frames: list[pl.DataFrame | None], say: Wording) -> list[str]:
    told = [frame for frame in frames if frame is not None]
    return goods_receipt.lines(shop.db, pl.concat(told, how="diagonal_relaxed"), say) if told else []


def _summary(imported: Imported, shop: Shop, say: Wording) -> str:
    kinds = Counter(kind_of(one.table, say) for one in imported.tables)
    listed = ", ".join(kind if count == 1 else f"{kind} × {count}" for kind, count in kinds.items())
    effects = sum((one.totals.effects for one in imported.tables if one.totals), Counter[str]())
    return paragraphs(
        say("ledger.receipt.files", count=len(imported.entries), kinds=listed),
        list(_by_channel(imported, shop, say)),
        [*_other_sums(imported, say), *_of_goods(shop, [one.goods for one in imported.tables], say)],
        effects_of(effects, say),
        _doubtful(imported, say),
    )


def _by_channel(imported: Imported, shop: Shop, say: Wording) -> Iterator[str]:
    """As the snapshot has them, so that files which tell of the same orders are not added up."""
    spans: dict[str, list[Period]] = {}
    for one in imported.tables:
        for name in one.totals.channels if one.totals and one.table.layout.holds == "orders" else ():
            spans.setdefault(name, []).append(one.totals.span)  # type: ignore[union-attr]
    for channel in shop.about.channels:
        if channel.name in spans:
            first, last = (
                min(span.first for span in spans[channel.name]),
                max(span.last for span in spans[channel.name]),
            )
            days = read_columns(shop.db, "days", Period(first, last), ("channel", "sales", "refunds", "fees", "orders"))
            _, sales, refunds, fees, orders = days.filter(col("channel") == channel.id).cast(pl.Int64).sum().row(0)
            parts = [
                say("ledger.receipt.revenue", amount=money(sales - refunds)),
                say("ledger.receipt.orders", count=orders) if orders else "",
                say("ledger.receipt.fees", amount=money(fees)) if fees else "",
            ]
            span = Period(max(first, channel.span.first), min(last, channel.span.last))
            yield f"• {say.channel(channel.name)}, {say.short(span)}: {', '.join(filter(None, parts))}"
            runs = [run for run in channel.runs.get("sales", ()) if run.last >= first and run.first <= last]
            gaps = [Period(a.last + timedelta(1), b.first - timedelta(1)) for a, b in pairwise(runs)]
            if gaps:
                yield say("ledger.receipt.gaps", gaps="; ".join(_few(list(map(say.short, gaps)), say)))


def _other_sums(imported: Imported, say: Wording) -> list[str]:
    lines = []
    for one in imported.tables:
        holds, totals = one.table.layout.holds, one.totals
        if totals and holds == "events":
            lines.append(say("imports.events", span=totals.span, **totals.money))
        elif totals and holds != "orders":
            total = money(sum(totals.money[kind] for kind in (*FEE_KINDS, "expenses")))
            lines.append(
                say(
                    "imports.expenses" if holds == "expenses" else "ledger.receipt.shares",
                    span=totals.span,
                    total=total,
                )
            )
    return _few(lines, say)


def _doubtful(imported: Imported, say: Wording) -> list[str]:
    """Rows and money that are in no total, summed over the tables, and each distinct warning."""
    skipped, unread, warnings = Counter[str](), dict[str, Decimal](), dict[str, str]()
    for one in imported.tables:
        table, remarks = one.table, one.table.remarks
        skipped.update(remarks.skipped)
        for title, total in remarks.unread_money.items():
            unread[title] = unread.get(title, Decimal()) + total
        for line in details_of(one, [], say).splitlines():
            if line.startswith(_WARNING) and line not in effects_of(
                one.totals.effects if one.totals else Counter(), say
            ):
                warnings.setdefault(line, f"{_WARNING} {table.name}:{line.removeprefix(_WARNING)}")
    skipped_lines = (say(f"imports.skipped.{why}", count=count) for why, count in skipped.items() if count)
    return [
        *_few(list(warnings.values()), say),
        *(line for line in skipped_lines if not line.startswith(_WARNING)),
        *_few([f"• {error.text(say)}" for one in imported.tables for error in one.table.remarks.bad_rows], say),
        say("imports.unread_money") if unread else "",
        *_few([f"• {title[:80]}: {plain_sum(total, say)}" for title, total in unread.items()], say),
    ]


def _lacking(imported: Imported, shop: Shop, say: Wording, *, has_views: bool) -> list[str]:
    orders = [(one.table, one.totals) for one in imported.tables if one.totals and one.table.layout.holds == "orders"]
    if not orders:
        return []
    with_fees = {channel.name for channel in shop.about.channels if "fees" in channel.runs}
    without_fees = {
        channel: say("imports.lacks.ozon_fees" if table.layout.name == "ozon" else "imports.lacks.fees")
        for table, totals in orders
        for channel in totals.channels
        if channel not in with_fees
    }
    fees = list(dict.fromkeys(without_fees.values()))
    if with_fees:  # so it matters which channels lack them
        fees = [
            f"{', '.join(say.channel(c) for c, own in without_fees.items() if own == text)}: {text}" for text in fees
        ]
    is_the_first = imported.entries[0] == 1  # few shops have views, so they are asked for once
    views = [say("imports.lacks.views")] if is_the_first and not has_views else []
    return [*([] if shop.about.has_costs else [say("imports.lacks.cost")]), *fees, *views]
