"""The one way to run a tool.

pending ─► approved ─► running ─► done, failed, stopped or unknown
   └─► denied, expired, replaced or withdrawn

Every arrow is a conditional update in the database, and "running" is committed before the tool
starts. What runs is read back from that row, so it is what the card showed, and it runs once.

A standing grant approves one exact call of a routine, once each time that routine falls due.
"""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from pydantic import TypeAdapter

from bot.core.clock import Clock
from bot.core.errors import NotAllowedError, PocketdeskError
from bot.core.message import Place, Sender
from bot.core.registry import Permission, Registry
from bot.core.reply import block, excerpt, plain
from bot.core.settings import Settings
from bot.core.translation import _
from bot.tools import sandbox, undo_copies
from bot.tools.catalog import CALL
from bot.tools.commands import RunCommand
from bot.tools.connected import McpCall
from bot.tools.mcp.servers import Servers
from bot.tools.sandbox import Mode
from bot.tools.terminal import Output
from bot.tools.tool import Desk, FileTool, Job, Preview, Result, Tool, Words, name_shown, visible
from bot.tools.workspace import Workspace
from bot.tools.writing import Undo
from storage import ageing, approvals, grants, preferences, tasks
from storage.approvals import Approval, State
from storage.database import Session
from storage.grants import StandingGrant

KEPT_SECONDS = 7 * 86_400
_DEFAULT_MODE = "sandbox mode"
_PREVIEW = TypeAdapter(Preview)


class Grant(StrEnum):
    TAP = "tap"
    PERMISSION = "permission"
    TASK = "task"
    UNDO = "undo"
    STANDING = "standing"


class ChangedError(PocketdeskError):
    """The card no longer shows what would happen."""


@dataclass(frozen=True)
class Request:
    approval: Approval
    call: Tool
    preview: Preview


@dataclass(frozen=True)
class Occasion:
    """One run of a routine, or its card."""

    routine_id: int
    schedule: str
    turn_id: int
    mode: Mode | None
    """Chosen for its commands."""

    def terms(self, call: Tool, preview: Preview) -> str:
        """A file may change between runs. Where a command runs, or which server, may not."""
        relies_on = "" if isinstance(call, FileTool) else preview.state
        return json.dumps([self.schedule, call.model_dump(mode="json"), relies_on])


