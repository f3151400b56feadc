"""A follow-up is the question before, with what it says in place of what that one said."""

from dataclasses import fields, replace
from datetime import timedelta
from typing import Any

from bot.ask import Ask, Name
from bot.query.dimensions import DIMENSIONS, NEVER_PAIRED
from bot.query.metrics import METRICS, is_about_stock
from bot.reports import kinds
from bot.shop.period import calendar_unit
from bot.understand.before import Before
from bot.understand.continuing import answered, is_bare, points_at_the_answer, subject_marks
from bot.understand.meanings import OF_THE_WHOLE_SHOP, SOMETHING, lead_of, takes
from bot.understand.own_reports import as_figures, is_sound
from bot.understand.periods import days_of
from bot.understand.rows import without_rows_for_names
from bot.understand.scope import EXCLUDING, group_of, is_several, listed_dimension
from bot.understand.sentence import MODELS, TRAITS, Sentence, require
from bot.understand.subject import IN_UNITS, RATES, with_its_rate

MOST_COMPARED = 10
_BUYING = (
    "берут",
    "брал",
    "покуп",
    "купил",
    "заказыв",
    "уход",
    "разбир",
    "ходов",
    "идут",
    "идет",
    "шел",
    "шл",
    "buy",
    "popular",
)
_NO_ROWS: dict[str, Any] = {"by": (), "order": None, "by_change": False, "where": (), "limit": None}
_IN_MONEY = {rate: metric for metric, rate in reversed(RATES.items())} | {
    "returned_units": "refunds",
    "margin": "profit",
    "stock": "stock_value",
    "stock_days": "stock_value",
    "reorder": "reorder",
}
_OF_BUYERS = ("customers", "new_customers", "repeat_customers", "repeat_rate")
_TOLD_BY_THE_STATEMENT = ("revenue", "profit", "net_profit")
_ABOUT = {"unit_economics": ("unit_profit",), "full_profit": ("profit",)}
_HAVE_NO_SUM = ("cancelled_orders", "cancel_rate", "buyout_rate", "discount_room", "markup")
# These have days of their own, whatever the talk was about.
_TAKE_NO_EARLIER_PERIOD = ("todo", "entries", "orders", "vat_threshold", "tax_choice")


def following(said: Ask, is_vague: bool, sentence: Sentence, before: Before) -> list[Ask]:
    """`said` holds only what this message says. Its period and its numbers are put in afterwards."""
    previous = [_as_it_was_asked(ask) for ask in answered(before)]
    was_of_supply = is_about_stock(lead_of(previous[0])) or previous[0].kind in ("sold_out", "transfer")
    if said.option("status") == "shipped" and was_of_supply and not sentence.of("metric"):
        said = replace(said, kind="incoming", options=())  # «а в пути?» is no question about parcels here
    if not (is_bare(sentence) or (is_vague and sentence.is_follow_up and said.parts <= {"keep", "leave_out"})):
        return [_with_new_subject(_with_inherited_names(previous[0], said, sentence, before), said, sentence)]
    if (said.compare or said.kind == "versus") and sentence.of("pronouns") and not sentence.of("period"):
        return [_compared(previous, sentence, before)]
    again = [_with_inherited_names(ask, said, sentence, before) for ask in previous]
    if "brought" in sentence.values("hint") and METRICS[lead_of(again[0])].unit != "money":
        return [replace(_of_another_kind(again[0], Ask()), as_file=said.as_file)]  # «сколько принесли» is money
    if sentence.values("compare") == ["earlier"] and not sentence.of("period"):
        again = [ask.with_period(_period_before(ask, sentence)) for ask in again]
    elif said.compare:
        # Two statements are set side by side by what changed their last line.
        again = [replace(ask, kind="why", metrics=("net_profit",)) if ask.kind == "statement" else ask for ask in again]
        again = [replace(ask, compare=said.compare) for ask in again]
    return [replace(ask, as_file=said.as_file) for ask in again]


