"""Links that names, colours and sizes suggest. They are facts only once the owner has confirmed them."""

import hashlib
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from bot.files.goods.asking import some
from bot.files.goods.facts import goods_frame
from bot.ledger.goods.families import Family, guess_sizes, kin_of
from bot.ledger.goods.likeness import colour_in_code, has_a_colour
from bot.ledger.goods.stored import StoredModel, StoredVariant, linking_row, models_with
from bot.shop.word_forms import fold
from bot.words.wording import Wording, paragraphs

_LONGEST_LIST = 2800  # characters, so that the whole is one message


class Joined(NamedTuple):
    """What is proposed as one variant."""

    variants: list[StoredVariant]
    size: str
    colour: str


@dataclass(frozen=True)
class Link:
    """What is proposed as one model."""

    name: str
    families: list[Family]
    variants: list[Joined]
    sized_by_code: list[StoredVariant]

    @property
    def models(self) -> list[StoredModel]:
        return [model for family in self.families for model in family.models]


@dataclass(frozen=True)
class ProposedLinks:
    links: list[Link]

    @property
    def count(self) -> int:
        """Of the products that are now counted apart."""
        return sum(len(link.models) for link in self.links)

    @cached_property
    def _rows(self) -> list[dict[str, object]]:
        return [linking_row(link.name, one.variants, one.colour) for link in self.links for one in link.variants]

    @cached_property
    def id(self) -> str:
        """A confirmation is of just what was shown."""
        return hashlib.sha256(repr(self._rows).encode(errors="replace")).hexdigest()[:8]

    def facts(self) -> pl.DataFrame:
        return goods_frame(self._rows)

    def text(self, say: Wording) -> str:
        lines, room = list[str](), _LONGEST_LIST
        for link in self.links:
            line = _line(link, say)
            if (room := room - len(line)) < 0:
                lines.append(say("goods.links.more", count=len(self.links) - len(lines)))
                break
            lines.append(line)
        return paragraphs(
            say("goods.links.lead", count=self.count, models=len(self.links)), lines, say("goods.links.ask")
        )


def propose(db: sqlite3.Connection) -> ProposedLinks | None:
    links = links_among(models_with(db))
    return ProposedLinks(links) if links else None


def links_among(models: Sequence[StoredModel]) -> list[Link]:
    """The largest first."""
    found = []
    taken = {fold(model.name) for model in models if model.is_named}
    guessed = guess_sizes(models)
    for families in kin_of(models):
        variants = [variant for family in families for variant in family.variants]
        if len(variants) == 1 or not any(variant.channels for variant in variants):
            continue
        joined = _joined(variants)
        joins_sizes = sum(len(family.models) for family in families) > 1 and any(one.size for one in variants)
        if len(joined) < len(variants) or joins_sizes or len(families) > 1:
            first = min(families, key=lambda family: (not family.is_settled, len(family.name)))
            # All that bears a model's name is that model.
            is_free = first.is_settled or fold(first.name) not in taken
            name = first.name if is_free else f"{first.name} ({variants[0].listings[0].code})"
            taken.add(fold(name))
            found.append(Link(name, families, joined, [variant for variant in variants if variant in guessed]))
    return sorted(found, key=lambda link: (-len(link.variants), link.name))


def _joined(variants: Sequence[StoredVariant]) -> list[Joined]:
    colours = _colours(variants)
    has_sizes, has_colours = any(variant.size for variant in variants), any(colours.values())
    alike: dict[tuple[str, str], list[StoredVariant]] = defaultdict(list)
    for variant in variants:
        alike[variant.size, colours[variant]].append(variant)
    found = []
    for (size, colour), group in alike.items():
        sources = [channel for variant in group for channel in variant.channels or [""]]
        is_one = bool(size) == has_sizes and bool(colour) == has_colours and len(sources) == len(set(sources))
        found += [Joined(one, size, colour) for one in ([group] if is_one else [[variant] for variant in group])]
    return found


def _colours(variants: Sequence[StoredVariant]) -> dict[StoredVariant, str]:
    """One that has none takes a colour of its kin: the one that its code shortens, or the only one there is."""
    known = sorted({variant.colour for variant in variants} - {""})
    found = {variant: variant.colour for variant in variants}
    if not known:
        return found
    uncoloured = [variant for variant in variants if not variant.colour]
    rivals = Counter((channel, variant.size) for variant in uncoloured for channel in variant.channels)
    for variant in uncoloured:
        code = variant.listings[0].sku
        is_alone = len(known) == 1 and all(rivals[channel, variant.size] == 1 for channel in variant.channels)
        found[variant] = colour_in_code(code, known) or (known[0] if is_alone and not has_a_colour(code) else "")
    return found


def _line(link: Link, say: Wording) -> str:
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for family in link.families:
        for channel in sorted(family.channels) or [""]:
            names[family.name[:60]][say.channel(channel) if channel else say("goods.links.own_table")] = None
    sources = "; ".join(f"«{name}» — {', '.join(channels)}" for name, channels in names.items())
    line = say("goods.links.line", name=link.name[:60], variants=len(link.variants), sources=sources)
    guessed = {v.listings[0].code: one.colour for one in link.variants for v in one.variants if one.colour != v.colour}
    colours = some(f"{code} — {colour}" for code, colour in guessed.items())
    has_colours = any(one.colour for one in link.variants)
    unknown = some(one.variants[0].listings[0].code for one in link.variants if has_colours and not one.colour)
    sizes = some(f"{variant.listings[0].code} — {variant.size}" for variant in link.sized_by_code[:1])
    notes = {"sizes": sizes, "colours": colours, "no_colour": unknown}
    return " ".join([line, *(say(f"goods.links.{key}", codes=codes) for key, codes in notes.items() if codes)])
