"""The facts, clauses and names of sections in a text, by its language's phrases."""

import re
from collections.abc import Iterator

from bot.language.phrasebook import pattern
from bot.pages.compose.clauses import SECTION_WORD, STYLING, Clause, check_count
from bot.pages.compose.language import PHRASES, gist
from bot.pages.compose.library import any_of
from bot.pages.compose.section import Design, design_named
from bot.pages.compose.themes import STYLE_WORDS
from bot.pages.facts import CONTACT, Fact, Kind, facts_in, hide
from bot.pages.prices import AMOUNT, PRICE

_KINDS = {
    Kind.DATE: "{date}",
    Kind.ADDRESS: "{address}",
    Kind.TIME: "{time}",
    Kind.PLACE: "{venue}",
}
_BREAK = (
    r"(?P<stop>(?<!\b(?-i:[A-Z][a-z]))[.!?]{1,20}+(?:\s+|$)|\n\s*\n)|(?P<colon>:(?!\d)\s*)"
    r"|(?P<line>\n)|(?:;|,(?!\d))\s*|\s[-–—|]\s(?!\d)|(?P<with>\s{with}{gap})"
)
_BESIDE_STYLE = any_of("a the and in of with very nice simple page website")


def found(source: str, text: str) -> Iterator[re.Match[str]]:
    """`source` may name the language's phrases. Places in the text are kept."""
    return pattern(PHRASES.expand(source)).finditer(text.replace("’", "'"))


def has(name: str, text: str) -> bool:
    return any(found(rf"(?<!\w){{{name}}}(?!\w)", text))


def after(source: str, text: str) -> str:
    """The text without what it starts with, if that is such a phrase."""
    return text[next((match.end() for match in found(f"^(?:{source})", text)), 0) :]


def unasked(request: str) -> str:
    """Without "could you make me" and the like, at either end."""
    asked = after("{asks}", request.strip())
    late = next(found("{asks_last}", asked), None)
    return asked[: late.start()] + asked[late.end() :] if late else asked


def trimmed(words: str) -> str:
    """Without the small words at its ends."""
    return PHRASES.without("idle_edges", words).strip(" ,.;:!?¡¿=–—-")


def stated(text: str) -> list[Fact]:
    """Contact details, prices, dates, addresses, times and places, as typed."""
    facts = [fact for fact in facts_in(text) if fact.kind in CONTACT]
    amount = f"{AMOUNT} ?{{money}}|{{money}} ?{AMOUNT}|{PRICE}"
    price = f"(?:{{price_from}} )?(?:{amount})(?: ?{{price_per}})?"
    for kind, source in {Kind.PRICE: price, **_KINDS}.items():
        for match in found(rf"(?<!\w)(?:{source})(?!\w)", hide(text, facts)):
            start, end = match.span("it" if kind is Kind.PLACE else 0)
            facts.append(Fact(kind, text[start:end], start))
    return sorted(facts, key=lambda fact: fact.start)


def clauses_of(text: str) -> list[Clause]:
    quotes = [Fact(Kind.PLACE, match[0], match.start()) for match in found("{quoted}", text)]
    cuts = list(found(_BREAK, hide(text, [*stated(text), *quotes])))
    check_count(len(cuts))
    clauses, start, follows = [], 0, "stop"
    for cut in [*cuts, None]:
        words = text[start : cut.start() if cut else None]
        if cut and cut["with"] and not _opens_a_list(words, text[cut.end() :]):
            continue
        ends = (cut.lastgroup or "") if cut else "stop"
        if words := re.sub(r"^\s*(?:[-*•]\s|[¡¿])", "", words).strip():
            clauses.append(Clause(words, follows, ends == "colon"))
        start, follows = cut.end() if cut else 0, ends if words else ends or follows
    return clauses


def parts_of(text: str) -> list[str]:
    """Cut at each "and"."""
    cuts = [cut.span() for cut in found(r"(?:^| ){and} ", hide(text, stated(text)))]
    edges = zip([0, *(end for _, end in cuts)], [*(start for start, _ in cuts), None], strict=True)
    return [part for start, end in edges if (part := text[start:end].strip())]


def heading_in(words: str) -> tuple[str, int]:
    """A section's name as typed, and how many items are wanted in it."""
    words = after("{first_words}", words)
    first, _, rest = words.partition(" ")
    count = gist(first, digits=True) if rest else ""
    words = rest if (is_counted := count.isdecimal()) else words
    if said := next(found(r"(?<!\w){section}(?:(?!\w)|(?<='))", words), None):
        words = after("{first_words}", f"{words[: said.start()]}{words[said.end() :]}".strip())
    return words.strip(' "“”„«».!?'), int(count[:3]) if is_counted else 0


def design_in(heading: str) -> Design | None:
    """Languages differ in whether the word that matters comes first or last."""
    if len(heading.split()) > 4 or stated(heading) or has("negation", heading):
        return None
    said = gist(heading)
    whole = design_named(said)
    if whole and whole.name == "form":
        return whole
    return whole if " " not in said else _leading(said) or whole


def is_style(words: str) -> bool:
    said = gist(words)
    rest = _BESIDE_STYLE.sub("", said).strip()
    only_style = rest and not any_of(STYLE_WORDS).sub("", rest).strip(" ,")
    is_about_style = only_style or STYLING.search(said)
    return bool(is_about_style) and not SECTION_WORD.search(said) and not stated(words)


def _leading(said: str) -> Design | None:
    """Of "prices of the rooms", where the words after "of" only say whose."""
    head, *rest = re.split(r" (?:of|for|about) ", said)
    return design_named(head) if rest else design_named(said) or design_named(said.split()[0])


def _opens_a_list(before: str, after: str) -> bool:
    """Whether "with" starts the page's contents, unlike in "coffee with milk 2 €"."""
    sentence = re.split(r"[.!?\n](?:\s|$)", after[:200])[0]
    parts = [part for each in re.split(r",(?!\d)|:(?!\d)", sentence) for part in parts_of(each)]
    if not parts or any(found(r"(?<!\w){page}$", before[-80:])):
        return True
    says_so = has("section", parts[0]) or is_style(parts[0])
    is_contact = any(fact.kind in CONTACT for fact in stated(parts[0]))
    named = (design_in(heading_in(part)[0]) for part in parts[: 1 if stated(parts[0]) else 3])
    return says_so or is_contact or any(named)
