"""A fine or a deduction whose reason is new, or whose size is unusual."""

from collections.abc import Iterator

from polars import col

from bot.query.dimensions import key_of
from bot.shop.stored import FeeKind, day_number, money
from bot.watching.finding import Finding
from bot.watching.scene import Scene, Week

KINDS: tuple[FeeKind, ...] = ("fines", "other")
TIMES_THE_LARGEST = 2
NEW_MATTERS_FROM = 0.4  # of the money that matters otherwise: a new charge tends to come again


def unusual_charges(scene: Scene) -> Iterator[Finding]:
    """Money taken again next week is another matter, so none of these ever has to clear."""
    for week in scene.weeks("fees"):
        for kind in KINDS:
            # With no past a fine is still news, and a deduction is not.
            if week.sums[kind] and (week.before or kind == "fines"):
                yield from _judged(week, kind)


def _judged(week: Week, kind: FeeKind) -> Iterator[Finding]:
    charged = week.by_week_and("reason", [kind], week.earlier).filter(col(kind) > 0)
    past = charged.filter(~col("is_now"))
    largest = dict(past.group_by("reason").agg(col(kind).max()).rows())
    named = dict(charged.filter(col("reason") != 0).group_by("week").agg(col(kind).sum()).rows())

    def unnamed(first_day: int) -> int:
        return max(0, week.scene.sums[week.channel.id, first_day][kind] - int(named.get(first_day, 0)))

    # Where earlier files gave no reasons, any of that money may have been of this one.
    of_any_reason = max((unnamed(day_number(days.first)) for days in week.earlier), default=0)
    now = dict(charged.filter("is_now").select("reason", kind).rows()) | {0: unnamed(day_number(week.days.first))}
    for reason, amount in now.items():
        most = max(largest.get(reason, 0), of_any_reason)
        least = week.least_money * (1 if most else NEW_MATTERS_FROM)
        if amount >= TIMES_THE_LARGEST * most and amount - most >= least and amount > 0:
            name = key_of(week.scene.shop, "reason", reason).name if reason else ""
            matter = week.matter("charges", str(week.days.first), kind, name)
            history = "larger" if most else "new" if week.before and name else "first"
            wording = f"{kind}.{history}" if name else f"{kind}.{history}_unnamed"
            why = week.ask("charges", metrics=(kind,))
            yield week.finding(matter, wording, amount - most, why, reason=name, paid=money(amount), most=money(most))
