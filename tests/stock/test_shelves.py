"""Stock by variant and place."""

from collections import Counter
from decimal import Decimal
from random import Random

import pytest

from bot.shop.errors import ToolError
from tests.stock.store import Store, count, daily, expected, fact, listed, sale

SHIRTS = [
    listed(f"{colour[0]}-{size}", "Рубашка", 500, colour, size) for colour in ("белый", "синий") for size in "SML"
]
SKUS = [row["sku"] for row in SHIRTS]
HOME = {"Сайт": "", "Ozon": "Ozon", "Wildberries": "Wildberries"}


@pytest.mark.parametrize("seed", range(3))
def test_stock_agrees_with_a_walk_through_the_rows(tmp_path, seed):
    rng = Random(seed)
    statuses = ("new", "paid", "delivered", "cancelled")
    orders = [
        (rng.choice(SKUS), rng.randrange(40), rng.randint(1, 3), rng.choice(list(HOME)), rng.choice(statuses))
        for _ in range(300)
    ]
    days = [(back, place) for place in HOME.values() for back in rng.sample(range(30), 2)]
    counts = [(sku, rng.randint(100, 200), *day) for sku in SKUS for day in days]
    moves = [
        (
            rng.choice(("purchase", "write_off")),
            rng.choice(SKUS),
            rng.randint(1, 9),
            rng.randint(-9, 30),
            rng.choice(list(HOME.values())),
        )
        for _ in range(40)
    ]
    store = Store(
        tmp_path,
        [sale(*row) for row in orders],
        [*SHIRTS, *(count(*row) for row in counts), *(fact(*row) for row in moves)],
    )

    stock, since = Counter(), {}
    for sku, units, back, place in sorted(counts, key=lambda row: -row[2]):
        stock[sku, place], since[sku, place] = units, back
    for sku, back, units, channel, status in orders:
        if status != "cancelled" and back < since[sku, HOME[channel]]:
            stock[sku, HOME[channel]] -= units
    for what, sku, units, back, place in moves:
        if 0 <= back < since[sku, place]:
            stock[sku, place] += units if what == "purchase" else -units

    shelves = store.report("stock").variants
    assert {(one.item.sku, place): units for one in shelves for place, units in one.by_place.items()} == stock
    assert store.figure("stock") == stock.total()
    assert store.figure("stock_value") == 500 * stock.total()
    assert store.figure("stock", channel="озон", size="M") == stock["б-M", "Ozon"] + stock["с-M", "Ozon"]
    assert store.figure("on_the_way") == sum(row[2] for row in moves if row[0] == "purchase" and row[3] < 0)
    by_place = store.report("figures", metrics=("stock",), by=("place",)).table.rows
    assert {row.keys[0].name: row.figures["stock"] for row in by_place} == {
        place: sum(stock[sku, place] for sku in SKUS) for place in HOME.values()
    }


def test_the_day_of_a_count_is_named_and_an_old_one_is_asked_for_anew(tmp_path):
    store = Store(tmp_path, daily("P", 30, 0, 2), [count("P", 100, 20), count("V", 5, 3)])
    old, fresh = store.text("stock", product="P"), store.text("stock", product="V")
    assert "60 шт." in old and "26 ноября 2026" in old and "Пришлите свежие" in old
    assert "13 декабря 2026" in fresh and "Пришлите" not in fresh


def test_a_count_made_after_the_clock_stands_as_it_is(tmp_path):
    assert Store(tmp_path, daily("P", 30, 0, 2), [count("P", 100, -5)]).figure("stock") == 100


def test_a_marketplace_that_sold_beyond_its_count_was_supplied_from_the_own_store(tmp_path):
    store = Store(tmp_path, daily("P", 9, 0, 1, "Ozon"), [count("P", 4, 10, "Ozon"), count("P", 20, 10)])
    assert store.report("stock").by_place == {"": 14, "Ozon": 0}


def test_orders_beyond_all_counts_leave_nothing_and_are_told(tmp_path):
    store = Store(tmp_path, daily("P", 9, 0, 1), [count("P", 4, 10), count("V", 7, 10)])
    assert store.figure("stock") == 7 and "на 6 шт. больше" in store.text("stock")


def test_one_marketplaces_count_is_not_the_whole_shops(tmp_path):
    sales = [*daily("P", 40, 0, 1, "Wildberries"), *daily("P", 40, 0, 5, "Ozon")]
    store = Store(tmp_path, sales, [count("P", 40, 10, "Wildberries")])
    assert (store.figure("stock"), store.figure("stock_days")) == (30, 30)
    assert "Нет остатков каналов: Ozon" in store.text("stock")
    assert store.report("stock", channel="Ozon").stock is None


