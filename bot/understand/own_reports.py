"""Some metrics have a kind of their own, which says more than the bare figure: the tax comes with its base."""

from dataclasses import replace

from bot.ask import Ask
from bot.reports import check
from bot.shop.errors import ToolError
from bot.shop.stored import FEE_KINDS
from bot.understand.meanings import lead_of
from bot.understand.sentence import Sentence, require

FEES = ("fees", *FEE_KINDS)
_KIND_OF = {
    "stock": "stock",
    "reorder": "reorder",
    "on_the_way": "incoming",
    "tax": "tax",
    "expenses": "expenses",
    "discount_room": "lowest_price",
}
_METRIC_OF = {kind: metric for metric, kind in _KIND_OF.items()}
_FEE_OF = {"fees_share": "fees", "ad_share": "ads", "commission_rate": "commission"} | {
    f"{kind}_share": kind for kind in FEE_KINDS
}


def is_sound(ask: Ask) -> bool:
    try:
        check(ask)
    except ToolError:
        return False
    return True


def in_its_own_kind(ask: Ask, sentence: Sentence) -> Ask:
    """Where that kind takes all that the Ask says."""
    lead = _FEE_OF.get(lead_of(ask), lead_of(ask))
    if ask.kind == "fee_change":
        return replace(ask, metrics=(lead if ask.metrics else "fees",))
    if ask.kind == "charges" or (ask.kind == "why" and lead in (*FEES, "payout")):
        return _about_fees(ask, lead, sentence)
    if ask.kind != "figures" or len(ask.metrics) > 1:
        return ask
    if ask.kept("reason") and not ask.metrics:
        own = replace(ask, kind="charges", metrics=("fees",))
    elif lead in FEES and lead != "ads" and (ask.compare or (lead == "commission" and sentence.of("now"))):
        own = replace(ask, kind="fee_change", metrics=(lead,))
    elif lead == "payout" and (sentence.has_stem("провер", "свер") or "все ли" in " ".join(sentence.words)):
        own = replace(ask, kind="payout_check", metrics=())
    elif lead == "compensations":
        own = replace(ask, kind="charges")
    elif lead in _KIND_OF:
        own = replace(ask, kind=_KIND_OF[lead], metrics=(), order=None if lead == "reorder" else ask.order)
    else:
        return ask
    return own if is_sound(own) else ask


def as_figures(ask: Ask) -> Ask:
    """As it was asked, so that a follow-up may change its metric or its rows."""
    if ask.kind in _METRIC_OF:
        return replace(ask, kind="figures", metrics=(_METRIC_OF[ask.kind],))
    return replace(ask, metrics=("revenue",)) if ask.kind == "figures" and not ask.metrics else ask


def _about_fees(ask: Ask, lead: str, sentence: Sentence) -> Ask:
    """«Почему штраф» asks for its reason, and «почему выросла логистика» for its rate."""
    if lead == "payout":
        return replace(ask, kind="payout_check", metrics=())
    if ask.kind == "why" and (sentence.of("trend") or ask.compare):
        return replace(ask, kind="fee_change", metrics=(lead,))
    require(not ask.metrics or lead in (*FEES, "compensations"))
    # The noun is the name of Wildberries' column of other deductions. «Всё, что удержали» is all the fees.
    is_the_column = (
        lead == "fees"
        and sentence.has_stem("удержани", "deduction")
        and not (sentence.of("every") or sentence.has("площадок"))
    )
    return replace(ask, kind="charges", metrics=("other",) if is_the_column else (lead if ask.metrics else "fees",))
