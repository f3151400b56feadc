"""What the rows of a table of codes say when they are taken together."""

from typing import Any

from bot.files.goods.asking import GoodsRefused
from bot.files.goods.facts import CODE_SEPARATOR
from bot.shop.attributes import colour_key, size_key, split_name
from bot.shop.word_forms import fold

Fact = dict[str, Any]


def with_models_named(facts: list[Fact]) -> list[Fact]:
    """A table that links codes, and has sizes or colours beside its names, names models by them."""
    listed = [fact for fact in facts if "fact" not in fact]
    links_codes = any(fact["codes"] or (fact["sku"] and fact["barcode"]) for fact in listed)
    if not links_codes or any(fact["model"] for fact in listed) or not any(any(_cut(fact)) for fact in listed):
        return facts
    owners: dict[tuple[str, ...], set[str]] = {}
    for fact in listed:
        owners.setdefault((fold(_base(fact)), *_cut(fact)), set()).add(fact["sku"])
    # Two articles of one name, colour and size are namesakes, and no one model.
    namesakes = {name for (name, *_), codes in owners.items() if len(codes) > 1}
    for fact in listed:
        fact["model"] = "" if fold(_base(fact)) in namesakes else _base(fact)
    return facts


def _base(fact: Fact) -> str:
    return split_name(fact["name"], keep_colour=not fact["colour"]).base


def _cut(fact: Fact) -> tuple[str, str]:
    return size_key(fact["size"]), colour_key(fact["colour"])


def check_links(facts: list[Fact], file: str) -> None:
    """Refuses a barcode that is given to two variants, and a code that is put in two models."""
    by_barcode: dict[str, Fact] = {}
    by_code: dict[str, Fact] = {}
    for fact in facts:
        codes = [code for code in (fact["sku"], *fact["codes"].split(CODE_SEPARATOR)) if code]
        for code in filter(None, (fact["barcode"], *(code for code in codes if code in by_barcode))):
            first = by_barcode.setdefault(code, fact)
            if first["row"] != fact["row"] and _are_different(first, fact):
                rows = {"first": str(first["row"]), "second": str(fact["row"])}
                raise GoodsRefused("shared_barcode", file=file, code=code, **rows)
        for code in codes if fact["model"] else ():
            first = by_code.setdefault(fold(code), fact)
            if fold(first["model"]) != fold(fact["model"]):
                rows = {"first": str(first["row"]), "second": str(fact["row"])}
                raise GoodsRefused("two_models", file=file, code=code, one=first["model"], other=fact["model"], **rows)


def _are_different(one: Fact, other: Fact) -> bool:
    """One variant may have a row for each channel. Its rows then have the same model or name."""
    pairs = [*zip(_cut(one), _cut(other), strict=True), (fold(one["model"]), fold(other["model"]))]
    if any(own and theirs and own != theirs for own, theirs in pairs):
        return True
    has_two_codes = one["sku"] and other["sku"] and fold(one["sku"]) != fold(other["sku"])
    is_named_alike = any(one[name] and fold(one[name]) == fold(other[name]) for name in ("model", "name"))
    return bool(has_two_codes and not is_named_alike and one.get("place") == other.get("place"))
