"""Editing the open draft, and answering questions about it."""

from bot.core.registry import Ability
from bot.core.request import Spoken
from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.draft_edit import claiming, country, editing, questions
from bot.skills.drafts.delivery import NameCountry
from bot.skills.skill import Skill, in_words


class EditPage(Spoken):
    route = Route.DRAFT_EDIT


class AboutDraft(Spoken):
    """A question that the open draft may answer."""


SKILL = Skill(
    route=Route.DRAFT_EDIT,
    abilities=[
        Ability(
            editing.TOOL,
            N_("Web pages"),
            N_(
                "change the open page's colours, words, layout and behaviour, and check each change"
            ),
            example=N_("make the header blue"),
            topics=("edit", "change", "colour", "color", "font", "layout", "theme", "css"),
        )
    ],
    requests={
        EditPage: in_words(editing.edit),
        AboutDraft: in_words(questions.claim),
        NameCountry: country.link_whatsapp,
    },
    instead=claiming.instead,
    buttons={"edit-pick": editing.picked},
)
