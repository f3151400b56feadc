"""What has been said, so that each matter is said once, and again only after it has cleared."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta

from bot.watching.finding import Finding, Matter, Verdict, by_money
from bot.watching.scene import CAUGHT_UP_WEEKS, Scene

RECENT = timedelta(weeks=CAUGHT_UP_WEEKS)


@dataclass(frozen=True)
class Mention:
    matter: Matter
    is_open: bool
    day: date | None  # the last of the week that was judged


@dataclass(frozen=True)
class Record:
    revision: str = ""  # of the snapshot that was last looked at
    mentions: tuple[Mention, ...] = ()
    seen_until: dict[str, date] = field(default_factory=dict)

    @property
    def said(self) -> set[Matter]:
        return {mention.matter for mention in self.mentions if mention.is_open}

    def after(self, scene: Scene, verdicts: Iterable[Verdict]) -> tuple[list[Finding], "Record"]:
        """What is news, and the record to keep once that has been delivered."""
        mentions, news = {mention.matter: mention for mention in self.mentions}, dict[Matter, Finding]()
        for verdict in verdicts:
            matter, day = verdict.matter, verdict.days.last if verdict.days else None
            known = mentions.get(matter)
            # With the latest file taken back, the week before it is judged again, and is neither news nor a recovery.
            if known and known.day and day and day < known.day:
                continue
            if not isinstance(verdict, Finding):
                news.pop(matter, None)
                if known:
                    mentions[matter] = Mention(matter, False, day)
                continue
            if matter in news or not ((known and known.is_open) or self._is_history(verdict, scene)):
                news[matter] = verdict
            mentions[matter] = Mention(matter, True, day)
        latest = {name: weeks[-1].last for name, weeks in scene.whole_weeks.items() if weeks}
        kept = tuple(mention for mention in mentions.values() if mention.is_open or mention.day)
        return by_money(news.values()), Record(scene.shop.about.revision, kept, latest)

    def _is_history(self, finding: Finding, scene: Scene) -> bool:
        """A week that came in its turn is news however late it came. Of many at once, only a recent one is."""
        if finding.days is None or finding.matter.watch == "own":
            return False
        seen = self.seen_until.get(finding.channel)
        came_in_turn = seen is not None and seen < finding.days.last <= seen + RECENT
        return not came_in_turn and finding.days.last < scene.assumed.now.date() - RECENT
