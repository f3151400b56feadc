"""The name, code, size and colour that a model and its variants are shown under."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.ledger.goods.models import JoinedModel
from bot.ledger.goods.services import is_service
from bot.ledger.goods.statements import Cut
from bot.ledger.goods.variants import JoinedVariant
from bot.shop.attributes import colour_key, colour_of, split_name
from bot.shop.word_forms import fold


class Description(NamedTuple):
    sku: str
    name: str
    category: str
    brand: str
    service: bool
    cuts: list[Cut]  # of its variants


class Colours:
    """One spelling for each: a known Russian one as a dictionary has it, and any other as it was first met."""

    def __init__(self) -> None:
        self._spellings: dict[str, str] = {"": ""}

    def spelt(self, text: str) -> str:
        key = colour_key(text)
        return self._spellings.setdefault(key, key if colour_of(text) and not text.isascii() else text.lower())


def described(model: JoinedModel, colours: Colours) -> Description:
    cuts = [_cut_of(variant, colours, is_alone=len(model.variants) == 1) for variant in model.variants]
    code = _code_of(model)
    name = model.name or _name_of(model, cuts) or code
    said_service = next((said.service for said in model.said if said.service is not None), None)
    return Description(
        sku=code or name,
        name=name or model.said[0].sku or model.said[0].barcode or model.said[0].platform_id,
        category=_first(said.category for said in model.said),
        brand=_first(said.brand for said in model.said),
        service=is_service(name) if said_service is None else said_service,
        cuts=cuts,
    )


def label_of(variant: JoinedVariant | None, model: JoinedModel) -> str:
    """For a message: the model, or one of its variants."""
    about = described(model, Colours())
    if variant is None or len(model.variants) == 1:
        return about.name
    size, colour = about.cuts[model.variants.index(variant)]
    return ", ".join(filter(None, (about.name, colour if colour not in fold(about.name) else "", size)))


def _first(texts: Iterable[str]) -> str:
    return next(filter(None, texts), "")


def _cut_of(variant: JoinedVariant, colours: Colours, *, is_alone: bool) -> Cut:
    """A column wins over a name. «Чай черный», which has no size and no kin, has no colour either."""
    size, colour = variant.cut.size, _first(said.colour for said in variant.said)
    if not (size and colour):
        parts = [split_name(name) for name in dict.fromkeys(said.name for said in variant.said) if name]
        size = size or ("" if variant.covered else _first(part.size for part in parts))
        colour = colour or (_first(part.colour for part in parts) if size or not is_alone else "")
    return Cut(size, colours.spelt(colour))


def _name_of(model: JoinedModel, cuts: list[Cut]) -> str:
    """A variant's name loses what its kin do not share."""
    named = [said for said in model.said if said.name and said.name != said.sku]
    # A name in a table with no codes only points at the goods.
    name = _first(said.name for said in named if said.has_a_code) or _first(said.name for said in named)
    if len(cuts) == 1 or not name:
        return name
    return split_name(name, keep_colour=len({cut.colour for cut in cuts}) == 1).base


def _code_of(model: JoinedModel) -> str:
    """One that all its variants go by."""
    shared = set.intersection(
        *(variant.codes | {fold(said.parent) for said in variant.said if said.parent} for variant in model.variants)
    )
    given = {code for said in model.said for code in (said.sku, said.parent) if code}
    codes = [code for code in given if len(model.variants) == 1 or fold(code) in shared]
    names = {said.name for said in model.said}
    best = min(codes, key=lambda code: (code in names, code.isdecimal(), code), default="")
    return best or (_first(said.barcode or said.platform_id for said in model.said) if len(model.variants) == 1 else "")
