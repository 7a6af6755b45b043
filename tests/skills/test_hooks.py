"""A skill written for the text hooks and `routes` still gets its messages."""

import pytest

from bot.core.route import Route
from bot.skills import catalog
from bot.skills.outcome import say
from bot.skills.skill import Skill


def claiming(word):
    async def claim(turn):
        return say(f"mine: {turn.text}") if word in turn.text else None

    return claim


@pytest.mark.parametrize(
    ("skill", "taken", "left"),
    [
        (Skill(before_routing=claiming("jam")), "todo: jam", "todo: tea"),
        (Skill(before_chat=claiming("jam")), "why is jam sweet?", "todo: jam"),
        (Skill(routes={Route.NOTE: claiming("")}), "note: jam", "todo: jam"),
        (Skill(routes={Route.CHAT: claiming("")}), "why is jam sweet?", "what did you just do?"),
    ],
)
async def test_a_hook_takes_its_messages_and_no_others(ann, desk, monkeypatch, skill, taken, left):
    monkeypatch.setattr(catalog, "SKILLS", (*catalog.SKILLS, skill))
    await desk.restart()
    assert (await ann.say(taken)).text == f"mine: {taken}"
    assert "mine" not in (await ann.say(left)).text
