"""Whatever the shop lacks, a question about money gets words in both languages, and its files."""

from dataclasses import replace
from decimal import Decimal

import pytest

from bot.ask import Ask, Name, Supposition
from bot.config import Tax
from bot.present.results import as_json
from bot.present.spreadsheets import workbook
from bot.reports import kinds, report_on
from bot.reports.books import open_books
from tests import weekly
from tests.present.reading import EN, RU
from tests.query.asking import ON_INCOME
from tests.shops import CATALOGUE, ORDERS, TestShop

KINDS = (
    "charges fee_change payout_check full_profit what_if lowest_price break_even tax vat_threshold tax_due tax_choice"
)
HEADER = "order,date,sku,product,quantity,price,cost,fee\n"
SHOPS = {
    "some costs": ((CATALOGUE, ORDERS), "MUG-W"),
    "no costs": ((weekly.report(),), "COAT"),
    "only a refund": ((HEADER + "1,2026-01-05,A,Плед,1,900,400,90\n1,2026-03-10,A,Плед,-1,900,400,\n",), "A"),
    "given away": ((HEADER + "1,2026-03-02,A,Плед,1,0,400,0\n2,2026-03-16,A,Плед,1,10,400,50\n",), "A"),
    "no orders": ((CATALOGUE, "date,expense,amount\n2026-03-10,Реклама,500\n"), "POT"),
}
TAXES = (ON_INCOME, replace(ON_INCOME, tax=None), replace(ON_INCOME, tax=Tax("profit", Decimal(15)), vat=Decimal(5)))


def asks(code):
    for kind in KINDS.split():
        takes = kinds()[kind]
        ask = Ask(kind, suppose=(Supposition("price", "percent", Decimal(-20)),) if kind == "what_if" else ())
        yield ask
        if "period" in takes.takes:
            yield from (replace(ask, period=period) for period in ("today", "2024", "all"))
        if "keep" in takes.takes and takes.filters is None:
            yield replace(ask, keep=(Name("product", code),))


@pytest.mark.parametrize("name", SHOPS)
def test_every_kind_answers(home, name):
    shop, (files, code) = TestShop(home), SHOPS[name]
    shop.load(*files)
    for number, ask in enumerate(asks(code)):
        for assumed in TAXES if ask.kind.startswith("tax") else [TAXES[number % len(TAXES)]]:
            with open_books(shop.snapshot, assumed) as books:
                report = report_on(ask, books)
                for say in (RU, EN):
                    text = "\n".join([report.text(say).text(), *report.explanation(say)])
                    assert text and "None" not in text and "{" not in text, ask
                assert as_json(report.result())
                assert not (sheets := report.worksheets(books, RU)) or workbook(sheets, RU)
