"""Questions about a table, which the host works out. A model only ever suggests."""

import asyncio
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial

from bot.core.errors import CloudError, ModelError, NotAllowedError
from bot.core.record import Handling, Status
from bot.core.registry import Ability
from bot.core.reply import Button, Reply, Text, excerpt, italic, listed
from bot.core.request import Spoken
from bot.core.route import Route
from bot.core.translation import N_
from bot.language.naming import at_number, read_target
from bot.language.phrasing import backs_out, bare, is_question, keywords, word_list
from bot.media import tables
from bot.media.apart import run_apart
from bot.media.documents import Document
from bot.media.tables import Answer, Grip
from bot.media.tables.lexicon import PHRASES, key
from bot.model.prompt import system, user
from bot.skills.everyday.zone import today_of
from bot.skills.outcome import Outcome, say
from bot.skills.reading import hand, pointing, wording
from bot.skills.record.redo import model_button
from bot.skills.skill import Skill, in_words
from bot.skills.turn import STALE_BUTTON, Turn
from storage.readings import Reading

log = logging.getLogger(__name__)

TOOL = "tables"
_TALK = "table talk"
_IN_HAND_SECONDS = 24 * 3600
_ALIKE, _MOST_SUGGESTED = 0.55, 3
_NOTHING = "none of these"


@dataclass(frozen=True)
class _Talk:
    """How far the questions about some files have got."""

    ids: Sequence[int]
    turn_id: int = 0
    said: Sequence[str] = ()
    """The last question, after those that it follows up."""
    picks: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, tuple[str, Mapping[str, str]]] = field(default_factory=dict)
    """Under each label on offer, the question and the picks to go on with."""


def is_table(file: Reading) -> bool:
    """One from the web, the workspace or an older database has its text and no `data`."""
    return file.data is not None or (file.url or file.name).lower().endswith((".csv", ".tsv"))


async def opened(data: bytes, name: str) -> Document | None:
    """What a model may read of a file that has just been sent; None if it is no table."""
    if not name.lower().endswith(tables.SUFFIXES):
        return None
    text, caveat = await run_apart(partial(tables.for_a_model, name, data), what=name, warm=True)
    return Document(text, caveat=caveat)


async def overview(file: Reading) -> str:
    return await run_apart(partial(tables.describe, _contents([file])), what=file.name, warm=True)


async def answer(turn: Turn, files: Sequence[Reading], question: str) -> Outcome | None:
    """An empty question asks for a summary. None leaves it to the model, which reads the text."""
    talk = _talk(turn, files)
    return await _reply(turn, files, talk, await _work_out(turn, files, question, talk))


def _contents(files: Sequence[Reading]) -> list[tuple[str, bytes]]:
    return [(file.name, file.data or file.text.encode(errors="replace")) for file in files]


def _talk(turn: Turn, files: Sequence[Reading]) -> _Talk:
    """A question goes on from the last, unless a file has come since or the talk has paused."""
    ids, last = [file.id for file in files], _Talk(**turn.recall(_TALK) or {"ids": ()})
    goes_on = last.turn_id >= max(ids) and (hand.is_fresh(turn) or turn.message.quote)
    return _Talk(
        ids, said=last.said if goes_on else (), picks=last.picks if last.ids == ids else {}
    )


async def _work_out(turn: Turn, files: Sequence[Reading], question: str, talk: _Talk) -> Answer:
    today = await today_of(turn)
    job = partial(tables.answer, _contents(files), question, today, talk.said, talk.picks)
    return await run_apart(job, what=listed([file.name for file in files]), warm=True)


async def _reply(
    turn: Turn, files: Sequence[Reading], talk: _Talk, found: Answer
) -> Outcome | None:
    if found.kind == "talk":
        return None
    options = {label: (found.said[-1], picks) for label, picks in found.options.items()}
    if found.unread:
        options = {label: (text, talk.picks) for label, text in await _other_words(turn, found)}
    ref = await hand.turn_to(turn, files)
    await turn.remember(_TALK, asdict(_Talk(talk.ids, turn.id, found.said, talk.picks, options)))
    names = listed([file.name for file in files])
    if found.kind == "figures":
        await turn.remember_answer(found.text, asked=[f"Summarise {names}", *found.said][-1])
    text: Text = [found.text, "\n\n", italic(found.how)] if found.how else found.text
    buttons = [
        [Button(excerpt(label), f"table:{turn.id}:{at}")] for at, label in enumerate(options)
    ]
    if found.kind == "refusal" and found.grip <= Grip.LOOSE:  # It may be about something else.
        buttons.append([model_button(turn)])
    status = {"figures": Status.DONE, "question": Status.WAITING}.get(found.kind, Status.REFUSED)
    summary = f"{'worked that out from' if status is Status.DONE else 'looked at'} {names}"
    reply = Reply(text, buttons, found.file, ref=ref)
    return Outcome([reply], Handling.LOOKUP, status, TOOL, summary)


