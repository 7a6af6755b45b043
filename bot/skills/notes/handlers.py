"""Requests, commands and taps for notes."""

from dataclasses import replace
from datetime import datetime, time, timedelta

from bot.core.errors import NotAllowedError
from bot.core.record import Handling, Status
from bot.core.reply import Button, excerpt
from bot.core.route import Route
from bot.core.translation import N_, _, ngettext, pgettext
from bot.language.naming import LAST, Target, at_number
from bot.language.phrasing import keywords
from bot.language.times.recurrence import instant
from bot.skills.asking import ask_for, expect
from bot.skills.everyday.paging import in_rows
from bot.skills.everyday.turns import decline
from bot.skills.everyday.zone import zone_of
from bot.skills.notes import keeping, lookup, views
from bot.skills.notes.requests import (
    PHRASES,
    AppendNote,
    DeleteNote,
    EditNote,
    FindNotes,
    OpenNote,
    SaveNote,
)
from bot.skills.outcome import Outcome, say
from bot.skills.turn import STALE_BUTTON, Turn
from storage import notes
from storage.notes import Note

_MOST_RESULTS = 5
_LONGEST_QUERY = 200
_MAY_ANSWER = 0.4
_NOT_SAVED = N_("All right, nothing saved.")


async def save(turn: Turn, request: SaveNote) -> Outcome:
    points = len(request.text) < _LONGEST_QUERY and PHRASES.whole("pointer", request.text)
    return await _save(turn, (turn.that or "") if request.text and points else request.text)


async def find(turn: Turn, request: FindNotes) -> Outcome:
    if not PHRASES.find("speaks_of_notes", turn.text):
        return await lookup.recall(turn) or await _search(turn, request.about or turn.text)
    about = PHRASES.without("around_a_name", request.about[:_LONGEST_QUERY])
    return await _search(turn, about) if keywords(about) else await views.browse(turn)


async def note_command(turn: Turn) -> Outcome:
    return await _save(turn, turn.text.strip())


async def notes_command(turn: Turn) -> Outcome:
    words = turn.text.strip()
    if (
        words.isascii()
        and words.isdigit()
        and len(words) < 7
        and (found := await notes.numbered(turn.db, turn.place.chat_id, [int(words)]))
    ):
        return await _open(turn, found)
    return await _search(turn, words) if words else await views.browse(turn)


async def _save(turn: Turn, text: str) -> Outcome:
    quote = turn.message.quote
    if text := text or (quote.text if quote else ""):
        return await keeping.save(turn, text)
    return await ask_for(
        turn, SaveNote(), "text", _("What should the note say?"), never_mind=_(_NOT_SAVED)
    )


async def _search(turn: Turn, query: str) -> Outcome:
    query = query[:_LONGEST_QUERY]
    if dated := await _saved_on(turn, query):
        return await views.quote(turn, "", dated)
    hits = await keeping.finder(turn).search(turn.db, query, _MOST_RESULTS + 1)
    about_notes = turn.message.command or PHRASES.find("speaks_of_notes", turn.text)
    if not about_notes:  # a plain question: a note on a nearby subject is no answer to it
        hits = [hit for hit in hits if hit.has_every_word or hit.likeness >= _MAY_ANSWER]
    if not hits and not about_notes:
        if not PHRASES.find("personal", turn.text) or await lookup.said_in_chat(turn, query):
            return await turn.handle(turn.message, Route.CHAT)
        return lookup.no_note(turn)
    if not hits:
        said = say(_not_found(Target(words=query)))
        return replace(
            said,
            handled_as=Handling.LOOKUP,
            tool=views.ABILITY,
            # Translators: completes “I …”.
            summary=_("looked in your notes"),
        )
    lead = (
        _("From your notes:") if hits[0].has_every_word else _("The closest I have in your notes:")
    )
    if hits[0].has_every_word and len(hits) > _MOST_RESULTS:
        lead = _("The best {count} matches; add a word to narrow them down:", count=_MOST_RESULTS)
    shown = hits[: _MOST_RESULTS if hits[0].has_every_word else 3]
    return await views.quote(turn, lead, [hit.note for hit in shown])


async def _saved_on(turn: Turn, query: str) -> list[Note]:
    """ "What did I note yesterday?" asks about a day, not a word."""
    days_ago = {"today": 0, "yesterday": 1}.get(" ".join(keywords(query)))
    if days_ago is None:
        return []
    zone = await zone_of(turn)
    midnight = datetime.combine(turn.now.astimezone(zone).date() - timedelta(days_ago), time())
    start, end = (instant(midnight + timedelta(n), zone).timestamp() for n in (0, 1))
    return await notes.saved_between(turn.db, turn.place.chat_id, start, end, views.PAGE_SIZE)


