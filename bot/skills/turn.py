"""One message being handled, and all that a skill may do meanwhile."""

import asyncio
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import chain
from typing import Any, Protocol

from bot.core.conversation import Conversation
from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.front import Parcel, Progress
from bot.core.message import Attachment, Message, Place
from bot.core.record import Handling, Record, Status
from bot.core.reply import Reply
from bot.core.request import Request
from bot.core.route import Decision, Entrance, Route
from bot.core.translation import ENGLISH, N_, _
from bot.model.writer import Writer
from bot.pages.edit.requests import Edit
from bot.skills.lanes import Lane, Lanes
from bot.skills.outcome import Outcome
from bot.skills.services import Services
from bot.tasks.job import Job
from storage import conversations, inbox, journal, outbox
from storage.database import Session

MOST_QUEUED = 250
MOST_QUEUED_BY_A_MEMBER_OF_A_GROUP = 10
STALE_BUTTON = N_("That button no longer works.")
"""Raised as it is, and translated when it is shown."""
_LAST_ANSWER, _LAST_THING = "last answer", "last thing"
# The buttons that take up an earlier turn's words again, which the journal must then keep.
_REREADS = re.compile(
    r"(?:retry|cloud|meant|fwd|edited|draft-(?:one|build)|note(?=:\d+:(?:model|save)$)):(\d+)"
)


class Host(Protocol):
    """The assistant, as a turn calls back on it."""

    async def dispatch(self, turn: "Turn", route: Route | None) -> Outcome: ...

    async def understand(self, turn: "Turn", text: str) -> tuple[Sequence[Request], str]:
        """What words ask for by themselves, if all are understood, and which reader says so."""

    async def job_in(self, clause: str) -> Job:
        """One clause, read as a job on the workspace."""

    async def edits_in(self, text: str) -> Sequence[Edit]:
        """What words ask of a page."""

    def may_be_foreign(self, text: str) -> bool:
        """Whether a model might answer it in another language, though it was read as English."""

    def kinds_of_answer(self, sentence: str) -> Mapping[str, float]:
        """What a model's sentence in any language is: a claim, ghostwriting or plain telling."""

    async def carry_out(self, turn: "Turn", request: Request) -> Outcome | None:
        """Hand a request to its skill, which may decline it."""


