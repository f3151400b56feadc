"""One channel's listing is never answered as the whole product, though nothing links it to the others."""

import pytest

from bot.shop.errors import ToolError
from tests.stock.store import Store, count, sale


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    sales = [
        sale("KR-1", 1, 1, "Wildberries", name="Куртка зимняя с капюшоном", size="M", category="Куртки", brand="Норд"),
        sale("kr_m", 1, 2, "Ozon", name="Женская куртка Норд, серый, размер M"),
        sale("ch", 1, 4, "Ozon", name="Чехол для куртки"),
        sale("701", 1, 8, "Сайт", name="Куртка серая L"),
    ]
    return Store(tmp_path_factory.mktemp("unlinked"), sales, [])


def test_a_category_of_one_channel_takes_in_its_namesakes_on_the_others(store):
    assert store.figure("units", category="куртки") == 11
    assert store.figure("units", category="куртки", channel="Ozon") == 2


@pytest.mark.parametrize("name", ["KR-1", "куртка зимняя"])
def test_what_a_code_or_a_longer_name_leaves_out_is_named(store, name):
    text = store.text("figures", metrics=("units",), product=name)
    assert "не связано" in text and "Ozon — «Женская куртка" in text


def test_a_channel_that_tells_no_colour_is_named(store):
    assert "Wildberries — «Куртка зимняя" in store.text("figures", metrics=("units",), product="серая куртка")


def test_a_name_that_covers_every_channel_needs_no_warning(store):
    assert "не связано" not in store.text("figures", metrics=("units",), product="куртка")


def test_a_brand_of_one_channel_is_not_given_as_the_whole_brand(store):
    assert store.figure("units", brand="норд") == 3
    assert "Сайт — «Куртка серая L»" in store.text("figures", metrics=("units",), brand="норд")


def test_a_ranking_says_that_one_product_stands_in_several_rows(store):
    assert "в нескольких строках" in store.text("figures", by=("product",))
    assert "в нескольких строках" not in store.text("figures", by=("product",), channel="Ozon")


def test_a_lone_listings_label_says_nothing_twice(store):
    rows = store.report("figures", by=("variant",)).table.rows
    assert {"Куртка серая L", "Куртка зимняя с капюшоном, M"} <= {row.keys[0].name for row in rows}


def two_channels(folder, second_name, goods=()):
    sales = [sale("A", 1, 30, "Ozon", name="Плед шерстяной"), sale("B", 1, 1, "Сайт", name=second_name)]
    return Store(folder, sales, [count("A", 0, place="Ozon"), count("B", 500), *goods])


@pytest.mark.parametrize(("kind", "metrics"), [("reorder", ()), ("transfer", ()), ("figures", ("stock_days",))])
def test_stock_is_not_set_against_sales_until_the_proposed_links_are_settled(tmp_path, kind, metrics):
    store = two_channels(tmp_path, "Плед шерстяной")
    with pytest.raises(ToolError, match="unlinked"):
        store.report(kind, metrics=metrics)
    assert store.figure("stock") == 500
    assert "Плед" not in store.text("todo") + store.text("changes")


def test_linked_goods_and_goods_that_only_share_a_noun_get_their_order(tmp_path):
    (tmp_path / "linked").mkdir()
    assert (
        two_channels(tmp_path / "linked", "Плед шерстяной", [{"sku": "A", "codes": "B"}]).report("reorder").reorder == 0
    )
    assert two_channels(tmp_path, "Плед детский хлопковый").report("reorder").reorder > 0


def test_goods_that_the_owner_names_as_two_models_get_their_order(tmp_path):
    apart = [{"sku": "A", "model": "Плед шерстяной большой"}, {"sku": "B", "model": "Плед шерстяной"}]
    assert two_channels(tmp_path, "Плед шерстяной", apart).report("reorder").reorder > 0
