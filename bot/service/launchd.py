"""A user's agent of launchd, on macOS."""

import plistlib
import sys
from pathlib import Path

from bot.service.manager import BOT_ARGUMENTS, Manager, State, attempt, require

_LABEL = "polka.bot"


class Launchd(Manager):
    name, program = "launchd", "launchctl"

    def __init__(self) -> None:
        self._file = Path.home() / "Library/LaunchAgents" / f"{_LABEL}.plist"

    def install(self, home: Path) -> None:
        agent = {
            "Label": _LABEL,
            "ProgramArguments": [sys.executable, *BOT_ARGUMENTS],
            "EnvironmentVariables": {"POLKA_HOME": str(home)},
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ThrottleInterval": 30,
            "Umask": 0o077,
        }
        attempt("launchctl", "unload", str(self._file))
        self._file.parent.mkdir(parents=True, exist_ok=True)
        self._file.write_bytes(plistlib.dumps(agent))
        require("launchctl", "load", "-w", str(self._file))

    def remove(self) -> None:
        attempt("launchctl", "unload", str(self._file))
        self._file.unlink()

    def state(self) -> State:
        if not self._file.exists():
            return "absent"
        return "running" if '"PID"' in attempt("launchctl", "list", _LABEL).stdout else "stopped"
