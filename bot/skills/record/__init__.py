"""Owning what the last turn did, and mending it when the message was misread."""

from bot.core.registry import Ability
from bot.core.route import Route
from bot.core.translation import N_
from bot.skills.record import challenge, requests
from bot.skills.record.account import last_deed
from bot.skills.record.prompt import prompt_lines
from bot.skills.record.redo import chosen
from bot.skills.skill import Command, Skill, in_words

__all__ = ["SKILL", "last_deed", "prompt_lines"]

SKILL = Skill(
    route=Route.CHAT,
    abilities=[
        Ability(
            "why", N_("Chat"), N_("explain how I took your last message, and redo it another way")
        )
    ],
    requests={
        requests.AskWhy: in_words(challenge.why),
        requests.AskWhether: in_words(challenge.confirm_or_deny),
        requests.Dispute: in_words(challenge.dispute),
        requests.Correction: challenge.correct,
        requests.Redo: challenge.agreed,
    },
    commands=[Command("why", N_("How I took your last message"), challenge.why)],
    buttons={"meant": chosen},
)
