"""An Ask's answer as the owner reads it."""

from decimal import Decimal

from bot.ask import Ask, Name
from bot.config import Tax
from bot.query.query import Assumptions
from bot.reports import run_ask
from tests.present.reading import EN, RU
from tests.shops import NOW, plain

ON_INCOME = Assumptions(NOW, Tax("income", Decimal(6)))
COAT = (Name("product", "пальто"),)


def said(shop, kind, assumed=ON_INCOME, **parts):
    report = run_ask(Ask(kind, **parts), shop.snapshot, assumed)
    assert report.text(EN).text() and report.result()
    report.explanation(EN), report.cells(EN)
    return plain(report.text(RU).text()).splitlines()
