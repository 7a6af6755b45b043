"""Who may use the bot: invitations, /users, and joining a group."""

import secrets
from dataclasses import replace
from datetime import timedelta

from bot.core.errors import NotAllowedError
from bot.core.message import Role
from bot.core.record import Handling
from bot.core.reply import Button, Reply, Span, bold, copy_buttons, excerpt
from bot.core.translation import N_, _, pgettext
from bot.skills.outcome import Outcome, say, toast
from bot.skills.reminders import ringing
from bot.skills.skill import Command, Skill
from bot.skills.turn import Turn
from storage import people

_INVITATION_DAYS = 7
_MOST_BUTTONS = 90


def _require_private(turn: Turn) -> None:
    if turn.place.is_group:
        raise NotAllowedError(_("Everyone here would see that. Ask me in our private chat."))


async def invite(turn: Turn) -> Outcome:
    _require_private(turn)
    code = secrets.token_urlsafe(16)
    link = turn.services.front.link(code)
    expires = turn.now + timedelta(days=_INVITATION_DAYS)
    await people.invite(turn.db, code, Role.MEMBER, expires.timestamp())
    text = _(
        "Send this link to one person. It works once, within {days} days:\n{link}\n\nThey "
        "get their own chat, notes and drafts, and no access to your workspace or terminal.",
        days=_INVITATION_DAYS,
        link=link,
    )
    return Outcome([Reply(text)], Handling.ACTION, summary=_("made an invitation link"))


async def _roster(turn: Turn, heading: str = "") -> Reply:
    members, groups = await people.with_role(turn.db, Role.MEMBER), await people.groups(turn.db)
    text: list[str | Span] = [
        heading,
        bold(_("People:") + " "),
        ", ".join(each.name for each in members) or _("no members yet; /invite adds one"),
        bold("\n" + _("Groups:") + " "),
        ", ".join(each.title for each in groups) or pgettext("groups", "none"),
    ]
    named = [(each.id, each.name) for each in members] + [(g.id, g.title) for g in groups]
    rows = [
        [Button(_("Remove {name}", name=excerpt(name, 40)), f"users:{key}")] for key, name in named
    ]
    return Reply(text, rows[:_MOST_BUTTONS])


async def list_users(turn: Turn) -> Outcome:
    _require_private(turn)
    return Outcome([await _roster(turn)], Handling.LOOKUP, summary=_("listed people and groups"))


async def remove(turn: Turn) -> Outcome:
    _require_private(turn)
    (key,) = turn.numbers(1)
    if (group := await people.group(turn.db, key)) and group.served:
        await people.save_group(turn.db, replace(group, served=False))
        name = group.title
    elif member := await people.remove_member(turn.db, key):
        name = member.name
    else:
        return toast(_("Already removed."))
    roster = await _roster(turn, _("Removed {name}.", name=name) + "\n\n")
    reply = replace(roster, replaces=turn.message.message_id)
    return Outcome([reply], Handling.ACTION, summary=_("removed {name}", name=name))


async def already_enabled(turn: Turn) -> Outcome:
    """In a group that is not served yet, the front end acts on /enable before any turn."""
    if turn.place.is_group:
        return say(_("I'm already on in this group."))
    add = Button(_("Add me to a group"), url=turn.services.front.link("add", to_group=True))
    return say(_("Send /enable in a group that I am in, or add me to one:"), [add])


async def joined(turn: Turn) -> Outcome:
    await ringing.resume(turn)
    return say(
        _(
            "Hello! I can chat, keep this group's notes, lists and reminders, and draft web "
            "pages that you edit together.\n\nStart a message with /ask@{bot}, or reply to one "
            "of mine. Telegram's privacy mode keeps plain @mentions from me, unless it is turned "
            "off or I am an admin here.",
            bot=turn.argument,
        ),
        # A tap on the command itself would send it with no question.
        copy_buttons(_("Copy /ask"), f"/ask@{turn.argument} "),
    )


SKILL = Skill(
    commands=[
        Command("invite", N_("Make a one-time link for a member"), invite),
        Command("users", N_("List and remove people and groups"), list_users),
        Command("enable", N_("Serve this group"), already_enabled),
    ],
    buttons={"users": remove},
    signals={"joined": joined},
    owners_only=True,
)
