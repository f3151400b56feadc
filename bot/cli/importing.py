"""`polka import`: files in, a receipt out, and a prompt for what they cannot settle."""

import gc
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

from bot.cli.screen import COULD_NOT, DONE, WRONG_USAGE, complain, show
from bot.config import Settings
from bot.files.choices import choices_of, options_of
from bot.files.refusals import Refused, as_typed
from bot.importing import linking, taking_back
from bot.importing.following import Followed, Following, NotFollowed
from bot.importing.importing import Job, Progress, Step
from bot.importing.outcome import Asked, Outcome, outcome_of, proposals
from bot.ledger.saving import correct_currency
from bot.llm.policy import why_not_local
from bot.shop.snapshot import Snapshot
from bot.words.wording import Wording, paragraphs

_TASKS = ("files", "follow", "unfollow", "list", "undo", "remove", "put_back", "links", "link", "goods")


def run(options: Namespace, settings: Settings) -> int:
    say = Wording(settings.bot_language)
    tasks = sum(bool(vars(options)[task]) for task in _TASKS)
    if tasks > 1 or not (tasks or options.currency):
        complain(say("uploads.usage"))
        return WRONG_USAGE
    gc.freeze()  # the modules are then walked neither by later collections nor at exit
    gc.set_threshold(100_000)  # millions of short-lived rows would keep the collector busy for nothing
    try:
        if options.files:
            job = Job(options.files, choices_of(options), _query(options), only_if_new=options.only_if_new)
            return _report(_settled(job, options, settings), options, settings)
        if options.follow:
            return _follow(options, settings)
        if options.links or options.link or options.goods:
            outcome = _about_links(options, settings)
        else:
            outcome = Outcome("done", _managed(options, settings))
    except Refused as refusal:
        outcome = Outcome("refused", refusal.text(say))
    if options.json:
        print(json.dumps(asdict(outcome)))
    else:
        (show if outcome.status == "done" else complain)(outcome.text)
        _offer(outcome.proposals, settings)
    return DONE if outcome.status == "done" else COULD_NOT


def _managed(options: Namespace, settings: Settings) -> str:
    """Does what needs no file, and gives what to say of it."""
    say, snapshot = Wording(settings.bot_language), Snapshot(settings.shop_path, settings.analytics_path)
    now = datetime.now(settings.timezone)
    if options.unfollow:
        Following(settings.data_dir).unfollow(str(options.unfollow.expanduser().resolve()))
        return say("uploads.follow.stopped")
    if options.list:
        return taking_back.listing(snapshot, now, say)
    if options.put_back:
        return taking_back.put_back(snapshot, options.put_back, now, say)
    if options.undo or options.remove:
        text = (
            taking_back.remove(snapshot, options.remove, now, say)
            if options.remove
            else taking_back.undo(snapshot, now, say)
        )
        return f"{text} {say('ledger.to_put_back')}"
    correct_currency(snapshot, options.currency, now)
    return say("uploads.currency_corrected", currency=options.currency)


def _about_links(options: Namespace, settings: Settings) -> Outcome:
    say, snapshot = Wording(settings.bot_language), Snapshot(settings.shop_path, settings.analytics_path)
    now = datetime.now(settings.timezone)
    if options.goods:
        return Outcome("done", linking.write_workbook(snapshot, options.goods, now, say))
    if options.link:
        text, entry = linking.confirm(snapshot, options.link, now, say)
        return Outcome("done", text, revision=snapshot.about().revision, entries=[entry])
    found = proposals(snapshot, now, say)
    return Outcome("done", say("goods.links.found" if found else "goods.links.none"), proposals=found)


def _offer(found: list[Asked], settings: Settings) -> None:
    """The import is done whatever the answer. Where nobody can be asked, the command is shown."""
    say = Wording(settings.bot_language)
    for proposal in found:
        commands = [f"{offer.label}: polka import {as_typed(offer.options)}" for offer in proposal.offers]
        if not sys.stdin.isatty():
            show(f"\n{proposal.text}")
        elif chosen := _prompt(Outcome("asked", questions=[proposal]), say):
            snapshot, now = Snapshot(settings.shop_path, settings.analytics_path), datetime.now(settings.timezone)
            show(linking.confirm(snapshot, chosen[0].removeprefix("--link="), now, say)[0])
            commands = []
        show("\n".join([*commands, say("goods.links.in_a_terminal")]))


