"""Questions about a page that its outline and styles can answer exactly."""

import re
from collections.abc import Callable
from typing import TypeVar

from bot.core.reply import counted, excerpt, listed
from bot.core.translation import _, figure, ngettext
from bot.pages.browser import PHONE_WIDTH, Browser
from bot.pages.labels import described, several
from bot.pages.lexicon import idle_words, respelled, words_of
from bot.pages.outline import FACTS, Outline
from bot.pages.page import look_at
from bot.pages.source import without_data
from bot.pages.target import Target, find, together, whole_page

T = TypeVar("T")
_THE_PAGE = re.compile(
    r"\b(?:(?:on|in|of|for) )?(?:the|this|my|our|that) (?:web ?)?(?:page|draft|site|"
    r"app|game|invitation)\b|\b(?:on|in) (?:this|it|there)$"
)
_ASKING = re.compile(
    r"\b(?:whats?|which|how|many|much|does|did|say|says|said|used|uses|currently|"
    r"right now|listed|got|tell)\b"
)
_MOST_LISTED = 4


async def read(html: str, how: Callable[[Outline], T], browser: Browser) -> T:
    """Blocks, for long on a hostile page: call it through `run_apart`."""
    return how(Outline(await look_at(html, browser)))


def names_the_page(question: str) -> bool:
    return _THE_PAGE.search(_plain(question)) is not None


def answer(outline: Outline, question: str) -> str | None:
    """None when it is not such a question, or names something that the page doesn't have."""
    asked = _plain(question)
    for cue, tell in _ABOUT_THE_WHOLE:
        if re.search(cue, asked) and (
            names_the_page(question) or re.search(r"\b(?:it|this|there)\b", asked)
        ):
            return tell(outline)
    if match := re.match(
        r"how many (.+?)(?: (?:are|is|does|do)\b.*)?$", _THE_PAGE.sub("", asked).strip()
    ):
        found = find(outline, match[1])
        count = (
            len(outline.sections) if match[1] == "sections" else sum(len(t.nodes) for t in found)
        )
        return (
            _(
                "The page has {things}.",
                things=several(counted(count, match[1].removesuffix("s")), count),
            )
            if count and match[1].endswith("s")
            else None
        )
    if match := re.match(
        r"(?:is there|are there|does (?:it|the \w+) (?:have|show|include)) (.+)", asked
    ):
        return _presence(
            outline,
            _THE_PAGE.sub("", match[1]).strip(),
            names_the_page(question) or "does it" in asked,
        )
    for cue, tell_of in _ABOUT_A_PART:
        if re.search(cue, asked) and (target := _subject(outline, re.sub(cue, " ", asked))):
            return tell_of(outline, target)
    return None


def readable(outline: Outline, *, with_code: bool) -> str:
    """The page's words, or its scripts, for the model to answer from."""
    source = outline.source
    if with_code and source.scripts:
        return without_data("\n".join(source.inner(script) for script in source.scripts))
    blocks = outline.blocks([source.body])
    return "\n".join(source.text(node) or outline.page.wording(node) for node in blocks)


def overview(outline: Outline) -> str:
    page = whole_page(outline)
    return "\n".join(tell(outline, page) for tell in (_colour, _font)) + f"\n{_sections(outline)}\n"


def _plain(question: str) -> str:
    return " ".join(words_of(respelled(question)))


def _subject(outline: Outline, rest: str) -> Target | None:
    phrase = _ASKING.sub(" ", _THE_PAGE.sub(" ", rest.strip()))
    if idle_words().issuperset(phrase.split()):
        return (
            whole_page(outline)
            if re.search(r"\b(?:the|this|that|it|my|you)\b", rest) or not phrase.strip()
            else None
        )
    found = find(outline, phrase) if re.search(r"\b(?:the|this|that|my|our)\b", rest) else []
    # A word that merely occurs in some sentence of the page does not make it the subject.
    found = [t for t in found if t.role or len(outline.source.text(t.nodes[0]).split()) < 4]
    return (
        together(found, found[0].label if len(found) == 1 else _("each of those"))
        if found
        else None
    )


def _some(values: list[str]) -> str:
    distinct = list(dict.fromkeys(values))
    return listed([*distinct[:_MOST_LISTED], *[_("others")] * (len(distinct) > _MOST_LISTED)])


def _colour(outline: Outline, target: Target) -> str:
    page = outline.page
    grounds = [described(c) for node in target.nodes for c in page.backdrops(node)] or [
        _("a picture")
    ]
    texts = [described(page.text_colour(node)) for node in page.worded_in(target.nodes)]
    colours = {"part": target.label, "ground": _some(grounds), "ink": _some(texts)}
    if texts:
        return _("In {part} the background is {ground}, and the text is {ink}.", **colours)
    return _("In {part} the background is {ground}.", **colours)


