import pytest

from bot.shop.assortment import Product
from bot.shop.catalogue import Catalogue
from bot.shop.errors import ToolError

NAMES = ["Кружка синяя", "Кружка белая", "Лейка", "Носки тёплые", "Чай", "Чайник", "Семена", "Семена укропа", "Battery"]
GOODS = Catalogue([Product(n, f"C{n}", name, 1) for n, name in enumerate(NAMES, 1)])


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        ("c3", "Лейка"),
        ("С3", "Лейка"),  # typed in Cyrillic
        ("СИНИХ КРУЖЕК", "Кружка синяя"),
        ("леек", "Лейка"),
        ("теплый носок", "Носки тёплые"),
        ("чаю", "Чай"),
        ("чайнек", "Чайник"),
        ("семян", "Семена"),
        ("укроп", "Семена укропа"),
        ("batteries", "Battery"),
    ],
)
def test_a_product_is_found(asked, name):
    assert GOODS.product(asked).name == name


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        ("кружки", "ambiguous"),
        ("рейка", "unknown"),
        ("кружка красная", "unknown"),
        ("C33", "unknown"),
        ("%", "unknown"),
    ],
)
def test_no_guess_is_made(asked, code):
    with pytest.raises(ToolError, match=code):
        GOODS.product(asked)