def test_the_own_store_is_no_answer_about_a_marketplace(tmp_path):
    store = Store(tmp_path, daily("P", 5, 0, 1, "Ozon"), [count("P", 40)])
    assert store.figure("stock", channel="Ozon") is None and "неизвестен" in store.text("stock", channel="Ozon")


def test_a_delivery_that_fell_due_is_taken_to_have_come(tmp_path):
    store = Store(tmp_path, daily("P", 9, 0, 1), [count("P", 20, 5), expected("P", 100, -2), expected("P", 7, None)])
    assert (store.figure("stock"), store.figure("on_the_way")) == (115, 7)
    assert "считаю пришедшей" in store.text("stock")


def test_goods_that_came_after_a_marketplaces_count_lie_in_the_own_store(tmp_path):
    store = Store(tmp_path, daily("P", 9, 0, 1, "Ozon"), [count("P", 20, 5, "Ozon"), fact("purchase", "P", 50, 2)])
    assert store.report("stock").by_place == {"": 50, "Ozon": 15}


def test_a_seller_with_no_count_is_named_and_not_taken_for_sold_out(tmp_path):
    store = Store(tmp_path, [*daily("P", 9, 0, 1), *daily("V", 9, 0, 1)], [listed("V", "Ваза"), count("P", 4)])
    assert store.figure("stock", product="ваза") is None and not store.report("sold_out").rows
    assert "нет в остатках: Ваза" in store.text("reorder")


def test_a_count_of_a_whole_model_is_drawn_on_by_all_its_sizes(tmp_path):
    sales = [*daily("б-S", 40, 0, 1), *daily("с-M", 40, 0, 2)]
    store = Store(tmp_path, sales, [*SHIRTS, count("", 90, 10) | {"name": "Рубашка"}])
    assert (store.figure("stock", product="рубашка"), store.figure("stock_days")) == (60, 20)
    assert "только по модели" in store.text("stock", size="M")


@pytest.mark.parametrize(("whole_back", "sized_back", "stock", "in_s"), [(9, 0, 70, 30), (0, 9, 50, None)])
def test_a_count_by_size_and_one_of_the_article_replace_each_other(tmp_path, whole_back, sized_back, stock, in_s):
    sized = [count("TEE", units, sized_back) | {"size": size} for size, units in (("S", 30), ("M", 40))]
    store = Store(tmp_path, [sale("TEE", 20, size="S")], [*sized, count("TEE", 50, whole_back)])
    assert (store.figure("stock"), store.figure("stock", size="S")) == (stock, in_s)
    assert not store.report("sold_out").rows


def test_a_store_that_others_have_replaced_is_not_listed(tmp_path):
    later = [count("P", 5, place=place) | {"row": 1} for place in ("Тула", "Тверь")]
    assert Store(tmp_path, [sale("P", 40)], [count("P", 9, 30), *later]).report("stock").by_place == {
        "Тула": 5,
        "Тверь": 5,
    }


def test_a_models_days_of_stock_come_with_its_sizes_that_are_gone(tmp_path):
    store = Store(
        tmp_path, [*daily("б-S", 40, 0, 1), *daily("б-M", 40, 5, 1)], [*SHIRTS, count("б-S", 90), count("б-M", 0)]
    )
    assert "Уже закончились: Рубашка, белый, M" in store.text("figures", metrics=("stock_days",), by=("product",))


def test_orders_that_tell_no_size_lessen_the_model_and_no_size(tmp_path):
    counts = [count("TEE", units, 10) | {"size": size} for size, units in (("S", 30), ("M", 40))]
    store = Store(tmp_path, daily("TEE", 40, 0, 2), counts)
    assert (store.figure("stock"), store.figure("stock", size="S"), store.figure("reorder")) == (50, 30, 38)
    assert "не указан размер" in store.text("stock") and not store.report("sold_out").rows


def test_goods_sold_by_measure_keep_their_fractions(tmp_path):
    assert Store(tmp_path, daily("P", 1, 0, 0.75), [count("P", 7.2, 2)]).figure("stock") == Decimal("5.7")


def test_an_unknown_size_lists_those_of_the_model(tmp_path):
    store = Store(tmp_path, daily("б-S", 1, 0, 1), [*SHIRTS, listed("K", "Кеды", size="38"), count("K", 1)])
    with pytest.raises(ToolError) as raised:
        store.report("stock", product="рубашка", size="38")
    assert raised.value.details["known"] == ["S", "M", "L"]
