"""Every role against every command and button. A new one fails here until it has a row."""

import pytest

from bot.skills.catalog import SKILLS
from storage import journal

FOR_OWNERS = {
    "commands": "audit enable invite model permissions publish tools users",
    "buttons": """again approve cloud cloud-off deny model permit read-save reads resume sandbox
        unpublish unwrite users""",
}
FOR_OWNERS_IN_A_GROUP = {"commands": "forget", "buttons": "draft-erase forget language"}
FOR_EVERYONE = {
    "commands": """ask done drafts export help language new note notes remind reminders routines
        search share start status stop timezone today todo versions why""",
    "buttons": """draft-aside draft-build draft-close draft-delete draft-go draft-keep draft-list
        draft-one draft-open draft-rename draft-repair draft-undo draft-versions edit-pick edited
        draft-page fwd meant note photo read-all read-summary rem retry routine share share-back
        share-list share-note share-to stop table todo undo web zone""",
}
ROLES = {
    "owner": "all",
    "owner in a group": "all",
    "member": "shared",
    "member of a group": "shared",
    "anonymous admin": "shared",
    "stranger": "nothing",
    "stranger in a group that is off": "nothing",
}


def rows(kind, in_group=False):
    tables = ((FOR_OWNERS, True), (FOR_OWNERS_IN_A_GROUP, in_group), (FOR_EVERYONE, False))
    for table, reserved in tables:
        yield from ((name, reserved) for name in table[kind].split())


def test_the_table_is_complete():
    assert dict(rows("commands")).keys() == {c.name for skill in SKILLS for c in skill.commands}
    assert dict(rows("buttons")).keys() == {prefix for skill in SKILLS for prefix in skill.buttons}


async def cast(role, desk, ann):
    bob = desk.person(2, "Bob")
    if role == "member":
        await desk.member(2, "Bob")
    if role in ("owner", "member", "stranger"):
        actor = ann if role == "owner" else bob
        await actor.say("/start")
        return actor
    group = await desk.group("Family", *((bob, ann) if "off" in role else (ann, bob)))
    if role == "anonymous admin":
        return ann.at(group, anonymous=True)
    return (ann if "owner" in role else bob).at(group)


async def check(desk, reach, name, reserved, action):
    async with desk.session() as db:
        before = await journal.latest(db, 1)
        seen = await action
        became_a_turn = await journal.latest(db, 1) != before
    said = f"{seen.text} {seen.toast or ''}".strip()
    assert became_a_turn == (reach != "nothing"), name
    assert "went wrong" not in said, name
    if became_a_turn:
        assert ("owner alone" in said) == (reserved and reach != "all"), (name, said)


@pytest.mark.parametrize(("role", "reach"), ROLES.items())
async def test_commands(desk, ann, api, role, reach):
    actor = await cast(role, desk, ann)
    for name, reserved in rows("commands", actor.chat.id < 0):
        await check(desk, reach, name, reserved, actor.say(f"/{name}@{api.username}"))


# Telegram names whoever taps a button, so a tap is never anonymous.
@pytest.mark.parametrize(("role", "reach"), [r for r in ROLES.items() if "anonymous" not in r[0]])
async def test_buttons_with_forged_data(desk, ann, role, reach):
    actor = await cast(role, desk, ann)
    for prefix, reserved in rows("buttons", actor.chat.id < 0):
        for data in (prefix, f"{prefix}:1:1:1", f"{prefix}:{'9' * 30}:-1:é"):
            await check(desk, reach, data, reserved, actor.forge(data))
