"""What the three service managers have in common."""

import subprocess
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Literal

from bot.failure import Failure
from bot.words.wording import Wording

State = Literal["running", "stopped", "absent"]
BOT_ARGUMENTS = ("-m", "bot", "run")
_SECONDS = 60


class ServiceTrouble(Failure):
    def text(self, say: Wording) -> str:
        return say(f"upkeep.service.{self.reason}", **self.details)


class Manager(ABC):
    name: str
    program: str

    def answers(self) -> bool:
        return True

    @abstractmethod
    def install(self, home: Path) -> None:
        """Starts the bot too, in place of one that was installed before."""

    @abstractmethod
    def remove(self) -> None: ...

    @abstractmethod
    def state(self) -> State: ...

    def outlives_logout(self) -> bool:
        return False


def attempt(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, 1, "", str(error))


def require(*command: str) -> None:
    done = attempt(*command)
    if done.returncode:
        raise ServiceTrouble("refused", command=" ".join(command), error=(done.stderr or done.stdout).strip())
