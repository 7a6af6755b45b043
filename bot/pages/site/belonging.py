"""How well one of a site's pages suits a fact or a row."""

from bot.pages.compose.library import any_of
from bot.pages.edit import hours, rows
from bot.pages.edit.facts import read
from bot.pages.edit.stated import stated
from bot.pages.edit.wish import Wish
from bot.pages.facts import CONTACT, Kind
from bot.pages.outline import Outline
from bot.pages.target import find

_HAS_THAT_ROW, _HAS_ITS_LIKE, _IS_NAMED_FOR_IT, _WILL_DO = 8, 4, 2, 1
# What the page for each kind of fact is called, and what one that will do.
_CONTACT = "contact get_in_touch"
_VISIT = "visit find_us location where direction venue"
_PAGES: dict[str, tuple[str, str]] = {
    "hours": (
        "hours opening times timetable training session rehearsal meeting practice club_night",
        f"{_VISIT} {_CONTACT}",
    ),
    Kind.ADDRESS: (_VISIT, _CONTACT),
    Kind.PRICE: (
        "price pricing fee dues subs subscription membership rate cost tariff ticket menu",
        "join joining member shop service product class lesson hire",
    ),
    Kind.DATE: (
        "event calendar diary fixture what's_on whats_on programme program schedule dates upcoming",
        "trip concert walk ride race run match meeting show gig outing regatta competition talk "
        "tournament production performance workshop activities news",
    ),
    **{str(kind): (_CONTACT, _VISIT) for kind in CONTACT},
}


def belonging(outline: Outline, label: str, wish: Wish) -> int:
    """The higher the better, and 0 for not at all. `label` is the page's name in the menu."""
    if wish.kind == "fact" and wish.detail == "hours":
        return (
            _HAS_ITS_LIKE if hours.on_the_page(outline.page) else _by_name(outline, label, "hours")
        )
    found = (
        read(wish.detail * (wish.kind == "fact"), wish.value)
        if wish.kind in ("fact", "row")
        else []
    )
    if not found:
        return 0
    kind = found[0].kind
    if kind in (*CONTACT, Kind.ADDRESS):
        there = [
            each for each in stated(outline.page, kind) if not outline.is_in(each.node, "footer")
        ]
        return 0 if wish.where else _HAS_ITS_LIKE if there else _by_name(outline, label, kind)
    listed = rows.rows_on(outline, kind)
    if rows.resembling(listed, wish.where if wish.kind == "fact" else wish.other)[0]:
        return _HAS_THAT_ROW
    return _HAS_ITS_LIKE * bool(listed) + _by_name(outline, label, kind)


def _by_name(outline: Outline, label: str, kind: str) -> int:
    best, second = _PAGES.get(kind, ("", ""))
    if not best:
        return 0
    if any_of(best).search(label):
        return _IS_NAMED_FOR_IT
    topic = "prices" if kind == Kind.PRICE else "events" if kind == Kind.DATE else "contact"
    has_a_section = any(each.role == "section" for each in find(outline, topic))
    return _WILL_DO * bool(any_of(second).search(label) or has_a_section)
