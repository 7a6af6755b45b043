"""Save, edit and delete notes, and take each of those back."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.record import Handling
from bot.core.reply import Button, Reply, counted, excerpt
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
            f"This chat has {MAX_NOTES:,} notes, which is my limit. Delete some first."
        )
    vectors = await finder(turn).vectors([text])
    note = await notes.add(turn.db, turn.place.chat_id, text, turn.now.timestamp())
    await notes.save_vectors(turn.db, [(note, vector) for vector in vectors])
    return await _changed(
        turn, note, "Saved as note", "saved a note", views.delete_button(note, "Undo")
    )


async def edit(turn: Turn, note: Note, text: str) -> Outcome:
    check_length(text, MAX_LENGTH, "note")
    vectors = await finder(turn).vectors([text])
    note = replace(note, text=text)
    await notes.edit(turn.db, note.id, text)
    await notes.save_vectors(turn.db, [(note, vector) for vector in vectors])
    undo = Button("Undo", f"note:{note.number}:{note.id}:revert")
    return await _changed(turn, note, "Updated note", "edited a note", undo)


async def _changed(turn: Turn, note: Note, verb: str, summary: str, undo: Button | None) -> Outcome:
    await turn.remember(LATEST, note.number)
    await journal.link(turn.db, turn.id, "note", note.id)
    echo = note.text if len(note.text) <= _ECHOED else excerpt(note.text, _ECHOED)
    text = f"📝 {verb} {note.number}:\n{echo}"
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
    undo = Button("Undo", f"note:{turn.id}:restore")
    reply = Reply(f"Deleted {_named(doomed)}", [[undo]], replaces=tapped_message(turn))
    summary = f"deleted {counted(len(doomed), 'note')}"
    return Outcome([reply], Handling.ACTION, tool=views.ABILITY, summary=summary, undo=undo.data)


def _named(some: Sequence[Note]) -> str:
    if len(some) > 1:
        return f"{counted(len(some), 'note')}."
    return f"note {some[0].number}: {excerpt(some[0].text)}"


async def tapped(turn: Turn) -> Note:
    number, note_id = turn.numbers(2)
    found = await notes.numbered(turn.db, turn.place.chat_id, [number])
    if not found or found[0].id != note_id:
        raise NotAllowedError("That note is gone.")
    return found[0]


async def on_delete_button(turn: Turn) -> Outcome:
    return await delete(turn, [await tapped(turn)])


async def on_delete_all_button(turn: Turn) -> Outcome:
    """Only the notes that there were when it was asked."""
    (newest_id,) = turn.numbers(1)
    doomed = [
        note for note in await notes.newest(turn.db, turn.place.chat_id) if note.id <= newest_id
    ]
    return await delete(turn, doomed) if doomed else decline(turn, "Those notes are already gone.")


async def on_restore_button(turn: Turn) -> Outcome:
    restored = await notes.restore(turn.db, turn.place.chat_id, turn.numbers(1)[0])
    if not restored:
        return decline(turn, "There's nothing left to bring back.")
    reply = Reply(f"Brought back {_named(restored)}", replaces=tapped_message(turn))
    return Outcome([reply], Handling.ACTION, tool=views.ABILITY, summary="brought back a note")


async def on_revert_button(turn: Turn) -> Outcome:
    note = await notes.undo_edit(turn.db, turn.place.chat_id, (await tapped(turn)).number)
    if note is None:
        return decline(turn, "That edit is already undone.")
    return await _changed(turn, note, "Restored note", "undid an edit to a note", None)
