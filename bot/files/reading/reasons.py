"""A charge's reason is the platform's own words, less what differs from one charge to the next."""

import re

_DAY = r"(?:\d\d?\.\d\d(?:\.\d{2,4})?|\d{4}-\d\d-\d\d)(?:[ T]\d\d:\d\d[\d:.]*Z?)?(?: ?г\b\.?)?"
_NAMED_NUMBER = r"(?:\b(?:по )?(?:документ|док|акт|упд|сч[её]т|счф|договор|заявк|id|шк|srid)[а-я]{0,2}\b\.?)"
_PARTICULARS = re.compile(
    rf"(?:{_NAMED_NUMBER} ?)?(?:[№#]|\bno?\b\.?) ?:? ?[\w/.-]*\d[\w/-]*"  # «документ №31»
    rf"|{_NAMED_NUMBER}:? ?[\w/-]*\d[\w/-]*"
    rf"|(?:\b(?:за период |за |от |с |по |до )+|[-–] ?)?(?<![\w.]){_DAY}(?![\w%])"
    r"|\b(?=[\w-]*\d{5}|(?:[a-z_-]*\d){5})[\w-]+",  # a bare number or code
    re.I,
)
_LEFT_OVER = re.compile(r"\(\W*\)|[\s,;:.–-]+(?=[,;:)]|$)|^[\s,;:.–-]+")


def without_documents(reason: str) -> str:
    shortened = _PARTICULARS.sub("", reason)
    if shortened == reason:
        return reason
    return " ".join(_LEFT_OVER.sub("", _LEFT_OVER.sub("", shortened)).split())
