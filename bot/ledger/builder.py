"""The next snapshot while it is being built."""

import json
import secrets
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from bot.files.refusals import Refused
from bot.ledger.drafts import open_draft
from bot.ledger.migration import migrate
from bot.ledger.products import Products
from bot.ledger.summing import TRACKING, refresh_sums
from bot.ledger.swap import drafted, locked
from bot.shop.snapshot import Snapshot, open_store
from bot.shop.stored import DEFAULT_CURRENCY, wall_seconds

Kind = Literal["demo", "real"]


class Builder:
    def __init__(self, shop: sqlite3.Connection, analytics: sqlite3.Connection, now: datetime) -> None:
        self.shop, self.analytics, self.now = shop, analytics, wall_seconds(now)
        self.products = Products(shop)
        self.salt: bytes = shop.execute("SELECT salt FROM about").fetchone()[0]
        self.timezone: str = shop.execute("SELECT timezone FROM about").fetchone()[0]
        self._is_finished = False

    @property
    def currency(self) -> str | None:
        """None until a file with orders, or one that names its currency, has come."""
        return self.shop.execute("SELECT currency FROM about").fetchone()[0]  # type: ignore[no-any-return]

    def accept_currency(self, codes: set[str], file: str, *, has_orders: bool) -> None:
        every_code = codes | ({self.currency} if self.currency else set())
        if len(every_code) > 1:
            raise Refused("currencies", file=file, currencies=", ".join(sorted(every_code)))
        if codes or (has_orders and not self.currency):
            currency = min(codes, default=DEFAULT_CURRENCY)
            self.shop.execute("UPDATE about SET currency = ?, currency_is_assumed = ?", (currency, not codes))

    def finish(self, on_progress: Callable[[float], None] = lambda share: None) -> None:
        """Sums everything up. `building` does it at its end, unless it has been done."""
        if self._is_finished:
            return
        self._is_finished = True
        self.shop.execute(
            "UPDATE about SET imported_at = coalesce((SELECT max(imported_at) FROM channels), imported_at)"
        )
        self.shop.execute("UPDATE about SET revision = ?", (secrets.token_hex(8),))
        self.shop.execute("BEGIN")
        refresh_sums(self.shop, self.products.save(), on_progress)

    def remembered(self, header: str) -> dict[str, Any]:
        row = self.shop.execute("SELECT choices FROM remembered WHERE header = ?", (header,)).fetchone()
        return json.loads(row[0]) if row else {}

    def remember(self, header: str, choices: dict[str, Any]) -> None:
        if choices:
            self.shop.execute("REPLACE INTO remembered VALUES (?, ?)", (header, json.dumps(choices)))


@contextmanager
def building(snapshot: Snapshot, kind: Kind, now: datetime) -> Iterator[Builder]:
    """Starts from the real shop's files if there are any, and never from the demo's. Hold the lock around this."""
    if kind == "real":
        migrate(snapshot)
    with (
        drafted(snapshot, undoable=kind == "real") as draft,
        closing(_start(snapshot.shop_path, draft.shop_path, "schema.sql", kind)) as shop,
        closing(_start(snapshot.analytics_path, draft.analytics_path, "analytics.sql", kind)) as analytics,
    ):
        shop.execute(
            """INSERT INTO about (kind, timezone, imported_at, revision, salt)
            SELECT ?, ?, ?, '', ? WHERE NOT EXISTS (SELECT 1 FROM about)""",
            (kind, str(now.tzinfo), wall_seconds(now), secrets.token_bytes(16)),
        )
        analytics.execute("INSERT INTO about (kind) SELECT ? WHERE NOT EXISTS (SELECT 1 FROM about)", (kind,))
        shop.executescript(TRACKING)
        shop.execute("CREATE TEMP TABLE earlier AS SELECT coalesce(max(id), 0) AS last_source FROM sources")
        builder = Builder(shop, analytics, now)
        yield builder
        builder.finish()


def correct_currency(snapshot: Snapshot, currency: str) -> None:
    """Renames an assumed currency. No figure changes, so undo still takes back the import before this."""
    with locked(snapshot):
        migrate(snapshot)
        with snapshot.shop() as shop:
            if not shop.db.execute("SELECT currency_is_assumed FROM about").fetchone()[0]:
                raise Refused("currency_is_stated", currency=shop.about.currency)
        with drafted(snapshot, undoable=False) as draft:
            _start(snapshot.analytics_path, draft.analytics_path, "analytics.sql", "real").close()
            with closing(_start(snapshot.shop_path, draft.shop_path, "schema.sql", "real")) as db:
                db.execute("UPDATE about SET currency = ?", (currency,))


def _start(live: Path, draft: Path, schema: str, kind: Kind) -> sqlite3.Connection:
    continues = False
    if kind == "real" and live.exists():
        with open_store(live) as old:
            continues = old.execute("SELECT kind FROM about").fetchone()[0] == "real"
    if continues:
        shutil.copyfile(live, draft)
    return open_draft(draft, None if continues else schema)
