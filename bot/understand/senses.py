"""Marks whose sense depends on the words around them."""

import re

from bot.query.metrics import METRICS
from bot.shop.stored import FEE_KINDS
from bot.understand.breakdowns import COUNTED_UNITS, UNITS_AS_ROWS
from bot.understand.periods import days_in
from bot.understand.sentence import MODELS, NAMES, Sentence
from bot.understand.unknown_words import FILTERING_WORDS
from bot.words.lexicon import Mark
from bot.words.period_phrases import find_periods

_COMPARATIVES = (
    "лучше", "хуже", "больше", "меньше", "выше", "ниже", "сильнее", "слабее", "better", "worse", "more", "less",
)  # fmt: skip
_COMMANDS = ("refund", "return", "cancel")  # before an order, these are verbs and no metrics
_LENGTH = re.compile(
    r"\d+ (?:дн|нед|мес|day|week|month)|мес|недел|год|квартал|пол|дв|тр|пят[иь]|(?:a )?(?:week|month|year)"
)
_FEES_AND_RATES = ("fees", *FEE_KINDS, "commission_rate")
_FIRST_DAYS = 15
_LAST_ROW = 5
_INTO_ROWS = {"дни": "day", "недели": "week", "месяцы": "month"}
_WEEK_BY_NUMBER = re.compile(r"(?!1 )\d+ недел[юяе]")


