"""Sizes and colours, however they are spelt, and where they stand in a product's name."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.shop.word_forms import fold

# The first word is the colour's key, and the rest are its other names.
_COLOURS = """черный black; белый white; серый grey gray; бежевый beige беж; красный red; синий blue; голубой lightblue
зеленый green; желтый yellow; оранжевый orange; розовый pink; фиолетовый purple violet; коричневый brown
бордовый burgundy bordo бордо; молочный milk; кремовый cream; айвори ivory; хаки khaki; оливковый olive
бирюзовый turquoise; мятный mint; сиреневый lilac; лавандовый lavender; лиловый; пудровый powder; персиковый peach
коралловый coral; малиновый raspberry; горчичный mustard; песочный sand; шоколадный chocolate; кофейный coffee
графитовый graphite графит; изумрудный emerald; золотой gold золотистый; серебряный silver серебристый
терракотовый terracotta терракот; вишневый cherry; винный wine; салатовый lime; рыжий; кэмел camel кемел; фуксия fuchsia
индиго indigo; мокко mocha; капучино; экру ecru; антрацит anthracite; темно-синий navy; разноцветный multicolor"""
COLOUR_NAMES = {names[0]: names for line in re.split("[;\n]", _COLOURS) if (names := line.split())}
_SHADES = {"темно": "темно", "светло": "светло", "ярко": "ярко", "нежно": "нежно", "dark": "темно", "light": "светло"}
_ADJECTIVE_ENDING = re.compile(r"(?<=...)(?:[ыио]й|ая|яя|[оеыи]е|[ую]ю|[ое]го|[ое]му|[ыи][мх]|[ыи]ми|[ое]м|ей)$")
_BY_STEM = {_ADJECTIVE_ENDING.sub("", name): key for key, names in COLOUR_NAMES.items() for name in names}

_LETTER_SIZES = ("XXXS", "XXS", "XS", "S", "M", "L", "XL", "XXL", "XXXL", "4XL", "5XL", "6XL", "7XL")
_SAME_SIZES = {"2XL": "XXL", "3XL": "XXXL", "XXXXL": "4XL", "XXXXXL": "5XL", "2XS": "XXS", "3XS": "XXXS"}
_NO_SIZE = ("0", "-", "нет", "б/р", "без размера", "единый", "универсальный", "one size", "onesize", "os")
_LOOK_ALIKES = str.maketrans("МХ–—,", "MX--.")
_NUMBER = r"\d{1,3}(?:[.,]5)?"
_LETTERS = r"(?:[2-7]?[XХ]{1,5}[SL]|[SMМL])"
_SIZE = rf"(?:{_LETTERS}|{_NUMBER})(?:[-/–](?:{_LETTERS}|{_NUMBER}))?"
_CALLED_A_SIZE = re.compile(
    rf"(?<!\w)(?:(?:размер|разм\.?|р-р|р\.|рост|size)[ :]*({_SIZE})|({_SIZE}) ?(?:размер|р-р)(?![ :]*\d))"
    r"(?!\w)(?! ?[xх×*] ?\d)",
    re.I,
)
_LETTER_SIZE = re.compile(rf"(?<=[ ,(/_])(?<!\d )({_LETTERS}(?:[-/]{_LETTERS})?)(?=$|[ ,)/])")
_BARE_NUMBER = re.compile(r"(?<=[ ,(/])(\d{2,3}(?:[.,]5|[-/]\d{2,3})?)(?=\)?$|,| / | [^\W\d]{5})")
_WORD = re.compile(r"(?:(?:т[её]мно|светло|ярко|нежно|dark|light)[- ])?[^\W\d_]+(?:-[^\W\d_]+)?", re.I)
_LEFT_OVER = re.compile(r"\b(?:цвета?|colou?r)\b:?|\([ ,/;]*\)", re.I)


class NameParts(NamedTuple):
    base: str
    colour: str
    size: str


@lru_cache(maxsize=50_000)
def colour_of(word: str) -> str:
    """«чёрное» and "Black" are both «черный». Empty for a word that is no colour."""
    *shades, last = re.split("[- ]", fold(word))
    key = _BY_STEM.get(_ADJECTIVE_ENDING.sub("", last), "")
    if not key or not shades:
        return key
    is_mixed = shades[0][-1:] in ("о", "е") and shades[0][:-1] in _BY_STEM  # «серо-голубой»
    shade = _SHADES.get(shades[0], shades[0] if is_mixed else "")
    return f"{shade}-{key}" if shade and len(shades) == 1 else ""


@lru_cache(maxsize=5000)
def colour_key(text: str) -> str:
    """Equal for two spellings of what a column calls a colour."""
    return colour_of(text) or fold(text)


@lru_cache(maxsize=5000)
def size_key(text: str) -> str:
    """The one spelling of what a column calls a size. Empty where it says that there is none."""
    folded = re.sub(r"^(?:размер|size|р\.) ?(?=.)| ?(?:размер|р-р)$|(?<=\d)\.0$", "", fold(text))
    if folded in _NO_SIZE:
        return ""
    spelt = re.sub(r" ?([-/]) ?", r"\1", folded.upper().translate(_LOOK_ALIKES))
    return _SAME_SIZES.get(spelt, spelt) if re.fullmatch(_SIZE, spelt) else folded


def size_of(word: str) -> str:
    """As `size_key`, and empty for a word that is no size of clothes or shoes."""
    key = size_key(word)
    return key if re.fullmatch(_SIZE, key) and (not key[0].isdigit() or "X" in key or _is_worn(key)) else ""


def size_order(size: str) -> tuple[int, float, str]:
    """S before M, and 98 before 104."""
    first = re.split("[-/]", size_key(size))[0]
    if first in _LETTER_SIZES:
        return 0, _LETTER_SIZES.index(first), size
    number = re.match(r"\d+(?:\.\d+)?", first)
    return (1, float(number[0]), size) if number else (2, 0, size)


@lru_cache(maxsize=1000)
def split_name(name: str, *, keep_colour: bool = False) -> NameParts:
    """«Кардиган LUNA, бежевый, размер M» is a cardigan, a colour and a size. A bare number is one only by a colour."""
    colours = [word for word in _WORD.finditer(name) if colour_of(word[0])]
    colour = colours[0] if len(colours) == 1 and colours[0][0] != name else None
    size = _CALLED_A_SIZE.search(name) or _LETTER_SIZE.search(name)
    if not size and colour:
        size = next((number for number in _BARE_NUMBER.finditer(name) if _is_worn(number[1])), None)
    base = name
    for part in sorted(filter(None, (size, None if keep_colour else colour)), key=lambda part: -part.start()):
        base = base[: part.start()] + base[part.end() :]
    if base != name:
        base = re.sub(r"\s*,[ ,]*", ", ", " ".join(_LEFT_OVER.sub("", base).split())).strip(" ,;-–—/_")
    return NameParts(base or name, colour[0] if colour else "", size_key(size[size.lastindex or 0]) if size else "")


def _is_worn(size: str) -> bool:
    """A size of clothes or shoes, or a child's height."""
    number = int(re.split(r"\D", size)[0])
    return 16 <= number <= 70 or (number <= 188 and number > 70 and number % 6 == 2)
