"""One turn: understand the message, do what it asks, and record what happened."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot.core.errors import CloudError, ModelError, NotAllowedError, PocketdeskError, TooLongError
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply
from bot.core.request import Request, Spoken
from bot.core.route import Context, Decision, Entrance, Layer, Route
from bot.core.translation import ENGLISH, _, figure, languages, pgettext, speaking, spoken
from bot.language.tongue import reading as reading_in
from bot.model.encoder import Encoder
from bot.pages.edit.requests import Edit
from bot.routing.context import context_of, saved_things
from bot.routing.cutting import order_inside
from bot.routing.reading import Reading
from bot.routing.understand import Reader
from bot.skills import several
from bot.skills.everyday.zone import today_of
from bot.skills.forwarded import offer_uses
from bot.skills.language import follow, language_for, note_client
from bot.skills.models import cloud
from bot.skills.outcome import Outcome, say, toast
from bot.skills.record.redo import ask_which, model_button
from bot.skills.skill import Claim, Skill
from bot.skills.turn import STALE_BUTTON, Turn
from bot.tasks.job import Job
from storage import inbox, journal
from storage.errors import StorageUnavailableError

log = logging.getLogger(__name__)

MOST_REPLAYS = 5
LONGEST_MESSAGE = 200_000
LONGEST_PROPOSED = 200

Result = TypeVar("Result")


class Assistant:
    def __init__(self, skills: Sequence[Skill], encoder: Encoder, settled: asyncio.Event) -> None:
        self._skills, self._encoder_settled = skills, settled
        self._requests = {kind: (s, run) for s in skills for kind, run in s.requests.items()}
        self._routes = {route: (s, run) for s in skills for route, run in s.routes.items()}
        self._buttons = {prefix: (s, run) for s in skills for prefix, run in s.buttons.items()}
        self._signals = {prefix: (s, run) for s in skills for prefix, run in s.signals.items()}
        self._commands = {command.name: (s, command) for s in skills for command in s.commands}
        self.reader = Reader(encoder, self._requests)

    async def take(self, turn: Turn, inbox_ids: Sequence[int], replays: int) -> Outcome:
        """Its changes, journal row, replies and inbox mark commit together."""
        turn.language = (await language_for(turn.db, turn.message)).code
        with speaking(turn.language), reading_in(turn.language):
            return await self._take(turn, inbox_ids, replays)

    async def _take(self, turn: Turn, inbox_ids: Sequence[int], replays: int) -> Outcome:
        started, part, arrived = time.monotonic(), turn.message.part, turn.message
        if replays:
            await self._encoder_settled.wait()  # A start that is cut short counts against no turn.
            turn.replays = replays
            await turn.count_replay()
        await turn.load()
        draft_open = turn.has_draft

        async def record(outcome: Outcome) -> Outcome:
            replies = outcome.replies
            if part and part.reported_by:
                replies = await several.report(turn, part, outcome)
            if turn.language != spoken():
                await follow(turn.db, turn.place.chat_id, turn.language)
            await _post(turn, replies, had_progress=turn.showed_progress or replays > 0)
            await journal.add(turn.db, _entry(turn, outcome, draft_open, started))
            for earlier in turn.reran:
                await journal.release(turn.db, earlier)
            if turn.reran or outcome.handled_as is Handling.ACTION:
                await journal.blank_deleted(turn.db)
            await note_client(turn.db, arrived)
            await inbox.finish(turn.db, inbox_ids)
            await turn.checkpoint()
            return outcome

        if replays > MOST_REPLAYS:
            log.error("Turn %d was interrupted %d times and is set aside.", turn.id, replays)
            notice = _("I was interrupted each time I tried this, so I set it aside.")
            return await record(_retry(turn, notice))
        try:
            outcome = await self._attempt(turn)
            _leave_if_shutting_down()
            return await record(outcome)
        except StorageUnavailableError:
            raise
        except Exception:  # The one catch-all: a bug fails its own turn and no other.
            _leave_if_shutting_down()
            log.exception("Turn %d failed and is set aside.", turn.id)
        await turn.db.rollback()
        notice = _("Something went wrong on my side, so I didn't finish that.")
        return await record(_retry(turn, notice))

    async def _attempt(self, turn: Turn) -> Outcome:
        turn.work = asyncio.ensure_future(self.dispatch(turn, None))
        if turn.stopped:
            turn.work.cancel()
        try:
            return await turn.work
        except asyncio.CancelledError:
            if not turn.stopped:
                raise
            outcome = Outcome(status=Status.STOPPED)
        except PocketdeskError as error:
            with speaking(turn.language):
                outcome = _explained(turn, error)
        await turn.db.rollback()
        return outcome

    async def dispatch(self, turn: Turn, route: Route | None) -> Outcome:
        message = turn.message
        if len(message.text) > LONGEST_MESSAGE:
            raise PocketdeskError(
                _(
                    "That is more than {most} characters. Send it as a file.",
                    most=figure(f"{LONGEST_MESSAGE:,}"),
                )
            )
        if route:
            context = await context_of(turn)
            async with self._in_its_language(turn):
                reading = self.reader.understand_as(route, message.text, context)
                return await self._follow(turn, reading)
        if message.signal:
            return await self._signal(turn, message.signal)
        if message.button is not None:
            return await self._button(turn, message.button)
        if message.command:
            with reading_in(self.reader.language_of(message.text, spoken())):
                return await self._command(turn, message.command)
        if message.attachments:
            return await self._attachments(turn)
        if message.forwarded:
            return await offer_uses(turn)
        if not message.part:
            if outcome := await self._offer(turn, lambda skill: skill.before_routing):
                return outcome
            await self._encoder_settled.wait()
        async with self._in_its_language(turn):
            return await self._words(turn)

    @asynccontextmanager
    async def _in_its_language(self, turn: Turn) -> AsyncIterator[None]:
        """Replies follow it, unless the chat has fixed another."""
        if part := turn.message.part:
            written = part.language or ENGLISH
        else:
            written = self.reader.language_of(turn.text, spoken())
            is_new = written != spoken() and written in languages()
            if is_new and not (await language_for(turn.db, turn.message)).fixed:
                turn.language = written
        with speaking(turn.language), reading_in(written):
            yield

    def may_be_foreign(self, text: str) -> bool:
        return self.reader.may_be_foreign(text)

    def kinds_of_answer(self, sentence: str) -> Mapping[str, float]:
        return self.reader.kinds_of_answer(sentence)

    async def understand(self, turn: Turn, text: str) -> tuple[Sequence[Request], str]:
        await self._encoder_settled.wait()
        reading = self.reader.understand(text, Context(False, None, today=await today_of(turn)))
        is_idle = reading.is_talk and reading.kind not in ("question", "")
        return () if reading.unread or is_idle else reading.requests, reading.by

    async def job_in(self, clause: str) -> Job:
        await self._encoder_settled.wait()
        return self.reader.job_in(clause)

    async def edits_in(self, text: str) -> Sequence[Edit]:
        await self._encoder_settled.wait()
        return self.reader.edits_in(text)

    async def carry_out(self, turn: Turn, request: Request) -> Outcome | None:
        skill, handler = self._requests[type(request)]
        return await _enter(turn, skill, lambda t: handler(t, request), by=turn.decided_by)

    async def _words(self, turn: Turn) -> Outcome:
        if part := turn.message.part:
            await several.wait_for_earlier_parts(turn, part)
            reading = self.reader.understand_part(part, turn.text, await context_of(turn))
        else:
            reading = self.reader.understand(turn.text, await context_of(turn))
        if not reading.answers and (outcome := await self._offer(turn, partial(_instead, reading))):
            return outcome
        for hunch in reading.hunches:
            if outcome := await self._do(turn, hunch, Entrance.CLAIM):
                if reading.answers and hunch is reading.hunches[0]:
                    await turn.remember(reading.answers.key, None)
                return outcome
        if reading.is_vague and (outcome := await self._offer(turn, lambda s: s.before_chat)):
            return outcome
        if reading.is_unsure and not part and (outcome := await self._by_the_model(turn, reading)):
            return outcome
        return await self._follow(turn, reading)

    async def _by_the_model(self, turn: Turn, unsure: Reading) -> Outcome | None:
        """None leaves it to the buttons, as when the model is busy or down."""
        engine = turn.services.engine
        if (
            engine.is_full
            or not turn.model.profile.reads_requests
            or len(turn.text) > LONGEST_PROPOSED
        ):
            return None
        context, saved = await context_of(turn), await saved_things(turn)
        try:
            request = await self.reader.ask_the_model(turn.model, turn.text, context, unsure, saved)
        except (ModelError, CloudError) as error:
            log.warning("Turn %d was not read by the model: %s", turn.id, error)
            return None
        return await self._do(turn, request, Layer.MODEL) if request else None

    async def _follow(self, turn: Turn, reading: Reading) -> Outcome:
        requests, by = reading.requests, reading.by
        if not requests:
            turn.route, turn.decided_by = Route.UNSURE, by
            turn.decision = Decision(Route.UNSURE, by, reading.options)
            if Route.UNSURE in self._routes:
                return await self._routes[Route.UNSURE][1](turn)
            if reading.options:
                return await ask_which(turn, reading.options)
            unread = several.not_followed(reading.unread)
            return say(unread, [model_button(turn)], status=Status.REFUSED)
        if (requests[1:] or reading.unread) and by is not Entrance.CHOICE:
            if reading.settles:
                await turn.remember(reading.settles.key, None)
            return await several.split(turn, requests, reading.unread, by)
        if not (outcome := await self._do(turn, requests[0], by)):
            return await self._declined(turn, reading)
        order = order_inside(requests[0])
        return several.with_remark(outcome, order) if order else outcome

    async def _declined(self, turn: Turn, reading: Reading) -> Outcome:
        """Before chat gets the words, saved data or the workspace may still bear them out."""
        if reading.by is Layer.CLASSIFIER and not reading.is_vague:
            for hunch in self.reader.last_hunches(turn.text, await context_of(turn)):
                if outcome := await self._do(turn, hunch, Entrance.CLAIM):
                    return outcome
        return await self.dispatch(turn, Route.CHAT)

    async def _do(self, turn: Turn, request: Request, by: Layer | Entrance) -> Outcome | None:
        """None if the skill declines the request."""
        skill, handler = self._requests[type(request)]
        route = request.route or Route.CHAT
        if request.hunch and skill.owners_only and not turn.sender.is_owner:
            return None
        turn.decision = Decision(route, by)
        routed = not request.hunch and (route is not Route.CHAT or isinstance(request, Spoken))
        if routed and route in self._routes:
            return await _enter(turn, *self._routes[route], by=by, route=route)
        if route is Route.CHAT and skill.route is not Route.CHAT:  # such as closing a draft
            return await _enter(turn, skill, lambda t: handler(t, request), by=Entrance.CLAIM)
        return await _enter(turn, skill, lambda t: handler(t, request), by=by, route=route)

    async def _signal(self, turn: Turn, signal: str) -> Outcome:
        skill, handler = self._signals[signal.partition(":")[0]]
        turn.route, turn.decided_by = skill.route, Entrance.SIGNAL
        return await handler(turn)

    async def _button(self, turn: Turn, data: str) -> Outcome:
        if not (found := self._buttons.get(data.partition(":")[0])):
            raise NotAllowedError(STALE_BUTTON)
        return await _enter(turn, *found, by=Entrance.BUTTON)

    async def _command(self, turn: Turn, name: str) -> Outcome:
        if name not in self._commands:
            raise NotAllowedError(_("I don't know /{name}. /help shows what I can do.", name=name))
        skill, command = self._commands[name]
        if command.owners_only:
            turn.require_owner()
        return await _enter(turn, skill, command.handler, by=Entrance.COMMAND)

    async def _attachments(self, turn: Turn) -> Outcome:
        if turn.message.forwarded:
            turn.message = replace(turn.message, text="")
        if outcome := await self._offer(turn, lambda skill: skill.on_attachment):
            return outcome
        raise PocketdeskError(_("I can't read that kind of file. /help shows what I can take."))

    async def _offer(self, turn: Turn, claim_of: Callable[[Skill], Claim | None]) -> Outcome | None:
        for skill in self._skills:
            if (claim := claim_of(skill)) and (turn.sender.is_owner or not skill.owners_only):
                turn.route, turn.decided_by = skill.route, Entrance.CLAIM
                if outcome := await claim(turn):
                    return outcome
        turn.route = None
        return None


def _instead(reading: Reading, skill: Skill) -> Claim | None:
    instead = skill.instead
    return instead and (lambda turn: instead(turn, reading.requests, reading.by))


async def _enter(
    turn: Turn,
    skill: Skill,
    handler: Callable[[Turn], Awaitable[Result]],
    by: str,
    route: Route | None = None,
) -> Result:
    turn.route, turn.decided_by = route or skill.route, by
    if skill.owners_only:
        turn.require_owner()
    return await handler(turn)


def _leave_if_shutting_down() -> None:
    """The turn then stays in the inbox, whatever its handler made of the cancellation."""
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError


def _retry(turn: Turn, reason: str) -> Outcome:
    outcome = say(
        reason, [Button(pgettext("button", "Retry"), f"retry:{turn.id}")], status=Status.FAILED
    )
    return replace(outcome, handled_as=_usual_handling(turn))


def _explained(turn: Turn, error: PocketdeskError) -> Outcome:
    if isinstance(error, NotAllowedError):
        why = _(STALE_BUTTON) if error.args == (STALE_BUTTON,) else str(error)
        return toast(why) if turn.message.button else say(why, status=Status.REFUSED)
    if isinstance(error, CloudError):
        return cloud.asking(turn, error)
    if isinstance(error, ModelError) and not isinstance(error, TooLongError):
        log.warning("Turn %d: %s", turn.id, error)
        return _retry(turn, str(error))
    return say(str(error), status=Status.FAILED)


def _usual_handling(turn: Turn) -> Handling:
    return Handling.CONVERSATION if turn.route is Route.CHAT else Handling.FIXED


async def _post(turn: Turn, replies: Sequence[Reply], *, had_progress: bool) -> None:
    if had_progress:
        turn.progress.freeze()
    streamed = next((reply for reply in replies if reply.streamed), None)
    for reply in replies:
        await turn.post(reply, ends_progress=had_progress and reply is streamed)
    if had_progress and not streamed:
        await turn.post(Reply(), ends_progress=True)


def _entry(turn: Turn, outcome: Outcome, draft_open: bool, started: float) -> journal.Entry:
    usage, message = turn.model.usage, turn.message
    turned_down = outcome.status is Status.REFUSED and not outcome.replies
    return journal.Entry(
        id=turn.id,
        chat_id=turn.place.chat_id,
        topic_id=turn.place.topic_id,
        at=turn.now.timestamp(),
        message=message.to_json(),
        background=bool(message.signal or outcome.parts) or turned_down,
        route=outcome.route or turn.route,
        decided_by=turn.decided_by,
        handled_as=outcome.handled_as,
        status=outcome.status,
        tool=outcome.tool,
        summary=outcome.summary,
        undo=outcome.undo,
        correction=outcome.correction,
        draft_open=draft_open,
        inferences=usage.inferences,
        estimated_tokens=usage.estimated_tokens,
        prompt_tokens=usage.prompt_tokens,
        answer_tokens=usage.answer_tokens,
        first_words_ms=usage.first_words_at and (usage.first_words_at - started) * 1000,
        total_ms=(time.monotonic() - started) * 1000,
    )
