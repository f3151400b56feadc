"""What an answer with a tax in it rests on."""

from datetime import date
from decimal import Decimal

from bot.query.table import Table
from bot.query.tax_rules import TAX_CURRENCY
from bot.shop.stored import rounded
from bot.words.wording import Wording

FEW_DAYS = 14  # of a year. So many may pass with no sale, or before a report comes


def tax_notes(table: Table, say: Wording) -> list[str]:
    tax = table.assumed.tax
    if tax is None:
        return []
    is_of_a_part = tax.base == "profit" and not table.query.as_a_total().is_of_the_whole_shop
    lines = [say(f"money.caveat.tax.{'of_a_part' if is_of_a_part else tax.base}", percent=tax.percent)]
    if tax.base == "profit" and not is_of_a_part:
        lines += late_start(table, say)
    if table.have_rates_changed:
        lines.append(say("money.caveat.rates_changed"))
    if (table.total.get("tax") or 0) < 0:
        lines.append(say("money.caveat.falls"))
    if table.source.currency == TAX_CURRENCY and "tax" in table.query.asked and not tax.is_of_the_self_employed:
        lines.append(say(f"money.caveat.contributions.{tax.base}"))
    return lines


def late_start(table: Table, say: Wording) -> list[str]:
    """For a figure that is counted from 1 January."""
    data = table.source.data
    is_late = data and (data.first - date(table.period.last.year, 1, 1)).days > FEW_DAYS
    return [say("money.caveat.late_start", day=data.first)] if data and is_late else []


def without_points(table: Table, say: Wording) -> list[str]:
    """Whether points are taxed is disputed, so the owner gets both sums."""
    tax, total = table.assumed.tax, table.total
    if not (tax and tax.base == "income" and "tax" in table.query.asked and total["tax"] and total["points"]):
        return []
    paid, points, vat, income = (Decimal(total[name] or 0) for name in ("paid", "points", "vat", "income"))
    in_the_income = points * (1 - vat / (paid + points)) if paid + points else points
    rate = Decimal(total["tax"]) / income if table.have_rates_changed and income else tax.percent / 100
    return [
        say("money.caveat.points", points=points, amount=rounded(max(Decimal(0), income - in_the_income) * rate, 2))
    ]
