"""The same words ask for a list, a single figure or a duel, as the question names no thing, one or two."""

from dataclasses import replace

from bot.ask import Ask, Name
from bot.query.metrics import METRICS, is_about_stock
from bot.query.query import Direction
from bot.shop.period import WEEKDAYS
from bot.shop.stored import FEE_KINDS
from bot.understand.meanings import IN_STOCK, SOMETHING, lead_of
from bot.understand.scope import is_several, listed_dimension
from bot.understand.sentence import MODELS, TRAITS, Sentence, require
from bot.understand.subject import COUNTED_IN_UNITS

USUAL_TOP = 5
_OF_EACH_PRODUCT = ("stock_days", "discount_room", "unit_cost")
_USUAL_ORDER: dict[str, Direction] = {"stock_days": "bottom", "discount_room": "top"}
# «Доля комиссии озона» may be of Ozon's revenue, or of all commissions.
_HAVE_NO_CLEAR_WHOLE = ("fees", *FEE_KINDS, "cost", "tax")
_AVERAGES = {
    ("revenue", "order"): "average_order",
    ("revenue", "unit"): "average_price",
    ("profit", "unit"): "unit_profit",
    ("cost", "unit"): "unit_cost",
}


def with_fitting_rows(ask: Ask, sentence: Sentence) -> Ask:
    if ask.kind == "unit_economics" and not _names_goods(ask):
        return replace(ask, kind="figures", metrics=("unit_profit",), by=("product",), order="top")
    if ask.kind == "full_profit" and not _names_goods(ask):
        return replace(ask, by=("product",))
    if ask.kind not in ("figures", "versus"):
        return ask
    ask = _with_named_average(_with_all_weekdays_as_rows(ask))
    ask = _with_unsaid_rows(ask, sentence)
    has_sides = ask.by == ("channel",) or listed_dimension(ask.keep)
    if has_sides and sentence.has_stem("выгодн") and not sentence.of("metric"):
        ask = replace(ask, metrics=("margin", "profit"))  # the largest profit is only that of the largest side
    if _is_a_duel(ask, sentence):
        metrics = _metrics_of_a_duel(ask, sentence)
        return replace(ask, kind="versus", metrics=metrics, by=(), order=None, compare=None, limit=None)
    # «Пледы или посуда» are two questions, and «какая площадка лучше» is a list.
    require(ask.kind != "versus" or ask.by or {name.dimension for name in ask.keep} >= {*MODELS})
    ask = replace(ask, kind="figures")
    if ask.metrics == ("cost",) and ask.kept("product") and not sentence.of("period", "hint", "together"):
        ask = replace(ask, metrics=("unit_cost",))  # «себестоимость пледа»
    if is_about_stock(lead_of(ask)) and ask.by in (("size",), ("colour",)) and (ask.order or ask.where):
        ask = replace(ask, by=("variant",))  # a size runs low in one model, whatever the others have
    if _compares_its_members(ask, sentence):
        ask = replace(ask, by=("product",), compare=None)
    if not ask.metrics and not COUNTED_IN_UNITS.isdisjoint(ask.by):
        ask = replace(ask, metrics=("units",))
    return _without_a_lone_row(_with_a_row_for_each_product(ask, sentence), sentence)


def with_share(ask: Ask) -> Ask:
    if ask.share_of != SOMETHING:
        return ask
    metric, names = METRICS[lead_of(ask)], (*ask.keep, *ask.leave_out)
    if metric.unit == "percent" or ask.compare or ask.by_change:
        return replace(ask, share_of=None)
    require(metric.adds_up)
    if ask.by and ask.order:
        return replace(ask, share_of=ask.by[0], limit=ask.limit or USUAL_TOP)
    if ask.by:
        return replace(ask, share_of=None)  # each row has its share as it is
    require(names and lead_of(ask) not in _HAVE_NO_CLEAR_WHOLE)
    traits = [name for name in names if name.dimension in ("size", "colour")]  # «доля черных пальто» is among coats
    return replace(ask, share_of=(traits or names)[0].dimension)


def with_rows_for_names(ask: Ask, sentence: Sentence) -> Ask:
    """A sum of several names comes with its parts, and so does each month of «озон и вб по месяцам»."""
    dimension = listed_dimension(ask.keep)
    if ask.kind != "figures" or ask.share_of or ask.compare or ask.per or ask.order or dimension == "weekday":
        return ask
    if not ask.by:
        several = (name.dimension for name in ask.keep if is_several(name, sentence.catalogue))
        dimension = dimension or next(several, None)
        return replace(ask, by=(dimension,)) if dimension else ask
    is_a_series = ask.by in (("week",), ("month",)) and not sentence.of("together")
    return replace(ask, by=(dimension, *ask.by)) if dimension and is_a_series else ask


def without_rows_for_names(ask: Ask) -> Ask:
    """As it was asked, before `with_rows_for_names`."""
    are_added = ask.by and ask.kept(ask.by[0]) and not ask.order and ask.by[1:] in ((), ("week",), ("month",))
    return replace(ask, by=ask.by[1:]) if are_added else ask


def each_apart(ask: Ask, sentence: Sentence) -> list[Ask]:
    """«Пледы и посуда» are two questions, where «пледы из текстиля» is one."""
    goods = [name for name in ask.keep if name.dimension in MODELS]
    if len({name.dimension for name in goods}) < 2 or not sentence.of("joiner", "or", "compare"):
        return [ask]
    require(not sentence.of("together"))
    others = [name for name in ask.keep if name not in goods]
    return [replace(ask, keep=(one, *others)) for one in goods]


