"""Has the system's own service manager keep the bot running, for this user and with no administrator."""

import shutil
import sys

from bot.service.launchd import Launchd
from bot.service.manager import Manager, ServiceTrouble
from bot.service.systemd import Systemd
from bot.service.task_scheduler import TaskScheduler

_MANAGERS: dict[str, type[Manager]] = {"darwin": Launchd, "win32": TaskScheduler}


def this_systems_manager() -> Manager:
    """Raises ServiceTrouble where there is none, as in a container."""
    manager = _MANAGERS.get(sys.platform, Systemd)()
    if not shutil.which(manager.program) or not manager.answers():
        raise ServiceTrouble("no_manager", manager=manager.name)
    return manager
