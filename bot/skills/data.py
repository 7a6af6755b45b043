"""/export gives a chat its data back; /forget erases it."""

import asyncio
import io
import json
import zipfile
from datetime import timedelta

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.front import Parcel
from bot.core.record import Handling, Status
from bot.core.registry import Ability
from bot.core.reply import Button, File, Reply, listed
from bot.core.request import Request
from bot.core.translation import N_, _, ngettext
from bot.skills.everyday.turns import tapped_message
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.reminders.calendar_file import calendar_file
from bot.skills.skill import Command, Skill, in_words
from bot.skills.turn import Turn
from bot.tools import undo_copies
from storage import conversations, inbox, notes, outbox, reminders
from storage.export import Plain, everything

ABILITY = "your_data"
LARGEST_FILE = 49_000_000
CONFIRM_WITHIN = timedelta(minutes=10)
_ASKED = "forget asked"


async def export(turn: Turn) -> Outcome:
    await turn.queue(Lane.MEDIA)
    data = await everything(turn.db, turn.place.chat_id)
    name = f"pocketdesk-{turn.now:%Y-%m-%d}"
    file = await asyncio.to_thread(_as_file, name, data)
    replies = [
        Reply(
            _("Everything I keep for this chat: {contents}.", contents=_contents(data)), file=file
        )
    ]
    waiting = [each for each in await reminders.waiting(turn.db, turn.place.chat_id) if each.due_at]
    if waiting:
        content, left_out = await asyncio.to_thread(calendar_file, waiting, turn.now)
        ics = File(f"{name}-reminders.ics", content) if left_out < len(waiting) else None
        lines = [_("Your reminders, for a calendar app.")] if ics else []
        if left_out:
            lines.append(
                ngettext(
                    "I left {n} paused reminder out of the calendar.",
                    "I left {n} paused reminders out of the calendar.",
                    left_out,
                )
            )
        replies.append(Reply(" ".join(lines), file=ics, silent=True))
    return Outcome(replies, Handling.LOOKUP, tool=ABILITY, summary=_("exported this chat's data"))


def _as_file(name: str, data: dict[str, list[Plain]]) -> File:
    file = File(f"{name}.json", json.dumps(data, ensure_ascii=False, indent=2).encode())
    if len(file.data) <= LARGEST_FILE:
        return file
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(file.name, file.data)
    if packed.tell() > LARGEST_FILE:
        raise PocketdeskError(
            _(
                "Even zipped, this chat's data is over Telegram's 50 MB limit. Run “pocketdesk "
                "export” on the computer that I run on."
            )
        )
    return File(f"{name}.zip", packed.getvalue())


def _contents(data: dict[str, list[Plain]]) -> str:
    counts = {
        "notes": ngettext("{n} note", "{n} notes", len(data["notes"])),
        "todos": ngettext("{n} to-do", "{n} to-dos", len(data["todos"])),
        "reminders": ngettext("{n} reminder", "{n} reminders", len(data["reminders"])),
        "drafts": ngettext("{n} draft", "{n} drafts", len(data["drafts"])),
    }
    return listed([*(said for key, said in counts.items() if data[key]), _("our conversation")])


async def ask_to_forget(turn: Turn) -> Outcome:
    _require_right(turn)
    contents = _contents(await everything(turn.db, turn.place.chat_id))
    await turn.remember(_ASKED, [turn.id, (turn.now + CONFIRM_WITHIN).timestamp()])
    text = _(
        "Delete everything I keep for this chat? That is {contents}. It can't be undone, so "
        "/export first if you want a copy.",
        contents=contents,
    )
    if turn.services.settings.publish_to:
        text += " " + _("Published pages stay online until you take them down.")
    buttons = [
        Button(_("Yes, delete everything"), f"forget:{turn.id}:1"),
        Button(_("No, keep it"), f"forget:{turn.id}:0"),
    ]
    return say(text, buttons, status=Status.WAITING)


async def on_forget_button(turn: Turn) -> Outcome:
    _require_right(turn)
    asked_in, confirmed = turn.numbers(2)
    latest, expires_at = turn.recall(_ASKED) or (None, 0)
    if latest != asked_in or turn.now.timestamp() > expires_at:
        raise NotAllowedError(_("That question has expired. Send /forget to be asked again."))
    if confirmed != 1:
        await turn.remember(_ASKED, None)
        return Outcome([Reply(_("Kept. Nothing was deleted."), replaces=tapped_message(turn))])
    chat_id = turn.place.chat_id
    # Work that is running or waiting would write its result into the emptied chat.
    stopped = [other for other in await turn.take_over_chat() if not other.message.signal]
    await undo_copies.drop_for_chat(turn.db, turn.services.settings, chat_id)
    dropped = await inbox.drop_earlier(turn.db, chat_id, turn.id)
    for each in dropped:  # It may have shown its progress before a restart.
        tidy_up = Parcel(Reply(), turn.place, turn.place, turn.sender, ends_progress=each)
        await outbox.add(turn.db, chat_id, *tidy_up.pack())
    await conversations.forget_chat(turn.db, chat_id)
    await notes.purge_index(turn.db)
    if not turn.place.is_group:
        await reminders.forget_zone(turn.db, turn.sender.id)
    text = _("Deleted. I keep nothing from this chat now. Telegram still has the messages.")
    if unfinished := len(stopped) + len(dropped):
        text += " " + ngettext(
            "I also stopped {n} request that I had in hand.",
            "I also stopped {n} requests that I had in hand.",
            unfinished,
        )
    await turn.checkpoint(Reply(text, replaces=tapped_message(turn)))
    await turn.services.database.empty_log()
    return Outcome([], Handling.ACTION, tool=ABILITY, summary=_("deleted this chat's data"))


def _require_right(turn: Turn) -> None:
    """A private chat is its person's to erase; a group's data is shared."""
    if turn.place.is_group:
        turn.require_owner()


class ExportData(Request):
    quick = False


class ForgetData(Request):
    quick = False


SKILL = Skill(
    abilities=[
        Ability(
            ABILITY,
            N_("Your data"),
            N_("export or erase all that I keep for a chat"),
            "/export",
            topics=("export", "backup", "erase", "forget", "privacy"),
        )
    ],
    commands=[
        Command("export", N_("Download this chat's data"), export),
        Command("forget", N_("Delete this chat's data"), ask_to_forget),
    ],
    buttons={"forget": on_forget_button},
    requests={ExportData: in_words(export), ForgetData: in_words(ask_to_forget)},
)
