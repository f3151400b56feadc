"""What a table's figures leave out or assume, in words, and how the owner can supply it."""

from dataclasses import replace

from bot.present.downloads import is_a_site
from bot.present.gaps import (
    channel_names,
    files_to_get,
    missing_days,
    missing_facets,
    supply,
)
from bot.present.phrases import counted_days, figure
from bot.present.stock import stock_notes, stock_warnings, unlinked_listings, why_no_stock
from bot.present.taxes import tax_notes, without_points
from bot.present.unknowns import uncosted_products, unnamed_charges
from bot.query.dimensions import DIMENSIONS
from bot.query.metrics import METRICS, OF_A_KIND_OF_FEE, Value, base_of, is_about_stock
from bot.query.table import Gap, Table
from bot.shop.stored import DEFAULT_CHANNEL, FEE_FACETS, FEE_KINDS
from bot.words.wording import Wording, has_text


def _asked_metrics(table: Table) -> list[str]:
    return [base_of(name) for name in table.query.asked]


def _rests_on_cost(metric: str, table: Table) -> bool:
    tax = table.assumed.tax
    return METRICS[metric].rests_on_cost or (metric == "tax" and tax is not None and tax.base == "profit")


def is_net_of_fees(metric: str) -> bool:
    """The fees have been taken off it, so it is too high where they are not known."""
    return "fees" in METRICS[metric].rests_on and base_of(metric) != "fees"


def _is_a_profit(metric: str) -> bool:
    return METRICS[metric].rests_on_cost and is_net_of_fees(metric)


def _knows_no_cost(table: Table) -> bool:
    return table.total.get("no_cost_percent") == 100


def warnings(table: Table, say: Wording, *, is_compared: bool = False) -> list[str]:
    """What must stand right under the headline, because without it the figure misleads.

    `is_compared` says that its channels are set side by side, though they are not alike.
    """
    of_goods = unlinked_listings(table.unlinked, say) + (
        stock_warnings(table.stock_basis, say) if table.stock_basis else []
    )
    if table.query.is_stock_alone:
        unvalued = table.total.get("unvalued_products") if table.value is not None else 0
        return [*of_goods, *([say("answers.gap.unvalued", count=unvalued)] if unvalued else [])]
    gaps = _telling_gaps(table, is_compared=is_compared or not table.are_rows_alike)
    lines = of_goods + missing_days(table.gaps, table.coverage != "full", say)
    lines += missing_facets([gap for gap in gaps if gap.facet not in FEE_FACETS], say)
    of_fees = missing_facets([gap for gap in gaps if gap.facet in FEE_FACETS], say)
    if _lacks_fees(table) and any(is_net_of_fees(name) and table.total.get(name) for name in table.query.asked):
        of_fees[-1] = say("answers.gap.overstated", lack=of_fees[-1])
    elif of_fees and table.query.lead == "ad_share":
        of_fees[-1] = say("answers.gap.understated", lack=of_fees[-1])
    lines += of_fees
    for label, units in table.unlabelled.items():
        lines.append(say(f"answers.gap.unlabelled.{label}", units=figure("units", units, say)))
    if table.doubtful_zeros:
        measure = METRICS[table.query.lead].doubts_zero_of
        lines.append(say(f"answers.gap.never_listed.{measure}", channels=channel_names(table.doubtful_zeros, say)))
    if _uncosted_share(table) and not _knows_no_cost(table):
        lines += [say("answers.gap.uncosted", share=_uncosted_share(table)), *uncosted_products(table, say)]
        if table.query.takes_in_charges and table.query.lead == "profit" and (table.value or 0) < 0:
            lines.append(say("money.caveat.may_be_no_loss"))
    lines += [*unnamed_charges(table, say), *without_points(table, say)]
    if amount := _unsorted_fees(table):
        lines.append(say("answers.gap.unsorted", amount=amount))
    return lines


