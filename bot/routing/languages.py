"""Which language a message is in, and what may be asked in it."""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from bot.core.translation import ENGLISH, languages
from bot.language.tongue import OTHER

if TYPE_CHECKING:
    from bot.routing.tagger import Tagged

LETTERS = re.compile(r"[^\W\d_]{2,}")
_NO_LANGUAGE = re.compile(r"`[^`]*`|\S*[/@\\]\S*|\w\S*\.[a-z]{2,4}\b")  # code, addresses, files
_LONGEST = 600
_STAYS, _SURELY_ANOTHER = 0.1, 0.7
_FRAGMENTS, _FEW_WORDS = ("bare", "pick"), 3


def language_of(text: str, usual: str, tag: Callable[[str], "Tagged"]) -> str:
    """`usual` is the chat's, which holds unless the words speak against it."""
    words = LETTERS.findall(_NO_LANGUAGE.sub(" ", text[:_LONGEST].lower()))
    if not words or (usual == ENGLISH and _look_english(words)):
        return usual
    tagged = tag(text)
    chances, kinds = tagged.languages, tagged.kinds()
    best = max(chances, key=chances.__getitem__)
    # "Lasagne" answers a question, in whatever language that was asked.
    is_a_name = max(kinds, key=kinds.__getitem__) in _FRAGMENTS and len(words) <= _FEW_WORDS
    if is_a_name or chances.get(usual, 0) > _STAYS:
        return usual
    if best == OTHER and chances[OTHER] < _SURELY_ANOTHER:
        best = max(chances.keys() - {OTHER}, key=chances.__getitem__)
        return best if chances[best] > _STAYS else OTHER
    return best if best in languages() else OTHER


def is_taught(kind: str) -> bool:
    """Whether any language beside English has examples of it."""
    return kind in _stored("taught")


def _look_english(words: list[str]) -> bool:
    """This spares most English messages a second pass through the encoder."""
    strange = sum(word not in _stored("english") for word in words)
    own = sum(word in _stored("english") and word not in _stored("shared") for word in words)
    return not strange or own > strange


@cache
def _stored(name: str) -> frozenset[str]:
    import numpy as np

    from bot.routing.tagger import LANGUAGE_WEIGHTS

    with np.load(LANGUAGE_WEIGHTS) as stored:
        return frozenset(stored[name].item().decode().split())
