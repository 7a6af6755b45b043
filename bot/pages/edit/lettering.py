"""Fonts, and the styles that are one declaration: bold, italic, underlined."""

import re
from collections.abc import Sequence

from bot.core.reply import excerpt
from bot.core.translation import N_, _
from bot.pages import labels
from bot.pages.colour_names import named_colour
from bot.pages.css import written_style
from bot.pages.edit.inherit import holders
from bot.pages.edit.job import Change, Job
from bot.pages.edit.styler import Styler
from bot.pages.edit.styles import read_style
from bot.pages.edit.text_search import occurrences
from bot.pages.lexicon import table
from bot.pages.page import Page
from bot.pages.source import Node, Splice

_FONT_VARIABLES = ("--font-body", "--font-heading")
_HIGHLIGHTER = "#fff27a"
# Translators: kinds of font.
FONT_KINDS = (N_("sans-serif"), N_("serif"), N_("handwriting"), N_("monospace"))


def declare(job: Job) -> Change:
    page, target, styler = job.page, job.target(), Styler(job.page)
    word, name, on, off = table("cues")["declare"][job.wish.value]
    is_on = job.wish.amount > 0
    if name == "scroll-behavior":
        nodes = [page.source.root]
    elif name == "list-style":
        nodes = job.outline.within("list", target.nodes) or list(target.nodes)
    else:
        nodes = holders(page, target.nodes, name)
    if name == "font-weight" and job.wish.detail != "bold" and page.is_bold(nodes[0]):
        on = "900"  # "bolder"
    styler.set(nodes, name, on if is_on else off)
    summary = labels.made(target.label, word)
    if not is_on:
        summary = _("made {part} not {look}", part=target.label, look=labels.look_called(word))
    return Change(styler.splices(), summary, target)


def words(job: Job) -> Change:
    """Style given words where they stand, in a span that the next such edit reuses."""
    source, style, splices = job.page.source, _inline_style(job.wish.value), []
    for start, end in occurrences(source, job.wish.other, [source.body]):
        node, text = source.node_at(start), source.html[start:end]
        if node.tag == "span" and text == source.inner(node):
            rule = job.page.sheet.inline.get(node)
            had = {one.name: one.value for one in rule.declarations} if rule else {}
            splices.append(source.set_attribute(node, "style", written_style(had | style)))
        elif "<" not in text:
            splices.append(
                Splice(start, end, f'<span style="{written_style(style)}">{text}</span>')
            )
    return Change(
        splices, _("restyled {part}", part=f"“{excerpt(job.wish.other)}”"), keeps_words=True
    )


def font(job: Job) -> Change:
    page, target, styler, name = job.page, job.target(), Styler(job.page), job.wish.detail
    is_serif = re.search(r"(?i)(?<!sans-)serif|times", page.style(target.nodes[0], "font-family"))
    kind = job.wish.value or ("sans-serif" if is_serif else "serif")
    stack, remark = table("cues")["fonts"][kind]["stack"], ""
    if name:
        stack = ", ".join(dict.fromkeys([f"'{name}'" if " " in name else name, *stack.split(", ")]))
        remark = _(
            "A device without {name} shows its nearest {kind} font.", name=name, kind=_(kind)
        )
    set_font(page, styler, target.nodes, stack)
    summary = _(
        "set {part} in {font}", part=target.label, font=name or _("a {kind} font", kind=_(kind))
    )
    return Change(styler.splices(), summary, target, remark)


def set_font(page: Page, styler: Styler, nodes: Sequence[Node], stack: str) -> None:
    """For the whole of a composed page, the font goes into its theme's variables."""
    root = page.source.root
    variables = [
        name for name in _FONT_VARIABLES if page.body in nodes and page.sheet.winner(root, name)
    ]
    styler.set_all([root], dict.fromkeys(variables, stack))

    def needs_it(node: Node) -> bool:
        now = page.sheet.winner(node, "font-family")
        follows = now and any(name in now.value for name in variables)
        return not follows and node.tag not in ("code", "pre")

    styler.set(filter(needs_it, holders(page, nodes, "font-family")), "font-family", stack)


def _inline_style(request: str) -> dict[str, str]:
    highlights = "highlight" in request.lower()
    style = {"background": _HIGHLIGHTER} if highlights else {}
    for wish in read_style(request).wishes:
        if wish.kind == "declare":
            _word, name, on, off = table("cues")["declare"][wish.value]
            style[name] = on if wish.amount > 0 else off
        elif wish.kind == "size":
            style["font-size"] = f"{1.25**wish.amount:.2f}em"
        elif named := named_colour(wish.value):
            style["background" if highlights or wish.detail else "color"] = named[1]
    return style
