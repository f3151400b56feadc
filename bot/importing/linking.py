"""Links of goods that Polka proposes: shown, confirmed, or written out as a workbook to correct."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from bot.files.goods.asking import GoodsRefused
from bot.files.refusals import Refused
from bot.importing.receipt import month_change_lines
from bot.ledger.given_facts import GivenFacts
from bot.ledger.goods.proposing import ProposedLinks, propose
from bot.ledger.goods.workbook import goods_workbook
from bot.ledger.saving import bring_up_to_date, save
from bot.shop.snapshot import Shop, Snapshot
from bot.words.wording import Wording, paragraphs


def proposal_of(snapshot: Snapshot, now: datetime, after_listing: int = 0) -> ProposedLinks | None:
    """Only where it touches a listing with a later id, so that one that was let pass does not come every week."""
    with _own_shop(snapshot, now) as shop:
        new = {key for (key,) in shop.db.execute("SELECT product FROM listings WHERE id > ?", (after_listing,))}
        proposal = propose(shop.db) if new else None
    is_new = proposal and any(model.id in new for link in proposal.links for model in link.models)
    return proposal if is_new else None


def confirm(snapshot: Snapshot, proposal_id: str, now: datetime, say: Wording) -> tuple[str, int]:
    """Makes an entry of just what was shown. Returns what to say of it, and its id."""
    proposal = proposal_of(snapshot, now)
    if proposal is None or proposal.id != proposal_id:
        raise GoodsRefused("stale_links")
    models, variants = len(proposal.links), sum(len(link.variants) for link in proposal.links)
    saved = save(snapshot, now, say("goods.links.label", models=models), GivenFacts(goods=proposal.facts()))
    changes = month_change_lines(saved.changes, Wording(say.language, snapshot.about().currency))
    return paragraphs(say("goods.links.done", models=models, variants=variants), changes), saved.entry


def write_workbook(snapshot: Snapshot, path: Path, now: datetime, say: Wording) -> str:
    """Never over a file, which may hold the owner's corrections."""
    if path.suffix.lower() != ".xlsx":
        raise GoodsRefused("not_a_workbook", file=str(path))
    with _own_shop(snapshot, now) as shop:
        content = goods_workbook(shop.db, say, now.date())
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError as error:
        raise GoodsRefused("exists", file=str(path)) from error
    except OSError as error:
        raise Refused("disk", error=error.strerror) from error
    return say("goods.links.written", file=str(path))


@contextmanager
def _own_shop(snapshot: Snapshot, now: datetime) -> Iterator[Shop]:
    if not snapshot.shop_path.exists():
        raise GoodsRefused("no_goods")
    if snapshot.is_outdated(now):
        bring_up_to_date(snapshot, now)
    with snapshot.shop() as shop:
        if shop.about.is_demo or shop.about.is_empty:
            raise GoodsRefused("no_goods")
        yield shop
