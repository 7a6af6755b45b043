"""The reader knows nothing of the page, so the edges of its marks are checked against it."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING

from bot.pages.edit.styles import read_style
from bot.pages.lexicon import idle_words, pattern, says, table, words_of
from bot.pages.prices import SIGN

if TYPE_CHECKING:
    from bot.pages.edit.glance import Glance

_MOST_WORDS, _A_SLIP = 4, 0.85
_AFTER_AN_ORDER = re.compile(" (?:to|with) ")
_BECOMES = re.compile(
    r"(?i) (?:should (?:now )?(?:say|read|be called)|should be(?= (?-i:[A-Z\"“]))|-+>|→) "
)
_ORDER = re.compile(r"(?i)put|use|say|says|write|have|try|show|want|prefer|maybe|perhaps|do|its")
_PLACED = re.compile(r"(?i) (?:for|on|in|at|under) (?=(?:the|my|our) )")


def quoting_the_page(said: str, page: "Glance") -> tuple[str, str] | None:
    """The old words and the new, where the page shows which words of a sentence are its own."""
    order = re.match(r"(?i)(?:please )?(?:change|replace|rename) ", said)
    for joint in (_AFTER_AN_ORDER if order else _BECOMES).finditer(said):
        old, new = said[order.end() if order else 0 : joint.start()], said[joint.end() :]
        old = old.strip("\"“”'‘’")
        is_there = page.says(old) if order else page.has_line(old) and not read_style(new).wishes
        if is_there and not page.is_role(old) and not says("further_change", new):
            return old, new
    return None


def counted_out(said: str, page: "Glance") -> list[str]:
    """The labels that "those two" points back to, if the words before it hold just so many."""
    if not (many := pattern("how_many").search(said)):
        return []
    labels = page.labels_in(said[: many.start()])
    return (
        labels if len(labels) == table("words")["counts"][(many["count"] or "two").lower()] else []
    )


def widened(old: str, said: str, new: str, page: "Glance") -> str:
    """With the neighbouring words that make it a whole label: "On In" of "Come On In"."""
    before, found, after = said.partition(old)
    if not found or page.has_line(old):
        return old
    left = re.findall(r"[\w'’]+ ", before[-80:])[-_MOST_WORDS:] if before.endswith(" ") else []
    right = re.findall(r" [\w'’]+", after.partition(new)[0] if new else after)[:_MOST_WORDS]
    runs = (
        "".join([*left[start:], old, *right[:end]])
        for start in range(len(left) + 1)
        for end in reversed(range(len(right) + 1))
    )
    return next((run for run in runs if run in said and page.has_line(run)), old)


def left_unmarked(unmarked: Sequence[str], page: "Glance") -> str:
    """The page's own words before "should be", which alone are to change."""
    for rest in unmarked:
        before, *joint = re.split(r"(?i) should (?:be|say|read)$", rest)
        words = before.split() if joint else []
        runs = (" ".join(words[start:]) for start in range(len(words) - 1))
        if found := next((run for run in runs if page.says(run)), ""):
            return found
    return ""


def begun(new: str, said: str) -> str:
    """In "Send enquiry instead of Submit" the first word is no order."""
    lead = re.match(rf"(\w+) {re.escape(new)},? (?:instead of|rather than) ", said)
    is_its_own = lead and not _ORDER.fullmatch(lead[1]) and lead[1].lower() not in idle_words()
    return f"{said.split()[0]} {new}" if is_its_own else new


def finished(new: str, said: str, unmarked: str) -> str:
    """Unquoted words run to the end of their clause, unless something else plainly begins."""
    if not (new and said.rstrip(" .!").endswith(f"{new} {unmarked}".rstrip(" .!"))):
        return new
    rest = re.split(r"[,.;!?(]| - ", unmarked)[0].strip()
    is_chatter = pattern("after_new_words").match(rest) or idle_words().issuperset(words_of(rest))
    return new if is_chatter or pattern("quoted").search(new) else f"{new} {rest}"


def parted(new: str, old: str, page: "Glance") -> tuple[str, str]:
    """ "Leeds for the Stark job" is new words and a place, if the old words lie in that place."""
    for joint in reversed([*_PLACED.finditer(new)]):
        if page.says_in(old, new[joint.end() :]):
            return new[: joint.start()], new[joint.end() :]
    return new, ""


def in_full(old: str, new: str, page: "Glance") -> str:
    """People give again only the word that was wrong, and a sign that the page has already."""
    slip = get_close_matches(new, old.split(), 1, _A_SLIP)
    if slip and " " in old and new not in old.split():
        return old.replace(slip[0], new)
    has_its_sign = old.isdecimal() and re.fullmatch(rf"{SIGN}\d+", new) and page.says(new[0] + old)
    return new[1:] if has_its_sign else new
