"""Which few tools a request may be for: those that it names, and of them the nearest."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from pydantic.alias_generators import to_snake

from bot.language.phrasebook import Phrasebook, pattern
from bot.language.phrasing import bare, keywords, stems
from bot.model.encoder import Encoder
from bot.tools.mcp.servers import Offer

if TYPE_CHECKING:
    from bot.model.encoder import Floats

PHRASES = Phrasebook(__package__)
MOST_SHOWN = 8
_MOST_READ = 600
_WORTH_OF_A_WORD = 0.1
_EMPTY = "get show list return give make current use using tool server mcp given specific new"


def _words(text: str) -> set[str]:
    """Cut short, so that "committed" meets "commits"."""
    return {stem[:5] for stem in stems(text)}


def _spelt(name: str) -> str:
    return re.sub(r"[\W_]+", " ", to_snake(name))


@dataclass(frozen=True)
class Address:
    """Whom a request names. With neither a server nor a tool, it is for any of them."""

    rest: str
    opens: bool
    server: str = ""
    tool: Offer | None = None
    is_means: bool = False
    """It says to do something with it, and so does more than mention it."""

    def covers(self, offer: Offer) -> bool:
        return offer is self.tool if self.tool else self.server in ("", offer.server)


def address_in(text: str, servers: Iterable[str], offers: Sequence[Offer]) -> Address | None:
    text = bare(text[:_MOST_READ])
    said = re.sub(r"[\W_]+", "", text.lower())

    def find(phrase: str, name: str) -> re.Match[str] | None:
        if re.sub(r"[\W_]+", "", name.lower()) not in said:
            return None  # Most messages end here, with nothing compiled.
        spelt = re.escape(name).replace(r"\-", "[- ]" if phrase == "a_server" else "-")
        return pattern(PHRASES.source(phrase).replace("NAME", spelt)).search(masked(text))

    def address(found: re.Match[str], server: str = "", tool: Offer | None = None) -> Address:
        rest = f"{text[: found.start()]} {text[found.end() :]}"
        rest, is_means = re.sub(r"^\W*(?:(?:to|and) )?", "", rest), PHRASES.start("means", found[0])
        return Address(rest, not found.start(), server, tool, bool(is_means))

    named = next(
        (address(found, name) for name in servers if (found := find("a_server", name))), None
    )
    tools: list[Address] = []
    for offer in offers:
        parts = _spelt(offer.tool).split()
        found = find("by_identifier", offer.name) or find("by_words", offer.tool)
        if parts[1:]:
            found = found or find("by_identifier", offer.tool) or find("by_words", " ".join(parts))
            found = found or (None if named else find("by_words", " ".join(parts[1:])))
        if found and (not named or named.covers(offer)):
            tools.append(address(found, offer.server, offer))
    if len(tools) == 1:
        return tools[0]
    if named:
        return named
    if found := find("any_server", "mcp"):
        return address(found)
    return Address(text, tools[0].opens) if tools else None


def masked(text: str, what: str = "quoted") -> str:
    """Of the same length, without what is only quoted."""
    return pattern(PHRASES.source(what)).sub(lambda found: "_" * len(found[0]), text)


@dataclass(frozen=True)
class Match:
    """What a request's words share with a tool."""

    offer: Offer
    words: int
    share: float
    """Of the request's words."""
    has_name_word: bool
    has_whole_name: bool
    opens_with_name: bool
    names_server: bool


def matches(text: str, offers: Iterable[Offer]) -> list[Match]:
    said, first = _words(text), _words(" ".join(keywords(text)[:1]))
    telling, found = max(len(said - _words(_EMPTY)), 1), []
    for offer in offers:
        name, about, server = _vocabulary(offer.server, offer.tool, _about(offer))
        is_whole = bool(name) and name <= said
        opens = is_whole and first <= name and text.lower().startswith(keywords(text)[0])
        shared = len(said & (name | about))
        share = shared / telling
        found.append(
            Match(offer, shared, share, bool(said & name), is_whole, opens, bool(said & server))
        )
    return found


def closeness(text: str, found: Sequence[Match], encoder: Encoder) -> dict[Offer, float]:
    """Likeness of meaning, plus a little for each shared word. Blocks while tools are encoded."""
    meant = encoder.encode([text])[0] if encoder.ready else None
    scores = {}
    for match in found:
        offer = match.offer
        words = _WORTH_OF_A_WORD * (min(match.words, 3) + match.has_name_word + match.names_server)
        if meant is None:
            scores[offer] = 2 * words
        else:
            described = _vector(encoder, _spelt(offer.tool), offer.description[:300])
            scores[offer] = words + float(described @ meant)
    return scores


def _about(offer: Offer) -> str:
    """Its description, and the values that its arguments choose from."""
    choices = [each.get("enum", "") for each in offer.properties.values()]
    return f"{offer.description[:300]} {str(choices)[:300]}"


@cache
def _vocabulary(server: str, tool: str, about: str) -> tuple[set[str], set[str], set[str]]:
    """A server's name before its tools' names, as in git_log, tells none of them apart."""
    empty, own = _words(_EMPTY), _words(_spelt(server))
    name = _words(_spelt(tool).removeprefix(f"{server.lower()} "))
    return name - empty, _words(about) - empty - (own - name), own - name


@cache
def _vector(encoder: Encoder, name: str, description: str) -> "Floats":
    described, named = encoder.encode([f"{name}: {description}", name])
    blend: Floats = 0.7 * described + 0.3 * named
    return blend
