"""What one table held and how it was read: figures that the owner can hold against the platform's own dashboard."""

from collections import Counter
from decimal import Decimal

from bot.files.reading.columns import header_key
from bot.files.tables import FileTable
from bot.importing.importing import ImportedTable
from bot.ledger.totals import Totals
from bot.shop.stored import FEE_KINDS, UNCOUNTED, money, rounded
from bot.words.wording import Wording, has_text, paragraphs

LISTED = 5
_COUNTS = ("orders", "rows")
# The reading of these changes a total, so the owner is shown what they were taken for.
_SHOWN_FIELDS = """quantity price net_price gross amount discount unit_discount discount_percent discount_share
order_discount second_discount order_total tax shipping cost line_cost fee fee_percent fee_share order_fee second_fee
kind status second_status remark cancelled returned returned_units refunded"""
_SELF_EVIDENT = ("количество", "кол во", "quantity", "qty", "статус", "status", "unit price", "цена за штуку")


def details_of(imported: ImportedTable, goods: list[str], say: Wording) -> str:
    """`goods` is what there is to say of a table of goods."""
    table, totals = imported.table, imported.totals
    title = say("imports.title", file=table.name, layout=kind_of(table, say))
    blocks = [[title, *goods]]
    if totals and table.layout.holds == "orders":
        with_kinds = "wildberries" not in table.remarks.notes
        blocks = [[title, *_orders(totals, say)], _money(totals, say, with_kinds=with_kinds)]
    elif totals:
        blocks = [[title, *_sums(table.layout.holds, totals, say)]]
    effects = effects_of(totals.effects, say) if totals else []
    return paragraphs(*blocks, effects, *notes_of(table, say), _how_read(table, say), left_out(table, say))


def kind_of(table: FileTable, say: Wording) -> str:
    name = "returns" if table.plan.holds_returns else table.layout.name
    return say(next(key for key in (f"imports.layout.{name}", f"goods.layout.{name}") if has_text(key)))


def effects_of(effects: Counter[str], say: Wording) -> list[str]:
    return [say(f"ledger.effect.{effect}", count=count) for effect, count in effects.items()]


def _orders(totals: Totals, say: Wording) -> list[str]:
    unit = "orders" if "numbers" in totals.facets else "rows"
    count = sum(total.orders for total in totals.statuses.values())
    statuses = [
        say(
            "imports.uncounted" if status in UNCOUNTED else "imports.counted",
            status=say(f"imports.status.{status}"),
            total=say(f"imports.worth.{unit}", count=total.orders, amount=money(total.amount))
            if total.amount or status not in UNCOUNTED
            else say("imports.worth.unpriced", count=total.orders),
        )
        for status, total in totals.statuses.items()
    ]
    gaps = "; ".join(map(say.short, totals.gaps[:LISTED])) + ("; …" if len(totals.gaps) > LISTED else "")
    cancelled_lines = money(totals.money["cancelled_lines"])
    return [
        say("imports.dates", span=totals.span, channels=", ".join(map(say.channel, totals.channels))),
        say(f"imports.{unit}", total=count, new=count - totals.repeated, replaced=totals.repeated) if count else "",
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


def _sums(holds: str, totals: Totals, say: Wording) -> list[str]:
    if holds == "events":
        return [say("imports.events", span=totals.span, **totals.money)]
    kinds = {kind: totals.money[kind] for kind in (*FEE_KINDS, "expenses") if totals.money[kind]}
    key = "imports.expenses" if holds == "expenses" else "ledger.receipt.shares"
    return [
        say(key, span=totals.span, total=money(sum(kinds.values()))),
        *(
            say("imports.kind_total", kind=say(f"imports.kind.{kind}"), amount=money(sum_))
            for kind, sum_ in kinds.items()
        ),
    ]


def notes_of(table: FileTable, say: Wording) -> list[str]:
    return [
        say(f"imports.note.{remark}", **{name: n if name in _COUNTS else money(n) for name, n in figures.items()})
        for remark, figures in table.remarks.notes.items()
    ]


def _how_read(table: FileTable, say: Wording) -> list[str]:
    plan = table.plan
    if plan.layout.name != "orders":
        return []
    titles = {field: plan.header.titles[plan.places[field]] for field in _SHOWN_FIELDS.split() if field in plan.places}
    readings = [
        say("imports.read_as", column=title[:40], meaning=say(f"imports.answer.{field}").lower())
        for field, title in titles.items()
        if header_key(title) not in (header_key(field), *_SELF_EVIDENT)
    ]
    return [
        say("imports.how_read", readings="; ".join(readings)) if readings else "",
        *(
            say("imports.implied", word=word, meaning=say(f"imports.answer.{meaning}").lower())
            for word, meaning in plan.implied_statuses.items()
            if word not in plan.choices.statuses
        ),
        *(say("imports.looked_up", name=name) for name in plan.lenders),
        "" if "quantity" in plan.places else say("imports.one_each"),
    ]


def left_out(table: FileTable, say: Wording) -> list[str]:
    remarks, titles = table.remarks, table.plan.header.titles
    sums = remarks.unread_money
    unused = [
        titles[place][:40]
        for place in table.plan.unused()
        if not table.layout.needed and titles[place] not in sums and titles[place][0] != "["
    ]
    return [
        *(say(f"imports.skipped.{why}", count=count) for why, count in remarks.skipped.items() if count),
        *(f"• {error.text(say)}" for error in remarks.bad_rows),
        say("imports.unread_money") if sums else "",
        *(f"• {title[:80]}: {plain_sum(total, say)}" for title, total in sums.items()),
        say("imports.unused", columns=", ".join(unused[: 4 * LISTED])) if unused else "",
    ]


def plain_sum(total: Decimal, say: Wording) -> str:
    """With no currency, since the column may hold something else than money."""
    return say.money(rounded(total, 2)).strip(say.money(Decimal()).replace("0", ""))
