"""Save, edit and delete notes, and take each of those back."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.record import Handling
from bot.core.reply import Button, Reply, excerpt
from bot.core.translation import _, figure, ngettext
from bot.skills.everyday.turns import check_length, decline, tapped_message
from bot.skills.notes import views
from bot.skills.notes.search import Finder
from bot.skills.outcome import Outcome
from bot.skills.turn import Turn
from storage import journal, notes
from storage.notes import Note

MAX_LENGTH = 50_000
MAX_NOTES = 50_000
LATEST = "note"
_ECHOED = 200


def finder(turn: Turn) -> Finder:
    return Finder(turn.services.database, turn.services.encoder, turn.place.chat_id)


async def save(turn: Turn, text: str) -> Outcome:
    check_length(text, MAX_LENGTH, "note")
    if await notes.count(turn.db, turn.place.chat_id) >= MAX_NOTES:
        raise PocketdeskError(
            _(
                "This chat has {limit} notes, which is my limit. Delete some first.",
                limit=figure(f"{MAX_NOTES:,}"),
            )
        )
    vectors = await finder(turn).vectors([text])
    note = await notes.add(turn.db, turn.place.chat_id, text, turn.now.timestamp())
    await notes.save_vectors(turn.db, [(note, vector) for vector in vectors])
    undo = views.delete_button(note, _("Undo"))
    # Translators: completes “I …”.
    return await _changed(turn, note, _("Saved as note {number}:"), _("saved a note"), undo)


async def edit(turn: Turn, note: Note, text: str) -> Outcome:
    check_length(text, MAX_LENGTH, "note")
    vectors = await finder(turn).vectors([text])
    note = replace(note, text=text)
    await notes.edit(turn.db, note.id, text)
    await notes.save_vectors(turn.db, [(note, vector) for vector in vectors])
    undo = Button(_("Undo"), f"note:{note.number}:{note.id}:revert")
    # Translators: completes “I …”.
    return await _changed(turn, note, _("Updated note {number}:"), _("edited a note"), undo)


async def _changed(turn: Turn, note: Note, lead: str, summary: str, undo: Button | None) -> Outcome:
    await turn.remember(LATEST, note.number)
    await journal.link(turn.db, turn.id, "note", note.id)
    echo = note.text if len(note.text) <= _ECHOED else excerpt(note.text, _ECHOED)
    text = f"📝 {lead.format(number=note.number)}\n{echo}"
    reply = Reply(
        text, [[undo]] if undo else [], ref=f"note:{note.number}", replaces=tapped_message(turn)
    )
    return Outcome(
        [reply],
        Handling.ACTION,
        tool=views.ABILITY,
        summary=summary,
        undo=undo.data if undo else None,
    )


async def delete(turn: Turn, doomed: Sequence[Note]) -> Outcome:
    await notes.delete(turn.db, doomed, turn.id, turn.now.timestamp())
    undo = Button(_("Undo"), f"note:{turn.id}:restore")
    text = ngettext("Deleted {n} note.", "Deleted {n} notes.", len(doomed))
    if len(doomed) == 1:
        text = _(
            "Deleted note {number}: {text}", number=doomed[0].number, text=excerpt(doomed[0].text)
        )
    reply = Reply(text, [[undo]], replaces=tapped_message(turn))
    # Translators: completes “I …”.
    summary = ngettext("deleted {n} note", "deleted {n} notes", len(doomed))
    return Outcome([reply], Handling.ACTION, tool=views.ABILITY, summary=summary, undo=undo.data)


async def tapped(turn: Turn) -> Note:
    number, note_id = turn.numbers(2)
    found = await notes.numbered(turn.db, turn.place.chat_id, [number])
    if not found or found[0].id != note_id:
        raise NotAllowedError(_("That note is gone."))
    return found[0]


async def on_delete_button(turn: Turn) -> Outcome:
    return await delete(turn, [await tapped(turn)])


async def on_delete_all_button(turn: Turn) -> Outcome:
    """Only the notes that there were when it was asked."""
    (newest_id,) = turn.numbers(1)
    doomed = [
        note for note in await notes.newest(turn.db, turn.place.chat_id) if note.id <= newest_id
    ]
    return (
        await delete(turn, doomed) if doomed else decline(turn, _("Those notes are already gone."))
    )


async def on_restore_button(turn: Turn) -> Outcome:
    restored = await notes.restore(turn.db, turn.place.chat_id, turn.numbers(1)[0])
    if not restored:
        return decline(turn, _("There's nothing left to bring back."))
    text = ngettext("Brought back {n} note.", "Brought back {n} notes.", len(restored))
    if len(restored) == 1:
        (note,) = restored
        text = _("Brought back note {number}: {text}", number=note.number, text=excerpt(note.text))
    reply = Reply(text, replaces=tapped_message(turn))
    # Translators: completes “I …”.
    return Outcome([reply], Handling.ACTION, tool=views.ABILITY, summary=_("brought back a note"))


async def on_revert_button(turn: Turn) -> Outcome:
    note = await notes.undo_edit(turn.db, turn.place.chat_id, (await tapped(turn)).number)
    if note is None:
        return decline(turn, _("That edit is already undone."))
    # Translators: completes “I …”.
    summary = _("undid an edit to a note")
    return await _changed(turn, note, _("Restored note {number}:"), summary, None)
