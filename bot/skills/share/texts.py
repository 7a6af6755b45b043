"""A list or a note goes to a group as one message. Unlike a draft, the group gets no copy."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.message import Place
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, Span, bold, excerpt, strike
from bot.core.route import Route
from bot.core.translation import _, speaking
from bot.skills.asking import expect
from bot.skills.language import language_of
from bot.skills.notes import keeping, views
from bot.skills.notes.handlers import meant
from bot.skills.outcome import Outcome, say
from bot.skills.record.account import recent
from bot.skills.share import names, sending
from bot.skills.share.requests import PickList, SendIt, SendList, SendNote
from bot.skills.todos.names import canonical, title
from bot.skills.todos.views import CURRENT, Shelf
from bot.skills.todos.wording import shown_name
from bot.skills.turn import STALE_BUTTON, Turn
from storage import people
from storage.notes import Note
from storage.people import Group
from storage.todos import TodoList


@dataclass(frozen=True)
class _Text:
    route: Route
    title: str
    body: Callable[[], list[str | Span]]
    """Worded when it is sent, in the group's language."""
    button: str
    """Sends it, once a group's id is added."""
    in_hand: tuple[str, object]
    """What to remember, so that "it" means this text afterwards."""


async def send_it(turn: Turn, request: SendIt) -> Outcome | None:
    if request.hunch and not await _named(turn, request.group):
        return None
    quote, route, sure = turn.message.quote, None, True
    if quote and (quote.ref or "").startswith("note:"):
        route = Route.NOTE
    elif quote:
        route = Route.TODO if _quoted_lists(turn, await Shelf.of(turn)) else None
    else:
        conversation, records = turn.conversation, await recent(turn)
        since_draft = records[: conversation.turns_since_draft if turn.has_draft else None]
        route = next((r.route for r in since_draft if r.route in (Route.NOTE, Route.TODO)), None)
        sure = bool(records) and records[0].route is route
    group = request.group if sure else ""  # After other talk, "it" is confirmed by the picker.
    if route is Route.TODO:
        return await send_list(turn, SendList(group=group))
    if route is Route.NOTE:
        return await send_note(turn, SendNote(group=group))
    return None if request.hunch else await sending.share(turn, request)


async def send_list(turn: Turn, request: SendList) -> Outcome | None:
    sending.require_private(turn)
    shelf, group = await Shelf.of(turn), await _named(turn, request.group)
    if name := canonical(request.list_name, shelf.names):
        found = [each for each in shelf.lists if each.name == name]
        if not found and isinstance(request, PickList):
            return None
    else:
        last = turn.conversation.previous
        current = turn.recall(CURRENT, just_now=True) if last and last.route is Route.TODO else None
        in_hand = [each for each in shelf.lists if each.name == current]
        found = _quoted_lists(turn, shelf) or in_hand or shelf.in_use
    if not found:
        raise PocketdeskError(
            _("You have no {name} list, so I sent nothing.", name=shown_name(name))
            if name
            else _("You have no such list, so I sent nothing.")
        )
    if not found[1:]:
        return await _offer(turn, _list(turn, shelf, found[0]), group)
    await expect(turn, PickList(marks={"group": [request.group]}), "list_name", stays_open=False)
    where = group.id if group else 0
    rows = [[Button(title(each.name), f"share-list:{each.id}:{where}")] for each in found]
    return replace(say(_("Which list?"), *rows, status=Status.WAITING), route=Route.TODO)


async def send_note(turn: Turn, request: SendNote) -> Outcome:
    sending.require_private(turn)
    (found, sure), group = await meant(turn, request.which), await _named(turn, request.group)
    if not found:
        raise PocketdeskError(
            _("I can't find that note, so I sent nothing. /notes lists them all.")
        )
    if request.which.is_that and not turn.message.quote:
        last = turn.conversation.previous
        sure = sure and last is not None and last.route is Route.NOTE
    if not found[1:] and (sure or not group):
        return await _offer(turn, _note(turn, found[0]), group)
    where = group.id if group else 0
    rows = [
        [Button(_("Send {number}", number=n.number), f"share-note:{n.number}:{n.id}:{where}")]
        for n in found
    ]
    asked = await views.quote(turn, _("Which note?") if found[1:] else _("This one?"), found, *rows)
    return replace(asked, status=Status.WAITING, route=Route.NOTE)