def channel_caveat(channel: str, table: Table, say: Wording) -> list[str]:
    """Marks the row of a channel whose figure is not like the others', for a list is read without its warnings."""
    gaps = {gap.facet: gap for gap in table.gaps if gap.channel == channel}
    if "fees" in gaps and not gaps["fees"].known and is_net_of_fees(table.query.lead):
        return [say("answers.rows.before_fees")]
    return [say("answers.rows.unfinished")] if "sales" in gaps else []


def has_a_true_rest(table: Table, metric: str) -> bool:
    """A channel with no fees has no payout of its own, and its revenue is still in the total's."""
    return base_of(metric) != "payout" or all(row.figures[metric] is not None for row in table.rows)


def _lacks_fees(table: Table) -> bool:
    return any(gap.facet == "fees" for gap in table.gaps)


def _uncosted_share(table: Table) -> Value:
    rests_on_cost = any(_rests_on_cost(name, table) for name in _asked_metrics(table))
    return table.total.get("no_cost_percent") if rests_on_cost else None


def _unsorted_fees(table: Table) -> Value:
    """Only where the question is about a kind of fee: the total of all the kinds has them."""
    names_a_kind = any(name in OF_A_KIND_OF_FEE for name in _asked_metrics(table)) or table.query.lead == "fees"
    return table.total.get("unsorted_fees") if names_a_kind else None


def _telling_gaps(table: Table, *, is_compared: bool) -> list[Gap]:
    """Few channels have every kind of fee, so one that is lacking altogether is named only where it matters most."""
    gaps = [gap for gap in table.gaps if gap.facet != "sales"]
    lacking_fees = {gap.channel for gap in gaps if gap.facet == "fees"}
    names_every_kind = is_compared and not lacking_fees

    def tells(gap: Gap) -> bool:
        if gap.facet in FEE_KINDS and gap.channel in lacking_fees:
            return False  # the line about all of its fees stands for their kinds
        if gap.known or gap.facet not in (*FEE_KINDS, "expenses"):
            return True
        return (names_every_kind and gap.facet != "expenses") or METRICS[table.query.lead].rests_on == (gap.facet,)

    return list(filter(tells, gaps))


def _remedies(table: Table, say: Wording) -> list[str]:
    """How the owner can put right what `warnings` names."""
    without_fees = [gap.channel for gap in table.gaps if gap.facet == "fees"]
    lacks = {
        "fees": any(not is_a_site(channel) and channel != DEFAULT_CHANNEL for channel in without_fees),
        "unnamed_fees": DEFAULT_CHANNEL in without_fees,
        "own_fees": any(map(is_a_site, without_fees)),
        "kinds": _unsorted_fees(table),
        "cost" if _knows_no_cost(table) else "more_costs": _uncosted_share(table),
    }
    return [*(supply(what, say) for what, is_lacking in lacks.items() if is_lacking), *files_to_get(table.gaps, say)]


def closing_notes(table: Table, say: Wording) -> list[str]:
    """The last lines of an answer: what it assumes and leaves out, and how to supply that."""
    asked = _asked_metrics(table)
    lines = [*_own_notes(table, say), *_left_out_fees(table, say)]
    lines += stock_notes(table.stock_basis, say) if table.stock_basis else []
    if _may_pass_for_net_profit(table):
        lines.append(say("money.caveat.before_expenses_and_tax"))
    if {"tax", "net_profit"} & {*asked}:
        lines += tax_notes(table, say)
    lines += _remedies(table, say)
    return [*lines, *_of_net_profit(table, say)] if "net_profit" in asked else lines


def _may_pass_for_net_profit(table: Table) -> bool:
    """A total that has own expenses names them itself."""
    query = table.query
    is_of_the_shop = query.lead == "profit" and query.is_by_day_and_channel and "net_profit" not in query.asked
    is_told = not query.by and (table.total.get("expenses") or query.filters or not table.assumed.tax)
    return is_of_the_shop and table.value is not None and not is_told


