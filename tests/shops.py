"""A small shop whose figures can be worked out on paper, and helpers to load and query any other."""

import csv
import io
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.files.choices import Choices
from bot.importing.importing import Job, import_files
from bot.importing.receipt import receipt
from bot.query.query import Assumptions
from bot.shop.snapshot import Snapshot
from bot.tools import execute_tool
from bot.words.wording import Wording

NOW = datetime(2026, 3, 18, 14, 30, tzinfo=ZoneInfo("Europe/Moscow"))  # a Wednesday

CATALOGUE = """sku,name,category,price,cost,stock,service
MUG-W,Кружка белая,Посуда,400,150,3,
MUG-B,Кружка синяя,Посуда,450.50,200,80,
POT,Чайник медный,Посуда,2000,2100,10,
RUG,Коврик в прихожую,Текстиль,1000,,5,
VASE,Ваза,Декор,900,300,7,
SHIP,Доставка,,300,,,yes
"""
# February: gross 6,601, discounts 100, refunds 400, revenue 6,101 in 4 orders. January: 1,400 in 2 orders.
ORDERS = """order,date,status,sku,quantity,price,discount,fee,customer,channel
1,2026-01-01 09:00,delivered,MUG-W,1,400,,,anna@mail.test,Сайт
2,2026-01-20 12:00,delivered,RUG,1,1000,,,boris@mail.test,Ozon
3,2026-02-02 10:00,delivered,MUG-W,2,400,100,20,anna@mail.test,Сайт
3,2026-02-02 10:05,delivered,MUG-B,2,450.50,,30,anna@mail.test,Сайт
1,2026-02-05 11:00,,MUG-W,-1,400,,,,Сайт
4,2026-02-10 18:00,delivered,POT,1,2000,,,vera@mail.test,Ozon
5,2026-02-14 18:30,cancelled,POT,5,2000,,,gleb@mail.test,Сайт
6,2026-02-20 09:00,delivered,RUG,1,1000,,,boris@mail.test,Ozon
7,2026-02-28T20:59:00Z,packing,MUG-W,4,400,,,gleb@mail.test,Сайт
7,2026-02-28T20:59:00Z,packing,SHIP,1,300,,,gleb@mail.test,Сайт
8,2026-03-11 10:00,delivered,MUG-W,5,400,,,anna@mail.test,Сайт
9,2026-03-11 16:00,delivered,MUG-B,1,450.50,,,dina@mail.test,Сайт
10,2026-03-17 08:00,new,POT,1,2000,,,egor@mail.test,Ozon
11,2026-03-18 11:00,paid,MUG-W,6,400,,,anna@mail.test,Сайт
"""
EVENTS = """date,sku,event,count
2026-03-01,MUG-W,view,100
2026-03-01,MUG-W,cart,20
2026-03-10,VASE,view,300
2026-03-18,MUG-B,view,10
"""


def as_csv(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def plain(text):
    """With the no-break spaces of money made ordinary, so that a test can quote it."""
    return text.replace("\xa0", " ")


class TestShop:
    __test__ = False
    tax = None

    def __init__(self, home):
        self.home = home
        self.snapshot = Snapshot(home / "data/shop.db", home / "data/analytics.db")

    def write(self, name, content):
        path = self.home / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def load(self, *contents, query=None, now=NOW, **choices):
        """Each content is a file's text, its bytes or its path. Returns the receipt."""
        paths = [
            self.write(f"file{n}.csv", content) if isinstance(content, str | bytes) else content
            for n, content in enumerate(contents)
        ]
        imported = import_files(Job(paths, Choices(**choices), query), self.snapshot, now)
        return plain(receipt(imported, self.snapshot, now.date(), Wording("en")).text)

    def call(self, tool, **arguments):
        return execute_tool(tool, arguments, self.snapshot, Assumptions(NOW, self.tax))

    def result(self, tool, **arguments):
        return self.call(tool, **arguments).result

    def sales(self, period="all", **arguments):
        return self.result("get_sales", period=period, **arguments)
