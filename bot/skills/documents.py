"""Documents: summarise them, answer questions about them, save them to the workspace."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath

from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.message import Attachment, Message, Quote
from bot.core.record import Handling, Record, Status
from bot.core.registry import Ability
from bot.core.reply import Button, Reply, Span, bold, counted, excerpt, listed
from bot.core.request import Spoken
from bot.core.route import Route
from bot.core.translation import N_
from bot.media.documents import read_document
from bot.media.layout import PAGE_BREAK
from bot.skills.actions import propose_upload
from bot.skills.lanes import Lane
from bot.skills.outcome import Outcome, say
from bot.skills.reading import answering, follow_up, hand, pointing, tables, wording
from bot.skills.reading.answering import TOOL
from bot.skills.reading.passing_on import pass_on
from bot.skills.skill import Skill, in_words
from bot.skills.turn import STALE_BUTTON, Turn
from storage import journal, readings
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
    if len(files) > readings.KEPT:
        raise PocketdeskError(f"I keep {readings.KEPT} files in hand at most. Send fewer at once.")
    read, refusals = [], []
    for place, file in enumerate(files):
        try:
            read.append(await _read(turn, file, turn.id + place))
        except PocketdeskError as error:
            refusals.append(str(error))
    if not read:
        return say("\n".join(refusals), _save_button(turn), status=Status.REFUSED)
    await turn.checkpoint(*map(Reply, refusals))
    return await act_on(turn, read)


async def _read(turn: Turn, file: Attachment, reading_id: int) -> Reading:
    name, data = _name(file), await turn.download(file)
    table = await tables.opened(data, name)
    read = table or await read_document(data, name, on_status=turn.progress.status)
    return Reading(reading_id, name, "", read.caveat, read.text, data if table else None)


async def act_on(turn: Turn, files: Sequence[Reading]) -> Outcome:
    """Take up files that have just been read, and do what the message says with them."""
    if not turn.text.strip():
        return await _introduce(turn, files)
    # Kept first, so that a question sent while the model reads finds them.
    await hand.take(turn, files)
    await turn.checkpoint()
    await turn.load()
    if wording.is_for_another_skill(turn.text):
        whole = "\n\n".join(file.text.replace(PAGE_BREAK, "\n") for file in files)
        return await turn.handle(replace(turn.message, attachments=(), quote=Quote(whole)))
    ids = [file.id for file in files]
    meant = await pointing.meant(turn, turn.text, ids)
    if not files[1:] and {*meant.ids} > {*ids}:  # "is this cheaper than the first one?"
        several = await hand.load(turn, meant.ids)
        if meant.by_name or meant.by_place or await follow_up.is_compared(turn.text, several):
            files = several
    return await answering.answer_from(turn, files, turn.text)


async def _introduce(turn: Turn, files: Sequence[Reading]) -> Outcome:
    text: list[str | Span] = []
    buttons = []
    for file in files:
        if tables.is_table(file):
            about = await tables.overview(file)
        else:
            pages, words = file.text.count(PAGE_BREAK), counted(len(file.text.split()), "word")
            size = f"{counted(pages, 'page')}, {words}" if pages else words
            about = f"{size}. It begins “{excerpt(file.text[:2000], 80)}”"
            label = f"Summarise {excerpt(file.name, 30)}" if files[1:] else "Summarise"
            buttons.append([Button(label, f"read-summary:{file.id}")])
        text += [bold(file.name), f": {about}\n{file.caveat}".rstrip(), "\n\n"]
    if files[1:]:
        text.append("Ask me anything about them, or to compare them.")
    elif buttons:
        text.append("Ask me anything about it.")
    else:
        text.append("Ask me for a total, an average, a count or anything else in it.")
    buttons = buttons if files[1:] else [[*chain(*buttons), *_save_button(turn)]]
    reply = Reply(text, list(filter(None, buttons)), ref=await hand.take(turn, files))
    summary = f"opened {listed([file.name for file in files])}"
    return Outcome([reply], Handling.ACTION, tool=TOOL, summary=summary)


def _save_button(turn: Turn) -> list[Button]:
    can_save = turn.sender.is_owner and len(_files(turn.message)) == 1
    return [Button("Save to workspace", f"read-save:{turn.id}")] if can_save else []


async def save_to_workspace(turn: Turn, files: Sequence[Attachment], request: str) -> Outcome:
    turn.require_owner()
    if len(files) > 1:
        raise PocketdeskError("I save one file at a time. Reply “save this” to each of them.")
    name = _name(files[0])
    path = wording.save_path(request, name) or name
    return await propose_upload(turn, path, await turn.download(files[0]))


async def _follow_up(
    turn: Turn, *, unclaimed: bool = False, compared: bool = False
) -> Outcome | None:
    text, quote = turn.text, turn.message.quote
    is_request = unclaimed or wording.is_question(text) or wording.save_path(text, "file")
    if turn.message.forwarded or not is_request:
        return None
    if _files(turn.message):
        return await _receive(turn)
    await _let_files_arrive(turn)
    if not (usual := hand.replied_to(turn) if quote else hand.last_used(turn)):
        return None
    if wording.save_path(text, "file"):
        return await _save_in_hand(turn, usual)
    found = await follow_up.asked_of(turn, usual, unclaimed=unclaimed, compared=compared)
    return await answering.answer_from(turn, *found) if found else None


async def _let_files_arrive(turn: Turn) -> None:
    messages = [other.message for other in turn.lanes.turns if other.lane is Lane.MEDIA]
    if any(_files(each) or "photo" in [a.kind for a in each.attachments] for each in messages):
        await turn.queue(Lane.MEDIA)  # The file that this is about is still on its way.


async def _save_in_hand(turn: Turn, ids: Sequence[int]) -> Outcome | None:
    text, quote = turn.text, turn.message.quote
    held = await hand.load(turn, ids[:1])
    if not (held and (quote or turn.recall(hand.IN_HAND, just_now=True))):
        return None
    previous = turn.conversation.previous
    is_meant = quote or "workspace" in text.lower() or wording.names_it(text, held[0].name)
    if not (is_meant or (previous and previous.turn_id == ids[0])):
        return None
    sent_in = await journal.get(turn.db, turn.place.chat_id, ids[0])
    files = _files(Record.of(sent_in).message) if sent_in else ()
    return await save_to_workspace(turn, files, text) if files else None


async def _compare(turn: Turn) -> Outcome | None:
    return await _follow_up(turn, unclaimed=True, compared=True)


async def _pass_on(turn: Turn) -> Outcome | None:
    if wording.save_path(turn.text, "file") or not wording.passes_on(turn.text):
        return None
    if _files(turn.message):
        return await _receive(turn)
    await _let_files_arrive(turn)
    return await pass_on(turn)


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


class UsePassage(Spoken):
    """An order for another skill that may name a part of a file: "note down clause 5"."""


SKILL = Skill(
    route=Route.CHAT,
    abilities=[
        Ability(
            TOOL,
            N_("Documents"),
            N_("summarise and compare PDF, Word, text, code or CSV files, and answer about them"),
            N_("send a PDF with “what is the notice period?”"),
            ("pdf", "csv", "word", "docx", "spreadsheet", "attachment", "summarise"),
        )
    ],
    buttons={"read-summary": _summarise, "read-all": _read_all, "read-save": _save_tapped},
    on_attachment=_receive,
    requests={
        AboutDocument: in_words(_follow_up),
        AboutDocumentLoosely: in_words(_unclaimed),
        CompareFiles: in_words(_compare),
        UsePassage: in_words(_pass_on),
    },
)
