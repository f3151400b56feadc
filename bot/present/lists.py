"""A table's rows in words. The first line is the answer: the leader, the count of rows, a share, or the total."""

from itertools import groupby

from bot.present.caveats import closing_notes, has_a_true_rest, warnings
from bot.present.chart_choice import MAX_READABLE, can_be_drawn, is_series, plotted_metric
from bot.present.phrases import (
    Passage,
    and_more,
    compared_days,
    compared_part,
    figure,
    has_a_sign,
    is_bad,
    metric_text,
    row_name,
    title,
)
from bot.present.rows import (
    MAX_LISTED,
    leads_with_a_share,
    leads_with_the_total,
    row_figure,
    row_text,
)
from bot.present.totals import (
    change_lines,
    honest_name,
    is_of_one_product,
    led_by,
    left_out_line,
    not_compared,
    share_name,
    share_passage,
    shared_days_line,
    total_passage,
)
from bot.query.metrics import METRICS, is_about_stock
from bot.query.table import Table
from bot.words.wording import Wording, capitalised, has_text


def rows_passage(table: Table, say: Wording) -> Passage:
    query, comparison = table.query, table.comparison
    if query.by_change and comparison and (reason := not_compared(comparison, query.lead, say)):
        return Passage(reason)
    if unknown := _unknown_metric(table):
        return total_passage(led_by(unknown, table), say)
    if query.by == ("product",) and is_of_one_product(query) and not (query.thresholds or query.by_change):
        return total_passage(led_by(query.lead, table), say)
    passage = _headline(table, say)
    passage.first += [*warnings(table, say), *_of_comparing(table, say), *_extremes(table, say)]
    passage.notes = closing_notes(table, say)
    if _leads_with_a_row(table) and len(table.rows) <= 1:
        return passage
    if _is_left_to_the_chart(table):
        passage.listed = [say("answers.rows.too_long")]
    else:
        passage.listed = [*_lines(table, say), *and_more(table.matched - min(len(table.rows), MAX_LISTED), say)]
    passage.in_brief = _beside_a_ranking(table, say)
    if table.rest and not query.is_a_selection and has_a_true_rest(table, query.lead):
        passage.more = ["", _rest(table, say)]
    return passage


def _of_comparing(table: Table, say: Wording) -> list[str]:
    comparison = table.comparison
    lines = [say("answers.compare.unlike")] if not table.are_rows_alike and len(table.rows) > 1 else []
    if comparison and table.query.by_change:
        against = say("answers.compare.against", period=compared_days(comparison.period, say))
        return [*lines, against, left_out_line(comparison, say), *shared_days_line(table, say)]
    if comparison and leads_with_the_total(table) and not comparison.obstacle:
        return [*change_lines(table, table.query.lead, say), *lines]
    return lines


def _beside_a_ranking(table: Table, say: Wording) -> list[str]:
    """A caption names the leader, for a notification shows no picture, and says that the chart is cut."""
    if len(table.query.by) > 1 or is_series(table.query):
        return []
    lines = []
    if table.rows and table.are_rows_alike and leads_with_the_total(table):
        lines.append(say("answers.rows.highest", row=row_text(table, table.rows[0], say)))
    if left_off := table.matched - len(table.rows):
        lines.append(say("answers.rows.charted", shown=len(table.rows), more=left_off))
    return lines


def _unknown_metric(table: Table) -> str | None:
    """A list is not empty for lack of data: there is no list."""
    query = table.query
    if table.value is None and all(row.figures[query.lead] is None for row in table.rows):
        # A shop's margin is unknown while one product lacks its cost, and the other products still have theirs.
        is_partly_costed = METRICS[query.lead].rests_on_cost and 0 < (table.total["no_cost_percent"] or 0) < 100
        return None if query.thresholds and is_partly_costed else query.lead
    if any(is_about_stock(one.metric) for one in query.thresholds) and table.total["stock"] is None:
        return "stock"
    return None


def _leads_with_a_row(table: Table) -> bool:
    query = table.query
    is_ranked = bool(query.order or query.by_change)
    return is_ranked and table.are_rows_alike and not query.thresholds and not leads_with_a_share(table)


def _is_left_to_the_chart(table: Table) -> bool:
    query = table.query
    runs_in_time = is_series(query) or len(query.by) > 1
    return runs_in_time and len(table.rows) > MAX_READABLE and can_be_drawn(table)


def breakdown_name(table: Table, say: Wording, metric: str | None = None) -> str:
    """«Выручка по каналам и по месяцам»."""
    splits = say("answers.rows.and").join(say(f"metrics.dimension.{name}.by") for name in table.query.by)
    return f"{honest_name(metric or table.query.lead, table, say, 'asked')} {splits}"


def _list_title(table: Table, say: Wording) -> str:
    query = table.query
    if not query.thresholds:
        return title(breakdown_name(table, say), table, say)
    plural = say(f"metrics.dimension.{query.by[0]}.plural")
    named = "answers.list." + " ".join(f"{metric}{sign}{bound}" for metric, sign, bound in query.thresholds)
    if has_text(named):
        return title(say(named, plural=plural), table, say)
    conditions = say("answers.rows.and").join(
        f"{metric_text(metric, say)} {say(f'answers.rows.sign.{sign}')} {figure(metric, bound, say)}"
        for metric, sign, bound in query.thresholds
    )
    return say("answers.rows.where", title=title(plural, table, say), conditions=conditions)


