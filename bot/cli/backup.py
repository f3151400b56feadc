"""`polka backup`: one archive of all that the owner would lose."""

from argparse import Namespace
from datetime import datetime

from bot.backups.archive import BackupRefused
from bot.backups.writing import write_backup
from bot.cli.screen import COULD_NOT, DONE, complain, show
from bot.config import Settings
from bot.words.wording import Wording


def run(options: Namespace, settings: Settings) -> int:
    say, now = Wording(settings.bot_language), datetime.now(settings.timezone)
    target = options.file / f"polka-{now.date()}.zip" if options.file.is_dir() else options.file
    try:
        write_backup(settings, target, now)
    except BackupRefused as refusal:
        complain(refusal.text(say))
        return COULD_NOT
    show(say("upkeep.backup.written", file=target))
    return DONE
