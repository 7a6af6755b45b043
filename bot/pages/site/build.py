"""Write a site. It is composed as one page, whose sections then get pages of their own."""

import asyncio
import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial

from bot.core.errors import ModelError, PocketdeskError
from bot.core.translation import _, speaking
from bot.language.tongue import reading
from bot.media.apart import run_apart
from bot.model.writer import Writer
from bot.pages import wishes
from bot.pages.compose.brief import Brief
from bot.pages.compose.language import gist, is_foreign, language_of, written_in
from bot.pages.compose.opening import kind_of, kinds
from bot.pages.compose.page import Composed, compose_brief, new_section
from bot.pages.compose.plan import plan_page
from bot.pages.compose.request import read_addition, read_request
from bot.pages.compose.section import Section, capitalised, section
from bot.pages.compose.subject import subject_of
from bot.pages.compose.words import Copywriter
from bot.pages.lexicon import idle_words, stems
from bot.pages.site import layout
from bot.pages.site.layout import NewPage
from storage.drafts import Page

MOST_PAGES = 12  # beside the home page
_SPARE = (
    *("about", "contact", "gallery", "faq", "team", "reviews"),
    *("story", "pricing", "process", "mission", "tips", "location"),
)
_NO_PAGES = ("homepage", "index", "main", "subpages")
_WITH_CONTACT = ("hours", "location", "form", "booking")
_AN_ENTRY = "In three short sentences, describe {heading}, one of {it}."
Report = Callable[[str], object]


@dataclass(frozen=True)
class SitePlan:
    brief: Brief
    pages: list[Section]
    """Beside the home page. Empty for a list, whose entries the model has yet to name."""
    asked_for: int
    """How many beside the home page, which may be past the limit."""


def plan_site(request: str, region: str = "") -> SitePlan:
    """The pages that the request names, then the usual ones, until there are as many as asked."""
    brief, count = read_request(wishes.as_one_page(request), region), wishes.page_count(request)
    if is_foreign() and re.search(r"pages about (?!my|our)", gist(request)):
        brief.kind, brief.name = kinds()["list"], capitalised(brief.name or brief.subject)
        brief.subject = ""
    with written_in(brief.language):
        return _planned(brief, count)


def _planned(brief: Brief, count: int) -> SitePlan:
    if brief.kind.name == "list":
        return SitePlan(brief, [], count or 5)
    brief.sections = [each for each in brief.sections if each.heading.lower() not in _NO_PAGES]
    # Hours or an address that are given in passing ask for no page.
    pages = [s for s in brief.sections if s.design.ask or not s.items or s.design.name == "contact"]
    wanted = count - 1 if count else 0 if len(pages) > 1 else 3
    alone = plan_page(deepcopy(brief))
    usual = [each.design.name for each in alone.sections]
    usual += [alone.offer if name == "offer" else name for name in brief.kind.sections]
    for name in (*usual, *_SPARE):
        if len(pages) < min(wanted, MOST_PAGES) and name != "details" and not brief.find(name):
            pages.append(brief.need(name))
            pages.sort(key=lambda each: each.design.name == "contact")
    for each in pages[MOST_PAGES:]:
        brief.sections.remove(each)
    return SitePlan(brief, pages[:MOST_PAGES], max(wanted, len(pages)))


async def build(writer: Writer, plan: SitePlan, report: Report) -> tuple[Page, Composed]:
    brief = plan.brief
    async with writer.hold():
        pages = plan.pages or await _entries(writer, plan, report)
        if plan.pages and len(pages) < MOST_PAGES and brief.find("about") in pages:
            welcome = replace(section("other_text").design, sample="")
            with speaking(brief.language):
                brief.sections.insert(0, Section(welcome, _("Welcome")))
        elif plan.pages and not brief.find("about"):  # Else the home page would be empty.
            with speaking(brief.language):
                brief.need("about").heading = _("Welcome")
        composed = await compose_brief(writer, brief, report)
    rest = [s.id for s in brief.sections if s.design.name in _WITH_CONTACT and s not in pages]
    new = [
        NewPage(each.heading, [each.id, *(rest if each.design.name == "contact" else [])])
        for each in pages
    ]
    return await _spread(Page(composed.html.encode(errors="replace")), new), composed


async def extend(
    writer: Writer, site: Page, request: str, report: Report
) -> tuple[Page, list[str], list[str]]:
    """Give sections pages of their own, and write those that are named but missing.

    Returns the site, the new pages' names, and what in them is only a sample."""
    home = site.at(site.paths[0])
    about, own, taken = await run_apart(partial(layout.survey, home), what="that page", warm=True)
    language, asked = language_of(home.html), wishes.pages_named(request)
    named = await asyncio.to_thread(read_addition, asked, kind_of(about))
    new, to_write, to_fill_in = [], [], []
    for each in named.sections:
        words = set(stems(each.heading)) - (idle_words() - {"about"})
        if not words:
            continue
        twins = (at for at in own if at == each.design.name or words <= set(stems(own[at])))
        if at := next(twins, None):
            new.append(NewPage(own.pop(at), [at]))
        elif {each.design.name, layout.stem_of(each.heading)}.isdisjoint(taken):
            to_write.append(each.heading)
        else:
            raise PocketdeskError(
                _("The site already has a page for “{heading}”.", heading=each.heading)
            )
    if not named.sections and wishes.is_a_split(request):
        count = wishes.page_count(request) or len(own)
        new = [NewPage(own[at], [at]) for at in [*own][max(0, len(own) - count + 1) :]]
    if not (new or to_write):
        raise PocketdeskError(_("Which pages? For example: “add a gallery page and an FAQ page”."))
    if len(site.paths) + len(new) + len(to_write) > MOST_PAGES + 1:
        raise PocketdeskError(
            _("A site can have a home page and {most} others at most.", most=MOST_PAGES)
        )
    for number, heading in enumerate(to_write, 1):
        report(
            _(
                "Writing “{heading}” ({number} of {total})…",
                heading=heading,
                number=number,
                total=len(to_write),
            )
        )
        asked = f"add sections: {heading}"
        made = await new_section(writer, asked, about, [*taken, *own], language=language)
        new.append(NewPage(made.heading, html=made.html, css=made.css))
        to_fill_in += made.to_fill_in
    return await _spread(home, new), [each.name for each in new], to_fill_in


async def _entries(writer: Writer, plan: SitePlan, report: Report) -> list[Section]:
    """The home page lists them, and each gets a page."""
    brief = plan.brief
    with speaking(brief.language):
        entries = brief.need("entries")
    entries.count = min(plan.asked_for, MOST_PAGES)
    report(_("Choosing the pages…"))
    with reading(brief.language):
        await Copywriter(writer, brief.request, brief.kind, subject_of(brief)).fill(entries)
    if not entries.items:
        raise ModelError(_("The model named nothing to make pages of. Name the pages for me."))
    design = replace(section("other_text").design, ask=_AN_ENTRY)
    pages = [Section(design, item.title) for item in entries.items[:MOST_PAGES]]
    brief.sections += pages
    return pages


async def _spread(home: Page, new: list[NewPage]) -> Page:
    return await run_apart(partial(layout.spread, home, new), what="that page", warm=True)
