"""The wishes of a whole message. What one clause means may depend on another."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.pages.edit.requests import Edit
from bot.pages.edit.rivals import best_founded
from bot.pages.edit.wish import IT, Wish
from bot.pages.lexicon import idle_words, pattern, says, stems

if TYPE_CHECKING:
    from bot.pages.edit.glance import Glance

_MOST_OTHER_WORDS = 4


def _contact_in(wish: Wish) -> str:
    is_plain = wish.kind == "fact" and "app" not in wish.detail.lower()
    return next((kind for kind in ("email", "phone") if is_plain and says(kind, wish.value)), "")


def _is_one_list(first: Wish, second: Wish) -> bool:
    is_same_place = first.where == second.where or not (first.where and second.where)
    is_same_sort = says("date", first.value) == says("date", second.value)
    return first.kind == second.kind == "row" and is_same_place and is_same_sort


def _joined(first: Wish, second: Wish) -> Wish:
    """Rows are added together, so that a long price list is checked once."""
    return replace(
        first if first.where else second,
        value=f"{first.value}\n{second.value}",
        other=f"{first.other}\n{second.other}",
        said=f"{first.said} {second.said}",
    )


def _as_one(first: Wish, second: Wish) -> Wish | None:
    is_under_it = second.detail == "below" and second.where in ("", IT) and second.value
    if first.kind == second.kind == "add" and first.value and is_under_it:
        return replace(first, value=f"{first.value}\n{second.value}")
    # Once the first card has gone, the second would be another.
    if first.kind == second.kind == "remove" and all(
        pattern("counted").match(w.where) for w in (first, second)
    ):
        noun = (
            ""
            if pattern("counted").sub("", first.where, 1)
            else second.where.split()[-1].removesuffix("s")
        )
        return replace(second, where=f"{first.where} {noun} and {second.where.removesuffix('s')}")
    return None


def _all_said(edits: Sequence[Edit]) -> str:
    """Words that were not followed may also be in the edit before them."""
    clauses = [edit.words for edit in edits]
    return " ".join(
        each for each, last in zip(clauses, ["", *clauses], strict=False) if each not in last
    )


def _restates_a_line(edits: Sequence[Edit], wishes: list[Wish], page: "Glance") -> bool:
    """Whether the message only says a line of the page again, and no other reading is plain."""
    said = _all_said(edits)

    def is_doubtful(wish: Wish) -> bool:
        if wish.kind in ("add", "row"):
            return not says("one_more", said)
        if wish.kind == "remove":
            return not says("takes_away", said)
        is_on_a_part = wish.where not in ("", IT) and page.is_role(wish.where.lower())
        return wish.kind in ("unclear", "set_text", "replace") and not is_on_a_part

    if any(getattr(edit, "old", "") for edit in edits) or "?" in said or says("quoted", said):
        return False
    if not re.search(r"\d", said) and (
        says("one_more", said) or {w.kind for w in wishes} != {"unclear"}
    ):
        return False
    if not (wishes and all(map(is_doubtful, wishes)) and (found := page.restated(said))):
        return False
    new = {word for wish in wishes if wish.kind != "unclear" for word in stems(wish.value)}
    others = set(stems(pattern("the_rest_stays").sub("", said))) - found.known - idle_words()
    return len(others) <= _MOST_OTHER_WORDS and not others & new


def wishes_of(edits: Sequence[Edit], page: "Glance") -> list[Wish]:
    wishes: list[Wish] = []
    edits = [best_founded(edit, page) for edit in edits]
    for wish in (
        wish for edit in edits for wish in page.giving(edit.words).unless_unclear(edit.wishes(page))
    ):
        if wishes and _is_one_list(wishes[-1], wish):
            wishes[-1] = _joined(wishes[-1], wish)
        elif wishes and (both := _as_one(wishes[-1], wish)):
            wishes[-1] = replace(both, said=f"{wishes[-1].said} {wish.said}")
        elif wishes and wishes[-1].kind == "fact" and "map" in wish.detail and not wish.value:
            wishes[-1] = replace(wishes[-1], said=f"{wishes[-1].said} {wish.said}")
        elif _contact_in(wish) and _contact_in(wish) in map(_contact_in, wishes):
            wishes.append(replace(wish, amount=2))  # A second number does not replace the first.
        else:
            wishes.append(wish)
    said = _all_said(edits)
    if _restates_a_line(edits, wishes, page):
        return [Wish("restate", said=said)]
    if said and not says("takes_away", said):
        wishes = [replace(w, doubted=w.kind.startswith("remove") and not w.english) for w in wishes]
    # Text colours are judged against their background, so the page's is painted first.
    return sorted(wishes, key=lambda w: not (w.detail == "background" and w.where in ("", "page")))
