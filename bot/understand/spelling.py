"""Mends a question before it is read: the wrong keyboard layout, and one slip in a word that the examples know."""

from functools import cache, lru_cache

from bot.understand.bank import stem_of, times_seen, word_counts
from bot.words.lexicon import lexicon

SHORTEST_MENDED = 5  # of the right word; a slip may leave a letter out
_SEEN_AS_A_SLIP, _FAR_COMMONER = 12, 40
_COMMON, _LONGEST_WORD = 10, 30
_KEYBOARD = ("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю")
_RUSSIAN_KEYS = str.maketrans("qwertyuiop[]asdfghjkl;'zxcvbnm,.", "йцукенгшщзхъфывапролджэячсмитьбю")


def in_the_right_layout(question: str) -> str:
    """«Ghjlf;b» is «продажи», typed with the English keyboard on."""
    typed = question.lower().rstrip("?")
    # Plain English is let through first, since looking up any other word loads the examples.
    if not question.isascii() or all(map(is_an_everyday_word, typed.split())):
        return question
    meant = typed.translate(_RUSSIAN_KEYS)
    words = [word for word in meant.split() if word.isalpha()]
    is_russian = len(meant) > 4 and words and all(is_an_everyday_word(mended(word)) for word in words)
    return meant if is_russian else question


@lru_cache(maxsize=20_000)
def is_in_the_lexicon(word: str) -> bool:
    return any(
        lexicon(name).knows(word) for name in ("questions", "periods", "numbers", "suppositions", "watches", "entries")
    )


def is_an_everyday_word(word: str) -> bool:
    """Some of the examples have slips of their own, but no two the same."""
    return is_in_the_lexicon(word) or times_seen(word) > 1


@cache
def _spellings() -> dict[str, list[str]]:
    """By their first letter, the commonest first."""
    months = [word[:-1] + end for word in lexicon("periods").words() if word.endswith("~") for end in "ьяеауы"]
    named = [word for word in lexicon("periods").words() if word.isalpha()]
    usual = [word for word, count in word_counts().most_common() if count > 2 or is_in_the_lexicon(word)]
    by_letter: dict[str, list[str]] = {}
    for word in (*months, *named, *usual):
        by_letter.setdefault(word[0], []).append(word)
    return by_letter


@cache
def _keys_beside() -> dict[str, str]:
    places = {key: (row, column) for row, keys in enumerate(_KEYBOARD) for column, key in enumerate(keys)}
    return {
        key: "".join(
            other for other, (y, x) in places.items() if other != key and abs(y - row) <= 1 and abs(x - column) <= 1
        )
        for key, (row, column) in places.items()
    }


def with_a_key_beside(word: str) -> list[str]:
    """What it would be had a finger not slipped to the next key. A slip in the first letter makes another word."""
    letters = enumerate(word[:_LONGEST_WORD])
    return [
        word[:place] + key + word[place + 1 :]
        for place, letter in letters
        if place
        for key in _keys_beside().get(letter, "")
    ]


@lru_cache(maxsize=20_000)
def mended(word: str) -> str:
    if len(word) < SHORTEST_MENDED - 1 or not word.isalpha() or is_in_the_lexicon(word):
        return word
    seen = times_seen(word)
    if seen > _SEEN_AS_A_SLIP:
        return word
    if not seen and word[0] == "а" and is_in_the_lexicon(by_ear := f"о{word[1:]}"):
        return by_ear  # «асталось»
    # A word that several examples have is a slip only beside a far commoner one.
    least = _FAR_COMMONER * seen if seen > 1 else 0
    beside = max(with_a_key_beside(word), key=word_counts().__getitem__, default=word)
    if word_counts()[beside] >= max(least, _COMMON):
        return beside
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # A longer word is usually another word too: «заказчик».
    near = [known for known in _spellings().get(word[0], ()) if len(known) >= SHORTEST_MENDED]
    found = process.extractOne(word, near, scorer=OSA.distance, score_cutoff=1 if len(word) < 10 else 2)
    if found is None or (len(word) < SHORTEST_MENDED and not lexicon("periods").knows(found[0])):
        return word
    is_commoner = word[-1] == found[0][-1] and stem_of(found[0]) != stem_of(word) and times_seen(found[0]) >= least
    return found[0] if is_commoner or word_counts()[found[0]] >= least else word
