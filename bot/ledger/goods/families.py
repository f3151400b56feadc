"""Which models seem to be one, by their names, colours, sizes and codes. A doubt leaves them apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.ledger.goods.groups import Groups
from bot.ledger.goods.likeness import ShorterNames, Stems, parts_of_code, size_in_code, stem_of_code, stems_of
from bot.ledger.goods.stored import StoredModel, StoredVariant
from bot.shop.attributes import split_name
from bot.shop.word_forms import in_latin, words_of

_FEWEST_TO_SHOW_A_BRAND = 4  # names of one channel, all of which hold the word
_SHORTEST_WORD_IN_A_CODE = 4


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

    @property
    def every_name(self) -> set[Stems]:
        """A linked model is also known to a new channel by what the others call it."""
        listings = (variant.listings for model in self.models if model.is_named for variant in model.variants[:1])
        return {self.stems, *(stems_of(split_name(one.name).base) for own in listings for one in own if one.is_sold)}

    def may_join(self, other: "Family") -> bool:
        sizes_differ = self.sizes and other.sizes and self.sizes.isdisjoint(other.sizes)
        return not sizes_differ and (self.channels.isdisjoint(other.channels) or self.is_settled != other.is_settled)


def guess_sizes(models: Sequence[StoredModel]) -> set[StoredVariant]:
    """A site names every size alike, and ends its code with the size. Gives such variants theirs, and returns them.

    A number is taken for a size only where other goods whose names begin with the same word come in it.
    """
    kinds = {model: words_of(model.name)[:1] for model in models}
    worn = {(*kinds[model], variant.size) for model in models for variant in model.variants if variant.size}
    guessed = set()
    for model in models if worn else ():
        for variant in model.variants:
            if not variant.size and (*kinds[model], size := size_in_code(variant.listings[0].sku)) in worn:
                variant.size = size
                guessed.add(variant)
    return guessed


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
    shorter = ShorterNames((family, stems) for family in families for stems in family.every_name)
    suitors: dict[Family, list[Family]] = defaultdict(list)
    in_codes = {in_latin(word): word for family in families for word in words_of(family.name) if word.isalpha()}
    for family in families:
        within = shorter.within(_with_its_code(family, in_codes))
        fitting = [
            (one, len(name.all))
            for one, name in within
            if one is not family and one.may_join(family)
            if name == one.stems or one.channels.isdisjoint(family.channels)
        ]
        most = max((words for _, words in fitting), default=0)
        if len(fullest := {one for one, words in fitting if words == most}) == 1:
            suitors[fullest.pop()].append(family)
    for family, longer in suitors.items():
        rivals = Counter(channel for one in longer for channel in one.channels or [""])
        yield from ((one, family) for one in longer if all(rivals[channel] == 1 for channel in one.channels or [""]))


def _with_its_code(family: Family, words: dict[str, str]) -> Stems:
    """A name written for a marketplace's search may leave the model's own word to the article: pizh-dino."""
    parts = parts_of_code(family.variants[0].listings[0].sku)
    told = stems_of(" ".join(words.get(part, "") for part in parts if len(part) >= _SHORTEST_WORD_IN_A_CODE)).all
    return Stems(family.stems.all | told, family.stems.head | (told - family.stems.all))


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
