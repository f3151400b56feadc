"""Scores how Polka, with no model, answers a set of labelled questions."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from bot.agent import AgentResult, Dependencies, answer, load_settings, new_history
from bot.ask import Asks
from bot.llm.protocol import ModelError, Reply, Request
from bot.shop.catalogue import catalogue_of
from bot.understand import Before, understand
from scripts.accuracy.labels import Label, Question, fits

NOW = datetime(2026, 12, 16, 15)
Verdict = Literal["right at once", "right after one tap", "not answered", "declined rightly", "wrong"]


class _NoModel:
    async def complete(self, request: Request) -> Reply:
        raise ModelError("unreachable")


def shop_without_a_model(home: Path, now: datetime = NOW) -> Dependencies:
    """The demo shop, where the home folder holds none."""
    settings = load_settings(
        polka_home=home, instant_answers=True, bot_language="ru", timezone="Europe/Moscow", tax="income:6"
    )
    return Dependencies(settings, clock=lambda: now, model=_NoModel())


async def verdict_on(question: Question, shop: Dependencies) -> tuple[Verdict, AgentResult]:
    """Figures about something else are wrong, and so is a note proposed for a question. Nothing is tapped or saved."""
    history = new_history()
    *earlier, result = [await answer(turn, history, shop) for turn in question.turns]
    if result.is_note_saved is False and not result.note:
        # The demo takes no notes, so what was read is scored.
        before = Before(earlier[-1].asks if earlier else ())
        with shop.guarded_snapshot().shop() as opened:
            read = understand(question.turns[-1], catalogue_of(opened), shop.now().date(), before)
        result = replace(result, note=read.note)
    shows_something = result.note or any(report.shows_figures for report in result.reports)
    if result.note:
        is_right = any(_is_the_note(result, label, shop) for label in question.labels)
    else:
        is_right = any(_answers(result.asks, label, shop) for label in question.labels)
    if is_right or shows_something:
        return "right at once" if is_right else "wrong", result
    if not question.labels:
        return "declined rightly", result
    is_offered = any(_answers(offer.asks, label, shop) for offer in result.offered for label in question.labels)
    return "right after one tap" if is_offered else "not answered", result


def _answers(asks: Asks, label: Label, shop: Dependencies) -> bool:
    """`also` holds the label of a second question in the same message."""
    with shop.guarded_snapshot().shop() as opened:
        catalogue = catalogue_of(opened)
    parts = [label, label["also"]] if "also" in label else [label]
    return "note" not in label and all(
        any(fits(ask, part, catalogue, shop.now().date()) for ask in asks) for part in parts
    )


def _is_the_note(result: AgentResult, label: Label, shop: Dependencies) -> bool:
    if result.note is None or result.note.kind != label.get("note"):
        return False
    watched = {name: value for name, value in label.items() if name != "note"}
    return not watched or (result.note.watch is not None and _answers((result.note.watch,), watched, shop))
