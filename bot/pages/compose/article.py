"""Set out given text as a page, word for word and with no model."""

import re
from typing import TYPE_CHECKING

from bot.core.reply import excerpt
from bot.core.translation import _, speaking, spoken
from bot.language.tongue import tongue
from bot.pages.compose.language import gist
from bot.pages.compose.opening import kinds, without_asking
from bot.pages.compose.page import Composed
from bot.pages.compose.plan import Plan, icons_for, topic_of
from bot.pages.compose.render import render_page
from bot.pages.compose.section import Design, Section, capitalised, unique_id
from bot.pages.compose.themes import theme_named

if TYPE_CHECKING:
    from markdown_it.token import Token

_DESIGN = Design("text", "", "article")
_BOLD_LINE = re.compile(r"(?m)^\*\*([^*\n]{1,60}?):?\*\*:?[ \t]*$")
_QUESTION = re.compile(r"(?i)^(?:tell me (?:all )?about|explain|describe|list|suggest|an?|some) ")


def set_out(text: str, request: str, question: str = "") -> Composed:
    """`question` is what the text answers; it gives the title when the text has none."""
    with speaking(tongue()):
        return _set_out(text, request, question)


def _set_out(text: str, request: str, question: str) -> Composed:
    from markdown_it import MarkdownIt

    # No images, since a page makes no outside requests.
    reader = MarkdownIt("js-default", {"breaks": True, "maxNesting": 40}).disable("image")
    if "```" not in text:
        text = _BOLD_LINE.sub(r"## \1", text)
    title, tokens = _take_title(reader.parse(text))
    title = title or _title_from(question) or excerpt(re.split(r"[.!?:]\s", _words(tokens))[0], 48)
    sections = [
        Section(_DESIGN, heading, text=reader.renderer.render(part, reader.options, {}))
        for heading, part in _parts(tokens)
    ]
    taken = {"top"}
    for each in sections:
        each.id = unique_id(each.heading, taken)
    kind, topic = kinds()["article"], topic_of(gist(title))
    theme = theme_named(gist(request)) or topic.get("theme", kind.theme)
    icons = icons_for(gist(f"{title} {text[:200]}"), topic.get("icons", ""), kind.icons)
    title = title or _("Notes")
    plan = Plan(title, theme, icons, sections, language=spoken())
    return Composed(title, render_page(plan), [], [])


def _take_title(tokens: "list[Token]") -> "tuple[str, list[Token]]":
    """A first heading that outranks the rest, or a short first line that is no sentence."""
    if len(tokens) <= 3:
        return "", tokens
    first, words = tokens[0], _words(tokens[:3])
    peers = [
        token for token in tokens[3:] if token.type == "heading_open" and token.tag <= first.tag
    ]
    is_label = re.fullmatch(r"[^\n]{1,60}(?<![.:,!])", tokens[1].content)
    if (first.type == "heading_open" and not peers) or (
        first.type == "paragraph_open" and is_label
    ):
        return words, tokens[3:]
    return "", tokens


def _title_from(question: str) -> str:
    asked = _QUESTION.sub("", without_asking(question))
    return capitalised(asked.rstrip(".")) if len(asked) <= 70 else ""


def _parts(tokens: "list[Token]") -> "list[tuple[str, list[Token]]]":
    """Cut at the highest headings."""
    headings = [token.tag for token in tokens if token.type == "heading_open" and not token.level]
    parts: list[tuple[str, list[Token]]] = [("", [])]
    stream = iter(tokens)
    for token in stream:
        if token.type == "heading_open" and not token.level and token.tag == min(headings):
            parts.append((_words([next(stream), next(stream)]), []))
        else:
            parts[-1][1].append(token)
    return [(heading, part) for heading, part in parts if heading or part]


def _words(tokens: "list[Token]") -> str:
    pieces = (
        " " if child.type == "softbreak" else child.content
        for token in tokens
        for child in token.children or ()
    )
    return "".join(pieces).strip()