def in_context(mark: Mark, sentence: Sentence) -> Mark:
    match mark.kind:
        case _ if mark.start == 0 and sentence.text_of(mark) in _COMMANDS and "order" in sentence.words:
            return mark._replace(kind="topic", value="change_request")
        case "number" | "word" if per := _counted_singly(mark, sentence):
            return mark._replace(kind="per", value=per)
        case "metric" if mark.value == "orders" and _counted_singly(sentence.before(mark, ()), sentence):
            return mark._replace(kind="filler")
        case "metric" if sentence.text_of(mark) == "скидку" and sentence.words[0].startswith(("сделай", "поставь")):
            return mark._replace(kind="topic", value="change_request")
        case "topic" if mark.value == "changes" and not _asks_for_the_news(sentence):
            is_a_comparison = sentence.text_of(mark).endswith(("лось", "changed")) and "случ" not in sentence.text_of(
                mark
            )
            return mark._replace(kind="compare", value="any") if is_a_comparison else _as_a_word(mark, sentence)
        case "period" | "word" | "level" if _is_split_into(mark, sentence):
            return mark._replace(kind="split", value=_INTO_ROWS[sentence.text_of(mark)])
        case "sign" | "rank" | "word" if _sets_against_a_period(mark, sentence):
            return mark._replace(kind="compare", value="than")
        case "sign" | "word" if _is_more_of_a_metric(mark, sentence):
            return mark._replace(kind="filler") if mark.value != "чем" else mark._replace(kind="compare", value="than")
        case "percent" | "share" if (
            sentence.word_before(mark) == "сколько" and sentence.of("trend", "compare") and sentence.has("на")
        ):
            return mark._replace(kind="filler")  # «на сколько процентов упала»
        case "word" if _is_the_one_before(mark, sentence):
            return mark._replace(kind="compare", value="any")
        case "level" if mark.value == "hour" and sentence.word_before(mark).startswith(
            ("за", "последн", "last", "past")
        ):
            return mark._replace(kind="period", value="")  # no period is shorter than a day
        case "period" | "word" if _is_a_ranked_unit(mark, sentence):
            return mark._replace(kind="level", value=COUNTED_UNITS[sentence.text_of(mark)])
        case "period":
            return _period_in_context(mark, sentence)
        case "sign":
            return _sign_in_context(mark, sentence)
        case "percent" if "number" not in (sentence.before(mark, ()).kind, sentence.after(mark, ()).kind):
            return mark._replace(kind="share")
        case "currency" if "number" not in (sentence.before(mark, ()).kind, sentence.after(mark, ()).kind):
            return mark._replace(kind="hint", value="money")
        case "spending" if sentence.text_of(mark) in ("расходы", "expenses") and _is_alone(
            mark, sentence, "period", "split", "what"
        ):
            return mark._replace(kind="metric", value="expenses")
        case "ordinal" if _is_a_bare_date(mark, sentence):
            return mark._replace(kind="period", value=next(find_periods([mark.value, "числа"], sentence.today)).value)
        case "ordinal" if _points_at_a_row(mark, sentence):
            return mark._replace(kind="pronoun")
        case "ordinal":
            return _as_a_word(mark, sentence)
        case "rank" if _is_praise(mark, sentence):
            return mark._replace(kind="thanks", value="")  # «ты лучший»
        case "per" if mark.value == "order" and _is_made_to_order(mark, sentence):
            return _as_a_word(mark, sentence)
        case "filler" if mark.value == "person" and sentence.word_before(mark) in FILTERING_WORDS:
            return _as_a_word(mark, sentence)
        case "number" if mark.value == "0" and sentence.word_before(mark) in ("в", "до", "to"):
            return _as_a_word(mark, sentence)  # «выйти в ноль»
        case "level" if sentence.text_of(mark) == "размер" and _is_how_large(mark, sentence):
            return mark._replace(kind="filler")
        case "drop" if sentence.has_stem("ассортимент", "витрин", "каталог", "линейк", "матриц"):
            return _as_a_word(mark, sentence)  # from the shop, and not from the sum
        case "topic" if mark.value == "fee_change" and {*sentence.values("metric")}.isdisjoint(_FEES_AND_RATES):
            return _as_a_word(mark, sentence)
        case "topic" if (
            mark.value == "attention" and "не так" in sentence.text_of(mark) and sentence.of("metric", *MODELS)
        ):
            return mark._replace(value="why")
        case "what" if sentence.words[-1 - sentence.has("?")] == "for" and {*sentence.values("metric")} & {*FEE_KINDS}:
            return mark._replace(kind="topic", value="charges")  # "what was that fine for?"
        case "number" if sentence.text_of(mark).startswith("пар") and sentence.before(mark, ()).kind == "number":
            return mark._replace(kind="filler")  # «две пары»
        case "metric" if sentence.text_of(mark) == "штук" and _is_a_rough_count(mark, sentence):
            return mark._replace(kind="filler")
        case "word" if (
            mark.value in ("где", "where") and sentence.of("number") and sentence.after(mark, ()).kind == "sign"
        ):
            return mark._replace(kind="filler")
        case "topic" if (
            sentence.text_of(mark) == "выйдет" and sentence.of("metric", "hint") and not sentence.of("product")
        ):
            return mark._replace(kind="filler") if sentence.is_follow_up else mark
        case "hint" if mark.value == "sales" and _is_listed_with_a_metric(mark, sentence):
            return mark._replace(kind="metric", value="revenue")
        case "word" if (
            mark.value == "к" and sentence.after(mark, ()).kind == "period" and _is_all_it_says(mark, sentence)
        ):
            return mark._replace(kind="compare", value="than")  # «к прошлому вторнику это как»
        case "rank" if sentence.text_of(mark).startswith("рейтинг") and (
            sentence.of("trend") or "day" in sentence.values("split")
        ):
            return _as_a_word(mark, sentence)  # the buyers' stars
        case "topic" if sentence.text_of(mark).startswith("раскупил") and sentence.of("how_many"):
            return mark._replace(kind="hint", value="sold")
        case "category" if _describes_a_product(mark, sentence):
            return mark._replace(kind="filler")
        case "split" if sentence.text_of(mark).startswith("динамик") and sentence.of("compare"):
            return mark._replace(kind="filler")
        case "word" if (
            mark.value in ("мало", "много")
            and sentence.values("topic") == ["why"]
            and sentence.after(mark, ()).kind == "metric"
        ):
            return mark._replace(kind="filler")
        case "address":
            return mark._replace(kind="filler")
    return mark


def _is_listed_with_a_metric(mark: Mark, sentence: Sentence) -> bool:
    """«Продажи и остаток» asks for both."""
    ties = ((step, step(mark, ())) for step in (sentence.before, sentence.after))
    others = (step(tie, ()) for step, tie in ties if sentence.text_of(tie) in ("и", "and"))
    is_a_subject = (
        sentence.text_of(mark) in ("продажи", "продажам", "sales") and sentence.before(mark, ()).kind != "metric"
    )
    return is_a_subject and any(one.kind == "metric" and one.value not in ("revenue", "units") for one in others)


def _is_all_it_says(tie: Mark, sentence: Sentence) -> bool:
    said = [mark for mark in sentence.marks if mark.kind not in ("filler", "joiner")]
    return said == [tie, sentence.after(tie, ())]


def _describes_a_product(category: Mark, sentence: Sentence) -> bool:
    """«Детские сапоги», where all the boots are in «Детское»."""
    catalogue = sentence.catalogue
    beside = [one for one in (sentence.before(category, ()), sentence.after(category, ())) if one.kind == "product"]
    products = [catalogue.products[key] for one in beside for key in catalogue.find("product", one.value, every=True)]
    return bool(products) and {one.category for one in products} == {*catalogue.find("category", category.value)}


