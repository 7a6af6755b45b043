"""What "it", "more" and "the same" refer to, kept with each version as a small JSON note."""

from dataclasses import asdict, replace
from typing import Any

from bot.core.translation import _
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import IT, Wish
from bot.pages.page import Page
from bot.pages.target import Target

Note = dict[str, Any]
_SIZES = ("size", "width", "height", "spacing", "leading", "tracking")
_OF_WORDS = (
    "replace",
    "set_text",
    "set_value",
    "restate",
    "fact",
    "reprice",
    "row",
    "add",
    "reword",
    "move",
    "swap",
    "link",
)
_BY_DEGREES = (*_SIZES, "corners", "shadow", "border", "shade", "speed")


def noted(wish: Wish | None, target: Target | None) -> Note:
    if wish is None:
        return {}
    target = target or Target((), "")
    places = [node.index for node in target.nodes]
    return {"wish": asdict(wish), "nodes": places, "label": target.label, "role": target.role}


def recalled(page: Page, note: Note | None) -> tuple[Wish | None, Target | None]:
    if not note or "wish" not in note:
        return None, None
    nodes = page.source.at_places(note["nodes"])
    return Wish(**note["wish"]), Target(nodes, note["label"], note["role"]) if nodes else None


def spelt_out(wish: Wish, earlier: Wish | None, last: Target | None, *, is_first: bool) -> Wish:
    """Turns "more", "a bit less" and "same for the footer" into the wish that they mean."""
    if wish.kind != "again":
        # After a new price or sentence, "make it green" is about the page and not those words.
        follows_words = is_first and earlier and earlier.kind in _OF_WORDS
        is_a_thing = last and last.role in ("title", "button")
        is_a_colour = wish.kind in ("colour", "shade") and wish.where == IT
        return replace(wish, where="") if is_a_colour and follows_words and not is_a_thing else wish
    if earlier is None:
        raise EditError(_("I have no earlier change to go on. Name the part and the change."))
    if wish.where != IT:
        return replace(earlier, where=wish.where, keep="")
    if earlier.kind in _BY_DEGREES:
        amount = wish.amount if earlier.amount > 0 else -wish.amount
        detail = "" if earlier.kind == "shade" else earlier.detail
        return replace(
            earlier,
            where=IT,
            value="",
            amount=amount,
            detail=detail,
            said=wish.said,
            english=wish.english,
        )
    if earlier.kind == "colour":
        return Wish("shade", IT, amount=-wish.amount, other=earlier.detail)
    if wish.amount > 0 and earlier.kind in ("reword", "move"):
        return replace(earlier, where=IT)
    if wish.amount > 0 and earlier.kind in ("add", "theme"):
        return earlier
    raise EditError(_("The last change has no more or less to it. Undo takes it back."))
