"""Notes as the person sees them."""

from collections.abc import Sequence
from datetime import datetime

from bot.core.record import Handling
from bot.core.reply import Button, Reply, Span, bold, excerpt, italic
from bot.core.translation import N_, _, ngettext, pgettext
from bot.language.times.wording import calendar_day
from bot.skills.everyday.paging import Page, in_rows
from bot.skills.everyday.turns import tapped_message
from bot.skills.everyday.zone import zone_of
from bot.skills.outcome import Outcome
from bot.skills.turn import Turn
from storage import notes
from storage.notes import Note

ABILITY = "notes"
SEEN = "notes seen"
PAGE_SIZE = 10
_IN_A_LIST = 120
_IN_RESULTS = 600
_NONE = N_("You have no notes yet. Try “note: the gate code is 4412”.")


async def browse(turn: Turn, page_number: int = 0) -> Outcome:
    """The newest page first, and within a page the newest last, as in a chat."""
    chat_id = turn.place.chat_id
    page = Page(await notes.count(turn.db, chat_id), PAGE_SIZE, page_number)
    shown = (await notes.newest(turn.db, chat_id, PAGE_SIZE, page.start))[::-1]
    total = ngettext("{n} note", "{n} notes", page.total)
    text: list[str | Span] = [bold(total), page.label] if shown else [_(_NONE)]
    text += [f"\n{note.number}. {excerpt(note.text, _IN_A_LIST)}" for note in shown]
    rows = in_rows([_open_button(note) for note in shown], 5)
    rows += page.buttons("note:{}:page", back=_("‹ Newer"), on=_("Older ›"))
    return await _looked_up(turn, shown, Reply(text, rows, replaces=tapped_message(turn)))


async def quote(turn: Turn, lead: str, found: Sequence[Note], *rows: Sequence[Button]) -> Outcome:
    """Show notes in their own words. One note comes whole; among several, a long one is cut."""
    zone = await zone_of(turn)
    text: list[str | Span] = [lead] if lead else []
    cut = []
    for note in found:
        saved = calendar_day(
            datetime.fromtimestamp(note.created_at, zone).date(), turn.now.astimezone(zone).date()
        )
        words = note.text
        if len(found) > 1 and len(words) > _IN_RESULTS:
            words = f"{words[:_IN_RESULTS]}…"
            # Translators: a button that shows the note with this number.
            cut.append(_open_button(note, _("Open {number}", number=note.number)))
        heading = _("Note {number}", number=note.number)
        text += ["\n\n" if text else "", italic(f"{heading} · {saved}"), f"\n{words}"]
    if len(found) == 1:
        await turn.remember_answer(found[0].text)
    ref = f"note:{found[0].number}" if len(found) == 1 else None
    return await _looked_up(turn, found, Reply(text, [*in_rows(cut, 4), *rows], ref=ref))


def delete_button(note: Note, label: str = "") -> Button:
    # A number may be used again once its note is erased; the id never is.
    return Button(label or pgettext("button", "Delete"), f"note:{note.number}:{note.id}:delete")


def _open_button(note: Note, label: str = "") -> Button:
    return Button(label or str(note.number), f"note:{note.number}:{note.id}:open")


async def _looked_up(turn: Turn, shown: Sequence[Note], reply: Reply) -> Outcome:
    await turn.remember(SEEN, [note.number for note in shown])
    # Translators: completes “I …”.
    return Outcome([reply], Handling.LOOKUP, tool=ABILITY, summary=_("looked in your notes"))
