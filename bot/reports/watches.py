"""«За чем ты следишь?»: the owner's own watches, and the built-in ones. It only lists: a button removes."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from bot.ask import Ask
from bot.present.phrases import Passage, row_name
from bot.query.coverage import source_of
from bot.query.table import Provenance, Table
from bot.reports.books import Books
from bot.reports.entries import holds_the_words
from bot.reports.report import Option, Report
from bot.shop.errors import ToolError
from bot.watching.condition_texts import condition_text, present_value
from bot.watching.conditions import condition_holds, rows_query, watched_query
from bot.watching.finding import WATCHES
from bot.watching.own import saved_watches
from bot.watching.scene import Scene
from bot.words.wording import Wording

NAMED = 5


@dataclass(frozen=True)
class Watched:
    """One watch, and how things stand with it."""

    ask: Ask
    table: Table | None  # None while nothing can be tested

    @classmethod
    def of(cls, ask: Ask, books: Books) -> Self:
        """Raises ToolError for an unknown name, or a watch with no condition."""
        if not ask.where:
            raise ToolError("invalid_arguments", hint="a watch needs a threshold")
        query = watched_query(ask, Scene(books.shop, books.assumed), books.query)
        if query and query.by:
            query = rows_query(ask, query, () if ask.by_change else ask.where)
        return cls(ask, books.table(query) if query else None)

    def condition(self, say: Wording) -> str:
        return condition_text(self.ask, self.table.query if self.table else None, say)

    def state(self, say: Wording) -> str:
        ask, table = self.ask, self.table
        if table is None or table.value is None or (not ask.by and condition_holds(ask, table) is None):
            return say("alerts.own.cannot_tell")
        if not ask.by:
            value = present_value(ask, table, None, say)
            return say("alerts.own.holds" if condition_holds(ask, table) else "alerts.own.now", value=value)
        keys = [row.keys[0] for row in table.rows if condition_holds(ask, table, row)]
        names = ", ".join(row_name(table.query.by[0], key, table.period, say) for key in keys[:NAMED])
        more = f", +{len(keys) - NAMED}" if len(keys) > NAMED else ""
        return say("alerts.own.holds_for", names=names + more) if keys else say("alerts.own.holds_for_none")


@dataclass(frozen=True)
class Watches(Report, kind="watches"):
    options: ClassVar = {"action": Option(Literal["remove"]), "name": Option(str)}
    shows_figures = False

    source: Provenance
    own: dict[int, Watched]  # by entry
    is_removing: bool
    missed: str  # the name that no watch has

    @classmethod
    def run(cls, ask: Ask, books: Books) -> Self:
        own, name = {}, ask.option("name") or ""
        for watch in saved_watches(books.shop):
            try:
                own[watch.entry] = Watched.of(watch.ask, books)
            except ToolError:
                own[watch.entry] = Watched(watch.ask, None)
        named = {entry: one for entry, one in own.items() if _is_named(one, name)}
        is_removing = ask.option("action") == "remove"
        return cls(source_of(books.shop.about), named or own, is_removing, "" if named else name)

    def text(self, say: Wording) -> Passage:
        items = [
            say("alerts.watches.item", number=str(entry), condition=one.condition(say), state=one.state(say))
            for entry, one in self.own.items()
        ]
        own = [say("alerts.watches.own"), *items] if items else [say("alerts.watches.no_own")]
        built_in = say("alerts.watches.built_in", names=", ".join(say(f"alerts.watch.{name}") for name in WATCHES))
        return Passage(
            say("alerts.watches.which" if self.is_removing else "alerts.watches.headline"),
            first=[say("alerts.watches.none_named", name=self.missed) if self.missed and items else ""],
            more=[*own, "", built_in],
            notes=[say("alerts.watches.how_to_remove") if items else ""],
        )


def _is_named(watched: Watched, name: str) -> bool:
    return any(holds_the_words(watched.condition(Wording(language)), name) for language in ("ru", "en"))