def _period_before(ask: Ask, sentence: Sentence) -> str:
    """«А неделей раньше?»"""
    require(ask.period and ask.period != "all")
    days = days_of(ask.period or "", sentence.today)
    if days.unit and days.unit != "all":
        earlier = calendar_unit(days.unit, days.first, back=1)
        return f"{earlier.first:%Y-%m}" if days.unit == "month" else f"{earlier.first}..{earlier.last}"
    shift = timedelta(7 if sentence.has_stem("недел", "week") else days.days)
    require(days.days >= 28 or not sentence.has_stem("месяц", "month", "кварт", "quarter"))
    return f"{days.first - shift}..{days.last - shift}"


def _as_it_was_asked(ask: Ask) -> Ask:
    ask = without_rows_for_names(as_figures(ask))
    return replace(ask, share_of=SOMETHING if ask.share_of and not ask.keep[1:] else ask.share_of, as_file=False)


def _with_inherited_names(previous: Ask, said: Ask, sentence: Sentence, before: Before) -> Ask:
    """A new product takes the place of the earlier product or category, and a new channel of the earlier channel."""
    if sentence.of("whole_shop"):
        return replace(previous, keep=said.keep, leave_out=said.leave_out)
    own, left_out = said.keep, said.leave_out
    if rows := _rows_pointed_at(previous, sentence, before):
        if sentence.of(*EXCLUDING) and not left_out:
            left_out = rows
        else:
            own, previous = (*rows, *own), replace(previous, **_NO_ROWS)
    were_left_out = any(_is_among(name, previous.leave_out, sentence) for name in own)
    if were_left_out and sentence.of("with", "addition", "together", "including"):
        keep = previous.keep  # «а с пледами?»
    else:
        replaced = _replaced_groups(previous, replace(said, keep=own), sentence)
        keep = (*(name for name in previous.keep if group_of(name.dimension) not in replaced), *own)
    keep = tuple(name for name in dict.fromkeys(keep) if not _is_among(name, left_out, sentence))
    left_out = tuple(
        name for name in dict.fromkeys(previous.leave_out + left_out) if not _is_among(name, own, sentence)
    )
    kind = "figures" if previous.kind == "versus" and not listed_dimension(keep) else previous.kind
    return replace(previous, kind=kind, keep=keep, leave_out=left_out)


def _rows_pointed_at(previous: Ask, sentence: Sentence, before: Before) -> tuple[Name, ...]:
    """«Его» is the first row of a ranking, «второй» the second, and «их» all."""
    if not sentence.of("pronoun", "pronouns") or sentence.of(*MODELS):
        return ()
    ranked = tuple(name for name in before.ranked if DIMENSIONS[name.dimension].is_named)
    places = [int(place) for place in sentence.values("pronoun") if place]
    # The best day or buyer is no name to narrow a question by.
    require(len(ranked) >= max(places, default=0) and (ranked or not (before.ranked and previous.order)))
    return tuple(ranked[place - 1] for place in places) or (ranked if sentence.of("pronouns") else ranked[:1])


def _replaced_groups(previous: Ask, said: Ask, sentence: Sentence) -> set[str]:
    is_joined = any(sentence.text_of(mark) not in ("всего", "итого", "total") for mark in sentence.of("together"))
    adds = sentence.of("addition") or is_joined or sentence.words[0] in ("и", "плюс", "+", "plus")
    is_a_rival = (said.compare or sentence.of("or")) and len(said.keep) == 1 and not sentence.of("period")
    replaced = set() if adds or is_a_rival else {group_of(name.dimension) for name in said.keep}
    was_by_trait = not {*previous.by}.isdisjoint((*TRAITS, "variant"))
    # A list of one thing is not what «а по каналам?» or «а что заканчивается?» asks for.
    listed = said.by or (("product",) if said.order and sentence.of("what") and not was_by_trait else ())
    lone = [name for name in previous.keep if len(previous.kept(name.dimension)) == 1 and name.dimension in listed]
    replaced |= {group_of(name.dimension) for name in lone if not is_several(name, sentence.catalogue)}
    if said.metrics and lead_of(said) in OF_THE_WHOLE_SHOP:
        replaced |= {"product", "region", "coupon"}
    kind = kinds().get(said.kind)
    if kind and kind.filters is not None and said.kind != previous.kind:
        replaced |= {group_of(name.dimension) for name in previous.keep if name.dimension not in kind.filters}
    return replaced | {*TRAITS} if "product" in replaced else replaced