class Gate:
    def __init__(self, settings: Settings, registry: Registry, clock: Clock) -> None:
        self._settings, self._registry, self._clock = settings, registry, clock
        self.servers = Servers(settings, registry)
        self._desk: Desk | None = None
        self._running: dict[int, Output] = {}
        self._one_file_tool = asyncio.Lock()
        self._occasions: dict[Session, Occasion] = {}

    @property
    def _now(self) -> float:
        return self._clock.now().timestamp()

    async def desk(self, *, with_folders: bool = True) -> Desk:
        settings = self._settings
        if self._desk is None:
            works = (await sandbox.check()).works
            undo_folder = undo_copies.folder(settings)
            self._desk = Desk(
                settings, Workspace(settings.workspace), works, undo_folder, self.servers
            )
        if with_folders:
            with _in_plain_words():
                settings.workspace.mkdir(parents=True, exist_ok=True)
                self._desk.undo_folder.mkdir(mode=0o700, exist_ok=True)
        return self._desk

    async def default_mode(self, db: Session) -> Mode:
        return Mode(await preferences.get(db, _DEFAULT_MODE) or Mode.SANDBOX)

    async def set_default_mode(self, db: Session, mode: Mode) -> None:
        await preferences.put(db, _DEFAULT_MODE, mode)

    async def inspect(self, db: Session, call: Tool, sender: Sender) -> tuple[Tool, Preview]:
        """The call with nothing left open, and what it would do. Raises if it may not run."""
        if isinstance(call, McpCall):
            call.find_in(self.servers)
        permission = await self._registry.permission(db, call.permission)
        is_open = call.is_web and permission is not Permission.ASK
        if not is_open and (not sender.is_owner or sender.anonymous):
            raise NotAllowedError(_("That needs an approval, so it is for my owner alone."))
        if permission is Permission.OFF:
            name = name_shown(call.permission)
            raise NotAllowedError(
                _("“{name}” is switched off. /permissions turns it on.", name=name)
            )
        if isinstance(call, RunCommand):
            chosen = self._occasions[db].mode if db in self._occasions else None
            mode = chosen or call.mode or await self.default_mode(db)
            call = call.model_copy(update={"mode": mode})
        desk = await self.desk(with_folders=not call.is_web)
        with _in_plain_words():
            preview = await asyncio.to_thread(call.preview, desk)
        return call, replace(preview, detail=visible(preview.detail))

    async def submit(
        self,
        db: Session,
        call: Tool,
        preview: Preview,
        place: Place,
        asker: Sender,
        task_id: int | None,
    ) -> Request:
        """Store an inspected call as pending."""
        is_command = preview.language == "bash"
        approval = await approvals.add(
            db,
            place=(place.chat_id, place.topic_id),
            task_id=task_id,
            asker=(asker.id, asker.name),
            tool=call.tool,
            subject=preview.detail if is_command else plain(preview.title),
            call=call.model_dump_json(),
            preview=_PREVIEW.dump_json(preview).decode(),
            asked_at=self._now,
            expires_at=self._now + self._settings.approval_minutes * 60,
        )
        return Request(approval, call, preview)

    async def find(self, db: Session, place: Place, approval_id: int) -> Request | None:
        approval = await approvals.get(db, place.chat_id, approval_id)
        details = await approvals.details(db, approval_id) if approval else None
        if approval is None or details is None:
            return None
        call, preview = CALL.validate_json(details.call), _PREVIEW.validate_json(details.preview)
        return Request(approval, call, preview)

    async def waive(self, db: Session, request: Request, *, reads_allowed: bool) -> Request | None:
        """Approve without a card, where the owner has said so beforehand."""
        call, order = request.call, list(Mode)
        if occasion := self._occasions.get(db):
            if grant_id := await self._standing_grant(db, call, request.preview):
                await grants.use(db, grant_id, occasion.turn_id)
                return await self._move(db, request, State.APPROVED, Grant.STANDING)
            if not (call.is_read or call.is_web):
                return None
        if isinstance(call, McpCall) and call.cautions:
            return None
        if await self._registry.permission(db, call.permission) is not Permission.ALLOW:
            is_covered = reads_allowed and call.is_read
            return await self._move(db, request, State.APPROVED, Grant.TASK) if is_covered else None
        if isinstance(call, RunCommand) and call.mode and (await self.desk()).has_sandbox:
            is_looser = order.index(call.mode) > order.index(await self.default_mode(db))
            if is_looser:
                return None
        return await self._move(db, request, State.APPROVED, Grant.PERMISSION)

    @contextlib.contextmanager
    def unattended(self, db: Session, occasion: Occasion) -> Iterator[None]:
        """In this session the routine's grants hold, and "allow" covers only reads."""
        self._occasions[db] = occasion
        try:
            yield
        finally:
            del self._occasions[db]

    async def draft_grants(
        self, db: Session, occasion: Occasion, calls: Sequence[Tool], place: Place, asker: Sender
    ) -> list[StandingGrant]:
        """What approving a routine's calls would grant, as things stand. Nothing is stored."""
        never = {each.name for each in self._registry if each.always_asks}
        drafts = []
        for each in calls:
            with self.unattended(db, occasion):
                call, preview = await self.inspect(db, each, asker)
            is_allowed = await self._registry.permission(db, call.permission) is Permission.ALLOW
            if call.permission in never or (call.is_web and is_allowed):
                continue
            grant = StandingGrant(
                chat_id=place.chat_id,
                routine_id=occasion.routine_id,
                terms=occasion.terms(call, preview),
                preview=_PREVIEW.dump_json(preview).decode(),
                folder=_folder_of(call, (await self.desk()).workspace),
                expires_at=self._now + self._settings.approval_minutes * 60,
                last_turn=occasion.turn_id,
            )
            drafts.append(grant)
        return drafts

    async def is_granted(self, db: Session, request: Request) -> bool:
        return await self._standing_grant(db, request.call, request.preview) is not None

    async def suspend_grants(self, db: Session, path: str) -> None:
        """Call it before the model changes this file, or may change anything in this folder."""
        await grants.suspend(db, _prefix((await self.desk()).workspace, path))

    async def _standing_grant(self, db: Session, call: Tool, preview: Preview) -> int | None:
        if not (occasion := self._occasions.get(db)):
            return None
        terms = occasion.terms(call, preview)
        return await grants.unused(db, occasion.routine_id, terms, occasion.turn_id)

    async def approve(self, db: Session, request: Request, sender: Sender) -> Request | None:
        """The asker's tap. None means that it has expired or was decided already."""
        if sender.id != request.approval.asker_id:
            raise NotAllowedError(_("Only the person who asked can decide this."))
        if self.has_expired(request):
            return None
        await self._check_unchanged(db, request, sender)
        grant = Grant.UNDO if isinstance(request.call, Undo) else Grant.TAP
        return await self._move(db, request, State.APPROVED, grant)

    def has_expired(self, request: Request) -> bool:
        return self._now >= request.approval.expires_at

    async def close(self, db: Session, request: Request, state: State) -> Request | None:
        """End a pending request without running it."""
        assert state in (State.DENIED, State.EXPIRED, State.REPLACED, State.WITHDRAWN)
        return await self._move(db, request, state)

    def was_interrupted(self, approval: Approval) -> bool:
        """A call stored as running that this process is not running died with an earlier one."""
        return approval.status is State.RUNNING and approval.id not in self._running

    async def mark_if_interrupted(self, db: Session, request: Request) -> Request | None:
        if not self.was_interrupted(request.approval):
            return None
        return await self._move(db, request, State.UNKNOWN, was=State.RUNNING)

    async def run(
        self,
        db: Session,
        request: Request,
        asker: Sender,
        commit: Callable[[], Awaitable[None]],
        on_output: Callable[[Output], None],
        was_stopped: Callable[[], bool],
        seconds: float | None = None,
    ) -> tuple[Request, Result]:
        """Run an approved call. Its result is written to `db`, for the caller to commit."""
        run_id, place = request.approval.id, Place(request.approval.chat_id)
        started = await self._move(db, request, State.RUNNING, was=State.APPROVED)
        if not started or not (stored := await self.find(db, place, run_id)):
            raise NotAllowedError(_("That has not been approved."))
        output = self._running[run_id] = Output()
        try:
            await commit()
            job = Job(run_id, output, lambda other: self.output_of(db, other), asker, seconds)
            work = asyncio.ensure_future(self._perform(db, stored, job))
            await _watch(work, stored.call, lambda: on_output(output), was_stopped)
            if work.cancelled():
                what = excerpt(stored.approval.subject, 200)
                state = State.STOPPED
                result = Result([_("stopped “{what}”", what=what)], ok=False, output=output.text())
            else:
                result = work.result()
                state = State.DONE if result.ok else State.FAILED
            summary = plain(result.summary)
            undo = result.undo.model_dump_json() if result.undo else None
            await approvals.finish(db, run_id, state, summary, result.output, undo)
        finally:
            del self._running[run_id]
        ended = replace(stored.approval, status=state, summary=summary)
        return replace(stored, approval=ended), result

    async def output_of(self, db: Session, run_id: int) -> str:
        if run_id in self._running:
            return self._running[run_id].text()
        details = await approvals.details(db, run_id)
        return details.output if details else ""

    async def tidy(self, db: Session) -> None:
        """Drop the arguments, output and undo copies of long ago."""
        limit = await ageing.believed(db, self._now) - KEPT_SECONDS
        await undo_copies.drop_expired_before(db, self._settings, limit)
        await approvals.drop_details_expired_before(db, limit)
        await tasks.drop_older(db, limit - self._settings.approval_minutes * 60)

    async def _perform(self, db: Session, request: Request, job: Job) -> Result:
        try:
            async with contextlib.nullcontext() if request.call.is_slow else self._one_file_tool:
                await self._check_unchanged(db, request, job.asker)
                with _in_plain_words():
                    return await request.call.perform(await self.desk(with_folders=False), job)
        except PocketdeskError as error:
            summary = _("couldn't do it. {why}", why=str(error).removesuffix("."))
            return Result([summary], ok=False, error=str(error))

    async def _check_unchanged(self, db: Session, request: Request, sender: Sender) -> None:
        _call, now = await self.inspect(db, request.call, sender)
        if (now.state, now.detail) != (request.preview.state, request.preview.detail):
            raise ChangedError(_("It has changed since I showed you."))

    @staticmethod
    async def _move(
        db: Session,
        request: Request,
        state: State,
        grant: Grant | None = None,
        was: State = State.PENDING,
    ) -> Request | None:
        moved = await approvals.advance(db, request.approval.id, was, state, grant)
        return replace(request, approval=moved) if moved else None