async def _other_words(turn: Turn, found: Answer) -> list[tuple[str, str]]:
    """Buttons, each with the question as it would then be. A guess is offered, never taken."""
    question, word = found.said[-1], found.unread[0]
    if word not in question:
        return []
    guesses = []
    if found.names and turn.services.encoder.ready:
        vectors = await asyncio.to_thread(
            turn.services.encoder.encode, [text.lower() for text in (word, *found.names)]
        )
        likeness = dict(zip(found.names, vectors[1:] @ vectors[0], strict=True))
        likeness |= {name: 1 for name in found.names if len(word) > 2 and key(word) in key(name)}
        ranked = sorted(likeness, key=lambda name: -likeness[name])
        guesses = [name for name in ranked if likeness[name] > _ALIKE][:_MOST_SUGGESTED]
    if found.names and not guesses and turn.model.profile.reads_requests:
        guesses = await _by_the_model(turn, question, word, found.names)
    without = question
    for each in found.unread:
        without = without.replace(each, " ")
    options = [(f"I mean {name}", question.replace(word, name)) for name in guesses]
    return [*options, (f"Leave out “{', '.join(found.unread)}”", without)]


async def _by_the_model(turn: Turn, question: str, word: str, names: Sequence[str]) -> list[str]:
    """It fills the one gap in the query, under a schema of the table's own columns and values."""
    choices = [*names, "total", "average", "highest", "lowest", "money out", "money in", _NOTHING]
    schema = {"type": "object", "properties": {"means": {"enum": choices}}, "required": ["means"]}
    prompt = [
        system(f"A question about a table has a word that means one of: {'; '.join(choices)}."),
        user(f'Question: {question}\nWhat does "{word}" mean? Answer as {{"means": "…"}}.'),
    ]
    if turn.services.engine.is_full:
        return []
    try:
        done = await turn.model.write(prompt, max_tokens=40, temperature=0, schema=schema)
        means = json.loads(done.text)["means"]
    except (ModelError, CloudError, ValueError, KeyError, TypeError) as error:
        log.warning("Turn %d got no suggestion from the model: %s", turn.id, error)
        return []
    return [means] if means in choices[:-1] else []


async def _go_on(turn: Turn, talk: _Talk, label: str) -> Outcome | None:
    question, picks = talk.options[label]
    if len(files := await hand.load(turn, talk.ids)) < len(talk.ids):
        raise NotAllowedError("I no longer have that table. Send it again.")
    talk = replace(talk, said=talk.said[:-1], picks=picks)
    return await _reply(turn, files, talk, await _work_out(turn, files, question, talk))


async def _tapped(turn: Turn) -> Outcome:
    asked_in, place = turn.numbers(2)
    talk = _Talk(**turn.recall(_TALK) or {"ids": ()})
    is_open = talk.turn_id == asked_in and 0 <= place < len(talk.options)
    if not is_open or not (outcome := await _go_on(turn, talk, [*talk.options][place])):
        raise NotAllowedError(STALE_BUTTON)
    return outcome


def _chosen(text: str, labels: Sequence[str]) -> str | None:
    """By its words, or by its place: "day first", "the second one"."""
    said = {key(word) for word in keywords(bare(text))}
    fitting = [label for label in labels if said and said <= {*key(label).split()}]
    fitting = [label for label in fitting if key(label) == key(bare(text))] or fitting
    if len(fitting) == 1:
        return fitting[0]
    places = read_target(bare(text)).numbers
    place = at_number(range(len(labels)), places[0]) if len(places) == 1 else None
    return None if place is None else labels[place]


