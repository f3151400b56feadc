"""A table's total in words: the figure, how it changed, and what stands beside it."""

from dataclasses import replace
from decimal import Decimal

from bot.present.beside import SHOWN_BESIDE
from bot.present.caveats import closing_notes, is_a_part_of_the_shop, is_net_of_fees, warnings, why_unknown
from bot.present.gaps import files_to_get, no_data, supply
from bot.present.phrases import (
    Passage,
    compared_days,
    figure,
    metric_text,
    scope_text,
    size_of_change,
    title,
    trend_of,
    with_details,
)
from bot.present.unknowns import uncosted_products
from bot.query.metrics import Value, base_of, is_about_stock
from bot.query.query import Query
from bot.query.table import Comparison, Table
from bot.shop.stored import rounded
from bot.words.wording import Wording, capitalised


def without_data(table: Table, say: Wording) -> Passage | None:
    """The whole answer, where the period or the breakdown has no data at all."""
    query = table.query
    if table.lacks:
        return Passage(supply(table.lacks, say))
    if table.coverage != "none" or table.query.is_stock_alone:
        return None
    # Rent may be known for a month whose sales are not.
    if table.value is not None and not query.thresholds and not is_about_stock(query.lead):
        return None
    if lacking := [gap.facet for gap in table.gaps if gap.facet in ("regions", "coupons")]:
        return Passage(supply(lacking[0], say))
    channels = scope_text([one for one in query.filters if one.dimension == "channel"], say)
    return Passage(no_data(table.period, table.source, say, channels), notes=files_to_get(table.gaps, say))


def honest_name(metric: str, table: Table, say: Wording, form: str = "title") -> str:
    """With what has not been taken off it, so that its line alone does not mislead."""
    name = metric_text(metric, say, form)
    is_partial = 0 < (table.total.get("no_cost_percent") or 0) < 100 and "product" not in table.query.by
    if is_partial and base_of(metric) in ("profit", "cost"):
        name = say("money.caveat.of_a_part", name=name)
    knows_no_fee = any(gap.facet == "fees" and not gap.known for gap in table.gaps) and not table.total.get("fees")
    if knows_no_fee and is_net_of_fees(metric):
        return say("answers.figure.before_fees", name=name)
    if base_of(metric) != "net_profit":
        return name
    if not table.assumed.tax:
        return say("answers.figure.before_tax", name=name)
    if table.total.get("expenses") is None and not is_a_part_of_the_shop(table):
        return say("answers.figure.before_expenses", name=name)
    return name


def lead_name(table: Table, say: Wording, form: str = "title") -> str:
    return honest_name(table.query.lead, table, say, form)


def _labelled(metric: str, table: Table, say: Wording) -> str:
    return capitalised(f"{honest_name(metric, table, say)}: {figure(metric, table.total[metric], say)}")


def no_net_profit(table: Table, say: Wording) -> str:
    return say("answers.statement.no_net_of_a_part" if is_a_part_of_the_shop(table) else "answers.statement.no_net")


def led_by(metric: str, table: Table) -> Table:
    return replace(table, query=replace(table.query.as_a_total(), metrics=(metric,)))


def total_passage(table: Table, say: Wording) -> Passage:
    query = table.query
    if table.value is None:
        return _unknown(table, say)
    if _is_a_doubtful_loss(table):
        return _unknown(replace(table, total=table.total | {"profit": None}), say)
    value = figure(query.lead, table.value, say)
    if table.share is None:
        passage = Passage(f"{title(lead_name(table, say), table, say)}: {value}", value)
    else:
        passage = share_passage(table, title(share_name(table, say), table, say), table.value, say)
    passage.first += [*warnings(table, say), *change_lines(table, query.lead, say), *_verdict(table, say)]
    passage.notes = closing_notes(table, say)
    for name in query.metrics[1:]:
        passage.more.append(_labelled(name, table, say))
        if table.total[name] is None:
            passage.notes += why_unknown(table, name, say)
    beside = [name for name in SHOWN_BESIDE.get(query.lead, ()) if name not in query.metrics and table.total.get(name)]
    if table.share is None and [table.total[name] for name in beside] != [table.value]:
        passage.more += [_labelled(name, table, say) for name in beside]
    if query.lead == "revenue" and table.total.get("gross") == 0 and not query.filters:
        passage.notes.append(say("answers.gap.silence"))
    return passage


def _is_a_doubtful_loss(table: Table) -> bool:
    """The margin of a few sales less the common charges of all of them is below zero in the soundest shop."""
    is_mostly_uncosted = (table.total.get("no_cost_percent") or 0) > 50
    is_a_loss = table.query.lead == "profit" and (table.value or 0) < 0
    return is_a_loss and is_mostly_uncosted and table.query.takes_in_charges


def share_name(table: Table, say: Wording) -> str:
    return say("answers.figure.share", by=metric_text(table.query.lead, say, "by"))


def share_passage(table: Table, what: str, part: Value, say: Wording) -> Passage:
    lead, share = table.query.lead, say.percent(table.share or 0)
    of_whole = say("answers.figure.of_whole", part=figure(lead, part, say), whole=figure(lead, table.whole, say))
    return Passage(f"{what}: {share}", share, [of_whole])