class Turn:
    """What a handler writes through `db` commits together with its replies, or not at all."""

    conversation: Conversation

    def __init__(
        self,
        turn_id: int,
        message: Message,
        services: Services,
        db: Session,
        lanes: Lanes["Turn"],
        host: Host,
        on_posted: Callable[[int], None],
        on_step_aside: Callable[[], None],
    ) -> None:
        self.id, self.message, self.services, self.db = turn_id, message, services, db
        self.place, self.sender, self.lanes = message.place, message.sender, lanes
        self.model = Writer(
            services.engine, self.place, self._before_model, self._show_thinking, self.count_replay
        )
        self.replays = 0
        self.language = ENGLISH
        """That of its replies."""
        self.decision: Decision | None = None
        self.route: Route | None = None
        self.decided_by = ""
        self.lane: Lane | None = None
        self.stopped = False
        """True when a cancellation came from Stop. A handler may then return its own Outcome."""
        self._finished = asyncio.Event()
        self.work: asyncio.Future[Outcome] | None = None
        self.host, self._on_posted, self._on_step_aside = host, on_posted, on_step_aside
        self.reran: list[int] = []
        self._posted: set[int] = set()
        self._held: Lane | None = None

    # What was asked

    @property
    def text(self) -> str:
        return self.message.text

    @property
    def argument(self) -> str:
        """What follows the prefix of a button's data or of a signal."""
        return (self.message.signal or self.message.button or "").partition(":")[2]

    def numbers(self, count: int) -> list[int]:
        """The first colon-separated parts of `argument`, refusing forged data."""
        parts = self.argument.split(":")[:count]
        if len(parts) < count or not all(re.fullmatch(r"-?[0-9]{1,18}", part) for part in parts):
            raise NotAllowedError(STALE_BUTTON)
        return [int(part) for part in parts]

    @property
    def now(self) -> datetime:
        return self.services.clock.now()

    def require_owner(self) -> None:
        if self.sender.anonymous:
            raise NotAllowedError(
                _(
                    "That is for my owner alone, and I can't tell who is behind an anonymous "
                    "admin or a channel. Send it under your own name."
                )
            )
        if not self.sender.is_owner:
            raise NotAllowedError(_("That is for my owner alone. /help shows what you can do."))

    async def download(self, attachment: Attachment) -> bytes:
        await self._before_slow_work(Lane.MEDIA)
        return await self.services.front.download(attachment)

    async def handle(self, message: Message, route: Route | None = None) -> Outcome:
        """Go on with another message, on `route` if given, with this sender's rights."""
        self.message = replace(message, place=self.place, sender=self.sender)
        return await self.host.dispatch(self, route)

    async def press(self, button: str) -> Outcome:
        """Go on as if this button had been tapped."""
        return await self.handle(replace(self.message, text="", button=button))

    # What the conversation remembers

    async def load(self) -> None:
        self.conversation = await Conversation.load(self.db, self.place, self.id)
        # The previous turn is the one that arrived last, even if it is still running.
        previous = self.conversation.previous
        for other in self.lanes.turns:
            if (previous.turn_id if previous else 0) < other.id < self.id:
                previous = other.running_record() or previous
        self.conversation = replace(self.conversation, previous=previous)

    def running_record(self) -> Record | None:
        part = self.message.part
        if self.message.signal or (part and part.by == Entrance.SIGNAL):
            return None
        handling = Handling.CONVERSATION if self.route is Route.CHAT else Handling.ACTION
        return Record(self.id, self.message, self.route, self.decided_by, handling, Status.RUNNING)

    async def record_of(self, turn_id: int) -> Record:
        """An earlier turn of this chat, named by a button."""
        entry = await journal.get(self.db, self.place.chat_id, turn_id)
        if entry is None:
            raise NotAllowedError(STALE_BUTTON)
        return Record.of(entry)

    async def rerun_once(self, record: Record) -> None:
        """Note that this turn runs an earlier one again, and refuse if another already has."""
        key = f"reran {record.turn_id}"
        if self.recall(key) not in (None, self.id):
            raise NotAllowedError(_("I already did that again."))
        await self.remember(key, self.id)
        await journal.hold(self.db, record.turn_id)  # A replay of this turn needs its words.
        self.reran.append(record.turn_id)

    def recall(self, key: str, *, just_now: bool = False) -> Any:
        """A remembered value or None; with `just_now`, only one that the previous turn set."""
        turn_id, value = self.conversation.memory.get(key, (0, None))
        previous = self.conversation.previous
        return None if just_now and (not previous or previous.turn_id > turn_id) else value

    async def remember(self, key: str, value: object) -> None:
        """Keep a small JSON value until /new. None forgets it."""
        if value is None:
            await conversations.forget(self.db, *self._here, key)
        else:
            await conversations.remember(self.db, *self._here, key, self.id, json.dumps(value))

    @property
    def that(self) -> str | None:
        """What "that" means: the quoted message, else the last answer."""
        quote = self.message.quote
        return quote.text if quote and quote.text else self.recall(_LAST_ANSWER)

    @property
    def it(self) -> str | None:
        """The same, unless the last turn stored something: "add jam, and remind me about it"."""
        thing = None if self.message.quote else self.recall(_LAST_THING, just_now=True)
        return thing or self.that

    async def remember_thing(self, name: str) -> None:
        await self.remember(_LAST_THING, name)

    async def remember_answer(self, answer: str, *, asked: str | None = None) -> None:
        """Make `answer` what "that" means. With `asked`, both join the chat's history."""
        await self.remember(_LAST_ANSWER, answer)
        if asked is not None:
            now = self.now.timestamp()
            await conversations.add_exchange(self.db, *self._here, asked, answer, now)

    @property
    def has_draft(self) -> bool:
        """A draft that is still being built counts as open."""
        return self.conversation.draft_id is not None or self.lanes.busy(Lane.DRAFT)

    async def open_draft(self, draft_id: int | None) -> None:
        """Open a draft or renew its pull on routing. None closes it."""
        now = self.now.timestamp()
        await conversations.open_draft(self.db, *self._here, draft_id, self.id, now)
        self.conversation = replace(self.conversation, draft_id=draft_id)

    @property
    def _here(self) -> tuple[int, int]:
        return self.place.chat_id, self.place.topic_id

    # Later

    async def set_timer(self, signal: str, due: datetime, place: Place | None = None) -> None:
        """Have `signal` arrive once, from this sender, at `due` or as soon after as the bot runs.

        Setting the same signal again moves it."""
        place = place or self.place
        message = Message(place, self.sender, signal=signal, sent_at=due.timestamp())
        await inbox.set_timer(self.db, place.chat_id, signal, due.timestamp(), message.to_json())

    async def cancel_timer(self, signal: str) -> None:
        await inbox.cancel_timer(self.db, self.place.chat_id, signal)

    # Slow work

    @cached_property
    def progress(self) -> Progress:
        return self.services.front.progress(self.id, self.message)

    @property
    def showed_progress(self) -> bool:
        return "progress" in vars(self)

    async def queue(self, lane: Lane) -> None:
        """Step aside for later messages, wait for this lane, and reload the conversation.

        Call it before anything slow. The lane is held until the turn has committed."""
        if self.db.writing:
            raise RuntimeError("a transaction is open; write after slow work, or checkpoint()")
        if lane is self.lane:
            return
        self._check_queue_length()
        self._leave_lane()
        self.lane = lane
        lock = self.lanes.locks[lane]
        if lock.locked and lane is Lane.DRAFT:
            self.progress.status(_("Got it. I'll do that as soon as the page in hand is finished."))
        self._on_step_aside()
        # Members take turns at talking; other work keeps its order of arrival.
        await lock.acquire(self.sender.id if lane is Lane.TALK else None)
        self._held = lane
        await self.load()

    def step_aside(self) -> None:
        """Let later messages start, and hold no lane: for work that nothing need wait for."""
        self._leave_lane()
        self._on_step_aside()

    async def wait_for(self, others: Sequence["Turn"]) -> None:
        """Let later messages start, and go on when these turns have ended."""
        self.step_aside()
        for other in others:
            await other.ended()
        await self.load()

    def close(self) -> None:
        if self.showed_progress:
            self.progress.freeze()
        self._leave_lane()
        self.lanes.remove(self)
        self._finished.set()

    def _leave_lane(self) -> None:
        if self._held:
            self.lanes.locks[self._held].release()
        self._held = self.lane = None

    async def stop(self) -> None:
        """End this turn from another, and wait until its end is on record."""
        if not self.stopped:
            self.stopped = True
            if self.work:
                self.work.cancel()
        await self.ended()

    async def ended(self) -> None:
        await self._finished.wait()

    async def take_over_chat(self) -> list["Turn"]:
        """Stop the chat's other turns, in every topic, and let none start until this one ends."""
        self.lanes.chat.taken_over_by = self
        others = [other for other in self.lanes.chat.turns if other is not self]
        await asyncio.gather(*(other.stop() for other in others))
        return others

    def _check_queue_length(self) -> None:
        shares = self.place.is_group and not self.sender.is_owner
        most = MOST_QUEUED_BY_A_MEMBER_OF_A_GROUP if shares else MOST_QUEUED
        if sum(turn.sender.id == self.sender.id for turn in self.lanes.turns) > most:
            raise PocketdeskError(
                _(
                    "You already have {most} requests waiting, so I left this one out. Send it "
                    "again when they are done, or /stop them.",
                    most=most,
                )
            )

    async def _before_slow_work(self, lane: Lane) -> None:
        await self.queue(self.lane or lane)
        self.progress.working()

    async def _before_model(self) -> None:
        await self._before_slow_work(Lane.TALK)
        await self.count_replay(at_work=False)

    async def count_replay(self, *, at_work: bool = True) -> None:
        """A crash counts against a replayed turn only while it works, not while it waits."""
        if self.replays:
            await inbox.count_replay(self.db, self.id, self.replays + at_work)
            await self.db.commit()

    def _show_thinking(self) -> None:
        self.progress.status(_("Thinking…"))

    # Committing

    async def post(self, reply: Reply, *, ends_progress: bool = False) -> None:
        """Put a reply in the outbox. It leaves after the next commit."""
        place = reply.to or self.place
        answers = (
            self.message.message_id if place == self.place and not self.message.button else None
        )
        ends = self.id if ends_progress else None
        parcel = Parcel(reply, place, self.place, self.sender, answers, ends)
        await outbox.add(self.db, place.chat_id, *parcel.pack())
        self._posted.add(place.chat_id)
        for button in chain.from_iterable(reply.buttons):
            if rereads := _REREADS.match(button.data or ""):
                await journal.hold(self.db, int(rereads[1]))

    async def checkpoint(self, *replies: Reply) -> None:
        """Commit what is written so far and send these replies, before an outside effect.

        After a crash the whole turn runs again, and must see from the data that it got this far.
        """
        for reply in replies:
            await self.post(reply)
        await self.db.commit()
        while self._posted:
            self._on_posted(self._posted.pop())
