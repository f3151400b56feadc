"""Which variants are one model: those that the owner gives one model's name, and those that share a code."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from bot.ledger.goods.groups import Groups
from bot.ledger.goods.statements import Statement, Statements, statements_of
from bot.ledger.goods.variants import JoinedVariant, variants_of
from bot.shop.word_forms import fold

_NAMED = "named"


@dataclass(eq=False)
class JoinedModel:
    variants: list[JoinedVariant] = field(default_factory=list)
    said: list[Statement] = field(default_factory=list)  # the owner's word first, and the newest first
    name: str = ""  # where the owner gave one
    is_parted: bool = False

    @cached_property
    def is_sold(self) -> bool:
        return any(variant.is_sold for variant in self.variants)


class ResolvedGoods:
    """The goods that the distilled facts come to."""

    def __init__(self, facts: pl.DataFrame) -> None:
        self.statements = statements_of(facts)
        every = variants_of(self.statements)
        self._variant_of = {key: variant for variant in every for key in variant.listings}
        self._all_models = _models_of(every, self.statements)
        has_sales = self.statements.has_sales
        for model in self._all_models:
            _find_covered(model.variants)
            # A row about an article as a whole is no variant of it.
            model.variants = [v for v in model.variants if not v.covered or any(s.fact != "listed" for s in v.said)]
            if any(variant.is_sold for variant in model.variants):
                model.variants = [variant for variant in model.variants if not _only_bears_its_name(variant)]
        self.models = [model for model in self._all_models if not (has_sales and _is_only_a_cost(model))]
        self._by_name = {id(said) for said in self.statements.by_name}
        for said in self.statements.by_name:
            for model in dict.fromkeys(self.model_of[variant] for variant in self.meant_by(said)):
                model.said.append(said)
        for model in self.models:
            model.said.sort(key=_precedence)

    @cached_property
    def model_of(self) -> dict[JoinedVariant, JoinedModel]:
        return {variant: model for model in self.models for variant in model.variants}

    def variant_of(self, said: Statement) -> JoinedVariant:
        return self._variant_of[said.key]

    def meant_by(self, said: Statement) -> list[JoinedVariant]:
        """Whose cost or price a row gives: with no size, that of every size."""
        if id(said) in self._by_name:
            cut = said.cut
            return [variant for variant in self._named.get(fold(said.name), ()) if cut.covers(variant.cut)]
        variant = self._variant_of[said.key]
        return [one for one in (variant, *variant.covered) if one in self.model_of]

    @cached_property
    def _named(self) -> dict[str, list[JoinedVariant]]:
        found = defaultdict(list)
        for variant, model in self.model_of.items():
            for name in {fold(name) for said in variant.said for name in (said.name, said.sku)} | {fold(model.name)}:
                found[name].append(variant)
        return found


def _precedence(said: Statement) -> tuple[int, int, int, int]:
    """The owner's word, then a platform's list, then a paid sale: the shortest of the channels' names."""
    if said.fact == "sold":
        return 2, said.day is None, said.row, len(said.name)
    return not said.is_the_owners, 0, -said.as_of, -said.entry


def _is_only_a_cost(model: JoinedModel) -> bool:
    """A cost sheet creates no products. Its row waits until something of that code is sold or counted."""
    tells_more = (said.fact != "listed" or said.price is not None or said.channel for said in model.said)
    return any(said.cost is not None for said in model.said) and not any(tells_more)


def _only_bears_its_name(variant: JoinedVariant) -> bool:
    """A cost under a code that nothing else has. As one more variant it would seem to have matched the model."""
    is_unknown = all(said.fact == "listed" and not (said.channel or said.parent) for said in variant.said)
    return is_unknown and not any(variant.cut) and any(said.cost is not None for said in variant.said)


def _models_of(variants: Sequence[JoinedVariant], statements: Statements) -> list[JoinedModel]:
    groups: Groups[JoinedVariant] = Groups()
    names, parted = _follow_the_owner(groups, variants, statements)
    for variant in variants:
        for code in _codes_of_its_model(variant):
            groups.share(variant, code)
    _join_names_to_models(groups, variants)
    found: dict[JoinedVariant, JoinedModel] = defaultdict(JoinedModel)
    for variant in variants:
        model = found[groups.root(variant)]
        model.variants.append(variant)
        model.said += variant.said
        model.name = model.name or names.get(variant, "")
        model.is_parted |= variant in parted
    return list(found.values())


def _codes_of_its_model(variant: JoinedVariant) -> Iterator[str]:
    yield from sorted(variant.codes)
    yield from (fold(said.parent) for said in variant.said if said.parent)


def _follow_the_owner(
    groups: Groups[JoinedVariant], variants: Sequence[JoinedVariant], statements: Statements
) -> tuple[dict[JoinedVariant, str], set[JoinedVariant]]:
    """A variant is where the newest word put it. Returns the names of models, and what was parted from one."""
    variant_of = {key: variant for variant in variants for key in variant.listings}
    names: dict[JoinedVariant, str] = {}
    parted: set[JoinedVariant] = set()
    for said in statements.all:
        if said.fact == "apart":
            variant = variant_of[said.key]
            groups.mark(variant, said.entry, said.group)
            if said.group and variant not in names and variant not in parted:
                groups.share(variant, (said.entry, said.group))
                parted.add(variant)
        elif said.model and (variant := variant_of[said.key]) not in names and variant not in parted:
            groups.mark(variant, _NAMED, fold(said.model))
            names[variant] = said.model
            groups.share(variant, (_NAMED, fold(said.model)))
    return names, parted


def _join_names_to_models(groups: Groups[JoinedVariant], variants: Sequence[JoinedVariant]) -> None:
    """A count of «Футболка», with no code, is of the one model that is so named."""
    uncoded = {variant for variant in variants if not any(said.has_a_code for said in variant.said)}
    namesakes: dict[str, set[JoinedVariant]] = defaultdict(set)
    for variant in variants if uncoded else ():
        for said in variant.said if variant not in uncoded else ():
            for name in filter(None, (said.name, said.model)):
                namesakes[fold(name)].add(groups.root(variant))
    for variant in uncoded:
        if len(models := namesakes.get(fold(variant.said[0].name), set())) == 1:
            groups.join(variant, next(iter(models)))


def _find_covered(variants: Sequence[JoinedVariant]) -> None:
    if len(variants) < 2:
        return
    by_code: dict[str, list[JoinedVariant]] = defaultdict(list)
    for variant in variants:
        names = {fold(name) for said in variant.said for name in (said.parent, said.name, said.model) if name}
        for code in variant.codes | names:
            by_code[code].append(variant)
    for variant in variants:
        if variant.cut.size or any(said.barcode for said in variant.said):
            continue
        kin = dict.fromkeys(other for code in sorted(variant.codes) for other in by_code[code])
        variant.covered = [other for other in kin if other is not variant and _is_part_of(other, variant)]


def _is_part_of(variant: JoinedVariant, whole: JoinedVariant) -> bool:
    is_its_child = any(fold(said.parent) in whole.codes for said in variant.said if said.parent)
    return is_its_child or (variant.cut != whole.cut and whole.cut.agrees_with(variant.cut))