def at_most_passage(table: Table, say: Wording) -> Passage:
    """Of a net profit or a tax on profit, while a cost is lacking."""
    lead, tax = table.query.lead, table.assumed.tax
    bound = say("money.caveat.at_most", amount=table.total[f"{lead}_at_most"])
    passage = Passage(f"{title(metric_text(lead, say), table, say)}: {bound}", bound)
    passage.first = [f"⚠️ {say('money.caveat.exactly')} {line}" for line in uncosted_products(table, say)]
    if tax and tax.base == "profit" and not table.total["no_cost_percent"]:
        passage.first.append(say("money.caveat.since_january"))
    if tax and tax.base == "profit" and lead == "net_profit":
        passage.first.append(say("money.caveat.tax_not_taken"))
    costed = replace(table, total=table.total | {"no_cost_percent": None})
    passage.first += warnings(costed, say)
    passage.notes = [say(f"metrics.metric.{lead}_at_most.how"), supply("more_costs", say), *closing_notes(costed, say)]
    return passage


def _unknown(table: Table, say: Wording) -> Passage:
    lead = table.query.lead
    if table.uncosted and table.total.get(f"{lead}_at_most") is not None:
        return at_most_passage(table, say)
    if base_of(lead) == "net_profit" and table.total.get("profit") is not None:
        passage = total_passage(led_by("profit", table), say)
        passage.first.insert(0, no_net_profit(table, say))
        passage.notes = closing_notes(table, say)
        return passage
    known = [name for name in table.query.metrics[1:] if table.total[name] is not None]
    return Passage(
        f"{title(metric_text(lead, say, 'asked'), table, say)}: {say('answers.unknown')}",
        first=why_unknown(table, lead, say),
        notes=files_to_get(table.gaps, say),
        more=[_labelled(name, table, say) for name in known],
    )


def is_of_one_product(query: Query) -> bool:
    product = query.kept("product")
    return product is not None and len(product.ids) == 1


def _verdict(table: Table, say: Wording) -> list[str]:
    """What a figure means for the owner."""
    lead, value, is_one_product = table.query.lead, Decimal(table.value or 0), is_of_one_product(table.query)
    if lead == "reorder" and is_one_product and not value:
        return [say("answers.figure.enough_stock")]
    if lead == "profit" and not table.query.filters and (expenses := table.total.get("expenses")):
        # «Сколько я заработала» is read as profit, which is before the rent.
        key = "before_expenses" if table.total.get("no_cost_percent") else "after_expenses"
        return [say(f"money.caveat.{key}", expenses=expenses, left=value - expenses)]
    if lead != "discount_room":
        return []
    if value <= 0:
        return [say("answers.figure.no_room")]
    if (average := table.total.get("average_price")) is None or not is_one_product:
        return []
    return [say("answers.figure.lowest_price", average=average, lowest=rounded(average * (100 - value) / 100, 0))]


def change_lines(table: Table, metric: str, say: Wording) -> list[str]:
    comparison = table.comparison
    # Nothing comes before all time.
    if comparison is None or metric not in comparison.total or table.period.unit == "all":
        return []
    if reason := not_compared(comparison, metric, say):
        return [reason]
    if metric not in comparison.changes:
        return []
    change = comparison.changes[metric]
    verdict = say(
        f"answers.compare.{trend_of(change.amount)}",
        change=size_of_change(metric, change, say),
        period=compared_days(comparison.period, say),
        before=figure(metric, comparison.before[metric], say),
    )
    now = figure(metric, comparison.now[metric], say)
    if comparison.left_out and not (comparison.now[metric] or comparison.before[metric]):
        return [left_out_line(comparison, say)]  # the channels that remain had none of it, so they tell nothing
    if comparison.left_out:
        channels = " + ".join(map(say.channel, comparison.channels))
        part = say("answers.compare.of_channels", channels=channels, now=now, verdict=verdict)
        return [left_out_line(comparison, say), *shared_days_line(table, say), part]
    if comparison.days and comparison.now[metric] != table.total[metric]:
        part = say("answers.compare.of_days", period=compared_days(comparison.days, say), now=now, verdict=verdict)
        return [*shared_days_line(table, say), part]
    return [say("answers.compare.whole", verdict=verdict)]


def shared_days_line(table: Table, say: Wording) -> list[str]:
    """Where a channel that ends early has cut both periods short, though others have the later days."""
    days, data = table.comparison and table.comparison.days, table.source.data
    is_cut = days and data and days.last < min(table.period.last, data.last)
    return [say("answers.compare.shared_days")] if is_cut else []


def left_out_line(comparison: Comparison, say: Wording) -> str:
    names = ", ".join(map(say.channel, comparison.left_out))
    return say("answers.compare.left_out", channels=names) if names else ""


def not_compared(comparison: Comparison, metric: str, say: Wording) -> str:
    period = compared_days(comparison.period, say)
    if comparison.obstacle:
        before = figure(metric, comparison.total.get(metric), say)
        return say(f"answers.compare.{comparison.obstacle}", period=period, before=before)
    if metric not in comparison.unlike:
        return ""
    if not (gaps := comparison.unlike[metric]):
        return say("answers.compare.costs", period=period)
    first = gaps[0]
    what = with_details(say(f"answers.facet.{first.facet}"), [say.channel(first.channel)] if first.channel else [])
    return say("answers.compare.facet", period=period, lacking=first.period, what=what)
