"""The service managers are stand-ins here: they record commands and give set replies."""

import plistlib
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest


@pytest.fixture
def system(monkeypatch, tmp_path, home):
    state = SimpleNamespace(commands=[], failing=(), task="")

    def run(command, **options):
        state.commands.append(" ".join(command))
        if "/XML" in command:
            state.task = Path(command[-1]).read_text("utf-16")
        fails = any(word in command for word in state.failing)
        printed = "Running" if command[0] == "powershell" else '"PID" = 7;\nLinger=yes'
        return subprocess.CompletedProcess(command, int(fails), printed, "denied" if fails else "")

    def on(platform):
        monkeypatch.setattr("bot.service.sys", SimpleNamespace(platform=platform))
        return state

    monkeypatch.setattr("bot.service.manager.subprocess.run", run)
    monkeypatch.setattr("bot.service.shutil.which", lambda program: program)
    monkeypatch.setattr("bot.cli.service.SECONDS_TO_START", 0)
    monkeypatch.setattr("bot.service.systemd.user_config_path", lambda name: tmp_path / name)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    (home / ".env").write_text("TELEGRAM_BOT_TOKEN=1:hush\nOWNER_TELEGRAM_ID=7\n")
    return on


def test_systemd_from_install_to_remove(system, polka, tmp_path, home):
    state, unit = system("linux"), tmp_path / "systemd/user/polka.service"
    assert polka("service", "status")[0] == 1
    status, printed = polka("service", "install")
    assert status == 0 and "работает в фоне" in printed and "systemctl --user restart polka.service" in state.commands
    assert f'Environment="POLKA_HOME={home}"' in unit.read_text("utf-8") and "hush" not in unit.read_text("utf-8")
    state.failing = ["is-active"]
    assert "не работает" in polka("service", "status")[1]
    assert polka("service", "remove")[0] == 0 and not unit.exists()


def test_a_path_stays_text_in_a_unit(system, polka, tmp_path, home, monkeypatch):
    system("linux")
    monkeypatch.setenv("POLKA_HOME", str(home.rename(tmp_path / '100% "a"\nUser=root')))
    polka("service", "install")
    assert '100%% \\x22a\\x22\\x0aUser=root"\n' in (tmp_path / "systemd/user/polka.service").read_text("utf-8")


def test_launchd_from_install_to_remove(system, polka, tmp_path, home):
    system("darwin")
    assert polka("service", "install")[0] == 0
    file = tmp_path / "Library/LaunchAgents/polka.bot.plist"
    agent = plistlib.loads(file.read_bytes())
    assert agent["ProgramArguments"] == [sys.executable, "-m", "bot", "run"]
    assert agent["EnvironmentVariables"] == {"POLKA_HOME": str(home)}
    assert polka("service", "remove")[0] == 0 and not file.exists()


def test_task_scheduler_from_install_to_remove(system, polka, tmp_path, home, monkeypatch):
    state = system("win32")
    monkeypatch.setenv("POLKA_HOME", str(home.rename(tmp_path / "R&D")))
    assert polka("service", "install")[0] == 0
    assert ElementTree.fromstring(state.task).findtext(".//{*}WorkingDirectory") == str(tmp_path / "R&D")
    assert polka("service", "remove")[0] == 0 and "schtasks /Delete /F /TN Polka" in state.commands


@pytest.mark.parametrize(("failing", "told"), [("show-environment", "polka run"), ("enable", "denied")])
def test_a_manager_that_is_missing_or_refuses_is_named(system, polka, failing, told):
    system("linux").failing = [failing]
    status, printed = polka("service", "install")
    assert status == 1 and told in printed


def test_a_token_in_the_terminal_alone_is_not_enough(system, polka, home, configure):
    system("linux")
    (home / ".env").unlink()
    configure(TELEGRAM_BOT_TOKEN="1:hush", OWNER_TELEGRAM_ID=7)
    status, printed = polka("service", "install")
    assert status == 1 and "polka setup" in printed
