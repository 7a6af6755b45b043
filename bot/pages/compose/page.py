"""Compose a whole page, or one more section for a page that exists."""

import asyncio
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from bot.core.errors import ModelError, PocketdeskError
from bot.core.reply import excerpt, listed
from bot.core.translation import ENGLISH, N_, _, speaking, spoken
from bot.language.tongue import reading
from bot.model.writer import Writer
from bot.pages.compose import plan as planning
from bot.pages.compose import usual
from bot.pages.compose.brief import Brief
from bot.pages.compose.language import gist, written_in
from bot.pages.compose.opening import kind_of
from bot.pages.compose.recipe import write_recipe
from bot.pages.compose.render import render_page, render_section, styles_of
from bot.pages.compose.request import read_addition, read_request
from bot.pages.compose.section import Section
from bot.pages.compose.subject import Subject, subject_of
from bot.pages.compose.words import MOST_ITEMS, Copywriter
from bot.pages.contacts import chat_remark
from bot.pages.facts import CONTACT, WHEN, WHERE, Kind

_OF_A_RECIPE = ("ingredients", "method")


@dataclass(frozen=True)
class Composed:
    title: str
    html: str
    to_fill_in: list[str]
    """What is only a sample: "prices", "contact details"."""
    caveats: list[str]
    """Sentences on where the page falls short of the request."""


@dataclass(frozen=True)
class NewSection:
    id: str
    heading: str
    html: str
    css: str
    to_fill_in: list[str]


async def compose(
    writer: Writer, request: str, report: Callable[[str], object], region: str = ""
) -> Composed:
    brief = await asyncio.to_thread(read_request, request, region)
    return await compose_brief(writer, brief, report)


async def compose_brief(writer: Writer, brief: Brief, report: Callable[[str], object]) -> Composed:
    with written_in(brief.language):
        plan = await asyncio.to_thread(planning.plan_page, brief)
    with reading(brief.language):
        await _write_page(writer, plan, brief, report)
    with written_in(brief.language):
        html = render_page(plan)
    to_fill_in = [*plan.to_fill_in, *(each.to_fill_in for each in plan.sections)]
    samples = [_(each) for each in dict.fromkeys(to_fill_in) if each]
    return Composed(plan.title, html, samples, _caveats(plan, brief))


async def _write_page(
    writer: Writer, plan: planning.Plan, brief: Brief, report: Callable[[str], object]
) -> None:
    subject = subject_of(brief)
    copywriter = Copywriter(writer, brief.request, brief.kind, subject)
    # The host's own wording may name what the model wrote, so it comes last.
    written = sorted((each for each in plan.sections if each.design.ask), key=usual.is_usual)
    async with writer.hold():
        report(_("Writing the headline (1 of {total})…", total=len(written) + 1))
        plan.tagline = await copywriter.tagline(f"{plan.eyebrow} {plan.title}")
        for number, each in enumerate(written, 2):
            report(
                _(
                    "Writing “{heading}” ({number} of {total})…",
                    heading=each.heading,
                    number=number,
                    total=len(written) + 1,
                )
            )
            if brief.kind.name == "recipe" and each.design.name in _OF_A_RECIPE:
                if not each.items and not each.unwritten:
                    await write_recipe(
                        writer, subject, copywriter.known, *map(brief.need, _OF_A_RECIPE)
                    )
                with speaking(brief.language):
                    planning.dress(each, brief, was_given=_was_given(each))
            else:
                await _write(copywriter, each, brief, plan.name, plan.offer)


async def new_section(
    writer: Writer,
    request: str,
    about: str,
    taken_ids: Collection[str] = (),
    region: str = "",
    language: str = ENGLISH,
) -> NewSection:
    """`request` is the user's wish ("add an FAQ"); `about` is a line that begins with the title.

    `language` is the page's, from `language_of`."""
    with reading(language):
        kind, offer = kind_of(gist(about)), planning.topic_of(gist(about)).get("offer", "services")
    brief = await asyncio.to_thread(read_addition, request, kind, region, language)
    name = re.sub("^Our ", "our ", about.partition(" - ")[0])
    with written_in(language):
        added = _planned(brief, offer, name, taken_ids)
    if added is None:
        raise PocketdeskError(
            _("Which section shall I add? For example: “add a section on parking”.")
        )
    if added.design.ask:
        site = f'the website "{about}"'
        with reading(language):
            copywriter = Copywriter(writer, f"{about}. {request}", kind, Subject(site, site))
            await _write(copywriter, added, brief, name, offer)
    if added.unwritten:
        raise ModelError(
            _("The model gave me no usable words for “{heading}”.", heading=added.heading)
        )
    return rendered(added, language)


def _planned(brief: Brief, offer: str, name: str, taken_ids: Collection[str]) -> Section | None:
    planning.place_given(brief, offer)
    if not brief.sections and (brief.notes or brief.given(WHEN + WHERE + CONTACT)):
        brief.need("contact" if brief.given(CONTACT) else "details")
    if not brief.sections:
        return None
    added = brief.sections[0]
    planning.fill_details(brief)
    if (details := brief.find("details")) and details is not added and not added.design.ask:
        added.items += [item for item in details.items if not item.is_sample]
    planning.finish([added], brief, name, taken_ids)
    added.text = ""
    return added


def rendered(section: Section, language: str = "") -> NewSection:
    """Its markup is in `language`, by default the one that is being spoken."""
    to_fill_in = [_(section.to_fill_in)] if section.to_fill_in else []
    with speaking(language or spoken()):
        html = render_section(section)
    return NewSection(section.id, section.heading, html, "".join(styles_of(section)), to_fill_in)


async def _write(
    copywriter: Copywriter, section: Section, brief: Brief, name: str, offer: str
) -> None:
    was_given = _was_given(section)
    usual.fill_as_usual(section, brief, name, offer)
    planning.spread_talks(section, brief)
    await copywriter.fill(section)
    with speaking(brief.language):
        planning.dress(section, brief, was_given=was_given)


def _was_given(section: Section) -> bool:
    return any(not item.is_sample for item in section.items)


def _caveats(plan: planning.Plan, brief: Brief) -> list[str]:
    caveats = []
    if unwritten := [each.heading for each in plan.sections if each.unwritten]:
        caveats.append(
            _("The model gave me no usable words for: {headings}.", headings=", ".join(unwritten))
        )
    for each in plan.sections:
        if 0 < len(each.items) < each.count:
            short = N_("“{heading}” has {count} of {asked} items.")
            if each.count > MOST_ITEMS:
                short = N_("“{heading}” has {count} of {asked} items (I write {most} at most).")
            counts = {"count": len(each.items), "asked": each.count, "most": MOST_ITEMS}
            caveats.append(_(short, heading=each.heading, **counts))
    if plan.left_out:
        caveats.append(
            _(
                "I write {most} sections at once, and left out: {headings}.",
                most=planning.MOST_SECTIONS,
                headings=", ".join(plan.left_out),
            )
        )
    if brief.unused:
        unused = listed([f"“{excerpt(each, 60)}”" for each in brief.unused])
        caveats.append(_("I left these words off the page: {quotes}.", quotes=excerpt(unused, 300)))
    if brief.language != brief.tongue:
        caveats.append(_("What you gave me for the page stays in your own words, untranslated."))
    for fact in brief.given((Kind.WHATSAPP,)):
        caveats += [chat_remark(fact, brief.regions)]
    return list(filter(None, caveats))
