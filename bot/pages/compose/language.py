"""A page's own language, which need not be the chat's."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from bot.core.translation import ENGLISH, _, languages, name_of, speaking
from bot.language.gloss import glossed
from bot.language.phrasebook import Phrasebook, pattern
from bot.language.tongue import reading, tongue, unaccented, words_of

PHRASES = Phrasebook("bot.pages.compose")
_LANG = re.compile(r"(?i)<html\b[^<>]{0,500}?\slang=[\"']?([a-z]{2,3})\b")
_IN_A_LANGUAGE = (
    r"\s*(?<!\w){in_language} (?P<name>[^\W\d]+)(?: {language_word})?"
    r"(?=\s*(?:[,.;:!?\n]|$)| (?:{of}|{with}|{thanks})\b)"
)
_CLAUSE_END = re.compile(r"[,.;:!?\n]")
_IS_TAUGHT = re.compile(
    r"(?i)\b(?:lesson|class|course|tutor|teach|degree|fluent|tour|book|service|session)\w*\s*$"
)


def language_of(html: str) -> str:
    """By its `lang`. English if it has none, or one that has no catalog."""
    found = _LANG.search(html)
    return found[1].lower() if found and found[1].lower() in languages() else ENGLISH


@contextmanager
def written_in(language: str) -> Iterator[None]:
    """For a page's words: labels come from this catalog, and text is read as this language."""
    with speaking(language), reading(language):
        yield


def language_asked(request: str) -> tuple[str, str]:
    """The language that the request names, else its own; and the request without that wish."""
    for found in pattern(PHRASES.expand(_IN_A_LANGUAGE)).finditer(request.replace("’", "'")):
        *earlier, clause = _CLAUSE_END.split(request[: found.start()])
        is_opening = PHRASES.find("page", clause) and not PHRASES.find("page", " ".join(earlier))
        is_of_the_page = not clause.strip() or (is_opening and not _IS_TAUGHT.search(gist(clause)))
        if is_of_the_page and (code := _called(found["name"])):
            return code, request[: found.start()] + request[found.end() :]
    return tongue() if tongue() in languages() else ENGLISH, request


def is_foreign() -> bool:
    """Whether the words in hand are read through a language's tables."""
    return "page" in words_of(tongue())


def gist(text: str, *, digits: bool = False) -> str:
    """With the words that the library knows in English. For choosing, never for showing."""
    return glossed(text, "page", digits=digits) if is_foreign() else text


def is_known(words: str) -> bool:
    return is_foreign() and gist(words) != glossed(words, "")


def uninflected(words: str) -> str:
    """Words from the middle of a sentence, as they stand in a heading."""

    def plain(word: re.Match[str]) -> str:
        form = glossed(word[0], "page_plain")
        if form == glossed(word[0], ""):
            return word[0]
        return form.capitalize() if word[0].istitle() else form

    return re.sub(r"[^\W\d]+", plain, words)


def asking_for(language: str) -> str:
    """What ends a question to the model. A small one heeds it best in the language itself."""
    if language == ENGLISH:
        return ""
    with speaking(language):
        # Translators: said to the model. {language} is your language's own name, uninflected.
        order = _("Answer in {language}.", language=name_of(language, language))
    return f"\nWrite only in {name_of(language)}. {order}"


def tokens_a_word(language: str) -> int:
    """Roughly, for each that English takes."""
    if language == ENGLISH:
        return 1
    return 2 if unaccented(name_of(language, language)).isascii() else 3


def _called(word: str) -> str:
    word = unaccented(uninflected(word).lower())
    if tongue() == ENGLISH and not word.endswith(("ish", "an", "ch", "ese", "ic")):
        return ""  # Most are towns, and Babel is slow to load.
    said_in = tongue() if is_foreign() else ENGLISH
    return next((c for c in languages() if unaccented(name_of(c, said_in).lower()) == word), "")
