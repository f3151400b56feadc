"""Nothing lost, nothing doubled."""

import pytest

from tests.desk import offer, table
from tests.shops import EVENTS, NOW

HEAD = "order,date,status,sku,quantity,price,customer,channel\n"
PLAIN = "order,date,sku,quantity,price"
LOG = "date,sku,quantity,price"


def orders(*rows):
    return table(PLAIN, *rows)


def case(name, *files, **expected):
    return pytest.param(files, expected, id=name)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        case("numbers of two years", orders("1,2025-01-10,A,1,100"), orders("1,2026-01-10,A,1,100"), orders=2),
        case("numbers of two years in one file", orders("1,2025-01-10,A,1,100", "1,2026-01-10,A,1,100"), orders=2),
        case(
            "numbers that restart on new year's day",
            orders("1,2025-12-20,A,1,100", "2,2025-12-30,B,1,200"),
            orders("1,2026-01-03,C,1,400", "2,2026-01-04,B,1,200"),
            revenue="900.00",
        ),
        case(
            "numbers that restart each day, in one file",
            orders("1,2026-02-03,A,1,100", "2,2026-02-03,B,1,200", "1,2026-02-04,A,1,100", "2,2026-02-04,C,1,400"),
            orders=4,
        ),
        case(
            "numbers that restart each day, a file a day",
            orders("1,2026-02-03,A,1,100", "2,2026-02-03,B,1,200"),
            orders("1,2026-02-04,A,1,100", "2,2026-02-04,C,1,400"),
            orders("1,2026-02-05,A,1,100", "2,2026-02-05,B,1,200"),
            revenue="1100.00",
            orders=6,
        ),
        case(
            "a shop of one product whose numbers restart each day",
            orders("1,2026-02-03,A,1,100", "2,2026-02-03,A,1,100"),
            orders("1,2026-02-04,A,1,100", "2,2026-02-04,A,1,100", "3,2026-02-04,A,1,100"),
            orders=5,
        ),
        case(
            "numbers that restart each month",
            orders("1,2026-01-03,A,1,100", "2,2026-01-15,B,1,200", "3,2026-01-29,B,1,200"),
            orders("1,2026-02-02,B,1,200", "2,2026-02-20,C,1,400"),
            revenue="1100.00",
        ),
        case(
            "a file that runs across a restart",
            orders("56,2025-12-20,A,1,1", "59,2025-12-30,B,1,20", "1,2026-01-03,C,1,300", "56,2026-02-01,A,1,1"),
            orders("56,2026-02-01,A,1,1", "59,2026-02-02,B,1,20"),
            revenue="342.00",
        ),
        case(
            "one number with two buyers",
            table(f"{PLAIN},customer", "57,2026-02-03,A,1,100,x", "57,2026-02-05,B,1,200,y"),
            orders=2,
        ),
        case("an order sent in two parts", orders("57,2026-02-03,A,1,100", "57,2026-02-05,B,1,200"), orders=1),
        case(
            "an order's date corrected",
            orders("57,2026-02-03,A,1,100", "58,2026-02-04,B,1,200"),
            orders("57,2026-02-05,A,1,100", "58,2026-02-04,B,1,200"),
            revenue="300.00",
        ),
        case(
            "the first order's date corrected",
            orders("1,2026-02-03,A,1,100", "2,2026-02-04,B,1,200"),
            orders("1,2026-02-05,A,1,100", "2,2026-02-04,B,1,200"),
            revenue="300.00",
        ),
        case(
            "a refund moved later",
            orders("1,2026-02-03,A,3,100", "1,2026-02-05,A,-1,100"),
            orders("1,2026-02-03,A,3,100", "1,2026-02-09,A,-1,100"),
            revenue="200.00",
        ),
        case(
            "a refund moved earlier",
            orders("1,2026-02-03,A,3,100", "1,2026-02-09,A,-1,100"),
            orders("1,2026-02-03,A,3,100", "1,2026-02-05,A,-1,100"),
            revenue="200.00",
        ),
        case(
            "a refund of the only unit moved, in a file of its own",
            orders("1,2026-02-03,A,1,100", "1,2026-02-05,A,-1,100"),
            orders("1,2026-02-09,A,-1,100"),
            revenue="0.00",
        ),
        case(
            "a second refund",
            orders("1,2026-02-03,A,3,100", "1,2026-02-05,A,-1,100"),
            orders("1,2026-02-09,A,-1,100"),
            revenue="100.00",
        ),
        case(
            "an older file keeps a later refund",
            orders("1,2026-02-03,A,3,100", "1,2026-03-05,A,-1,100"),
            orders("1,2026-02-03,A,3,100"),
            revenue="200.00",
        ),
        case("a refund before its sale", orders("1,2026-02-09,A,-1,100"), orders("1,2026-02-03,A,3,100"), units=2),
        case(
            "no column of statuses",
            table(f"{PLAIN},status", "1,2026-02-03,A,1,100,cancelled", "2,2026-02-03,A,1,70,paid"),
            orders("1,2026-02-03,A,1,100", "2,2026-02-03,A,1,70"),
            revenue="70.00",
        ),
        case(
            "no column of statuses, after a cancelled line",
            table(f"{PLAIN},status", "1,2026-02-03,A,1,100,cancelled", "1,2026-02-03,B,1,70,paid"),
            orders("1,2026-02-03,A,1,100", "1,2026-02-03,B,1,70"),
            revenue="70.00",
        ),
        case(
            "no column of costs or fees",
            table(f"{PLAIN},cost,fee", "1,2026-02-03,A,2,100,30,15"),
            orders("1,2026-02-03,A,2,100"),
            profit="125.00",
        ),
        case("zeros lost", orders("000123,2026-02-03,007,1,100"), orders("123,2026-02-03,7,1,100"), revenue="100.00"),
        case("zeros back", orders("123,2026-02-03,A,1,100"), orders("000123,2026-02-03,A,1,100"), revenue="100.00"),
        case(
            "zeros lost from a refund",
            orders("000123,2026-02-03,A,3,100", "000123,2026-02-05,A,-1,100"),
            orders("123,2026-02-05,A,-1,100"),
            revenue="200.00",
        ),
        case(
            "overlapping logs with equal rows",
            table(LOG, "2026-02-03,A,1,100", "2026-02-04,A,1,100", "2026-02-04,A,1,100"),
            table(LOG, "2026-02-04,A,1,100", "2026-02-04,A,1,100", "2026-02-04,A,1,100", "2026-02-05,B,1,7"),
            revenue="407.00",
        ),
        case(
            "a log with no column of statuses",
            table(f"{LOG},status", "2026-02-03,A,1,100,cancelled", "2026-02-03,B,1,70,paid"),
            table(LOG, "2026-02-03,A,1,100", "2026-02-03,B,1,70"),
            revenue="70.00",
        ),
    ],
)
def test_one_file_after_another(desk, files, expected):
    for file in files:
        desk.accept(file)
    assert desk.figures(*expected) == expected
    desk.accept(files[-1], "--as-of=2026-03-18")
    assert desk.figures(*expected) == expected


