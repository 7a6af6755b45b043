from contextlib import suppress
from dataclasses import replace
from typing import Literal

from bot.core.errors import NotAllowedError, PocketdeskError, UndeliverableError
from bot.core.message import Place
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, Text, bold, excerpt, filled
from bot.core.translation import N_, _, speaking
from bot.skills.asking import expect
from bot.skills.drafts import delivery
from bot.skills.lanes import Lane
from bot.skills.language import language_of
from bot.skills.outcome import Outcome, say
from bot.skills.share import names
from bot.skills.share.requests import PickGroup, SendDraft, SendIt
from bot.skills.turn import Turn
from storage import conversations, drafts, journal, people
from storage.drafts import Draft, Version
from storage.people import Group

TOOL = "share"
_MOST_BUTTONS = 50
_SETTLED = {
    "draft": (N_("sent the draft to {group}"), N_("could not send the draft to {group}")),
    "list": (N_("sent the list to {group}"), N_("could not send the list to {group}")),
    "note": (N_("sent the note to {group}"), N_("could not send the note to {group}")),
}
_CANNOT = {
    "send it": N_("I can't send it: {why}."),
    "fetch it": N_("I can't fetch it: {why}."),
    "look": N_("I can't look: {why}."),
}


def require_private(turn: Turn) -> None:
    if turn.place.is_group:
        raise NotAllowedError(_("That is already here. Sending works from a private chat."))


async def require_member(turn: Turn, group: Group | None, to_do: str) -> Group:
    try:
        if group is None or not group.served:
            why = _("I am no longer in that group")
        elif await turn.services.front.is_member(group.id, turn.sender.id):
            return group
        else:
            why = _("you aren't a member of that group")
    except UndeliverableError as error:
        why = _(str(error))
    raise PocketdeskError(_(_CANNOT[to_do], why=why))


async def command(turn: Turn) -> Outcome:
    return await share(turn, SendDraft(group=turn.text.removeprefix("with ")))


async def share(turn: Turn, request: SendDraft | SendIt) -> Outcome:
    require_private(turn)
    version = await delivery.addressed(turn)
    group = names.named(request.group, await people.groups(turn.db))
    return await (_send(turn, version, group) if group else _picker(turn, version))


async def offer(turn: Turn) -> Outcome:
    require_private(turn)
    await turn.queue(Lane.DRAFT)
    version = await delivery.load(turn, *turn.numbers(1))
    return await _picker(turn, version)


async def picked(turn: Turn) -> Outcome:
    require_private(turn)
    draft_id, number, group_id = turn.numbers(3)
    await turn.queue(Lane.DRAFT)
    version = await delivery.load(turn, draft_id, number or None)
    return await _send(turn, version, await people.group(turn.db, group_id))


async def _picker(turn: Turn, version: Version) -> Outcome:
    draft = version.draft
    number = 0 if version.number == draft.version else version.number
    return await ask_where(turn, draft.title, f"share-to:{draft.id}:{number}")


async def _own_groups(turn: Turn) -> list[Group]:
    """Others' groups are not even named."""
    own = []
    for group in await people.groups(turn.db):
        with suppress(UndeliverableError):
            if await turn.services.front.is_member(group.id, turn.sender.id):
                own.append(group)
    return own


async def ask_which(turn: Turn, question: Text, groups: list[Group], button: str) -> Outcome:
    """A tap, or a name typed next, presses `button` with the group's id after it."""
    await expect(turn, PickGroup(marks={"button": [button]}), "group", stays_open=False)
    rows = [[Button(excerpt(each.title, 40), f"{button}:{each.id}")] for each in groups]
    return say(question, *rows[:_MOST_BUTTONS], status=Status.WAITING)


async def typed(turn: Turn, request: PickGroup) -> Outcome | None:
    groups = await _own_groups(turn)
    if group := names.named(request.group, groups):
        return await turn.press(f"{request.button}:{group.id}")
    alike = [each for each in groups if names.named(request.group, [each])]
    return await ask_which(turn, _("Which of these?"), alike, request.button) if alike else None