def _count_passage(table: Table, what: str, say: Wording) -> Passage:
    lead, count = table.query.lead, say.number(table.matched)
    if table.matched_total is None or METRICS[lead].unit != "money":
        return Passage(f"{what}: {count}", count)
    own_words = f"answers.list_total.{lead}"
    amount = figure(lead, table.matched_total, say)
    return Passage(
        f"{what}: {say(own_words if has_text(own_words) else 'answers.rows.in_all', count=count, amount=amount)}", count
    )


def _headline(table: Table, say: Wording) -> Passage:
    query, lead, what = table.query, table.query.lead, _list_title(table, say)
    if not table.rows and not (leads_with_the_total(table) and table.value is not None):
        needs_costs = any(METRICS[one.metric].rests_on_cost for one in query.thresholds)
        none = "none_costed" if needs_costs and table.total.get("no_cost_percent") else "none"
        return Passage(f"{what}: {say(f'answers.rows.{none}')}")
    if leads_with_a_share(table):
        return share_passage(table, _share_title(table, say), table.listed_total, say)
    if query.thresholds:
        return _count_passage(table, what, say)
    if _leads_with_a_row(table):
        return _leader(table, say)
    # Most orders have no coupon, and the whole shop's revenue was not brought by coupons.
    total = table.matched_total if query.by == ("coupon",) else table.value
    if total is None or lead == "reorder":
        return Passage(what)
    return Passage(f"{what}: {figure(lead, total, say)}", figure(lead, total, say))


def _share_title(table: Table, say: Wording) -> str:
    query = table.query
    if query.thresholds:
        return f"{_list_title(table, say)} — {share_name(table, say)}"
    rows = say("answers.rows.last" if query.order == "bottom" else "answers.rows.first", count=len(table.rows))
    plural = say(f"metrics.dimension.{query.by[0]}.plural")
    return title(f"{plural} ({rows}) — {share_name(table, say)}", table, say)


def _has_a_leader(table: Table) -> bool:
    """Where nothing fell, the least rise is not the largest fall."""
    if not table.rows or not table.query.by_change:
        return bool(table.rows)
    amount = table.rows[0].change.amount if table.rows[0].change else 0
    return amount < 0 if table.query.order == "bottom" else amount > 0


def _leader(table: Table, say: Wording) -> Passage:
    query, first = table.query, table.rows[0]
    what = title(_rank_name(table, say), table, say, compared_part(table) if query.by_change else None)
    shown = row_figure(table, first, say)
    if not _has_a_leader(table):
        return Passage(f"{what}: {say('answers.rows.none')}")
    passage = Passage(f"{what}{' —' if has_a_sign(shown) else ':'} {row_text(table, first, say)}", shown)
    if tied := sum(row_figure(table, row, say) == shown for row in table.rows[1:]):
        passage.first.append(say("answers.rows.tied", count=tied))
    return passage


def _rank_name(table: Table, say: Wording) -> str:
    query = table.query
    end, by = query.order or "top", metric_text(query.lead, say, "by")
    if query.by_change:
        return f"{say(f'answers.rows.change.{end}')} {by}"
    if has_text(named := f"answers.rank.{query.lead}.{end}"):
        return say(named)
    is_neutral = is_bad(query.lead) or len(query.by) > 1
    return f"{say(f'answers.rows.{end}' if is_neutral else f'metrics.dimension.{query.by[0]}.{end}')} {by}"


def _rest(table: Table, say: Wording) -> str:
    own_words = f"metrics.dimension.{table.query.by[0]}.rest"
    key = own_words if len(table.query.by) == 1 and has_text(own_words) else "answers.rows.rest"
    return say(key, amount=figure(table.query.lead, table.rest, say))


def _lines(table: Table, say: Wording) -> list[str]:
    query, rows = table.query, table.rows[:MAX_LISTED]
    if _leads_with_a_row(table) and _has_a_leader(table):
        others = (f"{place}. {row_text(table, row, say)}" for place, row in enumerate(rows[1:], 2))
        return [say("answers.rows.next"), *others]
    if query.is_a_selection and len(rows) > 1:
        return [f"{place}. {row_text(table, row, say)}" for place, row in enumerate(rows, 1)]
    if len(query.by) == 1 or len(rows) == 1:
        return [f"• {row_text(table, row, say)}" for row in rows]
    lines = []
    for key, group in groupby(rows, lambda row: row.keys[0]):
        lines += ["", f"{capitalised(row_name(query.by[0], key, table.period, say))}:"]
        lines += [f"• {row_text(table, row, say, skip=1)}" for row in group]
    return lines


def _extremes(table: Table, say: Wording) -> list[str]:
    """An unfinished row that already leads is the highest, and is never the lowest."""
    if len(table.query.by) > 1 or not is_series(table.query):
        return []
    ranked_by = plotted_metric(table.query)
    known = [row for row in table.rows if row.figures[ranked_by] is not None]
    whole = [row for row in known if not row.is_unfinished]
    if len(known) < 3 or not whole or not table.are_rows_alike or len(table.rows) < table.matched:
        return []
    highest = max(known, key=lambda row: row.figures[ranked_by] or 0)
    lowest = min(whole, key=lambda row: row.figures[ranked_by] or 0)
    if highest.figures[ranked_by] == lowest.figures[ranked_by]:
        return []
    ends = {"highest": highest} if table.query.by == ("hour",) else {"highest": highest, "lowest": lowest}
    return [say(f"answers.rows.{end}", row=row_text(table, row, say)) for end, row in ends.items()]
