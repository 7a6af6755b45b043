"""Getting a draft out: as a PDF, or online. And who changed it on the way."""

from bot.core.registry import Ability
from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.publishing import authors, online, paper, requests
from bot.skills.skill import Command, Skill
from bot.tools.publishing import ABILITY

SKILL = Skill(
    route=Route.DRAFT_SHARE,
    abilities=[
        Ability(
            paper.TOOL,
            N_("Publishing"),
            N_("make a PDF of a page"),
            N_("send it as a PDF"),
            ("print",),
        ),
        ABILITY,
    ],
    requests={
        requests.AsPdf: paper.send,
        requests.Publish: online.publish,
        requests.TakeDown: online.take_down,
        requests.WhereLive: online.where_live,
        requests.WhoChanged: authors.answer,
    },
    commands=[
        Command("publish", N_("Put the open draft online"), online.command, owners_only=True)
    ],
    buttons={"unpublish": online.take_down_tapped},
)
