"""`polka chat`, and `polka` with no token: a chat in the terminal."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from bot.agent import Dependencies
from bot.cli.ask import RESET, converse
from bot.cli.screen import DONE, WRONG_USAGE, show
from bot.config import Settings
from bot.present import examples
from bot.telegram.corrections import undo
from bot.words.wording import paragraphs

_EXITS = ("exit", "quit", "выход", "/exit", "/quit")


def run(options: Namespace, settings: Settings) -> int:
    dependencies = Dependencies(settings)
    say, is_demo = dependencies.say, dependencies.guarded_snapshot().is_demo()
    hints = [
        say("terminal.on_demo") if is_demo else "",
        "" if settings.telegram_bot_token else say("terminal.connect"),
        say("terminal.commands"),
    ]
    _reply(paragraphs([say("answers.hello"), *(f"• {question}" for question in examples(say))], hints))
    return WRONG_USAGE if converse(_questions(dependencies), dependencies, steps=False) == WRONG_USAGE else DONE


def _questions(dependencies: Dependencies) -> Iterator[str]:
    """Commands are carried out on the way."""
    for line in _typed_lines():
        command = line.strip().lower()
        if command in _EXITS:
            return
        if command == "/undo":
            _reply(undo(dependencies).text)
        elif command == RESET:
            yield RESET
            _reply(dependencies.say("telegram.reset"))
        elif command.startswith("/"):
            _reply(dependencies.say("terminal.commands"))
        else:
            yield line


def _typed_lines() -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from sys.stdin
        return
    with suppress(ImportError):  # Windows has none, and its console edits lines itself
        import_module("readline")  # gives `input` the arrow keys and a history
    with suppress(EOFError):
        while True:
            yield input("> ")


def _reply(text: str) -> None:
    show(f"{text}\n")
