"""Any entry can be listed, removed and put back, and the snapshot follows."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.cli import main
from bot.files.refusals import Refused
from bot.ledger.parts import Parts
from bot.ledger.saving import bring_up_to_date, correct_currency
from bot.words.wording import Wording
from tests.desk import offer, table, workbook, zipped
from tests.files.exports import goods, weekly
from tests.shops import NOW

PLAIN = "order,date,sku,quantity,price"


def order(number, amount, sku="A"):
    return table(PLAIN, f"{number},2026-03-12,{sku},1,{amount}")


def test_undo_goes_back_any_number_of_times_and_the_same_file_is_no_step(desk):
    for number in (1, 2, 3):
        desk.accept(order(number, 10**number))
    again = desk.send(order(3, 1000).replace(",", ";"), name="copy.csv")
    assert again.status == "nothing_new" and "entry 3" in again.text
    for revenue in ("110.00", "10.00"):
        desk.undo()
        assert desk.revenue() == revenue
    assert "no other data" in desk.undo() and desk.snapshot.about().is_empty
    with pytest.raises(Refused, match="nothing_to_undo"):
        desk.undo()


def test_what_a_removed_file_had_replaced_comes_back(desk):
    desk.accept(order(1, 100))
    desk.accept(order(1, 110) + "2,2026-03-13,Z,1,5000\n", name="Чужой.csv")
    desk.accept(order(3, 7))
    desk.remove("папка/чужой.csv")
    assert desk.revenue() == "107.00" and desk.select("SELECT sku FROM products") == [("A",)]
    desk.put_back(2)
    assert desk.revenue() == "5117.00"


@pytest.mark.parametrize("header", [PLAIN, PLAIN.replace("order", "remark")])
def test_a_file_put_back_does_not_double_one_that_came_meanwhile(desk, header):
    desk.accept(order(1, 100).replace(PLAIN, header), "--ignore=remark" if "remark" in header else "--confirmed")
    desk.undo()
    desk.accept((order(1, 100) + "2,2026-03-13,A,1,5\n").replace(PLAIN, header))
    desk.put_back(1)
    assert desk.revenue() == "105.00"


@pytest.mark.parametrize(
    ("name", "said"), [("77", "no entry “77”"), ("x.csv", "no entry “x.csv”"), ("file.csv", "1, 2")]
)
def test_an_unknown_or_unclear_entry_is_named_and_changes_nothing(desk, name, said):
    desk.accept(order(1, 1))
    desk.accept(order(2, 20))
    with pytest.raises(Refused) as refusal:
        desk.remove(1, name)
    assert said in refusal.value.text(Wording("en")) and desk.revenue() == "21.00"


def test_removed_facts_leave_the_disk_after_thirty_days(desk):
    desk.accept(order(1, 1))
    desk.accept(table(f"{PLAIN},city", "2,2026-03-12,SECRET-SKU,1,5,Урюпинск"), name="secret.csv")
    desk.undo()
    assert not desk.snapshot.is_outdated(NOW + timedelta(29)) and desk.snapshot.is_outdated(NOW + timedelta(30))
    bring_up_to_date(desk.snapshot, NOW + timedelta(30))
    assert not any(word.encode() in desk.stored_bytes() for word in ("SECRET-SKU", "Урюпинск", "secret.csv"))
    with pytest.raises(Refused, match="unknown"):
        desk.put_back(2)
    assert desk.send(order(3, 1)).entries == [3]


def test_the_same_file_with_other_options_takes_the_place_of_its_first_reading(desk):
    desk.accept(order(1, 100))
    assert "read otherwise (entry 1)" in desk.accept(order(1, 100), "--channel=Ozon")
    assert [channel.name for channel in desk.snapshot.about().channels] == ["Ozon"] and desk.revenue() == "100.00"
    desk.undo()
    assert [channel.name for channel in desk.snapshot.about().channels] == ["shop"]


def test_a_removed_files_currency_and_choices_go_with_it(desk):
    content = table("order,date,sku,quantity,price", "1,01/02/2026,A,1,5")
    desk.accept(content, "--currency=USD", "--date-order=mdy")
    desk.undo()
    assert desk.send(content).status == "asked"
    desk.accept(order(2, 7), "--currency=EUR")
    with pytest.raises(Refused, match="currencies"):
        desk.put_back(1)


def test_a_corrected_currency_outlives_the_next_build(desk):
    desk.accept(order(1, 1))
    correct_currency(desk.snapshot, "KZT", NOW)
    desk.accept(order(2, 1))
    assert desk.snapshot.about().currency == "KZT"


def test_days_follow_the_zone_with_no_new_import(desk):
    desk.accept(table("date,sku,quantity,price", "2026-02-10T10:00:00Z,A,1,3", "2026-02-28T18:30:00Z,A,1,50"))
    desk.accept(table(f"{PLAIN},channel", "1,2026-02-28 23:00,A,1,700,Сайт"))
    east = NOW.astimezone(ZoneInfo("Asia/Vladivostok"))
    assert desk.revenue("2026-02") == "753.00" and desk.snapshot.is_outdated(east)
    bring_up_to_date(desk.snapshot, east)
    assert (desk.revenue("2026-02"), desk.revenue("2026-03")) == ("703.00", "50.00")
    assert desk.covered("shop")["sales"] == "02-10..03-01"


def test_adding_a_day_writes_no_other_month(desk, monkeypatch):
    desk.accept(table(PLAIN, "1,2026-01-05,A,1,1", "2,2026-02-05,A,1,1", "3,2026-03-05,A,1,1"))
    written = []
    monkeypatch.setattr("bot.ledger.building.write_month", lambda db, month, *_: written.append(month.month))
    desk.accept(order(4, 1))
    assert written == [3]


@pytest.mark.parametrize("window", [99, 3])
def test_a_database_read_again_and_again_does_not_grow_the_ledger(desk, window):
    path = desk.home / "site.sqlite"
    query = f"SELECT * FROM sales WHERE date > date((SELECT max(date) FROM sales), '-{window} days')"
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute('CREATE TABLE sales ("order", date, sku, quantity, price)')
        for day in range(1, 9):
            db.execute("INSERT INTO sales VALUES (?, ?, 'A', 1, 10)", (day, f"2026-03-{day:02}"))
            db.execute('DELETE FROM sales WHERE "order" = 6 AND ?', (day == 8,))
            db.execute("INSERT INTO sales SELECT 66, '2026-03-06', 'A', 1, 1 WHERE ?", (day == 8,))
            desk.load(path, query=query)
    assert desk.revenue() == "71.00"
    with desk.snapshot.shop() as shop:
        assert sum(len(rows) for _, rows in Parts(shop.db).each("rows", range(9))) <= 15
    desk.undo()
    assert desk.revenue() == "70.00"


def test_a_year_of_weekly_reports_gets_a_short_receipt_and_its_details_apart(desk):
    days = [(NOW - timedelta(7 * back)).date() for back in range(1, 53) if back != 20]
    reports = {f"{day}_csv": weekly(goods("Продажа", f"o{day}", day)) for day in days}
    steps = []
    outcome = desk.send_all([desk.write("year.zip", zipped(**reports, bill_pdf="%PDF-"))], progress=steps.append)
    assert len(outcome.text) < 900 and "revenue ₽51,000, 51 orders, fees ₽10,200" in outcome.text
    assert "No data for 27 Oct 2025–2 Nov 2025" in outcome.text
    assert outcome.details.count("📄") == 51 and outcome.unread == ["year.zip/bill.pdf"]
    assert [step.done for step in steps] == sorted(step.done for step in steps) and steps[-1].done == steps[-1].total


def test_the_commands(desk, configure, capsys):
    configure(BOT_LANGUAGE="en")

    def run(*arguments):
        status, (out, err) = main(["import", *map(str, arguments)]), capsys.readouterr()
        return status, out + err

    files = [desk.write(f"{n}.csv", order(n, 10**n)) for n in (1, 2)]
    assert "📄 2.csv" in run(*files, "--details")[1]
    assert run("--remove", "1.csv")[0] == 0 and desk.revenue() == "100.00"
    first, second = run("--list")[1].splitlines()
    assert first.startswith("1. 1.csv (12 Mar 2026") and "can be put back" in first and "removed" not in second
    status, printed = run("--remove", "9", "--json")
    assert (status, json.loads(printed)["status"]) == (1, "refused")
    assert run("--put-back", "1")[0] == 0 and desk.revenue() == "110.00"
    status, printed = run(desk.write("other.csv", order(1, 1, "Z")))
    assert status == 1 and "--overlap add" in printed


def test_goods_that_left_the_disk_can_come_again(desk):
    desk.accept(order(1, 1))
    desk.accept(order(2, 20, "B"))
    desk.undo()
    desk.accept(order(2, 20, "B"), now=NOW + timedelta(31))
    desk.accept(order(3, 300, "C"), now=NOW + timedelta(31))
    assert [desk.revenue(product=sku) for sku in "ABC"] == ["1.00", "20.00", "300.00"]


def test_a_workbook_sent_once_for_each_sheet_keeps_both(desk):
    book = workbook(One=[PLAIN.split(","), "1;2026-03-12;A;1;5"], Two=[PLAIN.split(","), "2;2026-03-12;A;1;70"])
    desk.accept(book, "--sheet=Two=skip", "--channel=x", name="b.xlsx")
    desk.accept(book, "--sheet=One=skip", "--channel=y", name="b.xlsx")
    assert desk.revenue() == "75.00"


def test_a_database_of_costs_read_again_keeps_the_cost_that_the_past_had(desk):
    desk.accept(order(1, 100))
    with closing(sqlite3.connect(path := desk.home / "goods.sqlite", isolation_level=None)) as db:
        db.execute("CREATE TABLE goods AS SELECT 'A' AS sku, 0 AS cost")
        for cost in (30, 40, 50):
            db.execute("UPDATE goods SET cost = ?", (cost,))
            desk.load(path, query="SELECT * FROM goods", costs="today")
    assert desk.figures("profit") == {"profit": "70.00"}


def test_a_clock_set_ahead_deletes_no_removed_entry(desk):
    today = datetime.now(NOW.tzinfo)
    desk.accept(order(1, 100))
    desk.undo(now=today)
    assert not desk.snapshot.is_outdated(today + timedelta(400))
    desk.accept(order(2, 20, "B"), now=today + timedelta(400))
    desk.put_back(1, now=today)
    assert desk.revenue() == "120.00"


@pytest.mark.parametrize(("price", "code"), [("¥1200", "JPY"), ("1200 kr", "NOK"), ("Rs. 1200", "PKR")])
def test_a_sign_that_currencies_share_is_asked_about_once(desk, price, code):
    first, second = (table(PLAIN, f"{day},2026-03-0{day},A,1,{price}") for day in (1, 2))
    desk.accept(first, *offer(desk.send(first), code).options)
    desk.accept(second)
    assert (desk.snapshot.about().currency, desk.revenue()) == (code, "2400.00")
    assert "second currency" in desk.turn_down(table(PLAIN, "3,2026-03-03,A,1,€5"))