async def ask_where(turn: Turn, title: str, button: str) -> Outcome:
    if groups := await _own_groups(turn):
        question = filled(_("Which group should get {title}?"), title=bold(title))
        return await ask_which(turn, question, groups, button)
    text = _("We aren't in any group together yet, so I sent nothing.") + " "
    if not turn.sender.is_owner:
        return say(text + _("My owner can add me to one."), status=Status.REFUSED)
    add = Button(_("Add me to a group"), url=turn.services.front.link("add", to_group=True))
    return say(text + _("Add me to one, then ask again."), [add], status=Status.REFUSED)


async def _send(turn: Turn, version: Version, group: Group | None) -> Outcome:
    group = await require_member(turn, group, "send it")
    picture = await delivery.picture_of(turn, version.page)
    await turn.db.begin()
    copies = await drafts.copies(turn.db, version.draft.id)
    earlier = next((copy for copy in copies if copy.chat_id == group.id), None)
    with speaking((await language_of(turn.db, group.id)).code):
        shared = await _group_version(turn, version, group, earlier)
        facts = (version.draft.id, shared.draft.id, group.id, int(earlier is None), turn.id)
        name = turn.sender.name
        sent = (
            _("{name} sent an update.", name=name)
            if shared.number > 1
            else _("{name} sent this.", name=name)
        )
        replies = await delivery.replies_for(
            turn,
            shared,
            sent + " " + _("Reply to it to change it, say “make the title bigger”."),
            picture,
            to=Place(group.id),
            receipt=":".join(map(str, ("shared", *facts))),
        )
    summary = _("started sending {title} to {group}", title=version.draft.title, group=group.title)
    return Outcome(replies, Handling.ACTION, Status.WAITING, TOOL, summary)


async def _group_version(turn: Turn, source: Version, group: Group, copy: Draft | None) -> Version:
    """The group's own copy. An update goes on top of its versions, so Undo brings theirs back."""
    current = await drafts.version(turn.db, copy) if copy else None
    if current is None:
        return await drafts.copy(turn.db, source, group.id, delivery.change(turn, _("sent it")))
    if current.page.files == source.page.files:
        return current
    page = replace(source.page, request="")
    return await drafts.add_version(
        turn.db, current, page, delivery.change(turn, _("sent an update"))
    )


async def settle(
    turn: Turn, asked_in: int, what: Literal["draft", "list", "note"], group_id: int
) -> str:
    """Telegram has accepted or refused it. Puts that on record, and gives the group's title."""
    group = await people.group(turn.db, group_id)
    where, refusal = group.title if group else _("the group"), turn.text
    summary = _(_SETTLED[what][bool(refusal)], group=where)
    await journal.settle(turn.db, asked_in, Status.FAILED if refusal else Status.DONE, summary)
    return where


def refused(turn: Turn, where: str, again: str) -> Outcome:
    text = _("I couldn't send it to {group}: {why}.", group=where, why=turn.text)
    return say(text, [Button(_("Try again"), again)], status=Status.FAILED)


async def delivery_ended(turn: Turn) -> Outcome:
    """Only now is the sender told."""
    draft_id, copy_id, group_id, is_first, asked_in = turn.numbers(5)
    copy = await drafts.get(turn.db, group_id, copy_id)
    where = await settle(turn, asked_in, "draft", group_id)
    again = f"share-to:{draft_id}:0:{group_id}"
    if turn.text:
        if copy and is_first:
            await drafts.delete(turn.db, copy)
        return refused(turn, where, again)
    if copy:
        await conversations.open_draft(turn.db, group_id, 0, copy.id, turn.id, turn.now.timestamp())
    buttons = [
        Button(_("Take back their version"), f"share-back:{draft_id}:{group_id}"),
        Button(_("Send an update"), again),
    ]
    text = _("Sent to {group}. They have their own copy, so yours stays as it is.", group=where)
    return Outcome([Reply(text, [[each] for each in buttons])], Handling.ACTION, tool=TOOL)
