"""Asks which column counts, where two have a header fit for one field and no arithmetic chose between them."""

from statistics import median

from bot.files.meaning.samples import Sample, SampleColumn
from bot.files.refusals import Answer, Question, Unsettled

_IDEAS = {"quantity": {"quantity", "piece"}, "price": {"price"}, "amount": {"sum", "total", "revenue"}}
# A header with one of these is about something else than what the buyer took and paid.
_OF_OTHER_THINGS = {
    *("cost", "fee", "tax", "discount", "shipping", "profit", "percent", "rate", "gross", "retail", "stock", "store"),
    *("returned", "refunded", "cancelled", "logistics", "storage", "fines", "ads", "expense", "supplier", "customer"),
}


def check_for_rivals(sample: Sample) -> None:
    """«Цена» and «Цена по акции», «Заказано, шт» and «Выкуплено, шт»: what was paid for is the lesser of the two."""
    if sample.first_of("price", "net_price") and sample.first_of("amount", "gross"):
        return  # each row is checked as it is read
    for field in _IDEAS:
        taken = sample.fields.get(field)
        if taken is None or field in sample.given or "net_price" in sample.fields or _speaks_for_itself(taken, field):
            continue
        if rivals := [column for column in sample.free() if _is_a_rival(column, taken, field)]:
            answers = [taken.offered_as(field), *(_offered(rival, field) for rival in rivals)]
            topic = "quantity" if field == "quantity" else "money"
            raise Unsettled(sample.grid.name, Question(topic, answers, weighs_answers=True))


def _speaks_for_itself(column: SampleColumn, field: str) -> bool:
    return column.title == field or bool(column.guess.ideas & {"net", "sale", "revenue", "paid"})


def _is_a_rival(column: SampleColumn, taken: SampleColumn, field: str) -> bool:
    ideas = column.guess.ideas
    others = _OF_OTHER_THINGS - {"shipping"} if field == "quantity" else _OF_OTHER_THINGS
    if not ideas & _IDEAS[field] or ideas & others or not column.is_numeric:
        return False
    if field == "quantity" and ideas & {"price", "sum", "money"}:
        return False
    shares = [abs(own / theirs) for own, theirs in zip(column.numbers, taken.numbers, strict=True) if own and theirs]
    return any(share != 1 for share in shares) and 0.3 <= median(shares) <= 1


def _offered(rival: SampleColumn, field: str) -> Answer:
    """A lower price is one after a discount, so where it is left empty the first still holds."""
    return rival.offered_as("net_price" if field == "price" else field)
