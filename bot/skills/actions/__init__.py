"""The workspace and the terminal: requests, cards, and the buttons that decide them."""

from typing import get_args

from bot.core.request import Spoken
from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.actions import oversight, requests, taps
from bot.skills.actions.requests import foresee, propose, propose_upload, propose_web, start
from bot.skills.skill import Command, Skill, in_words
from bot.tasks.task import Task
from bot.tools.catalog import Local

__all__ = ["SKILL", "Task", "foresee", "propose", "propose_upload", "propose_web", "start"]


class Action(Spoken):
    route = Route.ACTION
    continues = ("pick", "drop", "again", "mend", "failure")


class AboutCard(Spoken):
    """Words about the card or the change just before."""

    route = Route.ACTION


class AboutMachine(Spoken):
    """What the chat model could only make up: a command, or a question about this machine."""

    route = Route.ACTION


SKILL = Skill(
    route=Route.ACTION,
    abilities=[tool.ability for tool in get_args(Local)],
    requests={
        Action: in_words(requests.act),
        AboutCard: in_words(requests.follow_up),
        AboutMachine: in_words(requests.overlooked),
    },
    commands=[
        Command(
            "permissions", N_("Set each tool to ask, allow or off"), oversight.permissions, True
        ),
        Command("audit", N_("Who approved what, and the result"), oversight.audit, True),
    ],
    buttons={
        "approve": taps.approve,
        "reads": taps.approve_reads,
        "deny": taps.deny,
        "again": taps.again,
        "resume": taps.resume,
        "unwrite": taps.undo,
        "permit": oversight.set_permission,
        "sandbox": oversight.set_sandbox,
    },
    signals={"approval": taps.on_timer},
    owners_only=True,
)
