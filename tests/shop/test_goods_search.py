"""One product under three names and codes, linked or not."""

import pytest

from bot.shop.assortment import Listing, Product, Variant
from bot.shop.catalogue import Catalogue
from bot.shop.errors import ToolError

WB, OZON, SITE = 1, 2, 3
SHIRTS = [(1, "M", "чёрный"), (2, "S", "чёрный"), (3, "M", "белый"), (4, "XL", "белый")]
LINKED = Catalogue(
    [Product(1, "Рубашка", "Рубашка", brand="Норд"), Product(5, "BR", "Брюки"), Product(7, "CUP", "Кружка с ёлкой")],
    {"place": {1: "", 2: "Ozon", 3: "Тула"}},
    [
        *(Variant(key, 1, size, colour) for key, size, colour in SHIRTS),
        Variant(5, 5, "104", "синий"),
        Variant(6, 5, "98", "тёмно-синий"),
        Variant(7, 7),
    ],
    [
        *(Listing(key, key, OZON, f"sh_{key}", name=f"Рубашка, {colour}, {size}") for key, size, colour in SHIRTS),
        Listing(5, 5, SITE, "BR-104", name="Брюки"),
        Listing(6, 6, SITE, "BR-98", name="Брюки"),
        Listing(7, 7, SITE, "CUP", name="Кружка с ёлкой"),
        Listing(8, 1, WB, "SH-BLK", "4600000000017", "Сорочка льняная с белым кантом"),
        Listing(9, 2, WB, "SH-BLK", "4600000000024", "Сорочка льняная с белым кантом"),
    ],
)
UNLINKED = Catalogue(
    [Product(1, "Плед", "Плед"), Product(2, "P-1", "Плед шерстяной"), Product(3, "Плед детский", "Плед детский")],
    variants=[Variant(key, key) for key in (1, 2, 3)],
    listings=[Listing(1, 1, SITE, name="Плед"), Listing(2, 2, WB, "P-1"), Listing(3, 3, SITE, name="Плед детский")],
)


@pytest.mark.parametrize(
    ("asked", "name", "variants"),
    [
        ("рубашек", "Рубашка", {1, 2, 3, 4}),
        ("льняные сорочки", "Рубашка", {1, 2, 3, 4}),  # though Wildberries has only the black ones
        ("рубашка норд", "Рубашка", {1, 2, 3, 4}),
        ("черных рубашек", "Рубашка, чёрный", {1, 2}),
        ("белая сорочка", "Рубашка, белый", {3, 4}),
        ("сорочка с кантом", "Рубашка", {1, 2, 3, 4}),
        ("рубашка black размера м", "Рубашка, чёрный, M", {1}),
        ("рубашки эмки", "Рубашка, M", {1, 3}),
        ("sh-blk", "Рубашка, чёрный", {1, 2}),
        ("4600000000024", "Рубашка, чёрный, S", {2}),
        ("sh_3", "Рубашка, белый, M", {3}),
        ("br", "Брюки", {5, 6}),
        ("брюки 98", "Брюки, тёмно-синий, 98", {6}),
        ("кружка с елкой", "Кружка с ёлкой", {7}),
    ],
)
def test_a_name_or_a_code_stands_for_its_variants_on_every_channel(asked, name, variants):
    goods = LINKED.goods_named(asked)
    assert (goods.name, goods.variants) == (name, variants)
    assert goods.is_whole == ("," not in name)


def test_every_label_finds_its_own_variant():
    assert all(LINKED.find("variant", label) == [key] for key, label in LINKED.labels.items())


def test_a_name_covers_listings_that_are_not_linked():
    assert UNLINKED.goods_named("пледы").products == {1, 2, 3}


def test_an_exact_name_leaves_out_what_is_sold_beside_it_and_keeps_other_channels():
    assert UNLINKED.goods_named("Плед").products == {1, 2}


@pytest.mark.parametrize(
    ("kind", "asked", "name"),
    [
        ("colour", "черное", "чёрный"),
        ("colour", "white", "белый"),
        ("colour", "синих", "синий"),
        ("colour", "темно-синие", "тёмно-синий"),
        ("size", "м", "M"),
        ("size", "эска", "S"),
        ("size", "хл", "XL"),
        ("size", "98-го", "98"),
        ("place", "озоне", "Ozon"),
        ("place", "моем складе", ""),
        ("place", "туле", "Тула"),
        ("brand", "nord", "Норд"),
    ],
)
def test_a_word_is_found_in_any_form(kind, asked, name):
    assert [LINKED.names[kind][key] for key in LINKED.find(kind, asked)] == [name]


@pytest.mark.parametrize(
    ("asked", "what", "known"),
    [("красная рубашка", "colour", ["белый", "чёрный"]), ("рубашка L", "size", ["S", "M", "XL"])],
)
def test_an_unknown_size_or_colour_lists_those_of_the_named_goods(asked, what, known):
    with pytest.raises(ToolError) as raised:
        LINKED.goods_named(asked)
    assert (raised.value.details["what"], raised.value.details["known"]) == (what, known)


def test_one_variant_is_never_guessed():
    assert LINKED.variant("рубашка", size="s").id == 2
    with pytest.raises(ToolError, match="ambiguous"):
        LINKED.variant("рубашка", size="M")


def test_sizes_are_numbered_in_their_own_order():
    assert list(LINKED.names["size"].values()) == ["S", "M", "XL", "98", "104"]


def test_a_listing_stands_at_the_place_of_its_id():
    assert LINKED.listings["variant"].to_list() == [0, 1, 2, 3, 4, 5, 6, 7, 1, 2]
    assert Catalogue().listings["service"].to_list() == [True]
