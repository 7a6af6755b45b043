"""A plan as one self-contained HTML file. Every word passes through the template's escaping."""

import re
import unicodedata
import zlib
from functools import cache
from typing import TYPE_CHECKING

from bot.core.translation import ENGLISH, _, pgettext, spoken
from bot.pages.compose.library import FOLDER, style
from bot.pages.compose.plan import Plan
from bot.pages.compose.section import Section
from bot.pages.compose.themes import root_rule
from bot.pages.head import kept_true

if TYPE_CHECKING:
    from jinja2 import Template

MADE_UP = "data-made-up"
_MAY_BE_MADE_UP = re.compile(r'(?ms)(?<=^  )(<div class="(?:cards|prose)")(>.*?^  </div>)')
_LINK_CHARACTERS = 44
"""What one line of navigation holds on a phone."""


@cache
def _template(name: str) -> "Template":
    from jinja2 import StrictUndefined, Template

    source = (FOLDER / "templates" / f"{name}.html").read_text(encoding="utf-8")
    template: Template = Template(
        source, autoescape=True, trim_blocks=True, undefined=StrictUndefined
    )
    return template


def render_section(section: Section) -> str:
    # Attributes are in double quotes, so an apostrophe may stay readable.
    html = _template("section").render(section=section, said=_fixed_words(section)).strip()
    html = html.replace("&#39;", "'")
    if section.is_made_up:
        html = _MAY_BE_MADE_UP.sub(lambda m: f'{m[1]} {MADE_UP}="{mark_of(m[0])}"{m[2]}', html)
    return html


def mark_of(markup: str) -> str:
    """Differs once its words have been changed."""
    return (
        f"{zlib.crc32(' '.join(re.sub('<[^>]*>', ' ', markup).split()).encode(errors='replace')):x}"
    )


def _fixed_words(section: Section) -> dict[str, str | bool]:
    return {
        "unwritten": _("Your words go here."),
        "name": pgettext("form field", "Name"),
        "email": pgettext("form field", "Email"),
        "message": pgettext("form field", "Message"),
        "action": _(section.design.action),
        # Translators: {things} is such as “prices” or “date and place”, and is not inflected.
        "samples": _("Sample {things}, to be replaced.", things=_(section.to_fill_in)),
        "in_english": spoken() == ENGLISH,
    }


def styles_of(section: Section) -> list[str]:
    layout = section.design.layout
    return (
        [style(layout), style("facts")] if layout == "form" and section.items else [style(layout)]
    )


def render_page(plan: Plan) -> str:
    styles = dict.fromkeys(css for each in plan.sections for css in styles_of(each))
    goals = [each for each in plan.sections if each.design.invitation]
    goal = min(goals, key=lambda each: each.design.name not in ("rsvp", "booking"), default=None)
    directions = map(unicodedata.bidirectional, plan.title)
    html = _template("page").render(
        plan=plan,
        css="\n".join([root_rule(plan.theme) + "\n", style("base"), *styles]),
        sections=[render_section(each) for each in plan.sections],
        linked=_linked(plan.sections),
        goal=goal,
        invitation=_(goal.design.invitation) if goal else "",
        is_right_to_left=next(filter({"L", "R", "AL"}.__contains__, directions), "L") != "L",
    )
    return kept_true(html.replace("&#39;", "'"))


def _linked(sections: list[Section]) -> list[Section]:
    """As many sections as fit on one line, leaving out the longest headings first."""
    linked = [each for each in sections if each.heading]
    while sum(len(each.heading) + 3 for each in linked) > _LINK_CHARACTERS:
        linked.remove(max(linked, key=lambda each: len(each.heading)))
    return linked if len(linked) > 1 else []
