"""A text's key and fields are strings to mypy, and a rare sentence would fail only when an owner meets it."""

import ast
from pathlib import Path

import bot
from bot.words.wording import fields_under, has_text


def calls_of_say():
    """Each with every key that stands in it whole."""
    for path in Path(bot.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and call.args and _name_of(call.func) in ("say", "_say"):
                yield from ((key, call) for key in _whole_keys(call.args[0]))


def _name_of(function):
    return getattr(function, "id", None) or getattr(function, "attr", None)


def _whole_keys(node):
    if isinstance(node, ast.IfExp):
        return [*_whole_keys(node.body), *_whole_keys(node.orelse)]
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_text_that_code_names_exists_and_is_given_its_fields():
    calls, faults = list(calls_of_say()), []
    for key, call in calls:
        given = {keyword.arg for keyword in call.keywords}  # None stands for `**values`
        if not has_text(key):
            faults.append(f"{key} is missing")
        elif None not in given and (lacking := {name.partition(".")[0] for name in fields_under(key)} - given):
            faults.append(f"{key} lacks {lacking}")
    assert calls and faults == []
