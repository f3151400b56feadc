import json
import os
import random
import sqlite3
import zipfile
from contextlib import closing
from datetime import timedelta

import pytest

from bot.backups import DAYS_KEPT, daily_backups, keep_daily
from bot.config import load_settings
from bot.shop.snapshot import SnapshotError
from tests.shops import NOW

SECRETS = "TELEGRAM_BOT_TOKEN=1:hush-token\nLLM_API_KEY=hush-key\nTELEGRAM_PROXY=socks5://u:hush@127.0.0.1:9\n"


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


@pytest.fixture
def backup(shop, polka, home, tmp_path):
    (home / ".env").write_text(f"{SECRETS}TAX=income:6\nLEAD_DAYS=21\n")
    (home / "data/wordings.json").write_text("{}")
    assert polka("backup", tmp_path / "copy.zip")[0] == 0
    return tmp_path / "copy.zip"


@pytest.fixture
def new_home(backup, tmp_path, monkeypatch):
    monkeypatch.setenv("POLKA_HOME", str(tmp_path / "new"))
    (tmp_path / "new").mkdir()
    return tmp_path / "new"


def rewritten(backup, change):
    with zipfile.ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["polka.json"])
    change(manifest, members)
    with zipfile.ZipFile(backup, "w") as archive:
        for name, content in (members | {"polka.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return backup


def test_a_backup_brings_back_the_shop_and_its_settings(backup, new_home, home, polka):
    assert polka("restore", backup)[0] == 0
    for name in ("shop.db", "analytics.db"):
        assert dump(new_home / "data" / name) == dump(home / "data" / name)
    settings = load_settings()
    assert (settings.tax, settings.lead_days) == (("income", 6), 21) and (new_home / "data/wordings.json").exists()


def test_a_backup_holds_no_secret_and_only_its_owner_reads_it(backup):
    with zipfile.ZipFile(backup) as archive:
        assert not any(b"hush" in archive.read(name) for name in archive.namelist())
    assert os.name != "posix" or backup.stat().st_mode & 0o777 == 0o600


def test_restore_never_writes_over_a_shop(backup, home, polka):
    before = (home / "data/shop.db").stat()
    status, printed = polka("restore", backup)
    assert status == 1 and "уже есть данные" in printed and (home / "data/shop.db").stat().st_ino == before.st_ino


def test_restore_leaves_the_settings_that_the_new_home_has(backup, new_home, polka):
    (new_home / ".env").write_text("LEAD_DAYS=5\n")
    status, printed = polka("restore", backup)
    assert (status, load_settings().lead_days, load_settings().tax) == (0, 5, ("income", 6)) and "LEAD_DAYS" in printed


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda manifest, members: manifest.update(version=99), "более новая"),
        (lambda manifest, members: manifest.update(backup_of="other"), "не резервная копия"),
        (lambda manifest, members: manifest["files"].append("../outside.db"), "не резервная копия"),
        (lambda manifest, members: manifest["settings"].update(TELEGRAM_API_URL="http://127.0.0.1:9"), "не резервная"),
        (lambda manifest, members: manifest["settings"].update(TAX="much"), "повреждён"),
        (lambda manifest, members: members.pop("data/analytics.db"), "повреждён"),
        (lambda manifest, members: members.update({"data/shop.db": b"no database" * 99}), "повреждён"),
    ],
    ids=range(7),
)
def test_a_foreign_or_damaged_backup_changes_nothing(backup, new_home, polka, change, told):
    status, printed = polka("restore", rewritten(backup, change))
    assert status == 1 and told in printed
    assert not list(new_home.glob("data/*.db")) and not (new_home / ".env").exists()


def test_a_changed_byte_is_refused_or_harmless(backup, new_home, home, polka, monkeypatch):
    whole, refused = backup.read_bytes(), 0
    for place in [*random.Random(1).sample(range(len(whole)), 12), *range(len(whole) - 120, len(whole), 7)]:
        backup.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        monkeypatch.setenv("POLKA_HOME", str(new_home / str(place)))
        status, printed = polka("restore", backup)
        restored = new_home / str(place) / "data/shop.db"
        refused += status
        assert dump(restored) == dump(home / "data/shop.db") if status == 0 else not restored.exists()
        assert "polka.log" not in printed
    assert refused > 10


def test_a_backup_replaces_only_another_backup(backup, polka, tmp_path):
    (tmp_path / "orders.xlsx").write_text("mine")
    assert polka("backup", tmp_path / "orders.xlsx")[0] == 1 and (tmp_path / "orders.xlsx").read_text() == "mine"
    assert polka("backup", backup)[0] == 0


def test_the_demo_is_not_backed_up(demo, polka, tmp_path):
    keep_daily(load_settings(), NOW)
    assert polka("backup", tmp_path / "copy.zip")[0] == 1 and not daily_backups(load_settings())


def test_a_few_daily_backups_are_kept_and_a_damaged_shop_pushes_none_out(shop, home):
    settings = load_settings()
    for day in range(DAYS_KEPT + 2):
        keep_daily(settings, NOW + timedelta(day))
    kept = daily_backups(settings)
    assert len(kept) == DAYS_KEPT and kept[-1].name == f"polka-{NOW.date() + timedelta(DAYS_KEPT + 1)}.zip"
    settings.shop_path.write_bytes(settings.shop_path.read_bytes()[:9000])
    with pytest.raises(SnapshotError):
        keep_daily(settings, NOW + timedelta(30))
    assert daily_backups(settings) == kept


def test_doctor_shows_the_age_of_the_last_backup(shop, polka, model):
    model.close()
    assert "копий пока нет" in polka("doctor")[1]
    keep_daily(load_settings(), NOW)
    (last,) = daily_backups(load_settings())
    os.utime(last, (0, last.stat().st_mtime - 3.5 * 86400))
    assert "! Последней резервной копии 3 дня" in polka("doctor")[1]
