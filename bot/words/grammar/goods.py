"""Questions about the goods themselves: prices and baskets, stock, views and carts."""

from bot.words.grammar.context import Context, calls
from bot.words.grammar.reading import Reading, require
from bot.words.lexicon import Mark
from bot.words.plan import Plan


def basket(context: Context) -> Plan:
    question = context.question
    if context.is_bare and context.earlier.focus == ("stock",) and not question.of("number"):
        return stock(context)
    require(set(question.values("metric")) <= {"price", "units"} and set(question.values("hint")) <= {"money"})
    require(
        question.holds_only(
            "metric", "hint", "product", "number", "times", "minus", "level", "now", "unknown", "addition"
        )
    )
    if unknown := question.of("unknown"):
        # «Цена товара C» plainly asks for a code, and "no such product" is its answer.
        require(len(unknown) == 1 and question.of("level") and not question.of("product", "number"))
        require(unknown[0].value.isascii() and len(unknown[0].value) <= 2)
        return Plan(calls("lookup_price", [{"sku": unknown[0].value.upper()}]), ("price",))
    lines = _lines(context)
    if question.of("addition"):
        require(question.of("product") and context.earlier_call.name in ("total", "lookup_price"))
        given = context.earlier_call.arguments
        lines = [*(given.get("lines") or [{"sku": given["sku"], "qty": 1}]), *lines]
    if len(lines) == 1 and not question.of("number"):
        return Plan(calls("lookup_price", [{"sku": lines[0]["sku"]}]), ("price",))
    return Plan(calls("total", [{"lines": lines}]))


def _lines(context: Context) -> list[dict[str, object]]:
    question = context.question
    if not question.of("product"):
        require(not {"еще", "more", "another"} & set(question.words))
        given = context.earlier_call.arguments if context.continues or question.of("number") else {}
        before = given.get("lines") or [{"sku": given.get("sku") or given.get("product")}]
        require(len(before) == 1 and before[0]["sku"] and len(question.of("number")) <= 1)
        return [{"sku": before[0]["sku"], "qty": _quantity(question, question.of("number"))}]
    # «А ещё две лампы» and «а с лампой» may or may not build on the earlier basket.
    adds = {"еще", "плюс", "с", "plus", "more", "another", "with", "also"} & set(question.words[:4])
    require(question.of("addition") or not (adds and context.earlier_call.name in ("total", "lookup_price")))
    groups: list[list[Mark]] = [[]]
    for mark in question.of("product", "number", "joiner"):
        kinds = [earlier.kind for earlier in groups[-1]]
        if mark.kind == "joiner" or sorted(kinds) == ["number", "product"]:
            groups.append([])
        if mark.kind != "joiner":
            groups[-1].append(mark)
    lines: list[dict[str, object]] = []
    for group in filter(None, groups):
        require([mark.kind for mark in group].count("product") == 1)
        if [mark.kind for mark in group] == ["product", "number"]:
            require(question.of("times") or "units" in question.values("metric"))
        sku = next(mark.value for mark in group if mark.kind == "product")
        lines.append({"sku": sku, "qty": _quantity(question, [mark for mark in group if mark.kind == "number"])})
    return lines


def _quantity(question: Reading, numbers: list[Mark]) -> int:
    if not numbers:
        return 1
    before = question.word_before(numbers[0])
    # «по две» means "of each", and «по 300» is a price.
    require(
        len(numbers) == 1 and before not in ("по", "at", ".", "/") and not {"руб", "рублей", "₽"} & set(question.words)
    )
    is_sign = before == "-" and not any(mark.end == numbers[0].start - 1 for mark in question.of("product"))
    return int(numbers[0].value) * (-1 if is_sign or before in ("минус", "minus", "−") else 1)


def stock(context: Context) -> Plan:
    question = context.question
    require(set(question.values("metric")) <= {"stock", "units"} and not question.of("hint"))
    kept = None if question.of("what", "level", "category", "rank") else context.kept_product
    if skus := question.values("product") or ([kept] if kept else []):
        require(
            question.holds_only("metric", "product", "level", "now") and question.are_listed(question.of("product"))
        )
        return Plan(calls("lookup_price", [{"sku": sku} for sku in skus]), ("stock",))
    require(question.holds_only("metric", "rank", "level", "category", "now") and not question.of("how_many"))
    require(set(question.values("rank")) <= {"running_out"} and "category" not in question.values("level"))
    given = {"period": "month", "by": "stock_days", "direction": "bottom", "category": question.one("category")}
    return Plan(calls("rank_products", [given]))


def interest(context: Context) -> Plan:
    question = context.question
    marks = [mark for mark in question.of("metric") if mark.value != "units"]
    focus = tuple(dict.fromkeys(mark.value for mark in marks)) or context.earlier.focus
    require(set(focus) <= {"views", "carts", "interest"})
    require(len(focus) < 2 or not marks or question.are_listed([marks[0], marks[-1]]))
    require(question.holds_only("metric", "hint", "period", "product", "level", "rank"))
    require(set(question.values("hint")) <= {"sales"} and "category" not in question.values("level"))
    require(not context.kept("category") or question.of("product"))
    subjects = context.filters(("product",))
    if question.of("rank"):
        # The report lists products by their views, from the top.
        require(set(question.values("rank")) <= {"top", "most", "often", "very"} and focus == ("views",))
        require(not question.of("product"))
        subjects = [{}]
    variants = [{"period": period, **subject} for period in context.periods() for subject in subjects]
    return Plan(calls("get_product_interest", variants), focus)
