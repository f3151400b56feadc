"""When the tax is next due, and how much has built up for that day."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple, Self

from bot.ask import Ask
from bot.present.caveats import closing_notes, warnings, why_unknown
from bot.present.phrases import Passage
from bot.query.query import Query
from bot.query.table import Table
from bot.query.tax_rules import TAX_CURRENCY, tax_rules
from bot.reports.books import Books
from bot.reports.report import TableReport
from bot.shop.period import Period, calendar_unit
from bot.words.wording import Wording


class Payment(NamedTuple):
    year: int
    quarter: int  # from 0. The last is the year's own payment
    amount: Decimal | None  # what the earlier advances leave to pay
    is_final: bool  # its quarter has ended


@dataclass(frozen=True)
class TaxDue(TableReport, kind="tax_due"):
    """Its table is of the first payment's year."""

    purpose = "when the tax is next due"

    day: date | None
    payments: tuple[Payment, ...] = ()

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        today, years = books.today, tax_rules().year
        coming = [(day, year, place) for year in years for place, day in enumerate(years[year].due) if day >= today]
        # Before the first known year, or in the year after the last, a nearer date may be missing from the list.
        is_known = coming and (today.year in years or today.year - 1 in years)
        if not is_known or books.shop.about.currency != TAX_CURRENCY:
            return cls(_so_far(books, today.year, 3), None)
        day = min(coming)[0]
        due = [(year, place) for when, year, place in coming if when == day and _quarter(year, place).first <= today]
        table = _so_far(books, *due[0]) if due else _so_far(books, today.year, 3)
        return cls(table, day, tuple(_payment(books, *one) for one in due))

    def text(self, say: Wording) -> Passage:
        """The date needs no sales."""
        table = self.table
        if table.source.currency != TAX_CURRENCY:
            return Passage(say("money.tax.only_russian"))
        if self.day is None:
            return Passage(say("money.due.unknown", year=str(table.assumed.now.year)))
        if (tax := table.assumed.tax) and tax.is_of_the_self_employed:
            return Passage(say("money.due.self_employed"), first=[say("money.due.or_lowered", day=self.day)])
        days = (self.day - table.assumed.now.date()).days
        headline = say("money.due.headline" if days else "money.due.today", day=self.day, days=days)
        passage = Passage(headline, say("money.due.day", day=self.day))
        passage.more = [f"• {_payment_text(payment, say)}" for payment in self.payments]
        passage.notes = [say("money.due.rule")]
        if any(payment.amount is not None for payment in self.payments):
            passage.first = warnings(table, say)
            passage.notes += [say("money.due.advances"), *closing_notes(table, say)]
        elif table.coverage != "none":
            passage.more += ["", say("money.due.no_amount"), *why_unknown(table, "tax", say)]
        return passage


def _quarter(year: int, place: int) -> Period:
    return calendar_unit("quarter", date(year, 1 + 3 * place, 1))


def _so_far(books: Books, year: int, place: int) -> Table:
    return books.table(Query(Period(date(year, 1, 1), min(_quarter(year, place).last, books.today)), ("tax",)))


def _payment(books: Books, year: int, place: int) -> Payment:
    owed, is_final = _so_far(books, year, place), _quarter(year, place).last < books.today
    has_data = owed.source.data is not None and _quarter(year, place).overlap(owed.source.data) is not None
    if owed.value is None or not has_data:
        return Payment(year, place, None, is_final)
    # An advance is not given back when a loss follows it.
    advances = max((_so_far(books, year, earlier).value or 0 for earlier in range(place)), default=0)
    return Payment(year, place, Decimal(max(0, owed.value - advances)), is_final)


def _payment_text(payment: Payment, say: Wording) -> str:
    what = say(f"money.due.for.{payment.quarter + 1}", year=str(payment.year))
    if payment.amount is None:
        return what
    return say(f"money.due.{'amount' if payment.is_final else 'so_far'}", what=what, amount=payment.amount)