def test_a_number_that_lost_the_zeros_inside_it_is_the_same_order(desk):
    desk.load(orders("A-0057,2026-03-10,A,1,70"), orders("A-57,2026-03-10,A,1,70"))
    assert desk.figures("revenue", "orders") == {"revenue": "70.00", "orders": 1}


def test_a_full_stop_or_wide_digits_make_no_second_order(desk):
    desk.load(
        *(table(f"{PLAIN},channel", row) for row in ("57,2026-03-10,A,1,70,Site", "５７,2026-03-10,A,1,70,Site."))
    )
    assert desk.figures("revenue", "orders") == {"revenue": "70.00", "orders": 1}


@pytest.mark.parametrize(("answer", "revenue"), [("A sale", 175), ("Unpaid", 75)])
def test_a_blank_status_among_paid_ones_is_asked_about(desk, answer, revenue):
    rows = table(f"{PLAIN},status", "1,2026-02-03,A,1,100,", "2,2026-02-03,A,1,70,paid", "2,2026-02-03,B,1,5,")
    chosen = offer(desk.send(rows), answer)
    desk.accept(rows, *chosen.options)
    assert chosen.text.endswith(f"would be {revenue}") and desk.revenue() == f"{revenue}.00"


def test_a_blank_status_among_cancellations_is_a_sale(desk):
    desk.accept(table(f"{PLAIN},status", "1,2026-02-03,A,1,100,", "2,2026-02-03,A,1,70,cancelled"))
    assert desk.revenue() == "100.00"