def _own_notes(table: Table, say: Wording) -> list[str]:
    query, assumed = table.query, table.assumed
    keys = [f"metrics.metric.{base_of(query.lead)}.note", *(f"metrics.dimension.{name}.note" for name in query.by)]
    return [
        say(key, period=counted_days(table), lead_days=assumed.lead_days, cover_days=assumed.cover_days)
        for key in keys
        if has_text(key)
    ]


def _left_out_fees(table: Table, say: Wording) -> list[str]:
    asked, lines = _asked_metrics(table), []
    leaves_out = table.leaves_out_charges and "full_profit" not in asked
    if leaves_out and any(name in OF_A_KIND_OF_FEE or "fees" in METRICS[name].rests_on for name in asked):
        # The total of the whole shop takes them in, though none of its products does.
        query = table.query
        shows_the_total = replace(query, by=()).takes_in_charges and not (query.order or query.thresholds)
        lines.append(say("answers.gap.unassigned_in_rows" if shows_the_total else "answers.gap.unassigned"))
    may_count_delivery = table.total.get("logistics") or table.total.get("unsorted_fees")
    if any(map(_is_a_profit, asked)) and not may_count_delivery and not _knows_no_cost(table):
        lines.append(say("answers.gap.no_delivery"))
    return lines


def is_a_part_of_the_shop(table: Table) -> bool:
    return any(DIMENSIONS[name].span is None and name != "weekday" for name in table.query.dimensions)


def _of_net_profit(table: Table, say: Wording) -> list[str]:
    lines = []
    if is_a_part_of_the_shop(table):
        lines.append(say("answers.gap.shop_expenses"))
    elif table.total["expenses"] is None:
        lines.append(supply("expenses", say))
    if not table.assumed.tax:
        lines.append(supply("tax", say))
    return lines


def why_unknown(table: Table, metric: str, say: Wording) -> list[str]:
    """What would give a metric that has no figure."""
    declared, name = METRICS[metric], base_of(metric)
    if is_about_stock(metric) and table.total["stock"] is None:
        return [why_no_stock(table.stock_basis, say) if table.stock_basis else supply("stock", say)]
    if name == "on_the_way":
        return [say("stock.incoming.how_to_tell")]
    if name == "tax" and not table.assumed.tax:
        return [supply("tax", say)]
    if name == "vat":
        return [say("money.caveat.no_vat")]
    if name in ("stock_value", "reorder_cost", "tax") or (
        declared.rests_on_cost and table.total.get("no_cost_percent")
    ):
        return lacking_costs(table, say)
    if name in OF_A_KIND_OF_FEE:
        return _why_no_such_fee(table, name, say)
    if (
        declared.rests_on
        and not declared.rests_on_cost
        and any(gap.facet == declared.rests_on[0] for gap in table.gaps)
    ):
        return [supply(declared.rests_on[0], say)]
    if has_text(own_reason := f"answers.gap.no.{name}"):
        return [say(own_reason)]
    if declared.per is not None or name == "stock_days":
        return [say("answers.gap.no_sales", period=table.period)]
    return [supply("cost", say)] if declared.rests_on_cost else []


def lacking_costs(table: Table, say: Wording) -> list[str]:
    share, names = table.total.get("no_cost_percent"), uncosted_products(table, say)
    if share and not _knows_no_cost(table):
        return [say("answers.gap.some_uncosted", share=share), *names, supply("more_costs", say)]
    return [*names, supply("more_costs" if names else "cost", say)]


def _why_no_such_fee(table: Table, name: str, say: Wording) -> list[str]:
    if amount := table.total.get("unsorted_fees"):
        return [say("answers.gap.unsorted", amount=amount), supply("kinds", say)]
    if table.unnamed:
        return unnamed_charges(table, say)
    if table.leaves_out_charges:
        return [say("answers.gap.never_assigned")]
    if any(gap.facet in METRICS[name].rests_on for gap in table.gaps):
        return [supply("charges", say)]
    return [say("answers.gap.no_sales", period=table.period)]
