"""Fits the weights that tell a message's language by its letters."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile
from typing import Any

import numpy as np

from bot.core.translation import ENGLISH
from bot.language.tongue import OTHER, unaccented
from bot.routing.languages import LETTERS
from bot.routing.spelling import ROWS, SPELLING_WEIGHTS, chances_at, rows_of
from bot.routing.train.examples import SEVERAL, Examples
from bot.routing.train.languages import ANSWERS, AllLanguages

_MESSAGES, _MESSAGES_OF = 6000, {ENGLISH: 16_000, OTHER: 9000}
_PASSES, _RATE = 3, 1.0
_LEFT_OUT, _BORROWED = 0.35, 0.3
_NAMES = re.compile(r"\{\w+\}|\[\w+:|<\w+>")


def train(examples: AllLanguages) -> None:
    """Softmax regression. Words are left out and borrowed, as short messages and names have it."""
    chance, each = examples.chance, examples.each
    samples = [(at, words) for at, code in enumerate(each) for words in _samples(code, each[code])]
    order = chance.sample(samples * _PASSES, len(samples) * _PASSES)
    weights = np.zeros((ROWS, len(each)), np.float32)
    for step, (language, words) in enumerate(order):
        kept = [word for word in words if chance.random() > _LEFT_OUT] or words
        if kept[1:] and chance.random() < _BORROWED:
            kept = [*kept, chance.choice(chance.choice(samples)[1])]
        rows = rows_of(kept)
        error = chances_at(rows, weights)
        error[language] -= 1
        weights[rows] -= _RATE * (1 - step / len(order)) * error / len(rows) ** 0.5
    ours = [own for code, own in each.items() if code not in (ENGLISH, OTHER)]
    taught = {kind for own in ours for kind in own.lines}
    np.savez_compressed(
        SPELLING_WEIGHTS,
        weights=weights.astype(np.float16),
        languages=list(each),
        english=" ".join(_vocabulary(each[ENGLISH])).encode(),
        taught=" ".join(sorted(taught - {SEVERAL})).encode(),
        fingerprint=examples.fingerprint,
        **_outside_fields(ours),
    )


def _samples(code: str, examples: Examples) -> Iterator[list[str]]:
    for pieces in examples.messages(_MESSAGES_OF.get(code, _MESSAGES)):
        words = LETTERS.findall(" ".join(word for each in pieces for word, _ in each.words).lower())
        if words and pieces[0].kind not in ANSWERS:
            yield words
    yield from ([word] for word in _vocabulary(examples))


def _outside_fields(languages: list[Examples]) -> dict[str, Any]:
    """The words that ask, and those of them that may follow a field."""
    found: dict[str, set[str]] = {"asking": set(), "going_on": set()}
    for examples in languages:
        marked = {kind for kind in examples.kinds if examples.fields_of(kind)}
        for piece in chain.from_iterable(examples.messages(_MESSAGES)):
            if piece.kind in marked:
                later = dropwhile(lambda each: not each[1], piece.words)
                for name, words in (("asking", piece.words), ("going_on", later)):
                    found[name] |= {unaccented(word.lower()) for word, field in words if not field}
    return {name: " ".join(sorted(words)).encode() for name, words in found.items()}


def _vocabulary(examples: Examples) -> list[str]:
    said = (lines for kind, lines in examples.lines.items() if kind not in ANSWERS)
    text = "\n".join(chain(*said, *examples._slots.values())).lower()
    return sorted(set(LETTERS.findall(_NAMES.sub(" ", text))))
