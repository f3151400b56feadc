"""Turns a file into grids: CSV, a workbook's sheets, the members of a ZIP, or a query's result."""

import errno
import re
import tempfile
import zipfile
import zlib
from pathlib import Path

from bot.files.reading.database import query_grid
from bot.files.reading.grid import MEGABYTE, TABLE_SUFFIXES, Grid, PassedOver
from bot.files.reading.text import text_grid
from bot.files.reading.workbooks import is_zipped_workbook, sheets_of, zipped_sheets_of
from bot.files.refusals import Refused

MAX_FILE_BYTES = 1024 * MEGABYTE
MAX_MEMBERS = 200
_NO_TABLES = {
    "pdf": rb"%PDF",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftyp(?:hei|mif|avif)|II\*\0|MM\0\*",
    "other_archive": rb"Rar!|7z\xbc\xaf|\x1f\x8b|\xfd7zXZ|BZh\d1AY",
    "markup": rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml|<!doctype|<html|<table|<meta|\[?\s*\{\s*\")",
    "document": rb"\{\\rtf",
}
Part = Grid | PassedOver


def parts_of(path: Path, scratch: Path, query: str | None = None, name: str = "") -> list[Part]:
    """The grids can be read for as long as the folder `scratch` stays."""
    name = name or path.name
    if not path.is_file():
        raise Refused("no_file", file=name)
    with path.open("rb") as file:
        magic = file.read(64)
    if magic.startswith(b"SQLite format 3\0"):
        return [query_grid(path, query, name)]
    if kind := next((kind for kind, start in _NO_TABLES.items() if re.match(start, magic, re.DOTALL)), None):
        raise Refused(kind, file=name)
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Refused("too_big", file=name, limit=MAX_FILE_BYTES // MEGABYTE)
    if magic.startswith(b"\xd0\xcf\x11\xe0"):
        return sheets_of(path, name)
    if not magic.startswith(b"PK\3\4"):
        return [text_grid(path, name)]
    try:
        with zipfile.ZipFile(path) as archive:
            if is_zipped_workbook(archive):
                return zipped_sheets_of(archive, path, scratch, name)
            return _members(archive, scratch, name)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError) as error:
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise
        raise Refused("damaged", file=name) from error


def _members(archive: zipfile.ZipFile, scratch: Path, name: str) -> list[Part]:
    if {"word/document.xml", "ppt/presentation.xml", "content.xml", "Index/Document.iwa"} & set(archive.namelist()):
        raise Refused("document", file=name)
    # zipfile never yields more than the size that a member declares.
    if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
        raise Refused("too_big_unpacked", file=name, limit=MAX_FILE_BYTES // MEGABYTE)
    members = [member for member in archive.infolist() if not member.is_dir() and "__MACOSX" not in member.filename]
    tables = [member for member in members if member.filename.lower().endswith(TABLE_SUFFIXES)]
    if "/" in name or not 0 < len(tables) <= MAX_MEMBERS or any(member.flag_bits & 1 for member in tables):
        raise Refused("archive", file=name, limit=MAX_MEMBERS)
    parts: list[Part] = [PassedOver(f"{name}/{m.filename}", "no_table") for m in members if m not in tables]
    for member in sorted(tables, key=lambda member: member.filename):
        unpacked = Path(archive.extract(member, tempfile.mkdtemp(dir=scratch)))
        parts += parts_of(unpacked, scratch, name=f"{name}/{member.filename}")
    return parts