async def _claim(turn: Turn, *, unclaimed: bool = False) -> Outcome | None:
    """`unclaimed` means that no other skill wants the message, so weaker signs will do."""
    text, quote = turn.text, turn.message.quote
    if (held := turn.recall(_TALK, just_now=True)) and (talk := _Talk(**held)).options:
        if backs_out(text):
            return say("All right, I left it.")
        if not is_question(text) and (label := _chosen(text, [*talk.options])):
            return await _go_on(turn, talk, label)
    if not (files := await _in_hand(turn)):
        return None
    found = await _work_out(turn, files, text, talk := _talk(turn, files))
    just_now = quote or turn.recall(hand.IN_HAND, just_now=True)
    if unclaimed:
        is_meant = _is_loosely_meant(turn, found)
    elif just_now:
        is_a_task = bare(text).lower().partition(" ")[0] in word_list("task_verbs")
        is_meant = found.grip >= Grip.LIKELY and (found.asks or not is_a_task)
    else:
        is_meant = (
            found.grip is Grip.FIRM and (found.asks or is_question(text)) and not turn.has_draft
        )
    return await _reply(turn, files, talk, found) if is_meant else None


def _is_loosely_meant(turn: Turn, found: Answer) -> bool:
    just_now = turn.message.quote or turn.recall(hand.IN_HAND, just_now=True)
    least = Grip.LOOSE if just_now else Grip.LIKELY if hand.is_fresh(turn) else Grip.FIRM
    if found.names_it and (just_now or found.asks or hand.is_fresh(turn)):
        return True  # The chat model would make up a figure for it.
    return found.grip >= least and (found.asks or is_question(turn.text) or found.kind != "refusal")


async def wants_words(turn: Turn) -> bool:
    """Whether it asks the tables in hand for something other than figures, such as a reason."""
    if not (files := await _in_hand(turn)):
        return False
    found = await _work_out(turn, files, turn.text, _talk(turn, files))
    return found.kind == "talk" and _is_loosely_meant(turn, found)


async def _next_question(turn: Turn) -> Outcome | None:
    """After a refusal it lets go, so that a change of subject is not refused again and again."""
    previous, text = turn.conversation.previous, turn.text
    goes_on = previous and previous.status != Status.REFUSED
    if not (goes_on and turn.recall(hand.IN_HAND, just_now=True)):
        return None
    if not (files := await _in_hand(turn)):
        return None
    found = await _work_out(turn, files, text, talk := _talk(turn, files))
    has_a_name = any(word.istitle() and not text.startswith(word) for word in found.unread)
    asks = is_question(text) and wording.is_question(text) and not has_a_name
    return await _reply(turn, files, talk, found) if asks or found.grip is Grip.FIRM else None


async def _in_hand(turn: Turn) -> list[Reading]:
    """The tables last used or replied to. Where words point at other files, documents choose."""
    text, held = turn.text, turn.recall(hand.IN_HAND)
    is_held = held and turn.now.timestamp() - held["at"] < _IN_HAND_SECONDS
    ids = hand.replied_to(turn) if turn.message.quote else hand.last_used(turn) if is_held else []
    is_arriving = any(other.message.attachments for other in turn.lanes.turns)
    is_prose = len(text) > tables.LONGEST_QUESTION and not PHRASES.find("wants_a_figure", text)
    if not ids or is_arriving or is_prose or PHRASES.find("elsewhere", text):
        return []
    meant = await pointing.meant(turn, text, ids)
    if meant.by_name or meant.by_place:
        return []
    files = await hand.load(turn, meant.ids)
    return files if all(map(is_table, files)) else []


class AboutTable(Spoken):
    """Words that the table in hand accounts for."""


class AboutTableLoosely(Spoken):
    """Words that nothing else wants, some of which it accounts for."""


class AfterTable(Spoken):
    """A question straight after a table, which names no other subject."""


SKILL = Skill(
    route=Route.CHAT,
    abilities=[
        Ability(
            TOOL,
            N_("Tables"),
            N_("work out exact figures from a CSV file or a spreadsheet, and chart them"),
            N_("send a bank export with “how much did I spend on groceries?”"),
            ("csv", "spreadsheet", "excel", "xlsx", "chart", "statement"),
        )
    ],
    buttons={"table": _tapped},
    requests={
        AboutTable: in_words(_claim),
        AboutTableLoosely: in_words(partial(_claim, unclaimed=True)),
        AfterTable: in_words(_next_question),
    },
)