def described(grant: StandingGrant) -> Words:
    preview = _PREVIEW.validate_json(grant.preview)
    detail: Words = ["\n", block(preview.detail, preview.language)] if preview.detail else []
    return [*preview.title, *detail, *(piece for note in preview.notes for piece in ("\n", *note))]


def _folder_of(call: Tool, workspace: Workspace) -> str | None:
    """Where a change by the model suspends the call's grant."""
    if isinstance(call, RunCommand):
        leaves = ".." in call.command or str(workspace.root) in call.command
        return "" if leaves else _prefix(workspace, call.folder)
    if not (name := getattr(call, "path", None)):
        return None
    path = workspace.locate(name)
    return _prefix(workspace, str(path if path.is_dir() else path.parent))


def _prefix(workspace: Workspace, name: str) -> str:
    return f"{workspace.name_of(workspace.locate(name))}/".removeprefix("./")


async def _watch(
    work: asyncio.Future[Result],
    call: Tool,
    each_second: Callable[[], None],
    was_stopped: Callable[[], bool],
) -> None:
    """Wait for the work to end. After a cancellation too, so that its true end is recorded."""
    try:
        while not (await asyncio.wait([work], timeout=1))[0]:
            each_second()
    except asyncio.CancelledError:
        if call.is_slow or call.is_read:
            work.cancel()
        await asyncio.wait([work])
        if not was_stopped():
            raise


@contextlib.contextmanager
def _in_plain_words() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PocketdeskError(
            _("The system refused: {why}.", why=error.strerror or error)
        ) from error
