"""One archive of all that the owner would lose, and the few daily ones that the running bot keeps."""

from datetime import datetime
from pathlib import Path

from bot.backups.writing import has_a_shop, write_backup
from bot.config import Settings

DAYS_KEPT = 5


def daily_backups(settings: Settings) -> list[Path]:
    """The oldest first."""
    return sorted((settings.data_dir / "backups").glob("polka-????-??-??.zip"))


def keep_daily(settings: Settings, now: datetime) -> None:
    """Blocks. A damaged snapshot raises before any earlier backup is dropped."""
    todays = settings.data_dir / "backups" / f"polka-{now.date()}.zip"
    if todays.exists() or not has_a_shop(settings):
        return
    todays.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_backup(settings, todays, now)
    for old in daily_backups(settings)[:-DAYS_KEPT]:
        old.unlink()
