"""Notes by message: shown first, and saved as an entry only after the owner's yes. No model can reach this."""

from bot.answering.draft import DraftAnswer
from bot.answering.open_question import OpenQuestion
from bot.files.refusals import Refused
from bot.importing.receipt import month_change_lines
from bot.ledger.saving import save
from bot.notes.confirming import proposal_of
from bot.notes.note import Note, NoteRefused
from bot.notes.proposal import Proposal, Proposer
from bot.notes.saving import facts_of_note
from bot.present.errors import error_text
from bot.reports.books import open_books
from bot.reports.watches import Watched
from bot.shop.errors import ToolError
from bot.understand import Before
from bot.words.wording import paragraphs


def propose(note: Note, asked: OpenQuestion) -> DraftAnswer:
    say = asked.say
    if asked.is_demo:
        return _unsaved(say("notes.demo"))
    try:
        proposal = _proposal(note, asked)
    except ToolError as error:
        is_of_a_name = error.code in ("unknown", "ambiguous")
        return _unsaved(paragraphs(error_text(error, say), say("notes.again") if is_of_a_name else ""))
    except (NoteRefused, Refused) as refusal:
        return _unsaved(refusal.text(say))
    return DraftAnswer("instant", paragraphs(proposal.lines, say("notes.confirm")), Before(note=proposal.note))


def settle(note: Note, is_confirmed: bool, asked: OpenQuestion) -> DraftAnswer:
    say = asked.say
    if not is_confirmed or asked.is_demo:
        return _unsaved(say("notes.demo" if is_confirmed else "notes.dropped"))
    try:
        with asked.snapshot.shop() as shop:
            given = facts_of_note(note, shop, asked.now.date())
        saved = save(asked.dependencies.own_snapshot, asked.now, note.label, given)
    except Refused as refusal:
        return DraftAnswer("unavailable", refusal.text(say), failure="failed", is_note_saved=False)
    text = paragraphs(say("notes.saved"), month_change_lines(saved.changes, say))
    return DraftAnswer("instant", text, is_note_saved=True, saved_entry=saved.entry)


def _proposal(note: Note, asked: OpenQuestion) -> Proposal:
    with open_books(asked.snapshot, asked.assumed) as books:
        proposer = Proposer(books.shop, books.catalogue, books.today, asked.say)
        if note.watch is None:
            return proposal_of(note, proposer)
        watched = Watched.of(note.watch, books)
        return proposer.proposal(note, "watch", watched.state(asked.say), condition=watched.condition(asked.say))


def _unsaved(text: str) -> DraftAnswer:
    return DraftAnswer("instant", text, is_note_saved=False)