def _is_among(name: Name, others: tuple[Name, ...], sentence: Sentence) -> bool:
    def found(one: Name) -> tuple[str, object]:
        return one.dimension, [*sentence.catalogue.find(one.dimension, one.value, every=True)] or one.value

    return found(name) in map(found, others)


def _with_new_subject(previous: Ask, said: Ask, sentence: Sentence) -> Ask:
    """«А по категориям?» keeps the metric, and «а по прибыли?» the list."""
    changes = {part.name: getattr(said, part.name) for part in fields(said) if part.name in said.parts}
    changes |= {"keep": previous.keep, "leave_out": previous.leave_out, "as_file": said.as_file}
    is_in_percent = [sentence.text_of(mark)[:4] for mark in subject_marks(sentence)] == ["проц"]
    if is_in_percent and lead_of(previous) == "profit" and previous.kind == "figures":
        return replace(previous, metrics=("margin",))
    is_of_takings = previous.kind == "figures" and lead_of(previous) in _TOLD_BY_THE_STATEMENT
    if said.kind == "charges" and not said.metrics and sentence.has("чего") and is_of_takings:
        return _of_another_kind(previous, Ask("statement"))  # «из чего сложилась?»
    if said.kind == previous.kind != "figures":
        return replace(previous, **changes).with_options(**dict(said.options))
    if said.kind not in ("figures", "versus"):
        return _of_another_kind(previous, said)
    if previous.by and not said.by and sentence.of("trend") and NEVER_PAIRED.isdisjoint(previous.by):
        changes |= {"by_change": True, "order": sentence.values("trend")[0], "compare": previous.compare}  # «а упали?»
    if not said.metrics and said.by and sentence.has_stem(*_BUYING):
        changes["metrics"] = ()  # «а какие размеры берут» is about sales, whatever came before
    if said.metrics and previous.metrics:
        added_to = previous.metrics if sentence.of("addition") else ()  # «добавь маржу»
        changes["metrics"] = tuple(dict.fromkeys([*added_to, *_in_the_unit_said(previous, said, sentence)]))
    if previous.kind not in ("figures", "versus"):
        require(not (previous.kind == "orders" and sentence.of("pronouns")))  # «среди них» are those very orders
        # «А по прибыли?» suits «почему упала выручка», and «а прибыль?» after a price is a new question.
        same_kind = replace(previous, **changes)
        asks_anew = sentence.of("how_many", "what") and not (previous.kind == "pace" and sentence.has("выйдет"))
        if is_sound(same_kind) and not asks_anew and _stays_in_its_kind(same_kind):
            return same_kind
        require(said.metrics or said.order or previous.metrics or not takes(previous, "period"))
        previous = replace(_of_another_kind(previous, Ask()), metrics=_ABOUT.get(previous.kind, previous.metrics))
    ask = replace(_cleared_for(said, previous, sentence), **changes)
    if previous.by and said.order and not sentence.of("level", "split", "what", "product"):
        ask = replace(ask, by=previous.by, limit=previous.limit)  # «а худшие?»
    # «Сколько из них вернулось» is about those very buyers.
    require(not (sentence.of("pronouns") and "customers" in lead_of(previous) and lead_of(ask) not in _OF_BUYERS))
    return with_its_rate(ask)


def _stays_in_its_kind(ask: Ask) -> bool:
    is_a_fee = lead_of(ask) in RATES and lead_of(ask) not in ("refunds", "returned_units", "cancelled_orders")
    return is_a_fee if ask.kind in ("charges", "fee_change") else not is_about_stock(lead_of(ask))


