"""An answer before its footer, and how one is written from the calls that were made."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.answering.result import Offer, Outcome
from bot.ask import Ask
from bot.present.chart_choice import repeats_the_rows
from bot.present.errors import error_text
from bot.reports.report import Report
from bot.shop.catalogue import MAX_CANDIDATES
from bot.shop.errors import ToolError
from bot.tools.calls import ToolCall
from bot.understand import Before
from bot.words.wording import Wording, capitalised, paragraphs


class DraftAnswer(NamedTuple):
    outcome: Outcome
    text: str
    left: Before = Before()  # what was answered or proposed, for the next question to lean on
    reports: Sequence[Report] = ()
    caption: str = ""  # the text without what its chart shows, if that is shorter
    lead: str = ""  # the figure in the first line that answers the question
    has_table: bool = False
    models_words: str = ""
    reasoning: str = ""
    failure: str = ""
    offers: Sequence[Offer] = ()
    is_note_saved: bool | None = None
    saved_entry: int | None = None


def written(outcome: Outcome, made: Sequence[ToolCall], say: Wording) -> DraftAnswer:
    """Blocks."""
    reports = [call.report for call in made if call.report]
    passages = [report.text(say) for report in reports]
    remarks = list(dict.fromkeys(error_text(call.error, say) for call in made if call.error))
    has_table = any(report.has_a_table(say) for report in reports)
    if reports and not has_table and any(call.ask and call.ask.as_file for call in made):
        remarks.append(say("answers.file.nothing"))
    text = paragraphs(*dict.fromkeys(passage.text() for passage in passages), *remarks)
    draft = DraftAnswer(
        outcome, text, _left_by(made), reports, lead=passages[0].lead if passages else "", has_table=has_table
    )
    drawn = next((report for report in reports if report.drawing()), None)
    if drawn is None or not ((drawing := drawn.drawing()) and repeats_the_rows(drawing)):
        return draft
    captions = (one.text(beside_a_chart=report is drawn) for one, report in zip(passages, reports, strict=True))
    return draft._replace(caption=paragraphs(*dict.fromkeys(captions), *remarks))


def _left_by(made: Sequence[ToolCall]) -> Before:
    """With the choice that an ambiguous or unknown name leaves open, or with who was ranked."""
    asks: tuple[Ask, ...] = tuple(call.ask for call in made if call.ask)
    for call in made:
        if call.error and call.error.code == "ambiguous":
            details = call.error.details
            choices = {found.get("sku", found["name"]): found["name"] for found in details["candidates"]}
            return Before(asks, asked=details["asked"], choices=choices)
        if call.error and call.ask and (known := _others_to_choose(call.error, call.ask)):
            return Before(asks, asked=call.error.details["asked"], choices={name: name for name in known})
    return Before(asks, ranked=made[-1].report.ranked() if made and made[-1].report else ())


def _others_to_choose(error: ToolError, ask: Ask) -> list[str]:
    """For a size or a colour that the goods do not come in, the few that they do."""
    what, known = error.details.get("what"), error.details.get("known", [])
    is_named_apart = what in ("size", "colour") and error.details["asked"] in ask.kept(what)
    is_like_a_place = any(name.isdecimal() and len(name) == 1 for name in known)  # «2» would choose the second
    return list(known) if is_named_apart and len(known) <= MAX_CANDIDATES and not is_like_a_place else []


def footer(reports: Sequence[Report], zone: str, is_demo: bool, say: Wording) -> str:
    """One short line: how fresh the data is."""
    demo = say("answers.footer.demo") if is_demo else ""
    source = next(filter(None, (report.provenance() for report in reports)), None)
    if source is None:
        return f"ℹ️ {capitalised(demo)}" if demo else ""
    if source.data is None or not any(report.is_of_sales for report in reports):
        fresh = say("answers.footer.loaded", moment=source.as_of)
    elif source.as_of.date() == source.data.last:
        fresh = say("answers.footer.as_of", moment=source.as_of)
    else:
        fresh = say("answers.footer.through", day=source.data.last)
    other_zone = say("answers.footer.zone", zone=source.timezone) if source.timezone != zone else ""
    return " · ".join(filter(None, (fresh, other_zone, demo)))
