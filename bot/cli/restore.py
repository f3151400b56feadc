"""`polka restore`: a backup into an empty home."""

from argparse import Namespace

from bot.backups.archive import BackupRefused
from bot.backups.restoring import restore_backup
from bot.cli.screen import COULD_NOT, DONE, complain, show
from bot.config import Settings
from bot.words.wording import Wording


def run(options: Namespace, settings: Settings) -> int:
    say = Wording(settings.bot_language)
    try:
        restored = restore_backup(options.file, settings)
    except BackupRefused as refusal:
        complain(refusal.text(say))
        return COULD_NOT
    show(say("upkeep.backup.restored", day=restored.made_at.date(), home=settings.polka_home))
    if restored.left_alone:
        show(say("upkeep.backup.left_alone", names=", ".join(restored.left_alone)))
    if not settings.telegram_bot_token:
        show(say("upkeep.backup.no_secrets"))
    return DONE
