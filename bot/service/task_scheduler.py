"""A task of Windows' Task Scheduler, started at the user's log-on."""

import getpass
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from bot.service.manager import BOT_ARGUMENTS, Manager, State, attempt, require

_NAME = "Polka"
# A task cannot set a variable, so the bot finds its home by the `.env` of its working folder.
# The scheduler does not restart a program that has ended, so a second trigger tries every five minutes.
_TASK = """<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <LogonTrigger><UserId>{user}</UserId></LogonTrigger>
    <TimeTrigger>
      <Repetition><Interval>PT5M</Interval></Repetition>
      <StartBoundary>2026-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Owner"><UserId>{user}</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Owner">
    <Exec><Command>{python}</Command><Arguments>{arguments}</Arguments><WorkingDirectory>{home}</WorkingDirectory></Exec>
  </Actions>
</Task>
"""


class TaskScheduler(Manager):
    name, program = "Task Scheduler", "schtasks"

    def install(self, home: Path) -> None:
        windowless = Path(sys.executable).with_name("pythonw.exe")
        values = {"user": getpass.getuser(), "python": windowless, "arguments": " ".join(BOT_ARGUMENTS), "home": home}
        attempt("schtasks", "/End", "/TN", _NAME)
        with TemporaryDirectory() as scratch:
            file = Path(scratch, "task.xml")
            file.write_text(_TASK.format(**{name: escape(str(value)) for name, value in values.items()}), "utf-16")
            require("schtasks", "/Create", "/F", "/TN", _NAME, "/XML", str(file))
        require("schtasks", "/Run", "/TN", _NAME)

    def remove(self) -> None:
        attempt("schtasks", "/End", "/TN", _NAME)
        require("schtasks", "/Delete", "/F", "/TN", _NAME)

    def state(self) -> State:
        # schtasks words the state in the system's language, and PowerShell does not.
        asked = attempt("powershell", "-NoProfile", "-Command", f"(Get-ScheduledTask {_NAME} -ErrorAction Stop).State")
        if asked.returncode:
            return "absent"
        return "running" if asked.stdout.strip() == "Running" else "stopped"