def with_places(ask: Ask, sentence: Sentence) -> Ask:
    """A town in a question about stock is a warehouse."""
    of_stock = {is_about_stock(name) for name in ask.metrics}
    require(len(of_stock) <= 1 or not sentence.of("period"))  # stock is of today, whatever the other's period
    if not is_about_stock(lead_of(ask)) and ask.kind not in ("sold_out", "transfer"):
        require("place" not in ask.by)
        return ask
    keep = (
        Name("place", name.value)
        if name.dimension == "region" and sentence.catalogue.find("place", name.value)
        else name
        for name in ask.keep
    )
    ask = replace(ask, keep=tuple(keep))
    if ask.kind == "transfer":  # it is from the owner's own store as it is
        own = sentence.catalogue.find("place", "мой склад")
        keep = (name for name in ask.keep if name.dimension != "place" or sentence.catalogue.find(*name) != own)
        ask = replace(ask, keep=tuple(keep))
    known = {*MODELS, *TRAITS, "variant", "channel", "place"}
    require({*ask.by, *(name.dimension for name in (*ask.keep, *ask.leave_out))} <= known)
    return ask


def _with_unsaid_rows(ask: Ask, sentence: Sentence) -> Ask:
    """«Заказы файлом» are no file with their number, and «декор подробнее» lists its products."""
    if ask.metrics == ("orders",) and ask.by == ("order",):
        return replace(ask, metrics=("sales",))
    names_them = any(sentence.text_of(mark) in ("заказы", "orders") for mark in sentence.of("metric"))
    if ask.metrics == ("orders",) and names_them and ask.as_file and not ask.by:
        return replace(ask, metrics=("sales",), by=("order",))
    is_of_a_group = any(name.dimension in ("category", "brand") for name in ask.keep)
    is_unsaid = ask.by in ((), ("category",), ("brand",)) and not sentence.of("split", "level")
    return (
        replace(ask, by=("product",))
        if is_of_a_group and is_unsaid and "breakdown" in sentence.values("filler")
        else ask
    )


def _names_goods(ask: Ask) -> bool:
    return any(name.dimension in (*MODELS, "variant") for name in ask.keep)


def _compares_its_members(ask: Ask, sentence: Sentence) -> bool:
    """«Сравни платья»."""
    goods = [mark for mark in sentence.of(*MODELS) if sentence.word_before(mark) in ("сравни", "compare")]
    is_a_group = goods and (goods[0].kind == "category" or is_several(Name(*goods[0][:2]), sentence.catalogue))
    return (
        bool(is_a_group)
        and ask.compare == "previous"
        and not ask.by
        and not (sentence.of("with") or sentence.of("period")[1:])
    )


def _with_all_weekdays_as_rows(ask: Ask) -> Ask:
    """«Будни или выходные»."""
    if len(ask.kept("weekday")) < len(WEEKDAYS):
        return ask
    keep = tuple(name for name in ask.keep if name.dimension != "weekday")
    return replace(ask, kind="figures", keep=keep, by=("weekday",), order=None, compare=None, per=None)


def _with_named_average(ask: Ask) -> Ask:
    if not ask.per:
        return ask
    lead = lead_of(ask)
    if named := _AVERAGES.get((lead, ask.per)):
        require(len(ask.metrics) <= 1)
        return replace(ask, metrics=(named,), per=None)
    if any(named == lead and per == ask.per for (_, per), named in _AVERAGES.items()):
        return replace(ask, per=None)  # «средний чек на заказ»
    require(f"{lead}_per_{ask.per}" in METRICS)
    return ask


def _with_a_row_for_each_product(ask: Ask, sentence: Sentence) -> Ask:
    lead = lead_of(ask)
    if ask.by or not (lead in _OF_EACH_PRODUCT or (is_about_stock(lead) and (ask.order or sentence.of("sign")))):
        return ask
    if lead == "discount_room" and (_names_goods(ask) or not sentence.of("what", "level", "sign", "split")):
        return replace(ask, order=None)  # the deepest discount is one figure, and not that of the best product
    return replace(ask, by=("product",), order=ask.order or _USUAL_ORDER.get(lead))


def _without_a_lone_row(ask: Ask, sentence: Sentence) -> Ask:
    """A list of the one thing that is named is that thing's figure."""
    named = [name for name in ask.keep if (name.dimension,) == ask.by]
    if len(named) != 1 or is_several(named[0], sentence.catalogue):
        return ask
    if ask.by != ("product",):
        return ask if sentence.of("split") else replace(ask, by=(), order=None, by_change=False)
    if IN_STOCK in ask.where:
        return ask
    require(not sentence.of("rank") or is_about_stock(lead_of(ask)) or lead_of(ask) in _OF_EACH_PRODUCT)
    return replace(ask, by=(), order=None, by_change=False, where=(), limit=None)


def _metrics_of_a_duel(ask: Ask, sentence: Sentence) -> tuple[str, ...]:
    """«Каких кружек продали больше» counts them, where «кто принёс больше денег» does not."""
    counts = sentence.of("product", "size", "colour") and sentence.has("больше", "чаще", "меньше", "more")
    is_in_money = sentence.of("metric", "currency") or {"money", "earned", "brought"} & {*sentence.values("hint")}
    return ("units", "revenue") if counts and not is_in_money and lead_of(ask) == "revenue" else ask.metrics


def _is_a_duel(ask: Ask, sentence: Sentence) -> bool:
    dimension = listed_dimension(ask.keep)
    if dimension in (None, "weekday") or ask.share_of or ask.where or not {*ask.by} <= {dimension, "product"}:
        return False
    if ask.by_change or is_about_stock(lead_of(ask)):
        return False
    compares_them = ask.compare == "previous" and len(sentence.of("period")) < 2
    if ask.kind == "versus" or sentence.of("or") or compares_them:
        return True
    return ask.by == (dimension,) and not sentence.of("together")