def _is_a_rough_count(mark: Mark, sentence: Sentence) -> bool:
    """«Штук пять самых лучших»."""
    is_before_it = sentence.after(mark, ()).kind == "number" and sentence.before(mark, ()).kind != "number"
    return is_before_it and bool(sentence.of("rank"))


def _asks_for_the_news(sentence: Sentence) -> bool:
    """The watches look at the last week as it is."""
    return not sentence.of("metric", "hint", *MODELS) and {*sentence.values("period")} <= {"week"}


def _is_praise(rank: Mark, sentence: Sentence) -> bool:
    said_before = [
        word for word in sentence.words[: rank.start] if word not in ("просто", "у", "меня", "ну", "же", "the")
    ]
    return said_before[-1:] in (["ты"], ["вы"]) or said_before[-2:] == ["you", "are"]


def _is_how_large(mark: Mark, sentence: Sentence) -> bool:
    """«Размер штрафа» is no size of goods, though «какой размер возвращают» is."""
    after = sentence.after(mark, ())
    is_a_genitive = sentence.word_after(mark).endswith(("а", "и", "ы", "ов", "ий", "ой", "его", "ок"))
    return after.kind == "metric" and is_a_genitive and not sentence.word_after(mark).endswith(("ли", "ла"))


def _is_split_into(mark: Mark, sentence: Sentence) -> bool:
    """«С разбивкой на недели»."""
    says_so = sentence.has_stem("разби", "разбе", "разлож", "раздел", "подел", "раскид")
    return says_so and sentence.word_before(mark) == "на" and sentence.text_of(mark) in _INTO_ROWS


def _is_made_to_order(mark: Mark, sentence: Sentence) -> bool:
    """«Логистика на заказ» is an average, and «пледы на заказ» is not."""
    is_after_a_sum = any(one.end <= mark.start for one in sentence.of("metric"))
    return sentence.text_of(mark) == "на заказ" and not is_after_a_sum and bool(sentence.before(mark).kind)


def _counted_singly(mark: Mark, sentence: Sentence) -> str | None:
    """«Прибыль с одной куртки» is for a unit, and «во что обходится один заказ по логистике» for an order."""
    word, noun = sentence.text_of(mark), sentence.after(mark, ("hint",))
    is_one = word.startswith("од") or word in ("one", "each", "каждой", "каждую", "каждого")
    sums = [one for one in sentence.of("metric") if one != noun and METRICS[one.value].unit == "money"]
    if (
        not is_one
        or not (sums or "earned" in sentence.values("hint"))
        or sentence.word_before(mark) in ("по", "хоть", "ни")
    ):
        return None
    return "unit" if noun.kind in MODELS else "order" if noun.value == "orders" else None


def _is_a_ranked_unit(mark: Mark, sentence: Sentence) -> bool:
    """«Три лучших недели» ranks weeks, where «хит недели» and «топ 5 недели» rank the week's products."""
    word = sentence.text_of(mark)
    if word not in COUNTED_UNITS:
        return False
    if sentence.before(mark, ()).kind == "how_many" and sentence.of("sign") and not sentence.of("topic"):
        return True  # «сколько дней выручка была выше»
    sentence = sentence.only([one for one in sentence.marks if one.value != "-"])
    rank = sentence.before(mark, ("number",))
    if mark.start == 0:
        return sentence.words[1:2] == [":"]  # as an offer has it: «Недели: топ-5»
    counts = [one.value for one in (sentence.before(mark, ()), sentence.before(rank, ())) if one.kind == "number"]
    return rank.kind == "rank" and (word.endswith(("й", "ь", "в")) or not {"2", "3", "4"}.isdisjoint(counts))


def _sets_against_a_period(mark: Mark, sentence: Sentence) -> bool:
    """«Лучше ноября» and «больше, чем в ноябре», but not «больше месяца» or «что лучше в ноябре»."""
    if sentence.words[mark.start] not in _COMPARATIVES:
        return False
    if _is_the_one_before(sentence.after(mark, ()), sentence):
        return True
    period = next((other for other in sentence.of("period") if other.start >= mark.end), None)
    if period is None or _LENGTH.match(sentence.text_of(period)) or _is_a_count_of_days(period, sentence):
        return False
    between = sentence.words[mark.start + 1 : period.start]
    is_genitive = not between and sentence.words[period.start].endswith(("я", "а", "го", "ой"))
    says_than = not {"чем", "than"}.isdisjoint(between[:2]) and len(between) <= 4
    return says_than or (is_genitive and sentence.words[period.start] not in ("сегодня", "вчера"))


