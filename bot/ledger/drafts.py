"""The next snapshot while it is being made."""

import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from bot.ledger.names import Mentions, NameIds
from bot.ledger.parts import Parts
from bot.ledger.swap import drafted, flush
from bot.shop.snapshot import APPLICATION_ID, FORMAT_VERSION, Snapshot
from bot.shop.stored import wall_seconds

ShopKind = Literal["demo", "real"]
# A draft that fails is thrown away, so it needs no journal. What is deleted must not linger in a free page.
_PRAGMAS = """
PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000;
PRAGMA threads = 2; PRAGMA secure_delete = ON;
"""


class Draft:
    def __init__(self, db: sqlite3.Connection, paths: Snapshot, now: datetime, *, is_new: bool) -> None:
        self.db, self.paths, self.is_new = db, paths, is_new
        self.now, self.today, self.zone = wall_seconds(now), now.date(), ZoneInfo(str(now.tzinfo))
        self.salt: bytes = db.execute("SELECT salt FROM about").fetchone()[0]
        self.parts, self.built_from = Parts(db), self.live_entries()
        self.read_names()

    def read_names(self) -> None:
        self.channels, self.regions = NameIds(self.db, "channels"), NameIds(self.db, "regions")
        self.coupons, self.reasons = NameIds(self.db, "coupons"), NameIds(self.db, "reasons")
        self.mentions = Mentions(self.db)

    def live_entries(self) -> set[int]:
        return {key for (key,) in self.db.execute("SELECT id FROM live_entries")}


@contextmanager
def drafting(snapshot: Snapshot, now: datetime, *, anew: ShopKind | None = None) -> Iterator[Draft]:
    """A copy of the snapshot, or with `anew` an empty one. Hold the lock around this, and build before it ends."""
    with drafted(snapshot) as paths, ThreadPoolExecutor(1) as thread:
        if not anew:
            shutil.copyfile(snapshot.shop_path, paths.shop_path)
        copy_flushed = thread.submit(flush, paths.shop_path)  # meanwhile, so that the swap waits only for the changes
        schemas = ("schema.sql", "goods.sql", "ledger.sql") if anew else ()
        with closing(opened_for_writing(paths.shop_path, *schemas)) as db:
            db.execute("BEGIN")
            if anew:
                db.execute(
                    "INSERT INTO about (kind, timezone, imported_at, revision, salt) VALUES (?, ?, ?, '', ?)",
                    (anew, str(now.tzinfo), wall_seconds(now), secrets.token_bytes(16)),
                )
            yield Draft(db, paths, now, is_new=bool(anew))
            db.commit()
        copy_flushed.result()


def opened_for_writing(path: Path, *schemas: str) -> sqlite3.Connection:
    """`schemas` name the scripts in `bot.shop` that fill an empty file."""
    path.touch(mode=0o600)
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript(_PRAGMAS)
    if schemas:
        db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};")
    for schema in schemas:
        db.executescript(script(schema))
    return db


def script(name: str) -> str:
    return (files("bot.shop") / name).read_text("utf-8")
