"""Which language a message is in.

The encoder gives a word and its translation nearly the same vector, so the spelling tells instead.
"""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from bot.core.translation import ENGLISH, languages
from bot.language.tongue import OTHER, unaccented
from bot.routing.spelling import FREE_TEXT, are_english, chances_of

if TYPE_CHECKING:
    from bot.routing.tagger import Tagged

LETTERS = re.compile(r"[^\W\d_]+")
_NO_LANGUAGE = re.compile(
    r"""`[^`]*` | \S*[/@\\]\S* | \w\S*\.[a-z]{2,4}\b | [a-z]{40,}  # code, addresses, files
      | [ ]["“„«][^"“”»]*["“”»] | (?:[ ][A-Z][a-z]+\b){2,}  # quotations and names""",
    re.VERBOSE,
)
_LONGEST = 600
_SURE, _OWN_WORD = 0.9, 0.6
# How much likelier the chat's language is than another. English may be just the default.
_AS_USUAL, _AS_THE_DEFAULT = 8, 2
_FRAGMENTS, _FEW_WORDS = ("bare", "pick"), 3


def language_of(text: str, usual: str, tag: Callable[[str], "Tagged"]) -> str:
    """`usual` is the chat's, which holds unless the words speak against it."""
    words = _words(text)
    if (best := _likeliest(words, usual)) == usual:
        return usual
    tagged = tag(text)
    kinds = tagged.kinds()
    # "Lasagne" answers a question, in whatever language that was asked.
    if len(words) <= _FEW_WORDS and max(kinds, key=kinds.__getitem__) in _FRAGMENTS:
        return usual
    # What is to be saved may be in any language, so the asking decides.
    marks = tagged.marks(tagged.field_names)
    asking = _words(" ".join(w for name in marks.keys() - FREE_TEXT for w in marks[name]))
    is_a_sentence = len(words) > _FEW_WORDS + 1 and chances_of(words).get(best, 0) > _SURE
    is_telling = asking[1:] or (asking and not is_a_sentence)
    return usual if is_telling and best != OTHER and _likeliest(asking, usual) == usual else best


def _likeliest(words: list[str], usual: str) -> str:
    if not any(word[1:] for word in words) or (usual == ENGLISH and _look_english(words)):
        return usual
    chances = chances_of(words)
    chances[ENGLISH] *= any(map(str.isascii, words))
    chances[OTHER] /= 1 + all(map(str.isascii, words))  # as terse English looks
    chances[usual] = chances.get(usual, 0) * (_AS_THE_DEFAULT if usual == ENGLISH else _AS_USUAL)
    best = max(chances, key=chances.__getitem__)
    return best if best in languages() else OTHER


def is_surely_english(text: str) -> bool:
    words = _words(text)
    return are_english(words) or chances_of(words)[ENGLISH] > _SURE


def _words(text: str) -> list[str]:
    return LETTERS.findall(_NO_LANGUAGE.sub(" ", text[:_LONGEST]).lower())


def _look_english(words: list[str]) -> bool:
    """An English order may go on with foreign food, or with a page's words in another script."""
    if are_english(words):
        return True
    own = [are_english([word]) and chances_of([word])[ENGLISH] > _OWN_WORD for word in words]
    latin = [word for word in words if unaccented(word[0]).isascii()]
    quotes = len(latin) > 1 and latin[0] == words[0] and are_english(latin) and any(own)
    return quotes or (own[0] and 3 * sum(own) >= len(words))
