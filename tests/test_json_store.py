import os

import pytest

from bot.json_store import JsonStore


def test_what_is_written_is_read_back_and_is_private(tmp_path):
    store = JsonStore(tmp_path / "it.json", 1)
    store.write({"имя": [1]})
    assert store.read() == {"имя": [1]}
    assert os.name != "posix" or store.path.stat().st_mode & 0o777 == 0o600


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError

    (folder := tmp_path / "data").mkdir()
    store = JsonStore(folder / "it.json", 1)
    store.write({"a": 1})
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError):
        store.write({"a": 2})
    assert store.read() == {"a": 1} and list(folder.iterdir()) == [store.path]


@pytest.mark.parametrize("content", ["", "[1]", "{}", '{"version": 2}'])
def test_a_damaged_or_later_file_is_refused_and_a_missing_one_is_empty(tmp_path, content):
    store = JsonStore(tmp_path / "it.json", 1)
    assert store.read() == {}
    store.path.write_text(content)
    with pytest.raises(ValueError):
        store.read()
