"""A new section. The composer writes it; a page of other origin lends it its own form."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from html import escape
from textwrap import dedent

from bot.core.translation import _
from bot.media.apart import at_home
from bot.pages.compose import themes
from bot.pages.compose.language import language_of
from bot.pages.compose.page import NewSection, new_section, rendered
from bot.pages.compose.plan import position
from bot.pages.compose.section import Section, unique_id
from bot.pages.edit.errors import EditError
from bot.pages.edit.job import Change, Job
from bot.pages.edit.structure import BEFORE, START, placed
from bot.pages.edit.styler import add_css
from bot.pages.edit.wish import IT
from bot.pages.source import Node, Source, Splice, everything_in, splice
from bot.pages.target import Target, find, section_target

_SIZE = re.compile(r"(?i)\b(?:short|brief|small|little|quick|simple|nice) (?=section|part)")
_MOST_NAV_LINKS = 5
_TABLE = '<table style="width: 100%; max-width: 32rem; margin: 1rem auto; color: inherit">'
STAND_IN = '<span class="sample" style="text-decoration: underline dotted">{}</span>'
_LABEL = '<label style="display: block; margin: 0.5rem 0">'


async def add_section(job: Job) -> Change:
    page, wish = job.page, job.wish
    request = f"add {_SIZE.sub('', wish.other)}" + (f": {wish.value}" if wish.value else "")
    request = wish.said if wish.english else request  # The composer has tables of its own.
    taken = [node.get("id") for node in page.source.select("[id]")]
    if wish.where:
        job.target()  # a place that can't be found is said before the model is asked
    job.on_progress(_("Writing the new section…"))
    about, language = job.outline.about, language_of(page.html)
    write = partial(new_section, job.writer, request, about, taken, job.region, language)
    made = await at_home(write)
    is_thin = len(Source(made.html).select("details, article, figure")) == 1
    if is_thin and not job.attempt and not wish.value and job.writer.usage.inferences:
        raise EditError(_("The model wrote only one item for that section."))  # so it tries again
    splices = _arrival(job, made)
    remark = (
        _("Still to fill in: {items}.", items=", ".join(made.to_fill_in)) if made.to_fill_in else ""
    )
    return Change(
        splices,
        _("added the “{name}” section", name=made.heading),
        remark=remark,
        says=made.heading,
    )


def is_composed(job: Job) -> bool:
    return bool(themes.theme_of(job.page.html))


def place_named(job: Job) -> Target | None:
    """The part that a fact is for, if the wish names one that is there."""
    if job.wish.where == IT and job.before:  # "… and change its date"
        boxes = (*job.outline.role("card"), *job.outline.role("item"))
        around = [node for node in job.before.nodes[0].lineage() if node in boxes]
        return Target((around[0],), job.before.label, "item") if around else None
    is_there = job.wish.where and not re.match("an? ", job.wish.where)  # "Add a line with …"
    found = find(job.outline, job.wish.where)[:1] if is_there else []
    return next((each for each in found if not each.is_page and each.role != "nav"), None)


def put_list(job: Job, section: Section, place: Target | None = None) -> list[Splice]:
    """Given rows, inside a part or as a section of their own."""
    taken = {node.get("id") for node in job.page.source.select("[id]")}
    section.id = unique_id(section.design.name, taken)
    if place is None:
        nowhere = replace(job, wish=replace(job.wish, where="", detail=""))
        return _arrival(nowhere, rendered(section, job.page.language))
    markup, styles = list_markup(job, section)
    return [inside(job, markup, place), *styles]


def list_markup(job: Job, section: Section) -> tuple[str, list[Splice]]:
    """The section less its heading, and the styles that the page lacks for it."""
    made = rendered(replace(section, heading=""), job.page.language)
    if not is_composed(job):
        return dedent(_plain_body(made)).strip(), []
    return dedent(made.html.partition("\n")[2].removesuffix("</section>")).strip(), _css(job, made)


def row_markup(section: Section) -> list[str]:
    """Each of its rows, as a composed page has them."""
    made = Source(rendered(section).html)
    return [made.outer(row).replace(made.lead_in(row.start), "\n") for row in made.select("li")]


def inside(job: Job, markup: str, place: Target) -> Splice:
    """At the end of a part, within the wrappers that give it its margins."""
    node = job.in_source(place.nodes)[0]
    while len(place.nodes) == 1 and [child.tag for child in node.children] == ["div"]:
        place = replace(place, nodes=(node := node.children[0],))
    return placed(job, markup, "in", place)


def without_notes(job: Job, samples: Sequence[Node]) -> list[Splice]:
    """With a composed section's last samples goes the note that says to replace them."""
    part = job.outline.section_of(samples[0]) if samples else None
    others = set(everything_in(part.nodes if part else ())) - set(everything_in(samples))
    if any("sample" in node.classes for node in others):
        return []
    source = job.page.source
    notes = [node for node in others if node.classes == ["note"]]
    notes = [
        n
        for n in notes
        if "data-sample-note" in n.element.attrs or source.text(n).startswith("Sample ")
    ]
    return [source.remove([note]) for note in notes]


