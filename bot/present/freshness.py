"""What is loaded, and up to when."""

from bot.present.gaps import files_to_get, missing_days
from bot.query.table import Gap
from bot.shop.period import Period
from bot.shop.snapshot import About, Snapshot
from bot.words.wording import Wording


def data_lines(snapshot: Snapshot, say: Wording) -> list[str]:
    with snapshot.analytics() as analytics:
        return loaded_lines(snapshot.about(), analytics.span if analytics else None, say)


def loaded_lines(about: About, viewed: Period | None, say: Wording) -> list[str]:
    channels = [
        say(
            "telegram.status.channel",
            name=say.channel(channel.name),
            spans=", ".join(map(say.short, channel.runs.get("sales", [channel.span])[-5:])),
        )
        for channel in about.channels
    ]
    holed = [
        Gap("sales", channel.name, Period(runs[0].first, runs[-1].last), tuple(runs))
        for channel in about.channels
        if channel.has_files and len(runs := list(channel.runs.get("sales", ()))) > 1
    ]
    return [
        say("telegram.status.demo" if about.is_demo else "telegram.status.real"),
        *(channels or [say("answers.gap.no_orders")]),
        *missing_days(holed, False, say),
        *files_to_get(holed, say),
        say("telegram.status.views", span=viewed) if viewed else "",
        say("telegram.status.loaded", moment=about.imported_at, currency=about.currency, zone=about.timezone),
    ]
