"""A new section. The composer writes it; a page of other origin lends it its own form."""

import re
from functools import partial
from html import escape

from bot.media.apart import at_home
from bot.pages.compose import themes
from bot.pages.compose.page import NewSection, new_section
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.structure import BEFORE, START, placed
from bot.pages.edit.styler import add_css
from bot.pages.source import Node, Source, Splice, splice
from bot.pages.target import section_target

_SIZE = re.compile(r"(?i)\b(?:short|brief|small|little|quick|simple|nice) (?=section|part)")
_MOST_NAV_LINKS = 5
_LABEL = '<label style="display: block; margin: 0.5rem 0">'


async def add_section(job: Job) -> Change:
    page, wish = job.page, job.wish
    request = f"add {_SIZE.sub('', wish.other)}" + (f": {wish.value}" if wish.value else "")
    taken = [node.get("id") for node in page.source.select("[id]")]
    if wish.where:
        job.target()  # a place that can't be found is said before the model is asked
    job.on_progress("Writing the new section…")
    made = await at_home(partial(new_section, job.writer, request, job.outline.about, taken))
    is_thin = len(Source(made.html).select("details, article, figure")) == 1
    if is_thin and not job.attempt and not wish.value and job.writer.usage.inferences:
        raise EditError("The model wrote only one item for that section.")  # so it tries again
    if themes.theme_of(page.html):
        splices = [_among_sections(job, made.html.strip()), *_composed_extras(job, made)]
    else:
        splices = [_among_sections(job, _in_the_pages_manner(job, made))]
    remark = f"Still to fill in: {', '.join(made.to_fill_in)}." if made.to_fill_in else ""
    return Change(splices, f"added the “{made.heading}” section", remark=remark, says=made.heading)


def _composed_extras(job: Job, made: NewSection) -> list[Splice]:
    """Its styles, unless the page has them, and a link in the menu."""
    page, splices = job.page, []
    if not all(line in page.html for line in made.css.splitlines()):
        splices.append(add_css(page, made.css))
    if 0 < len(links := page.source.select("nav > a[href^='#']")) < _MOST_NAV_LINKS:
        link = f'<a href="#{made.id}">{escape(made.heading)}</a>'
        splices.append(page.source.insert_after(links[-1], link))
    return splices


def _among_sections(job: Job, markup: str) -> Splice:
    outline, source, wish = job.outline, job.page.source, job.wish
    if wish.where and not (anchor := job.target()).is_page:
        is_before = BEFORE.fullmatch(wish.detail) or anchor.role == "footer"
        if part := outline.section_of(anchor.nodes[0]):
            anchor = section_target(outline, part)
        return placed(job, markup, "before" if is_before else "after", anchor)
    if outline.sections and START.match(wish.detail):
        return source.insert_before(outline.sections[0].nodes[0], markup)
    if outline.sections:
        return source.insert_after(outline.sections[-1].nodes[-1], markup)
    footer = outline.first("footer")
    return source.insert_before(footer, markup) if footer else source.append(source.body, markup)


def _in_the_pages_manner(job: Job, made: NewSection) -> str:
    """The new words as plain elements, in a copy of how the page's last section opens."""
    source, body, title = job.page.source, _plain_body(made), escape(made.heading)
    like = next((part for part in reversed(job.outline.sections) if part.heading), None)
    if like is None or like.heading is None:
        return f'<section id="{made.id}">\n  <h2>{title}</h2>{body}\n</section>'
    heading = _like(source, like.heading, title)
    wrappers = [node for node in like.heading.lineage() if like.nodes[0].holds(node)][1:]
    if len(like.nodes) > 1 or not wrappers:
        return heading + body.replace("\n  ", "\n")
    markup = f"\n  {heading}{body}\n"
    for wrapper in wrappers:
        markup = _like(source, wrapper, markup, made.id if wrapper is wrappers[-1] else "")
    return markup


def _plain_body(made: NewSection) -> str:
    """What is under its heading, without the composer's classes and ornaments."""
    new = Source(made.html)
    section = new.select("section")[0]
    cuts = [Splice(0, section.inner_start), Splice(section.inner_end, len(made.html))]
    cuts += [new.remove([node]) for node in new.select("[aria-hidden], h2")]
    cuts += [cut for node in new.nodes for cut in new.drop_attribute(node, "class")]
    cuts += [Splice(node.start, node.inner_start, _LABEL) for node in new.select("label")]
    return splice(made.html, cuts).rstrip()


def _like(source: Source, node: Node, inner: str, own_id: str = "") -> str:
    """A new element with the tag, class and style of `node`."""
    spans = filter(None, map(node.attribute_span, ("class", "style")))
    attributes = [f'id="{own_id}"'] if own_id else []
    attributes += [source.html[start:end] for start, end in spans]
    return f"<{' '.join([node.tag, *attributes])}>{inner}</{node.tag}>"