def _arrival(job: Job, made: NewSection) -> list[Splice]:
    if not is_composed(job):
        return [_among_sections(job, _in_the_pages_manner(job, made))]
    page, wish = job.page, job.wish
    later = [
        n for n in page.source.select("main > [id]") if position(n.get("id")) > position(made.id)
    ]
    if later and not (wish.where or wish.detail):
        splices = [page.source.insert_before(later[0], made.html + "\n"), *_css(job, made)]
    else:
        splices = [_among_sections(job, made.html), *_css(job, made)]
    if 0 < len(links := page.source.select("nav > a[href^='#']")) < _MOST_NAV_LINKS:
        link = f'<a href="#{made.id}">{escape(made.heading)}</a>'
        below = [a for a in links if a.get("href")[1:] in [n.get("id") for n in later]]
        source = page.source
        splices.append(
            source.insert_before(below[0], link) if below else source.insert_after(links[-1], link)
        )
    return splices


def _css(job: Job, made: NewSection) -> list[Splice]:
    """Rules that the person has since restyled are still there."""
    selectors = re.findall(r"(?m)^[^\s{}][^{}\n]* \{", made.css)
    return [] if all(each in job.page.html for each in selectors) else [add_css(job.page, made.css)]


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
    if rows := new.select(".prices li, .hours tr"):
        return f"\n  {_TABLE}{''.join(_table_row(new, row) for row in rows)}\n  </table>"
    section = new.select("section")[0]
    cuts = [Splice(0, section.inner_start), Splice(section.inner_end, len(made.html))]
    cuts += [new.remove([node]) for node in new.select("[aria-hidden], h2")]
    for node in new.nodes:
        is_sample = "sample" in node.classes
        cuts += (
            [new.set_attribute(node, "class", "sample")]
            if is_sample
            else new.drop_attribute(node, "class")
        )
    cuts += [Splice(node.start, node.inner_start, _LABEL) for node in new.select("label")]
    return splice(made.html, cuts).rstrip()


def _table_row(new: Source, row: Node) -> str:
    name, *cells = row.children
    heading = f'<th scope="row" style="text-align: start">{new.inner(name)}</th>'
    mark = STAND_IN if any("sample" in cell.classes for cell in cells) else "{}"
    value = "".join(mark.format(new.inner(cell)) for cell in cells[:1])
    return f'\n    <tr>{heading}<td style="text-align: end">{value}</td></tr>'


def _like(source: Source, node: Node, inner: str, own_id: str = "") -> str:
    """A new element with the tag, class and style of `node`."""
    spans = filter(None, map(node.attribute_span, ("class", "style")))
    attributes = [f'id="{own_id}"'] if own_id else []
    attributes += [source.html[start:end] for start, end in spans]
    return f"<{' '.join([node.tag, *attributes])}>{inner}</{node.tag}>"
