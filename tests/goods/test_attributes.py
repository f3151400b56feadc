import pytest

from bot.files.goods.places import place_named
from bot.shop.attributes import colour_of, size_key, size_order, split_name


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Кардиган NORD, бежевый, размер M", ("Кардиган NORD", "бежевый", "M")),
        ("Пальто черный 44", ("Пальто", "черный", "44")),
        ("Платье (тёмно-синее, 42-44)", ("Платье", "тёмно-синее", "42-44")),
        ("Свитшот, цвет: серый, размер: xl", ("Свитшот", "серый", "XL")),
        ("Blue T-shirt / XL", ("T-shirt", "Blue", "XL")),
        ("Чай черный 100 г", ("Чай 100 г", "черный", "")),
        ("Плед серый 150x200", ("Плед 150x200", "серый", "")),
        ("Кабель 2 М", ("Кабель 2 М", "", "")),
        ("Набор 24", ("Набор 24", "", "")),
    ],
)
def test_a_name_is_split(name, parts):
    assert split_name(name) == parts


def test_spellings():
    assert {colour_of(word) for word in ("чёрное", "ЧЕРНЫХ", "Black")} == {"черный"} and not colour_of("серьги")
    assert [size_key(size) for size in ("м", "2xl", "44.0", "42 – 44", "0")] == ["M", "XXL", "44", "42-44", ""]
    assert sorted(["104", "L", "98", "XS"], key=size_order) == ["XS", "L", "98", "104"]
    places = [place_named(text) for text in ("на вб", "Склад Ozon", "мой склад", "Тула", "Ozon FBS")]
    assert places == ["Wildberries", "Ozon", "", "Тула", "Ozon FBS"]
