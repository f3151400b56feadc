"""«Как посчитано»: the arithmetic from gross sales down to the metric that was asked, and the rules behind it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from bot.present.beside import subtotal_under
from bot.present.phrases import counted_days, figure, title
from bot.present.statement import arithmetic, telling_lines
from bot.present.totals import lead_name
from bot.query.metrics import METRICS, OF_STOCK_ALONE, base_of
from bot.query.statement import LINES, lines_down_to
from bot.query.table import Table
from bot.words.wording import Wording, has_text, paragraphs


def table_explained(
    table: Table, say: Wording, *, name: str = "", metrics: Sequence[str] = (), more_rules: Sequence[str] = ()
) -> list[str]:
    """Its paragraphs. A report that has shown its own arithmetic names the `metrics` whose rules are wanted."""
    if not _shows_figures(table):
        return []
    heading = say("answers.how.headline", title=title(name or lead_name(table, say, "asked"), table, say))
    way = paragraphs([heading, *([] if metrics else _way_down(table, say))])
    rules = _rules(table, metrics or [base_of(one) for one in table.query.asked], say)
    return [way, paragraphs([*rules, *more_rules]), *_what_counts(table, say)]


def _shows_figures(table: Table) -> bool:
    shown = (*table.query.metrics, *(["profit"] if table.query.lead == "net_profit" else []))
    return bool(table.rows) or any(table.total.get(name) is not None for name in shown)


def _way_down(table: Table, say: Wording) -> list[str]:
    """A ranking of products has not worked out every line of it."""
    wanted = subtotal_under(base_of(table.query.lead))
    if wanted is None:
        return []
    if not all(name in table.total for name in LINES[: LINES.index(wanted) + 1]):
        return []
    lines = telling_lines(lines_down_to(wanted, table.total))
    return arithmetic(lines, table, say) if len(lines) > 1 else []


def _rules(table: Table, asked: Sequence[str], say: Wording) -> list[str]:
    query, lead = table.query, base_of(table.query.lead)
    rules = [text for name in dict.fromkeys(asked) for text in _rule(name, table, say)]
    if lead != query.lead:
        rules.append(say(f"answers.how.{query.lead.removeprefix(f'{lead}_')}"))
    if table.share is not None:
        part = table.listed_total if query.share_of in query.by else table.value
        sides = {"part": figure(query.lead, part, say), "whole": figure(query.lead, table.whole, say)}
        rules.append(say("answers.how.share", **sides, share=table.share))
    if table.comparison and table.comparison.left_out and query.lead in table.comparison.changes:
        rules.append(say("answers.how.change"))
    return rules


def _rule(metric: str, table: Table, say: Wording) -> list[str]:
    """In words, and then in figures if the table has them all. Rows have each their own."""
    key, tax = f"metrics.metric.{metric}", table.assumed.tax
    texts = [say(f"{key}.how")] if has_text(f"{key}.how") else []
    sum_key = f"{key}.sum.{tax.base}" if metric == "tax" and tax else f"{key}.sum"
    if has_text(sum_key) and not table.query.by and table.total.get(metric) and not table.have_rates_changed:
        known = {name: value for name, value in table.total.items() if value is not None}
        with suppress(KeyError):
            texts.append(say(sum_key, **known, percent=tax and tax.percent))
    return texts


def _what_counts(table: Table, say: Wording) -> list[str]:
    lead = base_of(table.query.lead)
    if lead in OF_STOCK_ALONE:
        return []
    days = say("answers.how.days", zone=table.source.timezone, period=counted_days(table))
    counts_every_status = "cancellations" in METRICS[lead].rests_on or lead == "expenses"
    return [days if counts_every_status else f"{say('answers.how.statuses')}\n{days}"]


def age_text(loaded: datetime, now: datetime, say: Wording) -> str:
    minutes = max(1, int((now.replace(tzinfo=None) - loaded).total_seconds()) // 60)
    if minutes < 60:
        age = say("answers.how.minutes", count=minutes)
    elif minutes < 48 * 60:
        age = say("answers.how.hours", count=minutes // 60)
    else:
        age = say("answers.how.whole_days", count=minutes // (24 * 60))
    return say("answers.how.age", moment=loaded, age=age)
