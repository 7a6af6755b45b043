"""An edit's marked words in English, by the tables of the language that they are written in.

A word that no table knows is never dropped: it stays as written, or the field has no value.
"""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches

from bot.language import tongue
from bot.language.gloss import glossed, in_english
from bot.pages.edit.styles import read_style
from bot.pages.lexicon import idle_words, is_a_noun, pattern, says
from bot.pages.prices import AMOUNT, SIGN

PART, STYLE, FACT, VERBS = "edit_part", "edit_style", "edit_fact", "edit_verbs"
_LETTERS = re.compile(r"[^\W\d_]+")
_OWN = "§"  # holds the place of the page's own words
_JOINT = re.compile(r" (of|in|on|at|under|above|next to|with|about|saying|called|and|between) ")
_ARTICLES = ("the", "a", "my", "another")
_MOST_WORDS = 12


def is_foreign() -> bool:
    return PART in tongue.words_of(tongue.tongue())


def unread(text: str, topic: str) -> list[str]:
    left = set(_LETTERS.findall(glossed(text, topic)))
    words = (word for word in _LETTERS.findall(text.lower()) if word in left)
    return [word for word in words if in_english(word, topic) is None]


def whole(text: str, topic: str) -> str | None:
    """None if a word is unread."""
    if not is_foreign():
        return text
    return None if unread(text, topic) else glossed(text, topic)


def gist(text: str, topic: str = VERBS) -> str:
    """For finding a cue in. Its other words stay."""
    return glossed(text, topic) if is_foreign() else text


def style(text: str) -> str | None:
    """A font's name, "#c0392b" and "24px" need no table. With no known word, the model may help."""
    if not is_foreign():
        return text
    codes = re.findall(r"#\w+", text)
    plain = re.sub(r"(?<=\d),(?=\d)", ".", re.sub(r"#\w+", _OWN, text))
    english = (
        glossed(plain, STYLE).replace(_OWN, "{}").format(*codes) if codes else gist(plain, STYLE)
    )
    if not (read := read_style(english)).wishes:
        return english if not unread(plain, STYLE) else text
    return None if read.rest or idle_words().intersection(unread(plain, STYLE)) else english


def price(text: str) -> str:
    """ "500 roubles" with its sign. Any other text comes back as it is."""
    english = gist(text, "edit_money")
    return english if re.fullmatch(rf"{AMOUNT} {SIGN}", english) else text


def language(name: str) -> str:
    """What English calls it; empty if that is not known."""
    if not is_foreign():
        return name.capitalize()
    from babel import Locale

    codes = {own.lower(): code for code, own in Locale(tongue.tongue()).languages.items()}
    words = (get_close_matches(word, codes, 1, 0.85) for word in reversed(name.lower().split()))
    return next((Locale("en").languages[codes[near[0]]] for near in words if near), "")


def bare(phrase: str) -> str:
    """As written, without its article."""
    first = re.match(r"\w+(?:['’]| )(?=\w)", phrase)
    return phrase[first.end() :] if first and glossed(first[0], PART) in _ARTICLES else phrase


def part(phrase: str, is_there: Callable[[str], bool]) -> str:
    """The first reading that names something. The page's own words stay as they are written."""
    readings = list(_readings(phrase))
    found = (each for each in readings if is_there(pattern("aspect").sub(" ", each)))
    return next(found, readings[0] if whole(phrase, PART) else bare(phrase))


def new_thing(phrase: str) -> str:
    """Its kind in English, and its subject as written. A mere name stays as it is."""
    readings = (each for each in reversed([*_readings(phrase)]) if _has_a_kind(each))
    return _in_order(whole(phrase, PART) or "") or next(readings, bare(phrase))


def _has_a_kind(english: str) -> bool:
    head = _JOINT.split(english)[0].split()
    return len(head) > 1 and is_a_noun(head[-1])


def _readings(phrase: str) -> Iterator[str]:
    """With every word respelled, and then with each run of them kept, the longest first."""
    if quoted := pattern("quoted").search(phrase):
        runs = [quoted.span()]
    else:
        words = [*re.finditer(r"[^\s'’-]+", phrase)][:_MOST_WORDS]
        runs = [(a.start(), b.end()) for at, a in enumerate(words) for b in words[at:]]
        runs = [(0, 0), *sorted(runs, key=lambda run: run[0] - run[1])]
    for start, end in runs:
        own = phrase[start:end]
        english = whole(f"{phrase[:start]} {_OWN * bool(own)} {phrase[end:]}", PART)
        if english and own == bare(own):
            yield _in_order(english).replace(_OWN, own)


def _in_order(english: str) -> str:
    """ "The button blue" is "the blue button", and "the section of prices" "the prices section"."""
    first, *rest = _JOINT.split(" ".join(english.replace("-", " ").split()))
    pieces = [_noun_last(first)]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        if joint == "of" and not piece.startswith(tuple(f"{each} " for each in _ARTICLES)):
            *before, noun = pieces[-1].split()
            pieces[-1] = " ".join([*before, piece, noun])
        else:
            pieces += [joint, _noun_last(piece)]
    return " ".join(pieces)


def _noun_last(piece: str) -> str:
    words = piece.split()
    nouns = [at for at, word in enumerate(words) if is_a_noun(word)]
    if not nouns or says("only_words", piece):
        return piece
    start = end = nouns[-1]
    while start - 1 in nouns:
        start -= 1
    return " ".join([*words[:start], *words[end + 1 :], *words[start : end + 1]])
