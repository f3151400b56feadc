"""Tells postage, fees and gift cards, which are sold as products and belong in no ranking of them."""

import re

from bot.shop.word_forms import words_of

# An English name ends in what the thing is, and a Russian one begins with it: a "postage stamp box" is a box.
_ENGLISH = re.compile(
    r"(?:\w+ ){0,3}(?:postage|shipping|fees?|commission|surcharge"
    r"|(?:bank|service|delivery|shipping) (?:charges?|costs?))"
    r"|(?:(?:next day|express|standard|local|home|courier|free) )?(?:carriage|delivery|freight)"
    r"|(?:shipping|postage) (?:and )?(?:handling|packing|packaging)"
    r"|(?:\w+ ){0,3}e?gift (?:card|voucher|certificate)(?: \d+)*"
    r"|tips?|gratuity|discount|manual|adjustment|adjust bad debt|rounding"
)
_RUSSIAN = re.compile(
    r"(?:(?:курьерская|экспресс|платная|услуг[аи](?: по)?|стоимость) )?доставк[аие](?: .*)?"
    r"|(?:комиссия|пересылка|почтовые расходы|сервисный сбор|чаевые|скидка|округление)(?: .*)?"
    r"|(?:электронн\w+ )?подарочн(?:ый сертификат|ая карта)(?: .*)?|сертификат (?:подарочный|на \d+)(?: .*)?"
)


def is_service(name: str) -> bool:
    words = " ".join(words_of(name))
    return bool(_ENGLISH.fullmatch(words) or _RUSSIAN.fullmatch(words))