def _settled(job: Job, options: Namespace, settings: Settings, *, asks_if_unrelated: bool = True) -> Outcome:
    """Runs the import again with each round of answers, for as long as there is someone to ask."""
    say, snapshot = Wording(settings.bot_language), Snapshot(settings.shop_path, settings.analytics_path)
    while True:
        with _progress(say, as_json=options.progress) as progress:
            now = datetime.now(settings.timezone)
            outcome = outcome_of(replace(job, progress=progress), snapshot, now, say, asks_first=options.ask_first)
        is_wanted = asks_if_unrelated or outcome.status != "unrelated"
        if not (outcome.questions and is_wanted and sys.stdin.isatty()) or options.json:
            return outcome
        if (answers := _prompt(outcome, say)) is None:
            return Outcome("refused", say("imports.refused.unchanged"))
        job = replace(job, choices=job.choices.with_options(answers))


def _prompt(outcome: Outcome, say: Wording) -> list[str] | None:
    """No answer is the default: an empty line gives up."""
    show(outcome.lead)
    options: list[str] = []
    for question in outcome.questions:
        offers = {str(number): offer for number, offer in enumerate(question.offers, 1)}
        show("\n".join(["", question.text, *(f"  {number}. {offer.text}" for number, offer in offers.items())]))
        typed = None
        while typed not in offers:
            print(say("uploads.prompt", count=len(offers)), end=" ", flush=True)
            if not (typed := sys.stdin.readline().strip().rstrip(".")):
                return None
        options += offers[typed].options
    return options


def _report(outcome: Outcome, options: Namespace, settings: Settings) -> int:
    say, is_well = Wording(settings.bot_language), outcome.status in ("done", "nothing_new")
    if options.json:
        print(json.dumps(asdict(outcome)))
    elif outcome.status == "done":
        currency = say("uploads.to_correct_currency") if outcome.currency_was_assumed else ""
        take_back = (
            say("uploads.to_undo")
            if len(outcome.entries) == 1
            else say("ledger.to_remove", first=str(outcome.entries[0]), last=str(outcome.entries[-1]))
        )
        more = say("ledger.to_see_details") if outcome.details and not options.details else ""
        show(
            paragraphs(
                outcome.details if options.details else "",
                [outcome.text, more, take_back, currency],
                _first_advice(outcome, settings),
                say("uploads.cloud") if why_not_local(settings) else "",
            )
        )
        _offer(outcome.proposals, settings)
    else:
        (show if is_well else complain)(outcome.text)
    return DONE if is_well else COULD_NOT


def _first_advice(outcome: Outcome, settings: Settings) -> str:
    if 1 not in outcome.entries or outcome.proposals:
        return ""
    from bot.query.query import Assumptions
    from bot.watching.next_step import next_step  # only a first import pays for loading the engine

    with Snapshot(settings.shop_path, settings.analytics_path).shop() as shop:
        step = next_step(shop, Assumptions(datetime.now(settings.timezone), settings.tax))
    return step.text(Wording(settings.bot_language)) if step else ""


def _follow(options: Namespace, settings: Settings) -> int:
    """A file must import before it is followed. In a folder, what is left unsettled the bot asks about."""
    say, path, choices = Wording(settings.bot_language), options.follow.expanduser().resolve(), choices_of(options)
    if not path.exists():
        raise Refused("no_file", file=str(options.follow))
    if settings.data_dir.resolve() in (path, *path.parents):
        raise NotFollowed("own_folder", file=str(options.follow))
    followed = Followed(str(path), options_of(choices), options.query and str(options.query.resolve()))
    for file, stamp in followed.stamps().items():
        job = Job([Path(file)], choices, _query(options), only_if_new=True)
        outcome = _settled(job, options, settings, asks_if_unrelated=not path.is_dir())
        is_passed_over = path.is_dir() and outcome.status == "unrelated"
        if is_passed_over:
            show(say("uploads.follow.passed_over", name=Path(file).name))
        if is_passed_over or _report(outcome, options, settings) == DONE:
            followed.seen[file] = stamp
        elif not path.is_dir():
            return COULD_NOT
    Following(settings.data_dir).follow(followed)
    show(say("uploads.follow.started", path=str(path)))
    return DONE


def _query(options: Namespace) -> str | None:
    try:
        return options.query.read_text("utf-8-sig") if options.query else None
    except (OSError, UnicodeError) as error:
        raise Refused("query_file", file=options.query.name) from error


@contextmanager
def _progress(say: Wording, *, as_json: bool) -> Iterator[Progress]:
    if as_json or not sys.stderr.isatty():
        yield _print_step if as_json else lambda step: None
        return
    from rich import console, markup, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda step: bar.update(
            task, completed=step.done / step.total, description=markup.escape(step.file or say("uploads.summing"))
        )


def _print_step(step: Step) -> None:
    print(json.dumps(step._asdict()), file=sys.stderr, flush=True)