def _cleared_for(said: Ask, previous: Ask, sentence: Sentence) -> Ask:
    """Without the parts that suit only the earlier subject."""
    lead = lead_of(said if said.metrics else previous)
    is_a_new_sum = sentence.of("whole_shop", "how_many", "product", "together") or (said.share_of and lead not in RATES)
    is_sifted_anew = said.where or (previous.where and said.metrics and not sentence.is_follow_up)
    if previous.where and (points_at_the_answer(sentence) or sentence.of("pronouns")):
        return previous  # «сколько в этом денег» is about those very rows
    is_a_series = any(DIMENSIONS[name].has_own_order for name in said.by)
    crosses_over = is_about_stock(lead) != is_about_stock(lead_of(previous))
    if is_a_new_sum or is_sifted_anew or is_a_series or (said.by and said.order):
        previous = replace(previous, **_NO_ROWS)
    if said.metrics and not said.order and lead_of(previous) == "stock_days":
        previous = replace(previous, order=None)  # what runs out first is not the least of another figure
    if said.metrics and not sentence.is_follow_up and sentence.of("metric"):
        previous = replace(previous, per=None)
    if said.order and previous.where:
        previous = replace(previous, where=())
    if said.by or sentence.of("together"):
        previous = replace(previous, kind="figures", share_of=None)
    if crosses_over or not NEVER_PAIRED.isdisjoint(said.by):
        previous = replace(previous, compare=None, by_change=False, options=())
    if crosses_over or not METRICS[lead].adds_up or sentence.of("together"):
        previous = replace(previous, per=None, share_of=None)
    if crosses_over and any(DIMENSIONS[name].has_own_order for name in previous.by):
        previous = replace(previous, **_NO_ROWS)
    return previous


def _in_the_unit_said(previous: Ask, said: Ask, sentence: Sentence) -> tuple[str, ...]:
    """«А в рублях?» after the return rate asks for refunds, and not for revenue."""
    lead, subject = lead_of(previous), subject_marks(sentence)
    counts_them = sentence.of("how_many") and any(name.dimension in MODELS for name in previous.keep)
    is_of_sales = lead_of(said) == "revenue" and all(mark.value in ("sold", "day", "week") for mark in subject)
    if counts_them and is_of_sales and subject and "brought" not in sentence.values("hint"):
        return ("units",)
    if len({mark[:2] for mark in subject}) != 1 or sentence.of("word"):
        return said.metrics
    if subject[0].value == "often":
        return (IN_UNITS.get(lead, lead),) if lead in RATES else said.metrics
    if subject[0].value == "money":
        require(lead not in _HAVE_NO_SUM)
        return (lead if METRICS[lead].unit == "money" else _IN_MONEY.get(lead, "revenue"),)
    if subject[0].value == "units":
        return (IN_UNITS.get(_IN_MONEY.get(lead, lead), "units"),)
    return said.metrics


def _of_another_kind(previous: Ask, said: Ask) -> Ask:
    """It inherits what it takes of the scope and the metric."""
    require(said.kind != "why" or not previous.where)  # «почему?» after the loss makers is about each of them
    ask = replace(said, keep=previous.keep, leave_out=previous.leave_out) if takes(said, "keep") else said
    if takes(said, "period") and said.kind not in _TAKE_NO_EARLIER_PERIOD:
        ask = replace(ask, period=previous.period)
    if said.kind != "figures" and takes(said, "metrics") and not said.metrics:
        ask = replace(ask, metrics=previous.metrics[:1] if lead_of(previous) != "revenue" else ())
    return replace(ask, compare=previous.compare) if said.kind == "why" and not said.compare else ask


def _compared(previous: list[Ask], sentence: Sentence, before: Before) -> Ask:
    """«Сравни их»: the names or the periods of the last answer, its rows, or the last two answers."""
    last = previous[-1]
    if len(previous) == 1 and listed_dimension(last.keep):
        return replace(last, kind="versus", **_NO_ROWS)
    if len(previous) == 1 and 2 <= len(before.ranked) <= MOST_COMPARED:
        others = [name for name in last.keep if name.dimension != before.ranked[0].dimension]
        return replace(last, kind="versus", keep=(*before.ranked, *others), **_NO_ROWS)
    pair = previous if len(previous) > 1 else [*map(_as_it_was_asked, before.earlier), last]
    require(len(pair) == 2 and last.kind == "figures")
    first = pair[0]
    if first.period != last.period and replace(first, period=last.period) == last:
        earlier, later = sorted(pair, key=lambda ask: days_of(ask.period or "", sentence.today).first)
        return replace(later, compare=earlier.period)
    require(replace(first, keep=last.keep) == last and len(first.keep) == len(last.keep) and first != last)
    return replace(last, kind="versus", keep=tuple(dict.fromkeys([*first.keep, *last.keep])), **_NO_ROWS)
