"""The receipt of an import: figures that the owner can hold against the platform's own dashboard."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal

from bot.files.reading.columns import header_key
from bot.importing.importing import Imported, ImportedTable
from bot.ledger.events import LoadedEvents
from bot.ledger.expenses import LoadedExpenses
from bot.ledger.orders import LoadedOrders
from bot.ledger.totals import Totals
from bot.shop.snapshot import About, Snapshot
from bot.shop.stored import FEE_KINDS, UNCOUNTED, money, rounded
from bot.words.wording import Wording, paragraphs

LISTED = 5
_COUNTS = ("orders", "rows")
_MAY_CHANGE_TOTALS = re.compile("статус|status|скидк|discount|возврат|refund|return|отмен|cancel", re.I)
# The reading of these changes a total, so the owner is shown what they were taken for.
_SHOWN_FIELDS = """quantity price net_price gross amount discount unit_discount discount_percent discount_share
order_discount second_discount order_total tax shipping cost line_cost fee fee_percent fee_share order_fee second_fee
kind status second_status remark cancelled returned returned_units refunded"""
_SELF_EVIDENT = ("количество", "кол во", "quantity", "qty", "статус", "status", "unit price", "цена за штуку")


def receipt(imported: Imported, snapshot: Snapshot, today: date, say: Wording) -> str:
    about = snapshot.about()
    say = replace(say, currency=about.currency)
    lacking = [f"• {say(f'imports.lacks.{what}')}" for what in _lacking(imported, snapshot, about)]
    return paragraphs(
        *(_table(table, say) for table in imported.tables),
        changes(imported, say),
        [
            *(say(f"imports.passed_over.{part.why}", name=part.name) for part in imported.passed_over[: 4 * LISTED]),
            say("imports.assumed_currency", currency=about.currency) if imported.currency_was_assumed else "",
            say("imports.timezone", zone=imported.earlier_timezone) if imported.earlier_timezone else "",
            say("imports.future", last=about.span.last) if about.span and about.span.last > today else "",
        ],
        [say("imports.lacks.title"), *lacking] if lacking else [],
        say("imports.done", span=about.span) if about.span else say("imports.done_without_orders"),
    )


def changes(imported: Imported, say: Wording) -> list[str]:
    """What the import does to earlier data, where that may not be what the owner meant."""
    months = [
        say("imports.change.month", month=month, before=money(before), after=money(after))
        for month, before, after in imported.changed_months
    ]
    doubts = [
        say(f"imports.change.{doubt}", count=count)
        for table in imported.tables
        if isinstance(table.loaded, LoadedOrders)
        for doubt, count in table.loaded.doubts.items()
    ]
    return [*doubts, *months[: 3 * LISTED]]


def _lacking(imported: Imported, snapshot: Snapshot, about: About) -> list[str]:
    orders = [table for table in imported.tables if isinstance(table.loaded, LoadedOrders)]
    if not orders:
        return []
    with snapshot.analytics() as analytics:
        has_views = analytics is not None and analytics.span is not None
    with_fees = {channel.name.casefold() for channel in about.channels if "fees" in channel.runs}
    without_fees = {
        "ozon_fees" if table.reading.layout.name == "ozon" else "fees"
        for table in orders
        if isinstance(table.loaded, LoadedOrders)
        and any(name.casefold() not in with_fees for name in table.loaded.channels)
    }
    return [*([] if about.has_costs else ["cost"]), *sorted(without_fees), *([] if has_views else ["views"])]


def _table(table: ImportedTable, say: Wording) -> str:
    sheet, loaded = table.sheet, table.loaded
    layout = "returns" if sheet.holds_returns else table.reading.layout.name
    title = say("imports.title", file=sheet.grid.name, layout=say(f"imports.layout.{layout}"))
    if isinstance(loaded, LoadedOrders):
        blocks = [
            [title, *_orders(loaded, say)],
            _money(loaded.totals, say, with_kinds="wildberries" not in sheet.notes),
        ]
    elif isinstance(loaded, LoadedExpenses):
        blocks = [[title, *_expenses(loaded, say)]]
    elif isinstance(loaded, LoadedEvents):
        blocks = [[title, say("imports.events", **vars(loaded))]]
    else:
        key = "sku" if "sku" in sheet.places else "name"
        columns = ", ".join(sheet.title_of(field) for field in sheet.places if field != key)
        blocks = [[title, say("imports.listings", **vars(loaded), columns=columns)]]
    return paragraphs(*blocks, *_notes(table, say), _how_read(table, say), _left_out(table, say))


def _orders(loaded: LoadedOrders, say: Wording) -> list[str]:
    totals, unit = loaded.totals, "orders" if "numbers" in loaded.facets else "rows"
    count = sum(total.orders for total in totals.statuses.values())
    statuses = [
        say(
            "imports.uncounted" if status in UNCOUNTED else "imports.counted",
            status=say(f"imports.status.{status}"),
            total=say(f"imports.worth.{unit}", count=total.orders, amount=money(total.amount)),
        )
        for status, total in totals.statuses.items()
    ]
    gaps = "; ".join(map(say.short, loaded.gaps[:LISTED])) + ("; …" if len(loaded.gaps) > LISTED else "")
    cancelled_lines = money(totals.money["cancelled_lines"])
    return [
        say("imports.dates", span=loaded.span, channels=", ".join(map(say.channel, loaded.channels))),
        say(f"imports.{unit}", total=count, new=count - totals.replaced, replaced=totals.replaced) if count else "",
        *statuses,
        say("imports.none_counted") if count and totals.statuses.keys() <= set(UNCOUNTED) else "",
        say("imports.cancelled_lines", amount=cancelled_lines) if cancelled_lines else "",
        say("imports.without_status", count=totals.without_status) if totals.without_status else "",
        say("imports.gaps", gaps=gaps) if gaps else "",
    ]


def _money(totals: Totals, say: Wording, *, with_kinds: bool) -> list[str]:
    sales, discounts, refunds, fees = (totals.money[part] for part in ("sales", "discounts", "refunds", "fees"))
    way = {"gross": sales + discounts, "discounts": discounts, "refunds": refunds, "revenue": sales - refunds}
    kinds = [
        say("imports.kind_total", kind=say(f"imports.kind.{kind}"), amount=money(totals.money[kind]))
        for kind in FEE_KINDS
        if with_kinds and totals.money[kind]
    ]
    has_sales = bool(totals.statuses or refunds)
    revenue = "imports.revenue" if discounts or refunds else "imports.revenue_alone"
    return [
        say(revenue, **{name: money(amount) for name, amount in way.items()}) if has_sales else "",
        say("imports.fees", fees=money(fees)) if fees else "",
        *kinds,
        say("imports.after_fees", rest=money(sales - refunds - fees)) if fees and has_sales else "",
    ]


def _expenses(loaded: LoadedExpenses, say: Wording) -> list[str]:
    return [
        say("imports.expenses", span=loaded.span, total=money(loaded.totals.total())),
        *(
            say("imports.kind_total", kind=say(f"imports.kind.{kind}"), amount=money(amount))
            for kind, amount in loaded.totals.items()
        ),
        say("imports.replaced_expenses", count=loaded.replaced) if loaded.replaced else "",
        say("imports.also_reported", count=loaded.also_reported) if loaded.also_reported else "",
    ]


def _notes(table: ImportedTable, say: Wording) -> list[str]:
    return [
        say(f"imports.note.{remark}", **{name: n if name in _COUNTS else money(n) for name, n in figures.items()})
        for remark, figures in table.sheet.notes.items()
    ]


def _how_read(table: ImportedTable, say: Wording) -> list[str]:
    sheet, reading = table.sheet, table.reading
    if reading.layout.name != "orders":
        return []
    readings = [
        say("imports.read_as", column=sheet.title_of(field)[:40], meaning=say(f"imports.answer.{field}").lower())
        for field in _SHOWN_FIELDS.split()
        if field in sheet.places and header_key(sheet.title_of(field)) not in (header_key(field), *_SELF_EVIDENT)
    ]
    return [
        say("imports.how_read", readings="; ".join(readings)) if readings else "",
        *(
            say("imports.implied", word=word, meaning=say(f"imports.answer.{meaning}").lower())
            for word, meaning in reading.implied_statuses.items()
            if word not in reading.choices.statuses
        ),
        *(say("imports.looked_up", name=name) for name in reading.lenders),
        "" if "quantity" in sheet.places else say("imports.one_each"),
    ]


def _left_out(table: ImportedTable, say: Wording) -> list[str]:
    sheet, titles = table.sheet, table.sheet.header.titles
    sums = sheet.unread.sums()
    is_plain = not table.reading.layout.needed
    unused = [
        titles[place][:40]
        for place in table.reading.unused()
        if is_plain and place not in sums and titles[place][0] != "["
    ]
    doubtful = [
        title for title in unused if _MAY_CHANGE_TOTALS.search(title) and table.reading.layout.holds == "orders"
    ]
    return [
        *(say(f"imports.skipped.{why}", count=count) for why, count in sheet.skipped.items() if count),
        *(f"• {error.text(say)}" for error in sheet.bad_rows),
        say("imports.unread_money") if sums else "",
        *(f"• {titles[place][:80]}: {_sum(total, say)}" for place, total in sums.items()),
        say("imports.unused", columns=", ".join(unused[: 4 * LISTED])) if unused else "",
        say("imports.doubtful", columns=", ".join(doubtful)) if doubtful else "",
    ]


def _sum(total: Decimal, say: Wording) -> str:
    """With no currency, since the column may hold something else than money."""
    return say.money(rounded(total, 2)).strip(say.money(Decimal()).replace("0", ""))