async def act_on(turn: Turn, request: OpenNote | DeleteNote | EditNote) -> Outcome | None:
    if request.hunch:  # "forget the gym" is no reason to delete a note about it
        return None
    target = request.which
    if target.everything and isinstance(request, DeleteNote):
        return await _confirm_deleting_all(turn)
    found, sure = await meant(turn, target)
    if not found:
        return say(_not_found(target), status=Status.REFUSED)
    if isinstance(request, OpenNote):
        return await _open(turn, found)
    if isinstance(request, DeleteNote):
        if sure:
            return await keeping.delete(turn, found)
        buttons = [
            views.delete_button(
                note,
                # Translators: a button that deletes the note with this number.
                _("Delete {number}", number=note.number),
            )
            for note in found
        ]
        asked = await views.quote(
            turn,
            _("Which one should I delete?") if found[1:] else _("Is this the one?"),
            found,
            *in_rows(buttons, 3),
        )
        return replace(asked, status=Status.WAITING)
    if not sure or found[1:]:
        lead = _("Which one? Say, for one, “change note {number} to …”.", number=found[0].number)
        return replace(await views.quote(turn, lead, found), status=Status.WAITING)
    return await _edit(turn, found[0], request)


async def _edit(turn: Turn, note: Note, request: EditNote) -> Outcome:
    if request.text:
        return await keeping.edit(
            turn,
            note,
            f"{note.text}\n{request.text}" if isinstance(request, AppendNote) else request.text,
        )
    await expect(turn, type(request)(marks={"which": [str(note.number)]}), "text", _(_NOT_SAVED))
    adds = isinstance(request, AppendNote)
    question = (
        _("What should I add to this note?") if adds else _("Send me the new text for this note.")
    )
    return replace(await views.quote(turn, question, [note]), status=Status.WAITING)


async def meant(turn: Turn, target: Target) -> tuple[list[Note], bool]:
    """The notes that may be meant, and whether they surely are."""
    db, chat_id = turn.db, turn.place.chat_id
    if target.words:
        hits = await keeping.finder(turn).search(db, target.words[:_LONGEST_QUERY], _MOST_RESULTS)
        return [hit.note for hit in hits], len(hits) == 1 and hits[0].has_every_word
    numbers = list(target.numbers)
    if target.by_position:
        seen = turn.recall(views.SEEN, just_now=numbers == [LAST])
        if not seen and numbers == [LAST]:
            return await notes.newest(db, chat_id, 1), True
        numbers = [at_number(seen, number) or 0 for number in numbers] if seen else numbers
    numbers = numbers or _meant_by_that(turn)
    found = await notes.numbered(db, chat_id, numbers)
    return found if len(found) == len(numbers) else [], bool(target.numbers) or len(found) == 1


def _meant_by_that(turn: Turn) -> list[int]:
    quote = turn.message.quote
    prefix, _colon, number = ((quote and quote.ref) or "").partition(":")
    if prefix == "note":
        return [int(number)]
    latest = turn.recall(keeping.LATEST)
    return turn.recall(views.SEEN, just_now=True) or ([latest] if latest else [])


def _not_found(target: Target) -> str:
    if target.words:
        cause = _("I found no note about “{words}”.", words=excerpt(target.words))
    elif not target.numbers or target.by_position:
        cause = _("I can't tell which note you mean.")
    elif len(target.numbers) == 1:
        cause = _("There's no note {number}.", number=target.numbers[0])
    else:
        cause = _("Not all of those notes exist, so I changed nothing.")
    return f"{cause} " + _("/notes lists them all.")


async def _confirm_deleting_all(turn: Turn) -> Outcome:
    total = await notes.count(turn.db, turn.place.chat_id)
    if not total:
        return await views.browse(turn)
    (newest,) = await notes.newest(turn.db, turn.place.chat_id, 1)
    buttons = [
        Button(_("Delete them all"), f"note:{newest.id}:wipe"),
        Button(_("Keep them"), "note:0:page"),
    ]
    return say(
        ngettext(
            "Delete all your notes here? That is {n} note.",
            "Delete all your notes here? That is {n} notes.",
            total,
        ),
        buttons,
        status=Status.WAITING,
    )


async def _open(turn: Turn, found: list[Note]) -> Outcome:
    found = found[: views.PAGE_SIZE]
    edit = Button(pgettext("button", "Edit"), f"note:{found[0].number}:{found[0].id}:edit")
    return await views.quote(
        turn, "", found, *([] if found[1:] else [[edit, views.delete_button(found[0])]])
    )


async def on_open_button(turn: Turn) -> Outcome:
    return await _open(turn, [await keeping.tapped(turn)])


async def on_edit_button(turn: Turn) -> Outcome:
    return await _edit(turn, await keeping.tapped(turn), EditNote())


async def on_page_button(turn: Turn) -> Outcome:
    return await views.browse(turn, turn.numbers(1)[0])


async def on_save_button(turn: Turn) -> Outcome:
    record = await turn.record_of(turn.numbers(1)[0])
    if record.route is not Route.NOTE or not record.message.text:
        raise NotAllowedError(STALE_BUTTON)
    latest = await notes.newest(turn.db, turn.place.chat_id, 1)
    if latest and latest[0].text == record.message.text:
        return decline(turn, _("That is already saved."))
    return await keeping.save(turn, record.message.text)
