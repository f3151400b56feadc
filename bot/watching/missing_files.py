"""A week is missing between a channel's files, or its usual report is late."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise
from statistics import median_high

from bot.ask import Ask
from bot.query.coverage import known_days
from bot.shop.entries import Entry, entries
from bot.shop.period import EVER, ONE_DAY, Period
from bot.shop.snapshot import Channel
from bot.watching.finding import Calm, Finding, Matter, Verdict
from bot.watching.scene import Scene

STILL_MATTERS = timedelta(days=70)  # an older gap is history, and a channel silent for longer has been left
SHORTEST_GAP_DAYS = 3  # the half of a week that was split at a month's end may be this short
FEWEST_FILES, LATEST_FILES = 3, 7  # that show a habit
LEAST_DELAY_DAYS = 4


def missing_files(scene: Scene) -> Iterator[Verdict]:
    today = scene.assumed.now.date()
    sent = [entry for entry in entries(scene.shop.db) if entry.kind == "file" and not entry.removed_at]
    for channel in scene.shop.about.channels:
        if channel.has_files and (runs := known_days(channel.runs.get("sales", ()), Period(EVER.first, today))):
            yield from _gaps(channel, runs, scene)
            yield from _lateness(channel, runs[-1].last, sent, today)


def _gaps(channel: Channel, runs: Sequence[Period], scene: Scene) -> Iterator[Verdict]:
    gaps = [Period(earlier.last + ONE_DAY, later.first - ONE_DAY) for earlier, later in pairwise(runs)]
    since = scene.assumed.now.date() - STILL_MATTERS
    subjects = {gap: f"{channel.name} / {gap.first}" for gap in gaps if gap.days >= SHORTEST_GAP_DAYS}
    for gap, subject in subjects.items():
        if gap.last >= since:
            yield Finding(Matter("files", subject), "gap", {"gap": gap}, channel=channel.name, why=Ask("freshness"))
    of_gaps = (one.subject for one in scene.said if one.subject.startswith(f"{channel.name} / "))
    yield from scene.calm("files", (subject for subject in of_gaps if subject not in subjects.values()))


def _lateness(channel: Channel, last: date, sent: Sequence[Entry], today: date) -> Iterator[Verdict]:
    ends = sorted({entry.span.last for entry in sent if entry.span and channel.name in entry.channels})
    if len(ends) < FEWEST_FILES:
        return
    step = median_high((later - earlier).days for earlier, later in pairwise(ends[-LATEST_FILES:]))
    matter, waited = Matter("files", channel.name), today - last
    if waited.days <= step + max(LEAST_DELAY_DAYS, step // 2):
        yield Calm(matter)
    elif waited <= STILL_MATTERS + timedelta(step):
        yield Finding(matter, "late", {"last": last, "step": step}, channel=channel.name, why=Ask("freshness"))
