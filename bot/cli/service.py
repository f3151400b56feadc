"""`polka service`: has the system keep the bot running."""

import time
from argparse import Namespace

from bot.cli.screen import COULD_NOT, DONE, complain, show
from bot.config import Settings, written_settings
from bot.service import this_systems_manager
from bot.service.manager import Manager, ServiceTrouble
from bot.words.wording import Wording

SECONDS_TO_START = 8  # a wrong token or setting ends the bot within these


def run(options: Namespace, settings: Settings) -> int:
    return manage(options.action, settings)


def manage(action: str, settings: Settings) -> int:
    say = Wording(settings.bot_language)
    try:
        return {"install": _install, "status": _status, "remove": _remove}[action](
            this_systems_manager(), settings, say
        )
    except ServiceTrouble as trouble:
        complain(trouble.text(say))
        return COULD_NOT


def _install(manager: Manager, settings: Settings, say: Wording) -> int:
    # The service does not get this terminal's variables.
    if not {"TELEGRAM_BOT_TOKEN", "OWNER_TELEGRAM_ID"} <= written_settings(settings.polka_home).keys():
        raise ServiceTrouble("not_set_up", file=settings.polka_home / ".env")
    manager.install(settings.polka_home.absolute())
    show(say("upkeep.service.installed", manager=manager.name))
    time.sleep(SECONDS_TO_START)
    return _status(manager, settings, say)


def _status(manager: Manager, settings: Settings, say: Wording) -> int:
    state = manager.state()
    show(say(f"upkeep.service.{state}", log=settings.logs_dir / "polka.log"))
    if state != "running":
        return COULD_NOT
    if not manager.outlives_logout():
        show(say("upkeep.service.while_logged_in"))
    return DONE


def _remove(manager: Manager, settings: Settings, say: Wording) -> int:
    if manager.state() == "absent":
        show(say("upkeep.service.absent"))
    else:
        manager.remove()
        show(say("upkeep.service.removed"))
    return DONE