def test_new_days_and_new_statuses_need_no_consent(desk):
    desk.accept(table(f"{PLAIN},status", "1,2026-02-03,A,1,100,paid"))
    desk.accept(table(f"{PLAIN},status", "1,2026-02-03,A,1,100,delivered", "2,2026-02-20,A,1,5,paid"), asks_first=True)
    assert desk.revenue() == "105.00"


def test_an_order_comes_again_with_new_lines_and_a_new_status(shop):
    rows = "7,2026-02-28,delivered,VASE,1,900,gleb@mail.test,Сайт\n4,2026-02-10,cancelled,POT,1,2000,,Ozon\n"
    shop.load(HEAD + rows, as_of=NOW.date(), overlaps={"": "merge"})
    assert shop.sales("2026-02").items() >= {"revenue": "3101.00", "orders": 3, "new_customers": 1}.items()


def test_a_refund_alone_keeps_its_orders_sale_and_status(shop):
    for also in ("", "70,2026-03-05,,POT,1,1,,Сайт\n"):
        shop.load(HEAD + "7,2026-03-05,,MUG-W,-1,400,,Сайт\n" * 2 + also)
    assert shop.sales("2026-03")["refunds"] == "800.00"
    (order,) = shop.result("get_orders", number="7")["orders"]
    assert (order["status"], order["amount"]) == ("packing", "1900.00")


def test_an_earlier_order_makes_a_customer_no_longer_new(shop):
    shop.load(HEAD + "0,2026-01-02,delivered,VASE,1,900,VERA@mail.test,Сайт\n")
    assert [shop.sales(month)["new_customers"] for month in ("2026-01", "2026-02")] == [3, 1]


def test_a_dated_cost_leaves_the_past_alone_and_a_return_gives_back_its_own(shop):
    shop.load("Артикул;Себестоимость;Действует с\nMUG-W;250;01.02.2026\n")
    profits = [shop.sales(period, product="MUG-W")["profit"] for period in ("2026-01", "2026-02-05", "today")]
    assert profits == ["250.00", "-250.00", "900.00"]


def test_a_catalogue_changes_only_its_own_columns_and_its_names_win(shop):
    shop.load("sku,stock,category\nPOT,1,Чай\n", "order,date,sku,name,quantity,price\n60,2026-03-12,POT,Другое,1,5\n")
    product = shop.result("lookup_price", sku="POT")
    assert (product["name"], product["price"], product["stock"]) == ("Чайник медный", "2000.00", 1)
    assert shop.sales("2026-02", category="Чай")["revenue"] == "2000.00"


def test_lines_without_a_code_join_the_product_of_that_name(desk):
    desk.accept("order,date,sku,name,quantity,price\n1,2026-03-01,,Mug,1,100\n2,2026-03-01,M1,Mug,50,100\n")
    assert desk.revenue(product="Mug") == "5100.00"


def test_events_do_not_double(shop):
    shop.load(EVENTS + "2026-03-18,POT,view,1\n")
    assert shop.result("get_product_interest", period="all")["views"] == 411


@pytest.mark.parametrize(
    ("column", "cell", "revenue"),
    [
        ("Возврат оформлен", "да", 500),
        ("Отменил покупатель", "+", 500),
        ("Скидка постоянного клиента", "150", 1350),
        ("Скидка по акции, %", "10", 1400),
    ],
)
def test_a_column_that_may_change_the_revenue_is_asked_about(desk, column, cell, revenue):
    rows = table(f"Дата;Товар;Кол-во;Цена;{column}", f"01.02.2026;Чай;1;1000;{cell}", "02.02.2026;Мёд;1;500;")
    first, *_, unread = desk.send(rows).questions[0].offers
    desk.accept(rows, *first.options)
    assert unread.text.endswith("1,500") and desk.revenue() == f"{revenue}.00"
