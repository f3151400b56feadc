"""Tells a kind of fee by its usual Russian or English name."""

import re

from bot.shop.stored import ExpenseKind, FeeKind
from bot.shop.word_forms import fold

# The first that matches wins: «Штраф за доставку» is a fine, and the wages of a courier are the owner's own.
_NAMES: dict[ExpenseKind, str] = {
    "expenses": r"аренд|зарплат|зп\b|оклад|налог|взнос|rent\b|salar|wage|payroll|tax",
    "fines": r"штраф|пени\b|пеня|неустойк|fines?\b|penalt"
    r"|операционн\w+ ошиб|индекса? ошибок|нерекомендованн|нарушени|опоздани|просрочк",
    "ads": r"реклам|продвижен|маркетинг|трафарет|буст|таргет|директ\b|оплата за клик|вывод в топ"
    r"|ads?\b|advert|marketing|promot|ppc\b|adwords",
    "storage": r"хранени|размещени\w (?:\w+ )?на склад|временное размещение|платное размещение|storage|warehousing",
    "logistics": r"логистик|доставк|перевозк|курьер|магистраль|последн\w+ мил|кросс-?докинг|обработка отправлени"
    r"|logistic|shipping|deliver|postage|freight|courier",
    "commission": r"комисси|эквайринг|вознаграждени|commission|acquiring|(?:marketplace|platform|selling|referral) fee",
    "other": r"удержани|приемк|прочие (?:сборы|комиссии|услуги площадки)|deduction|other fees?\b",
}
# A platform's charges that are known to be of no kind above.
_OTHER_CHARGES = re.compile(
    r"\b(?:утилизац|приемк|подписк|джем|premium|премиум|отзыв|кредит|за[ей]м|досрочн|гибкий график|рассрочк|упаковк"
    r"|маркировк|лояльност|баллы|звездн|страхован|(?:де)?компенсац|обработк\w (?:товар|брак)|вывоз|поверенн)"
)
# Profit already takes off the cost of what was sold, and net profit the estimated tax.
_COUNTED_ELSEWHERE = {
    "stock_bought": re.compile(
        r"(?:закуп|покупк|оплат)\w* (?:за )?(?:товар|парти)|^закуп(?:к[аи])?$|^товары?$|себестоимост"
        r"|^(?:оплата )?поставщик|cost of goods|^cogs$|inventory$|stock purchase"
    ),
    "tax_paid": re.compile(
        r"^(?:(?:уплата|оплата|аванс по|единый) )?налог\w{0,2}(?: за .*| [\d,.]+ ?%?)?$"
        r"|\b(?:а?усн|нпд|енп)\b|^(?:income )?tax(?:es)?$"
    ),
}


def counted_elsewhere(name: str) -> str | None:
    """`stock_bought` or `tax_paid`, for a payment that would come off the net profit twice."""
    if expense_kind(name) != "expenses":  # «Доставка закупки»
        return None
    return next((what for what, names in _COUNTED_ELSEWHERE.items() if names.search(fold(name))), None)


def expense_kind(name: str) -> ExpenseKind:
    """A name that is no kind of fee is one of the owner's own expenses."""
    folded = fold(name)
    return next((kind for kind, names in _NAMES.items() if re.search(rf"\b(?:{names})", folded)), "expenses")


def fee_kind(name: str) -> FeeKind | None:
    """Of a platform's charge. None where its name is not known, and it may be of any kind."""
    kind = expense_kind(name)
    if kind in ("expenses", "other"):
        return "other" if _OTHER_CHARGES.search(fold(name)) else None
    return kind


def is_usual_expense(name: str) -> bool:
    return any(re.match(names, fold(name)) for names in _NAMES.values())
