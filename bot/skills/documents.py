"""Documents: summarise them, answer questions about them, save them to the workspace."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.message import Attachment, Message, Quote
from bot.core.record import Handling, Status
from bot.core.registry import Ability
from bot.core.reply import Button, Reply, Text, bold, counted, excerpt
from bot.core.request import Spoken
from bot.core.route import Route
from bot.media.documents import MAX_CHARACTERS, PAGE_BREAK, read_document
from bot.skills.actions import propose_upload
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.reading import answering, follow_up, hand, tables, wording
from bot.skills.reading.answering import IN_HAND, TOOL
from bot.skills.skill import Skill, in_words
from bot.skills.turn import STALE_BUTTON, Turn
from storage import readings
from storage.readings import Reading


def _files(message: Message) -> Sequence[Attachment]:
    """The documents that a message carries, or else replies to."""
    quote = message.quote
    is_draft = quote and (quote.ref or "").startswith("draft:")
    attached = message.attachments or (quote.attachments if quote and not is_draft else ())
    return [each for each in attached if each.kind == "document"]


def _name(file: Attachment) -> str:
    return PurePosixPath(file.name.replace("\\", "/")).name or "document"


async def _receive(turn: Turn) -> Outcome | None:
    if not (files := _files(turn.message)):
        return None
    if wording.save_path(turn.text, _name(files[0])):
        return await save_to_workspace(turn, files, turn.text)
    try:
        reading = await _read(turn, files)
        table = await tables.overview(reading) if tables.is_table(reading) else None
    except PocketdeskError as error:
        return say(str(error), _save_button(turn), status=Status.REFUSED)
    if not turn.text.strip():
        return await _introduce(turn, reading, table)
    if wording.is_for_another_skill(turn.text):
        return await turn.handle(replace(turn.message, attachments=(), quote=Quote(reading.text)))
    # Kept first, so that a question sent while the model reads finds it.
    await hand.take(turn, [reading])
    await turn.checkpoint()
    return await answering.answer(turn, reading, turn.text)


async def _read(turn: Turn, files: Sequence[Attachment]) -> Reading:
    names = [_name(file) for file in files]
    documents = []
    for file, name in zip(files, names, strict=True):
        data = await turn.download(file)
        table = await tables.opened(data, name)
        documents.append(table or await read_document(data, name))
    if len(documents) == 1:
        whole = data if table else None
        return Reading(turn.id, names[0], "", documents[0].caveat, documents[0].text, whole)
    named = list(zip(names, documents, strict=True))
    text = "\n\n".join(f"{name}:\n{each.text}" for name, each in named).replace(PAGE_BREAK, "\n")
    if len(text) > MAX_CHARACTERS:
        raise PocketdeskError("Those are too long to read together. Send them one at a time.")
    caveat = " ".join(f"{name}: {each.caveat}" for name, each in named if each.caveat)
    return Reading(turn.id, f"{len(names)} files ({excerpt(', '.join(names))})", "", caveat, text)


async def _introduce(turn: Turn, reading: Reading, table: str | None) -> Outcome:
    buttons = _save_button(turn)
    if table is not None:
        about = table
        offer = "Ask me for a total, an average, a count or anything else in it."
    else:
        pages, words = reading.text.count(PAGE_BREAK), counted(len(reading.text.split()), "word")
        size = f"{counted(pages, 'page')}, {words}" if pages else words
        about = f"{size}. It begins “{excerpt(reading.text[:2000], 80)}”"
        offer = "Ask me anything about it."
        buttons.insert(0, Button("Summarise", f"read-summary:{reading.id}"))
    await hand.take(turn, [reading])
    lines = "\n".join(filter(None, [about, reading.caveat]))
    text: Text = [bold(reading.name), f": {lines}\n\n{offer}"]
    reply = Reply(text, [buttons] if buttons else (), ref=f"reading:{reading.id}")
    return Outcome([reply], Handling.ACTION, tool=TOOL, summary=f"opened {reading.name}")


def _save_button(turn: Turn) -> list[Button]:
    return [Button("Save to workspace", f"read-save:{turn.id}")] if turn.sender.is_owner else []


async def save_to_workspace(turn: Turn, files: Sequence[Attachment], request: str) -> Outcome:
    turn.require_owner()
    if len(files) > 1:
        raise PocketdeskError("I save one file at a time. Reply “save this” to each of them.")
    name = _name(files[0])
    path = wording.save_path(request, name) or name
    return await propose_upload(turn, path, await turn.download(files[0]))


async def _follow_up(turn: Turn, *, unclaimed: bool = False) -> Outcome | None:
    text, quote = turn.text, turn.message.quote
    is_request = unclaimed or wording.is_question(text) or wording.save_path(text, "file")
    if turn.message.forwarded or not is_request:
        return None
    if _files(turn.message):
        return await _receive(turn)
    if any(other.lane is Lane.MEDIA and _files(other.message) for other in turn.lanes.turns):
        await turn.queue(Lane.MEDIA)  # The file that this asks about is still on its way.
    held = await hand.load(turn, hand.replied_to(turn) if quote else hand.last_used(turn))
    if not held:
        return None
    reading = held[-1]
    if wording.save_path(text, reading.name):
        is_meant = quote or "workspace" in text.lower() or wording.names_it(text, reading.name)
        is_latest = quote or turn.recall(IN_HAND, just_now=True)
        files = _files((await turn.record_of(reading.id)).message) if is_latest else ()
        only_opened = (
            turn.conversation.previous and turn.conversation.previous.turn_id == reading.id
        )
        return (
            await save_to_workspace(turn, files, text)
            if files and (is_meant or only_opened)
            else None
        )
    if quote or await follow_up.is_about(turn, reading, unclaimed=unclaimed):
        return await answering.answer(turn, reading, text)
    return None


async def _unclaimed(turn: Turn) -> Outcome | None:
    return await _follow_up(turn, unclaimed=True) if wording.says_something(turn.text) else None


async def _tapped(turn: Turn) -> Reading:
    reading = await readings.get(turn.db, turn.place.chat_id, turn.numbers(1)[0])
    if reading is None:
        raise PocketdeskError("I no longer have that text. Send it again.")
    return reading


async def _summarise(turn: Turn) -> Outcome:
    return await answering.answer(turn, await _tapped(turn), "")


async def _read_all(turn: Turn) -> Outcome:
    return await answering.summarise_all(turn, await _tapped(turn))


async def _save_tapped(turn: Turn) -> Outcome:
    turn.require_owner()
    if not (files := _files((await turn.record_of(turn.numbers(1)[0])).message)):
        raise NotAllowedError(STALE_BUTTON)
    return await save_to_workspace(turn, files, "")


class AboutDocument(Spoken):
    """Words that plainly concern the document in hand."""


class AboutDocumentLoosely(Spoken):
    """Words that nothing else wants, so that weaker signs will do."""


class CompareFiles(Spoken):
    """A question about several files together. It is chat when there are not two in hand."""


SKILL = Skill(
    route=Route.CHAT,
    abilities=[
        Ability(
            TOOL,
            "Documents",
            "summarise a PDF, Word, text, code or CSV file and answer questions about it",
            "send a PDF with “what is the notice period?”",
            ("pdf", "csv", "word", "docx", "spreadsheet", "attachment", "summarise"),
        )
    ],
    buttons={"read-summary": _summarise, "read-all": _read_all, "read-save": _save_tapped},
    on_attachment=_receive,
    requests={
        AboutDocument: in_words(_follow_up),
        AboutDocumentLoosely: in_words(_unclaimed),
        CompareFiles: in_words(_unclaimed),
    },
)
