"""Says which meanings a wording is most like, by a linear model over the example questions.

Training takes half a minute, which no owner should wait for, so `make classifier` does it and its result is shipped.
"""

import json
import math
from collections import Counter
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.understand.bank import stem_of
from bot.understand.scope import EXCLUDING, left_out_by
from bot.understand.sentence import MODELS, NAMES, TRAITS, Sentence
from bot.words.lexicon import Mark

TRAINED = Path(__file__).with_name("classifier.npz")
WEIGHT_STEP = 1 / 32  # weights are stored as whole numbers of these
# Turns the margins of the support vector machine into something like probabilities.
SHARPNESS = 6.0
# The margin of a meaning that stands for all that the examples lack, so that the best of a poor lot is not likely.
NONE_OF_THEM = -0.1
_WEIGHT = 2  # of a mark or a whole word, against a piece of one
_AS_PRODUCTS = {
    ("level", False): ["товары"],
    ("level", True): ["products"],
    ("split", False): ["по", "товарам"],
    ("split", True): ["by", "product"],
}
_STANDS_FOR = dict.fromkeys((*MODELS, "brand", "colour"), "<goods>") | {"place": "<channel>"}


def features_of(sentence: Sentence) -> list[str]:
    """Pieces of the words, pairs of them, and what the grammar made of them. Names and dates count as their kind."""
    found, stems = [], []
    # Leaving a name out tells nothing of the meaning, any more than courtesy does.
    asides = [
        one for word in sentence.of(*EXCLUDING) if (names := left_out_by(word, sentence)) for one in (word, *names)
    ]
    for mark in [mark for mark in sentence.marks if not _is_courtesy(mark) and mark not in asides] or sentence.marks:
        if mark.kind in (*NAMES, "period", "number"):
            stems.append(_STANDS_FOR.get(mark.kind, f"<{mark.kind}>"))
            continue
        words = sentence.words[mark.start : mark.end]
        if mark.kind in ("level", "split") and mark.value in (*TRAITS, "variant"):
            # All that is asked of products is asked of sizes too, and needs no examples of its own.
            mark, words = mark._replace(value="product"), _AS_PRODUCTS[mark.kind, words[-1].isascii()]
        if mark.kind not in ("word", "filler"):
            found += [f"{mark.kind}={mark.value}"] * _WEIGHT
        for word in filter(str.isalnum, words):
            stems.append(stem_of(word))
            found += _pieces_of(word)
    found += [f"word {stem}" for stem in stems] * _WEIGHT
    found += (f"pair {first} {second}" for first, second in pairwise(["^", *stems, "$"]))
    return found + [f"twice {stem}" for stem in sorted({*stems}) if stem.startswith("<") and stems.count(stem) > 1]


@lru_cache(maxsize=4096)
def _pieces_of(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + size] for size in (3, 4, 5) for start in range(len(padded) - size + 1)]


def _is_courtesy(mark: Mark) -> bool:
    return mark.kind in ("greeting", "file") or (mark.kind == "filler" and mark.value in ("courtesy", "person"))


@dataclass(frozen=True)
class Classifier:
    labels: list[str]
    places: dict[str, int]  # of each feature
    rarity: NDArray[np.float32]
    weights: NDArray[np.int8]  # a row for each feature
    bias: NDArray[np.float32]
    marks: dict[str, dict[str, int]]  # in how many examples of each meaning a mark of the grammar stands
    fingerprint: str  # of what it was trained on

    def likelihoods(self, sentence: Sentence) -> list[tuple[str, float]]:
        """Every label with its likelihood, the likeliest first."""
        found = Counter(self.places[name] for name in features_of(sentence) if name in self.places)
        rows = list(found)
        values = np.array([1 + math.log(count) for count in found.values()], np.float32) * self.rarity[rows]
        # Over the root of its length only, so that an aside dilutes a question less, and one word alone says little.
        margins = (values / np.sqrt(np.linalg.norm(values) or 1)) @ (self.weights[rows] * WEIGHT_STEP) + self.bias
        likelihoods = np.exp(SHARPNESS * (margins - NONE_OF_THEM))
        likelihoods /= 1 + likelihoods.sum()
        return [(self.labels[place], float(likelihoods[place])) for place in np.argsort(-likelihoods)]


@cache
def classifier() -> Classifier:
    with np.load(TRAINED) as arrays:
        words = json.loads(arrays["words"].tobytes())
        return Classifier(
            labels=words["labels"],
            places={name: place for place, name in enumerate(words["features"])},
            rarity=arrays["rarity"],
            weights=arrays["weights"],
            bias=arrays["bias"],
            marks=words["marks"],
            fingerprint=words["fingerprint"],
        )
