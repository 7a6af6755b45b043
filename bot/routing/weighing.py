"""From the tagger's scores for one request to a reading, or to buttons if it is unsure."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.core.request import UNMARKED
from bot.core.route import Route
from bot.language.phrasing import keywords
from bot.language.tongue import OTHER, tongue
from bot.routing import kinds
from bot.routing.pull import Pull, pull_of
from bot.routing.reading import CHAT, DECLINE, EDIT, REVISE, Reading, Words, as_hunch
from bot.routing.rules import PHRASES

if TYPE_CHECKING:
    from bot.routing.tagger import Tagged

_SURE_OF_THE_ROUTE = 0.55
_SURE_OF_THE_KIND = 0.35
_SURELY_A_SUM = 0.7
_SURE_WITH_NO_FIELD = 0.85
_WORTH_OFFERING = 0.12
_SURELY_TALK = 0.75
_ABOUT_THE_BOT = ("capabilities", "status")


def weigh(words: Words, tagged: "Tagged") -> Reading:
    chances = tagged.kinds()
    reading = (_in_an_unknown_language if tongue() == OTHER else _likeliest)(words, tagged, chances)
    return replace(reading, kind=max(chances, key=chances.__getitem__))


def weigh_on(route: Route, words: Words, tagged: "Tagged") -> Reading | None:
    """The likeliest request of a known route, unless none is at all likely."""
    here = replace(words.context, previous=route, draft_open=route is Route.DRAFT_SHARE)
    for kind, share in kinds.shares(tagged.kinds(), replace(words, context=here)).items():
        if words.types[kind].route is route and share >= _WORTH_OFFERING:
            return None if (found := _marked(kind, words, tagged)).unread else found
    return None


def _likeliest(words: Words, tagged: "Tagged", chances: Mapping[str, float]) -> Reading:
    shares = kinds.shares(chances, words)
    best, *others = shares
    route = words.types[best].route or Route.CHAT
    # Talking changes nothing, so it needs no certainty.
    if best in (CHAT, REVISE) or (route is Route.CHAT and shares[best] < _SURE_OF_THE_KIND):
        talk = words.taken_as(best if best == REVISE else CHAT)
        strays = (_marked(kind, words, tagged) for kind in kinds.strays(chances, words))
        return replace(talk, hunches=[as_hunch(r) for each in strays for r in each.requests])
    alike = [
        kind
        for kind, each in words.types.items()
        if each.route is route or (each.looks and words.types[best].looks)
    ]
    faded = best == EDIT and pull_of(words.context) is Pull.FADED
    sure = (
        shares[best] >= _SURE_OF_THE_KIND
        and sum(shares.get(k, 0) for k in alike) >= _SURE_OF_THE_ROUTE
    )
    if best == DECLINE:
        return words.taken_as(DECLINE)
    if route is Route.CHAT:  # a likely sum that does not parse is a question after all
        reading = _marked(best, words, tagged)
        if shares[best] < _SURE_WITH_NO_FIELD and _places_nothing(reading, words):
            return words.taken_as(CHAT)
        return (
            reading if reading.requests or shares[best] >= _SURELY_A_SUM else words.taken_as(CHAT)
        )
    if sure and (not faded or PHRASES.find("names_the_page", words.text)):
        return _marked(best, words, tagged)
    rivals = [words.types[kind].route for kind in others[:2] if shares[kind] >= _WORTH_OFFERING]
    routes = [each for each in dict.fromkeys([route, *rivals]) if each and each != Route.CHAT]
    if pull_of(words.context) is Pull.FOCUS and Route.DRAFT_EDIT not in routes[:2]:
        routes[1:] = [Route.DRAFT_EDIT]
    return Reading(options=(*routes[:2], Route.CHAT))


def _places_nothing(reading: Reading, words: Words) -> bool:
    """A long question that merely has "day" in it does not ask for the date."""
    is_bare = all(set(request.marks) <= {UNMARKED} for request in reading.requests)
    return bool(reading.requests) and is_bare and len(keywords(words.text)) > 3


def _marked(kind: str, words: Words, tagged: "Tagged") -> Reading:
    fields = words.types[kind].parsers()
    request = words.read(kind, tagged.marks(fields) if fields else {})
    rest = request.marks.get(UNMARKED, ()) if request else ()
    unread = [stretch for stretch in rest if PHRASES.find("number", stretch)]
    if (
        rest
        and rest[-1] not in (*unread, tagged.text)
        and tagged.text.rstrip(" ,;").endswith(rest[-1])
    ):
        unread += [order[0]] if (order := PHRASES.find("further_order", rest[-1])) else []
    doubtful = unread or PHRASES.find("quantity", " ".join(rest))
    if not request or (doubtful and request.exact):
        return Reading(unread=[words.text])
    return Reading([request], unread=unread)


def _in_an_unknown_language(
    words: Words, tagged: "Tagged", chances: Mapping[str, float]
) -> Reading:
    """No field can be read, so whatever may be an order is declined, and never left to a model."""
    shares = kinds.shares(chances, words)
    if (best := next(iter(shares))) in _ABOUT_THE_BOT:
        return words.taken_as(best)
    is_talk = shares.get(CHAT, 0) + shares.get(REVISE, 0) >= _SURELY_TALK
    return words.taken_as(CHAT if is_talk else DECLINE)
