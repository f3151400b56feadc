"""Trains the classifier on the example questions, and writes it into the package."""

import hashlib
import json
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from bot.shop.assortment import Product, Variant
from bot.shop.catalogue import Catalogue
from bot.understand.bank import Example, examples
from bot.understand.classifier import TRAINED, WEIGHT_STEP, features_of
from bot.understand.marking import mark_up
from bot.understand.sentence import Sentence
from bot.words.lexicon import lexicon

# The classifier sees only that a name, a period or a number stood there. A name like no word is soon ruled out.
_STAND_INS = {
    "product": "qpp",
    "channel": "ozon",
    "region": "qrr",
    "coupon": "qq10",
    "period": "12.03.2025",
    "number": "140",
    "size": "xxl",
    "reason": "qqwwzz",
}
_SHOP = Catalogue(
    [Product(1, "Z-1", _STAND_INS["product"], 1)],
    {kind: {1: _STAND_INS[kind]} for kind in ("channel", "region", "coupon", "reason")},
    [Variant(1, 1, size="XXL")],
)


def sentence_of(example: Example) -> Sentence:
    return mark_up(example.text.format(**_STAND_INS), _SHOP, date(2025, 6, 18))


def fingerprint() -> str:
    """Of the examples and of the words that they are read by, so that a test can tell when training is due."""
    code = [path.read_text("utf-8") for path in (Path(__file__), TRAINED.with_name("classifier.py"))]
    words = [lexicon(name).phrases for name in ("questions", "periods", "numbers")]
    return hashlib.sha256(json.dumps([examples(), code, words]).encode()).hexdigest()


def train() -> None:
    bank = examples()
    sentences = [sentence_of(example) for example in bank]
    vectoriser = TfidfVectorizer(analyzer=features_of, min_df=2, sublinear_tf=True, norm=None)
    # These settings did best on files of the bank that were held out of training in turn.
    values = vectoriser.fit_transform(sentences).multiply(1 / np.sqrt(vectoriser.idf_)).tocsr()
    lengths = np.sqrt(values.power(2).sum(axis=1).A1)
    usual = np.median(lengths)
    machine = LinearSVC(C=2.5, tol=0.05, class_weight="balanced", random_state=0)
    machine.fit(values.multiply(1 / np.sqrt(usual * lengths.clip(1))[:, None]), [example.label for example in bank])
    marks: dict[str, Counter[str]] = defaultdict(Counter)
    for example, sentence in zip(bank, sentences, strict=True):
        for name in {f"{mark.kind}.{mark.value}" for mark in sentence.marks if mark.kind not in ("word", "filler")}:
            marks[name][example.label] += 1
    words = {
        "labels": list(machine.classes_),
        "features": list(vectoriser.get_feature_names_out()),
        "marks": {name: marks[name] for name in sorted(marks)},
        "fingerprint": fingerprint(),
    }
    steps = np.round(machine.coef_.T / WEIGHT_STEP).clip(-127, 127)
    np.savez_compressed(
        TRAINED,
        words=np.frombuffer(json.dumps(words, ensure_ascii=False).encode(), np.uint8),
        rarity=(np.sqrt(vectoriser.idf_) / usual).astype(np.float32),
        weights=np.ascontiguousarray(steps, np.int8),
        bias=machine.intercept_.astype(np.float32),
    )


if __name__ == "__main__":
    train()
