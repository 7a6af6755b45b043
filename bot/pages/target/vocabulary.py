"""What the words of a phrase are, before any page is looked at."""

from collections.abc import Iterable, Sequence
from functools import cache

from bot.pages.lexicon import idle_words, listed, singular, stems, table, words_of

SIDES = {"top": 0, "start": 0, "beginning": 0, "left": 0, "bottom": -1, "end": -1, "right": -1}
MIDDLE = frozenset({"middle", "center", "centre"})
_ALL_WORDS = frozenset({"all", "every", "each", "both"})


def same_topic(words: Sequence[str]) -> list[list[str]]:
    """The stems of every name for the kind of section that `words` name."""
    each = [_topics().get((word,), []) for word in words]  # "newsletter signup" says it twice
    is_one_topic = len(each) > 1 and all(names == each[0] for names in each)
    return _topics().get(tuple(words), each[0] if is_one_topic else [])


@cache
def _topics() -> dict[tuple[str, ...], list[list[str]]]:
    found: dict[tuple[str, ...], list[list[str]]] = {}
    for topic in table("words")["topics"]:
        names = [stems(name) for name in listed(topic)]
        for telling in {tuple(telling_of(name)) for name in names}:
            found.setdefault(telling, []).extend(names)
    return found


def names_a_topic(text: str) -> bool:
    """Whether it is a usual kind of section, such as "some reviews"."""
    words = telling_of(words_of(text))
    return bool(words and (same_topic(words) or same_topic(words[-1:])))


@cache
def role_names() -> dict[tuple[str, ...], str]:
    roles = table("words")["roles"].items()
    return {tuple(stems(name)): role for role, about in roles for name in listed(about["words"])}


def telling_of(words: Iterable[str]) -> list[str]:
    words = list(words)
    telling = [singular(word) for word in words if word not in idle_words()]
    # "About" names a section only when it comes first, as in "the about text".
    first = next((word for word in words if word == "about" or word not in idle_words()), "")
    return ["about", *telling] if first == "about" else telling


def is_plural(words: list[str]) -> bool:
    last = next((word for word in reversed(words) if word not in idle_words()), "")
    return last != singular(last) or not _ALL_WORDS.isdisjoint(words)


@cache
def unit_nouns() -> frozenset[str]:
    return frozenset(listed(f"{table('words')['units']}, {table('words')['priced']}"))
