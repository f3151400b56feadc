"""The command line's grammar."""

from argparse import ArgumentParser, ArgumentTypeError
from datetime import datetime
from pathlib import Path

from bot.config import PROVIDERS
from bot.files.choices import add_options


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = datetime.min
    if not 1990 <= moment.year < 2100:
        raise ArgumentTypeError(f"{text!r} is not a time such as 2026-12-16T15:00")
    return moment


def parser() -> ArgumentParser:
    polka = ArgumentParser(
        prog="polka",
        description="A Telegram analyst for a small online shop. With no command: the bot if a token is set, "
        "else a chat in the terminal.",
    )
    commands = polka.add_subparsers(dest="command", metavar="COMMAND")
    commands.add_parser("run", help="start the Telegram bot")
    commands.add_parser("chat", help="chat in the terminal")

    ask = commands.add_parser("ask", help="ask one question, or a question a line from standard input")
    ask.add_argument("words", nargs="*", metavar="WORDS")
    ask.add_argument("--json", action="store_true", help="print one JSON line for each question")
    ask.add_argument("--now", type=_moment, metavar="ISO", help="set the clock")
    ask.add_argument("--chart", type=Path, metavar="FILE", help="save the answer's chart as a PNG")
    ask.add_argument("--workbook", type=Path, metavar="FILE", help="save a statement as an Excel workbook")
    ask.add_argument("--check", action="store_true", help="run the tools on the demo shop, with no model")

    load = commands.add_parser("import", help="build or update the snapshot from exports")
    load.add_argument("files", nargs="*", type=Path, metavar="FILE")
    add_options(load)
    load.add_argument("--query", type=Path, metavar="FILE.sql", help="the SELECT to run on an SQLite file")
    load.add_argument("--follow", type=Path, metavar="PATH", help="have the bot import it again when it changes")
    load.add_argument("--unfollow", type=Path, metavar="PATH", help="stop following it")
    load.add_argument("--only-if-new", action="store_true", help="leave the snapshot alone if nothing would change")
    load.add_argument("--ask-first", action="store_true", help="ask before changing a closed month's revenue")
    load.add_argument("--json", action="store_true", help="print the receipt or the questions as one JSON line")
    load.add_argument("--progress", action="store_true", help="print the progress as JSON lines on standard error")
    load.add_argument("--details", action="store_true", help="show each table's own receipt")
    load.add_argument("--list", action="store_true", help="list the files and notes that were sent")
    load.add_argument("--undo", action="store_true", help="remove the latest of them")
    load.add_argument("--remove", nargs="+", metavar="ENTRY", help="remove some, by number or by file name")
    load.add_argument("--put-back", nargs="+", metavar="ENTRY", help="put removed ones back, within 30 days")
    load.add_argument("--links", action="store_true", help="show which goods seem to be one product")
    load.add_argument("--link", metavar="ID", help="confirm the links that were shown with this ID")
    load.add_argument("--goods", type=Path, metavar="FILE.xlsx", help="write the table of goods, to correct and import")

    grade = commands.add_parser("eval", help="grade a model on a set of questions")
    grade.add_argument("--provider", dest="llm_provider", choices=list(PROVIDERS))
    grade.add_argument("--model", dest="llm_model", metavar="M")
    grade.add_argument(
        "--db", dest="shop_db", type=lambda text: Path(text).absolute(), metavar="PATH", help="a snapshot"
    )
    grade.add_argument("--questions", default="core", metavar="FILE", help="core (the default), more, all, or a file")
    grade.add_argument("--instant", action="store_true", help="leave instant answers on")

    commands.add_parser("setup", help="connect Telegram and choose a model, step by step")
    commands.add_parser("doctor", help="check every part and print the cure for each failure")
    backup = commands.add_parser("backup", help="write one archive of the shop's data and settings, without secrets")
    backup.add_argument("file", type=Path, metavar="FILE")
    restore = commands.add_parser("restore", help="read a backup into an empty home")
    restore.add_argument("file", type=Path, metavar="FILE")
    service = commands.add_parser("service", help="have the system keep the bot running")
    service.add_argument("action", choices=("install", "status", "remove"))
    return polka
