"""One channel's listing is never answered as the whole product, though nothing links it to the others."""

import pytest

from tests.stock.store import Store, sale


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
