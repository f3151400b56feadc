"""The words that answers about stock share: what a figure rests on, what it leaves out, and lists of variants."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from bot.present.downloads import where_to_get
from bot.present.phrases import figure, names_and_more
from bot.query.metrics import Value
from bot.query.table import SomeVariants, StockBasis, Unlinked
from bot.words.wording import Wording, capitalised


class Item(NamedTuple):
    """A variant, as a list or a file names it."""

    name: str  # of its model
    colour: str
    size: str
    label: str
    sku: str
    barcode: str


def pieces(value: Value, say: Wording) -> str:
    return figure("units", value, say)


def some_of(some: SomeVariants, say: Wording) -> str:
    return names_and_more("; ".join(some.names), some.in_all - len(some.names), say)


def by_colour(figures: Iterable[tuple[Item, str]], say: Wording) -> list[str]:
    """A line for each colour of one model, with its sizes: «бежевый: S — 4 шт., M — нет»."""
    lines = []
    for colour, group in groupby(figures, key=lambda pair: pair[0].colour):
        sizes = list(group)
        if colour and len(sizes) == 1 and not sizes[0][0].size:
            lines.append(f"{colour} — {sizes[0][1]}")
            continue
        listed = ", ".join(f"{item.size or _unsized(item, say)} — {shown}" for item, shown in sizes)
        lines.append(f"{colour}: {listed}" if colour else listed)
    return lines


def _unsized(item: Item, say: Wording) -> str:
    return item.sku if item.label.endswith(f"({item.sku})") else say("stock.no_size")


def unlinked_listings(unlinked: Unlinked | None, say: Wording) -> list[str]:
    if unlinked is None:
        return []
    names = (say("stock.namesake", channel=say.channel(channel), name=name) for channel, name in unlinked.names.items())
    return [say("stock.unlinked" if unlinked.is_left_out else "stock.kept_apart", names="; ".join(names))]


def stock_warnings(basis: StockBasis, say: Wording) -> list[str]:
    """Without these the figure would pass for the whole, or for today's."""
    if not basis.counted:
        return []
    lines = []
    if basis.uncounted_channels:
        lines.append(say("stock.uncounted_channels", channels=", ".join(map(say.channel, basis.uncounted_channels))))
    if basis.uncounted.in_all:
        lines.append(say("stock.uncounted", names=some_of(basis.uncounted, say)))
    lines += [say(f"stock.sizes.{way}", names=some_of(sizes, say)) for way, sizes in basis.sizes.items()]
    if basis.is_shared:
        lines.append(say("stock.shared"))
    if basis.old_count:
        lines.append(say("stock.old", day=basis.old_count))
    if oversold := basis.moves.get("oversold"):
        lines.append(say("stock.oversold", units=pieces(oversold, say)))
    return lines


def stock_notes(basis: StockBasis, say: Wording) -> list[str]:
    """The count's day, what was counted since, and the rules of demand."""
    if not basis.counted:
        return []
    moved = [
        say(f"stock.moves.{name}", units=pieces(basis.moves[name], say))
        for name in ("ordered", "came", "written_off")
        if name in basis.moves
    ]
    counted = _counted(basis, say)
    lines = [say("stock.counted_and_moved", counted=counted, moves=", ".join(moved)) if moved else f"{counted}."]
    lines += [
        say(f"stock.{name}", units=pieces(basis.moves[name], say))
        for name in ("presumed", "unsized")
        if name in basis.moves
    ]
    until = ", ".join(
        say("stock.until", channel=say.channel(name), day=day) for name, day in basis.orders_until.items()
    )
    lines += [say("stock.orders_until", until=until)] if until else []
    return [*lines, *rules_applied(basis.rules, say), *where_to_get("stock", basis.uncounted_channels, say)]


def rules_applied(rules: Mapping[str, SomeVariants], say: Wording) -> list[str]:
    return [say(f"stock.rule.{rule}", names=some_of(some, say)) for rule, some in rules.items()]


def _counted(basis: StockBasis, say: Wording) -> str:
    days = {*basis.counted.values()}
    if len(days) == 1:
        return say("stock.counted", days=say.run_of_days(days.pop()))
    places = (f"{say.place(name)} — {say.run_of_days(days)}" for name, days in basis.counted.items())
    return say("stock.counted_by_place", places=", ".join(places))


def why_no_stock(basis: StockBasis, say: Wording) -> str:
    return say("stock.by_model_only") if basis.is_by_model else say("stock.send_a_count")


def heading(name: str, say: Wording) -> str:
    return capitalised(say(f"stock.column.{name}"))


def item_header(say: Wording, has_variants: bool) -> list[str]:
    names = ("model", "colour", "size", "sku", "barcode") if has_variants else ("product", "sku")
    return [heading(name, say) for name in names]


def item_cells(item: Item, has_variants: bool) -> list[object]:
    return [item.name, item.colour, item.size, item.sku, item.barcode] if has_variants else [item.name, item.sku]