def _font(outline: Outline, target: Target) -> str:
    page = outline.page
    stacks = (page.style(node, "font-family") for node in page.worded_in(target.nodes))
    names = [re.sub(r"^.*\d\S*\s+", "", stack.partition(",")[0]).strip("'\" ") for stack in stacks]
    plain = [_("the device's own font") if re.search("^$|system", name) else name for name in names]
    if not plain:
        return _("It has no text.")
    return _("The text in {part} is set in {font}.", part=target.label, font=_some(plain))


def _size(outline: Outline, target: Target) -> str:
    page = outline.page
    sizes = [f"{page.font_size(node):.0f} px" for node in page.worded_in(target.nodes)]
    if not sizes and (drawn := page.drawn.get(target.nodes[0])):
        return _(
            "On a phone {part} is {width} × {height} px.",
            part=target.label,
            width=drawn.box.width,
            height=drawn.box.height,
        )
    return _(
        "On a phone the text in {part} is {size}.",
        part=target.label,
        size=_some(sizes) or _("absent"),
    )


def _wording(outline: Outline, target: Target) -> str | None:
    if target.is_page:
        return None
    nodes = target.nodes if target.role in FACTS else outline.blocks(target.nodes)
    text = " · ".join(outline.source.text(node) or outline.page.wording(node) for node in nodes)
    return _("The page says: “{text}”", text=excerpt(text, 700)) if text else None


def _presence(outline: Outline, thing: str, is_surely_asked: bool) -> str | None:
    if found := find(outline, thing):
        return _("Yes: {part}", part=_some([target.label for target in found])) + "."
    missing = _("I can't find {thing} on the page.", thing=thing)
    return f"{missing} {_sections(outline)}" if is_surely_asked else None


def _sections(outline: Outline) -> str:
    names = [outline.name(part.heading or part.nodes[0], 40) for part in outline.sections]
    return (
        ngettext(
            "It has {n} section: {names}.",
            "It has {n} sections: {names}.",
            len(names),
            names=listed(names[:30]),
        )
        if names
        else _("It has no sections.")
    )


def _length(outline: Outline) -> str:
    return ngettext(
        "It has {n} word, and the file is about {size} KB.",
        "It has {n} words, and the file is about {size} KB.",
        len(outline.source.text(outline.source.body).split()),
        size=figure(f"{len(outline.page.html.encode()) / 1000:,.1f}"),
    )


def _on_a_phone(outline: Outline) -> str:
    page = outline.page
    if not page.drawn:
        return _("I can't tell: no browser is there to show it in.")
    faults = [_("it scrolls {pixels} px sideways", pixels=page.overflow)] * bool(page.overflow)
    faults += [_("it lacks a viewport tag, so phones will shrink it")] * (
        not page.source.select("meta[name=viewport]")
    )
    faults += [_("its script fails ({error})", error=error) for error in page.script_errors[:1]]
    if faults:
        return _("Not quite: {faults}.", faults=listed(faults))
    return _(
        "Yes. At {width} px wide it fits, and it loads without script errors.", width=PHONE_WIDTH
    )


_ABOUT_THE_WHOLE: list[tuple[str, Callable[[Outline], str]]] = [
    (r"\b(?:what|which|list)\b.*\bsections\b|^whats (?:on|in) (?:it|th\w+ \w+)$", _sections),
    (
        r"how many words|file size|how (?:big|large|long) is (?:it|the (?:file|page|draft))$",
        _length,
    ),
    (
        r"\b(?:work|fit|ok|okay|good|right)\b.* on (?:a |my )?(?:phones?|mobiles?)|"
        r"responsive$|mobile friendly$",
        _on_a_phone,
    ),
]
_ABOUT_A_PART: list[tuple[str, Callable[[Outline, Target], str | None]]] = [
    (
        r"^(?:whats?|which)\b(?: is| are)?(?: the)?(?: background| text)? (?:colour|"
        r"background)\b|\b(?:background )?colour$",
        _colour,
    ),
    (r"^how (?:big|large)\b|\b(?:font |text )?size\b", _size),
    (r"^(?:whats?|which)(?: is)?(?: the)? (?:fonts?|typeface)\b", _font),
    (
        r"^what does\b(?=.*\bsay\b)|^whats?\b(?: is| are)?(?: written)?|^how much (?:is|are)\b",
        _wording,
    ),
]
