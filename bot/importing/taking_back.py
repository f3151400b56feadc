"""The list of entries, and removing them or putting them back, in the owner's words."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import datetime

from bot.files.refusals import Refused
from bot.importing.receipt import month_change_lines
from bot.ledger.saving import bring_up_to_date, changing, set_removed
from bot.shop.entries import KEPT_AFTER_REMOVAL, Entry, entries
from bot.shop.snapshot import Snapshot, read_about
from bot.shop.word_forms import fold
from bot.words.wording import Wording, paragraphs

Named = Collection[int | str]  # numbers of entries, or names of files
_SHOWN = 10


class NoSuchEntry(Refused):
    def text(self, say: Wording) -> str:
        return say(f"ledger.refused.{self.reason}", **self.details)


def listing(snapshot: Snapshot, now: datetime, say: Wording) -> str:
    if snapshot.is_outdated(now):
        bring_up_to_date(snapshot, now)
    if not snapshot.shop_path.exists():
        return say("ledger.list.empty")
    with snapshot.shop() as shop:
        return "\n".join(_line(entry, say) for entry in entries(shop.db)) or say("ledger.list.empty")


def undo(snapshot: Snapshot, now: datetime, say: Wording) -> str:
    def latest(known: list[Entry]) -> list[Entry]:
        if not (own := [entry for entry in known if not entry.removed_at and entry.kind != "migrated"]):
            raise Refused("nothing_to_undo")
        return own[-1:]

    return _change(snapshot, now, say, latest, is_removed=True)


def remove(snapshot: Snapshot, named: Named, now: datetime, say: Wording) -> str:
    return _change(snapshot, now, say, lambda known: _found(known, named, is_removed=False), is_removed=True)


def put_back(snapshot: Snapshot, named: Named, now: datetime, say: Wording) -> str:
    return _change(snapshot, now, say, lambda known: _found(known, named, is_removed=True), is_removed=False)


def _change(
    snapshot: Snapshot, now: datetime, say: Wording, choose: Callable[[list[Entry]], list[Entry]], *, is_removed: bool
) -> str:
    with changing(snapshot, now) as draft:
        chosen, currency = choose(entries(draft.db)), read_about(draft.db).currency
        changes = set_removed(draft, [entry.id for entry in chosen], is_removed=is_removed)
        about = read_about(draft.db)
    lines = [_line(entry._replace(removed_at=None), say) for entry in chosen]
    more = say("ledger.receipt.more", count=len(lines) - _SHOWN) if len(lines) > _SHOWN else ""
    return paragraphs(
        [say("ledger.removed" if is_removed else "ledger.put_back"), *lines[:_SHOWN], more],
        month_change_lines(changes, replace(say, currency=currency if is_removed else about.currency)),
        say("ledger.nothing_left") if about.is_empty else "",
        say("ledger.kept_until", day=(now + KEPT_AFTER_REMOVAL).date()) if is_removed else "",
    )


def _found(known: Sequence[Entry], named: Named, *, is_removed: bool) -> list[Entry]:
    """`is_removed` is the state that they must be in. One that is not is passed over, unless all are."""
    chosen: dict[int, Entry] = {}
    for name in named:
        number = str(name).lstrip("№# ")
        alike = [entry for entry in known if str(entry.id) == number]
        alike = alike or [
            entry for entry in known if fold(entry.label) == fold(str(name).replace("\\", "/").rpartition("/")[2])
        ]
        if not alike:
            raise NoSuchEntry("unknown", name=str(name)[:100])
        fitting = [entry for entry in alike if bool(entry.removed_at) == is_removed]
        if len(fitting) > 1:
            raise NoSuchEntry("several", name=str(name), numbers=", ".join(str(entry.id) for entry in fitting))
        chosen |= {entry.id: entry for entry in fitting}
    if not chosen:
        raise NoSuchEntry("not_removed" if is_removed else "removed_already", name=", ".join(map(str, named)))
    return list(chosen.values())


def _line(entry: Entry, say: Wording) -> str:
    label = say("ledger.list.migrated") if entry.kind == "migrated" else entry.label
    told = [say.short(entry.span) if entry.span else "", *map(say.channel, entry.channels[:3])]
    about = f" ({', '.join(filter(None, told))})" if any(told) else ""
    line = say("ledger.list.line", number=str(entry.id), label=label, about=about, at=entry.received_at)
    until = entry.removed_at and (entry.removed_at + KEPT_AFTER_REMOVAL).date()
    return line + (say("ledger.list.removed", until=until) if until else "")