def _is_more_of_a_metric(mark: Mark, sentence: Sentence) -> bool:
    """Either end of «больше заказов, чем в октябре»."""
    for metric in sentence.of("metric", "hint"):
        more, than = sentence.before(metric, ()), sentence.after(metric, ("joiner",))
        is_a_comparison = sentence.text_of(more) in _COMPARATIVES and sentence.text_of(than) == "чем"
        if is_a_comparison and mark in (more, than) and sentence.after(than).kind == "period":
            return True
    return False


def _is_a_count_of_days(period: Mark, sentence: Sentence) -> bool:
    return sentence.word_before(period) in ("на", "for") and days_in(period, sentence) is not None


def _is_the_one_before(mark: Mark, sentence: Sentence) -> bool:
    """«Эта неделя против прошлой» leaves the second unit out."""
    is_last = mark.kind == "word" and sentence.after(mark).kind not in ("word", "period")
    ties = (*_COMPARATIVES, "с", "к", "от")
    is_tied = sentence.before(mark, ()).kind == "compare" or sentence.word_before(mark) in ties
    periods = [sentence.text_of(period) for period in sentence.of("period")]
    if not is_last or not is_tied or len(periods) != 1:
        return False
    return mark.value.startswith(("позапрошл", "предыдущ") if "прошл" in periods[0] else ("прошл", "предыдущ"))


def _is_alone(mark: Mark, sentence: Sentence, *but_for: str) -> bool:
    return all(other == mark or other.kind in ("filler", *but_for) for other in sentence.marks)


def _is_a_bare_date(mark: Mark, sentence: Sentence) -> bool:
    """«14го» is the latest such day, but «до 20го» looks ahead."""
    is_alone = not sentence.of("period") and sentence.word_before(mark) not in ("до", "к", "с", "со", "после")
    return is_alone and re.fullmatch(r"\d\d?(?: - )?го", sentence.text_of(mark)) is not None


def _points_at_a_row(mark: Mark, sentence: Sentence) -> bool:
    """«А у второго какая маржа»."""
    has_a_noun = (
        sentence.after(mark, ()).kind in ("word", "period", "number", *NAMES)
        or sentence.after(mark, ()).value == "orders"
    )
    return (
        sentence.text_of(mark).isalpha() and int(mark.value) <= _LAST_ROW and not (has_a_noun or sentence.of("period"))
    )


def _as_a_word(mark: Mark, sentence: Sentence) -> Mark:
    return mark._replace(kind="word", value=sentence.text_of(mark))


def _period_in_context(mark: Mark, sentence: Sentence) -> Mark:
    word, before = sentence.text_of(mark), sentence.before(mark, ())
    if before.value == "summary" and word in ("года", "месяца"):  # «итоги года» are a calendar year's
        is_just_over = sentence.today.day <= _FIRST_DAYS and (word == "месяца" or sentence.today.month == 1)
        return mark._replace(value=f"{'last' if is_just_over else 'this'}_{mark.value}")
    if word == "все время" and sentence.word_before(mark) != "за" and sentence.after(mark, ()).kind == "word":
        return mark._replace(kind="filler")  # «они всё время едут обратно»
    if _WEEK_BY_NUMBER.fullmatch(word):
        return mark._replace(value="")  # the fiftieth week is not fifty weeks
    if word in UNITS_AS_ROWS and sentence.word_before(mark) not in ("за", "на", "for", "a", "the", "past"):
        asks_which = before.kind in ("rank", "what") or sentence.word_before(mark) in ("какой", "какая")
        if asks_which or word in ("день", "day"):
            return mark._replace(kind="level", value=UNITS_AS_ROWS[word])
    # Three letters among unknown words are as likely anything else as a month or a weekday cut short.
    is_stray = len(word) <= 3 and before.kind == "word" and _is_alone(mark, sentence, "word")
    return _as_a_word(mark, sentence) if is_stray else mark


def _sign_in_context(mark: Mark, sentence: Sentence) -> Mark:
    """«Больше» is a threshold only before a number or a length of time."""
    word, after = sentence.text_of(mark), sentence.after(mark, ())
    if sentence.after(mark, ("filler", "currency")).kind not in ("number", "period"):
        return _as_a_word(mark, sentence)
    if after.kind != "period" or sentence.words[after.start].isdecimal():
        return mark
    if word == "over":
        return mark._replace(kind="filler")
    is_a_length = after.value in ("week", "month", "quarter", "year") or ".." in after.value
    return mark if is_a_length and word not in ("от", "до") else _as_a_word(mark, sentence)