async def list_picked(turn: Turn) -> Outcome:
    (list_id, group_id), shelf = turn.numbers(2), await Shelf.of(turn)
    if not (chosen := next((each for each in shelf.lists if each.id == list_id), None)):
        raise NotAllowedError(STALE_BUTTON)
    return await _picked(turn, _list(turn, shelf, chosen), group_id)


async def note_picked(turn: Turn) -> Outcome:
    return await _picked(turn, _note(turn, await keeping.tapped(turn)), turn.numbers(3)[2])


async def delivery_ended(turn: Turn) -> Outcome:
    asked_in, group_id = turn.numbers(2)
    button = turn.argument.split(":", 2)[2]
    is_list = button.startswith("share-list")
    where = await sending.settle(turn, asked_in, "list" if is_list else "note", group_id)
    if turn.text:
        return sending.refused(turn, where, f"{button}:{group_id}")
    text = (
        _("Sent the list to {group}.", group=where)
        if is_list
        else _("Sent the note to {group}.", group=where)
    )
    return Outcome([Reply(text)], Handling.ACTION, tool=sending.TOOL)


async def _named(turn: Turn, name: str) -> Group | None:
    return names.named(name, await people.groups(turn.db))


def _quoted_lists(turn: Turn, shelf: Shelf) -> list[TodoList]:
    quote = turn.message.quote
    headings = re.findall(r"(?m)^(.+)\n\d+\. ", quote.text) if quote and quote.from_bot else []
    return [each for each in shelf.in_use if any(h.startswith(title(each.name)) for h in headings)]


def _list(turn: Turn, shelf: Shelf, chosen: TodoList) -> _Text:
    if not (items := shelf.on(chosen.id)):
        raise PocketdeskError(
            _("Your {name} list is empty, so I sent nothing.", name=shown_name(chosen.name))
        )

    def heading() -> str:
        # Translators: a heading; {name} is a title such as “Shopping”.
        return _("{name} list", name=title(chosen.name))

    def body() -> list[str | Span]:
        words: list[str | Span] = [
            _("{name} sent a list.", name=turn.sender.name) + "\n\n",
            bold(heading()),
        ]
        for item in sorted(items, key=lambda item: item.done):
            words += ["\n✓ ", strike(item.text)] if item.done else [f"\n☐ {item.text}"]
        return words

    return _Text(Route.TODO, heading(), body, f"share-list:{chosen.id}", (CURRENT, chosen.name))


def _note(turn: Turn, note: Note) -> _Text:
    def body() -> list[str | Span]:
        return [_("{name} sent a note.", name=turn.sender.name) + "\n\n", note.text]

    button = f"share-note:{note.number}:{note.id}"
    return _Text(Route.NOTE, excerpt(note.text), body, button, (keeping.LATEST, note.number))


async def _picked(turn: Turn, text: _Text, group_id: int) -> Outcome:
    sending.require_private(turn)
    if not group_id:
        return await _offer(turn, text, None)
    return await _send(turn, text, await people.group(turn.db, group_id))


async def _offer(turn: Turn, text: _Text, group: Group | None) -> Outcome:
    if group:
        return await _send(turn, text, group)
    asked = await sending.ask_where(turn, text.title, text.button)
    await turn.remember(*text.in_hand)
    return replace(asked, route=text.route)


async def _send(turn: Turn, text: _Text, group: Group | None) -> Outcome:
    group = await sending.require_member(turn, group, "send it")
    receipt = f"shared-text:{turn.id}:{group.id}:{text.button}"
    await turn.remember(*text.in_hand)
    with speaking((await language_of(turn.db, group.id)).code):
        reply = Reply(text.body(), to=Place(group.id), receipt=receipt)
    summary = _("started sending “{title}” to {group}", title=text.title, group=group.title)
    return Outcome(
        [reply], Handling.ACTION, Status.WAITING, sending.TOOL, summary, route=text.route
    )
