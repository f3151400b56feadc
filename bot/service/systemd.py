"""A user's unit of systemd, on Linux."""

import getpass
import re
import sys
from pathlib import Path

from platformdirs import user_config_path

from bot.service.manager import BOT_ARGUMENTS, Manager, State, attempt, require

_NAME = "polka.service"
_SYSTEMCTL = ("systemctl", "--user")
_UNIT = """[Unit]
Description=Polka, a shop's analyst in Telegram

[Service]
ExecStart=:{command}
Environment={home}
Restart=on-failure
RestartSec=5
# Status 2 is a wrong setting, which a restart cannot cure.
RestartPreventExitStatus=2
UMask=0077

[Install]
WantedBy=default.target
"""


class Systemd(Manager):
    name, program = "systemd", "systemctl"

    def __init__(self) -> None:
        self._file = user_config_path("systemd") / "user" / _NAME

    def answers(self) -> bool:
        return attempt(*_SYSTEMCTL, "show-environment").returncode == 0

    def install(self, home: Path) -> None:
        # -P keeps a folder named `bot` in the user's home from being taken for Polka.
        command = " ".join(map(_quoted, (sys.executable, "-P", *BOT_ARGUMENTS)))
        self._file.parent.mkdir(parents=True, exist_ok=True)
        self._file.write_text(_UNIT.format(command=command, home=_quoted(f"POLKA_HOME={home}")), "utf-8")
        require(*_SYSTEMCTL, "daemon-reload")
        require(*_SYSTEMCTL, "enable", _NAME)
        require(*_SYSTEMCTL, "restart", _NAME)
        attempt("loginctl", "--no-ask-password", "enable-linger")

    def remove(self) -> None:
        require(*_SYSTEMCTL, "disable", "--now", _NAME)
        self._file.unlink()
        require(*_SYSTEMCTL, "daemon-reload")

    def state(self) -> State:
        if not self._file.exists():
            return "absent"
        return "stopped" if attempt(*_SYSTEMCTL, "is-active", _NAME).returncode else "running"

    def outlives_logout(self) -> bool:
        return "Linger=yes" in attempt("loginctl", "show-user", getpass.getuser()).stdout


def _quoted(word: str) -> str:
    escaped = re.sub(r'[\\"\n]', lambda found: f"\\x{ord(found[0]):02x}", word)
    return f'"{escaped.replace("%", "%%")}"'
