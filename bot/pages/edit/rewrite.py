"""The last resorts: the model writes one fragment of markup, or the whole page if it fits."""

import re

from bot.core.reply import excerpt
from bot.core.translation import _
from bot.model.prompt import Prompt
from bot.pages.edit import asking
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.structure import placed
from bot.pages.freeform.source import fault_in, page_in
from bot.pages.source import DATA_URI, Source, Splice, outermost
from bot.pages.target import Target, section_target

_FRAGMENT = "You edit a piece of HTML. Reply with the complete changed HTML only."
_NEW = "You write a small piece of HTML for a web page. Reply with the HTML only, with no styles."
_PAGE = (
    "You edit a web page. Reply with the complete changed HTML page only, and leave nothing out."
)
_REFUSED = "script, iframe, object, embed, link, style, [src^=http], img:not([src^='data:'])"


def whole_page_prompt(html: str, request: str) -> Prompt:
    return asking.prompt(_PAGE, f"```html\n{html}\n```\nChange: {request}")


async def fragment(job: Job) -> Change:
    target = job.target()
    nodes = job.in_source(target.nodes)
    if nodes[0].parent is not nodes[-1].parent:
        raise EditError(_("Name one part at a time for that."))
    start, end = nodes[0].start, nodes[-1].end
    old, files = _set_files_aside(job.page.html[start:end])
    lines = asking.prompt(_FRAGMENT, f"```html\n{old}\n```\nChange: {job.wish.said}")
    job.on_progress(_("Rewriting {part}…", part=target.label))
    new = _markup(
        await asking.code(job, lines, _room(job, lines, old, target.label)),
        job.page.source.newline,
    )
    return Change(
        [Splice(start, end, _with_files(new, files))],
        _("rewrote {part}", part=target.label),
        keeps_words=True,
    )


async def new_fragment(job: Job) -> Change:
    outline, source = job.outline, job.page.source
    order = f"Page: {outline.about}\nWrite: {job.wish.other}{asking.in_its_language(job)}"
    lines = asking.prompt(_NEW, order)
    markup = _markup(await asking.code(job, lines, 220), "\n")
    anchor: Target | None = job.target() if job.wish.where else None
    if (anchor is None or anchor.is_page) and outline.sections:
        anchor = section_target(outline, outline.sections[-1])
    arrival = (
        placed(job, markup, job.wish.detail, anchor)
        if anchor
        else source.append(source.body, markup)
    )
    made = Source(markup)
    if outline.about and outline.about[:40] in made.text(made.body):
        raise EditError(_("The model only repeated what is on the page."))
    return Change(
        [arrival],
        _("added “{text}”", text=excerpt(made.text(made.body)))
        if made.text(made.body)
        else _("added an element"),
    )


async def whole_page(job: Job) -> Change:
    old, files = _set_files_aside(job.page.html)
    lines = whole_page_prompt(old, job.wish.said)
    room = _room(job, lines, old, _("the whole page"))
    job.on_progress(_("That needs the whole page rewritten, which takes a while…"))
    new = page_in(await asking.code(job, lines, room))
    if fault := fault_in(new):
        raise EditError(_("The model's page was no good: {fault}", fault=fault))
    new = re.sub(r"\r?\n", job.page.source.newline, _with_files(new, files))
    remark = _("I checked that it changed and lost no words. See whether it's what you meant.")
    return Change(
        [Splice(0, len(job.page.html), new)],
        _("had the model rewrite the page"),
        remark=remark,
        keeps_words=True,
    )


def _room(job: Job, lines: Prompt, old: str, label: str) -> int:
    size, room = job.writer.estimate(old), job.writer.room(lines)
    if room < size * 1.15 + 60:
        raise EditError(
            _(
                "The model can't rewrite {part} in one piece. Name a smaller part, and "
                "what should change in it.",
                part=label,
            )
            + job.hint
        )
    return min(room, size * 2 + 150)


def _markup(reply: str, newline: str) -> str:
    """The elements in an answer, without its chatter or any page around them."""
    fenced = re.search(r"```\w*\n(.*?)(?:```|\Z)", reply, re.S)
    made = Source(fenced[1] if fenced else reply)
    tops = outermost(node for node in made.nodes[1:] if node.written)
    if not tops or fault_in(made.html):
        raise EditError(_("The model left part of the markup out."))
    if any(node.index > 0 for node in made.select(_REFUSED)):
        raise EditError(_("The model's markup brought in scripts, styles or outside files."))
    return re.sub(r"\r?\n", newline, made.html[tops[0].start : tops[-1].end])


def _set_files_aside(html: str) -> tuple[str, list[str]]:
    files: list[str] = []

    def stub(match: re.Match[str]) -> str:
        files.append(match[0])
        return f"data:,{len(files)}"

    return DATA_URI.sub(stub, html), files


def _with_files(html: str, files: list[str]) -> str:
    by_stub = {f"data:,{number}": file for number, file in enumerate(files, 1)}
    if not by_stub.keys() <= set(re.findall(r"data:,\d+", html)):
        raise EditError(_("The model's version lost a picture."))
    return re.sub(r"data:,\d+", lambda match: by_stub.get(match[0], match[0]), html)
