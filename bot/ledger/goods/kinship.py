"""Which models seem to be one, by their names, colours, sizes and codes. A doubt leaves them apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.ledger.goods.groups import Groups
from bot.ledger.goods.likeness import ShorterNames, Stems, stem_of_code, stems_of
from bot.ledger.goods.stored import StoredModel, StoredVariant
from bot.shop.attributes import split_name
from bot.shop.word_forms import words_of

_FEWEST_TO_SHOW_A_BRAND = 4  # names of one channel, all of which hold the word


@dataclass(eq=False)
class Family:
    """Models of one name, but for colour and size."""

    name: str
    stems: Stems
    models: list[StoredModel] = field(default_factory=list)

    @cached_property
    def variants(self) -> list[StoredVariant]:
        return [variant for model in self.models for variant in model.variants]

    @cached_property
    def channels(self) -> set[str]:
        return {channel for variant in self.variants for channel in variant.channels}

    @cached_property
    def sizes(self) -> set[str]:
        return {variant.size for variant in self.variants} - {""}

    @property
    def is_settled(self) -> bool:
        return any(model.is_named for model in self.models)

    def may_join(self, other: "Family") -> bool:
        sizes_differ = self.sizes and other.sizes and self.sizes.isdisjoint(other.sizes)
        return not sizes_differ and (self.channels.isdisjoint(other.channels) or self.is_settled != other.is_settled)


def kin_of(models: Sequence[StoredModel]) -> list[list[Family]]:
    """Each list seems to be one model."""
    families = [family for family in _families([m for m in models if not m.is_parted]) if not _has_twins(family)]
    groups: Groups[Family] = Groups()
    for family in families:
        if family.is_settled:
            groups.mark(family, "the owner's model", id(family))
        else:
            for channel in family.channels:
                groups.mark(family, channel, id(family))
    for one, other in (*_by_names(families), *_by_codes(families)):
        groups.join(one, other)
    found: dict[Family, list[Family]] = defaultdict(list)
    for family in families:
        found[groups.root(family)].append(family)
    return list(found.values())


def _families(models: Sequence[StoredModel]) -> list[Family]:
    bases = {model: split_name(model.name).base for model in models}
    idle = _brands(bases)
    spelt = {base: stems_of(base, idle) for base in set(bases.values())}
    found: dict[Stems, Family] = {}
    settled = []
    # The owner's own model comes first, and gives its name.
    for model in sorted(models, key=lambda model: (not model.is_named, len(bases[model]))):
        base, stems = bases[model], spelt[bases[model]]
        if model.is_named and stems in found:
            settled.append(Family(model.name, stems, [model]))
        else:
            found.setdefault(stems, Family(model.name if model.is_named else base, stems)).models.append(model)
    return [*found.values(), *settled]


def _brands(bases: dict[StoredModel, str]) -> set[str]:
    """Words that tell no model from another: a brand, or a Latin word that a channel puts in every name."""
    found = {word for brand in {model.brand for model in bases} for word in words_of(brand)}
    names: dict[str, set[str]] = defaultdict(set)
    for model, base in bases.items():
        for channel in model.variants[0].channels:
            names[channel].add(base)
    for own in names.values():
        counts = Counter(word for name in own if not name.isascii() for word in set(words_of(name)) if word.isascii())
        found |= {word for word, count in counts.items() if count == len(own) >= _FEWEST_TO_SHOW_A_BRAND}
    return found


def _has_twins(family: Family) -> bool:
    """Two listings of one channel that nothing tells apart are two products of one name."""
    if len(family.models) == 1:
        return False
    seen: dict[tuple[object, ...], StoredModel] = {}
    for model in family.models:
        for variant in model.variants:
            # Wildberries' articles differ in colour, and say so nowhere but in their codes.
            channels = variant.channels if variant.colour or not variant.size else ()
            if any(seen.setdefault((channel, variant.cut), model) is not model for channel in channels):
                return True
    return False


def _by_names(families: Sequence[Family]) -> Iterable[tuple[Family, Family]]:
    """«Юбка плиссе длинная» is «Юбка плиссе», unless its channel has another name that is as like it."""
    shorter = ShorterNames((family, family.stems) for family in families)
    suitors: dict[Family, list[Family]] = defaultdict(list)
    for family in families:
        fitting = [one for one, _ in shorter.within(family.stems) if one is not family and one.may_join(family)]
        most = max((len(one.stems.all) for one in fitting), default=0)
        if len(fullest := [one for one in fitting if len(one.stems.all) == most]) == 1:
            suitors[fullest[0]].append(family)
    for family, longer in suitors.items():
        rivals = Counter(channel for one in longer for channel in one.channels or [""])
        yield from ((one, family) for one in longer if all(rivals[channel] == 1 for channel in one.channels or [""]))


def _by_codes(families: Sequence[Family]) -> Iterable[tuple[Family, Family]]:
    """UB-PLS-BLK and ubpls_blk_m are one model's codes, if their names have a word in common."""
    alike: dict[str, dict[Family, None]] = defaultdict(dict)
    for family in families:
        variant = family.variants[0]
        for listing in variant.listings:
            if stem := stem_of_code(listing.sku, variant.size, variant.colour):
                alike[stem][family] = None
    for first, *rest in alike.values():
        channels = [channel for family in (first, *rest) for channel in family.channels]
        if len(channels) == len(set(channels)):
            yield from ((one, first) for one in rest if one.may_join(first) and one.stems.head & first.stems.head)
