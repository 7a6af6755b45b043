"""Run a job in a process of its own.

Reading a PDF, a page, a table or speech is fed by strangers and can take any time. A thread cannot
be stopped, and one inside a regular expression stalls all the others. A process is killed at Stop
or at its time limit, its memory is capped, and its crash costs one reply.

What cannot travel, such as the browser or the model, is lent: the job calls it as usual, and each
call is made here.
"""

import asyncio
import contextlib
import errno
import inspect
import io
import logging
import operator
import os
import pickle
import resource
import signal
import sys
import tempfile
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, Self, TypeVar, cast, overload

from bot.core.errors import PocketdeskError
from bot.core.parts import LoadError, failed_to_load
from bot.core.translation import speaking, spoken
from bot.language.tongue import reading, tongue

log = logging.getLogger(__name__)
T = TypeVar("T")

MOST_AT_ONCE = 8
_GIGABYTES = 2
_WARM_SECONDS = 600
_MOST_WARM = 2
_PLAIN = (type(None), int, float, str, bytes, list, tuple, dict)

# The processes that wait for another job, each with the task that will end it.
_resting: dict["_Worker", asyncio.Task[None]] = {}
_places = asyncio.Semaphore(MOST_AT_ONCE)
# A job that something lent starts takes the place of the job that waits for it.
_has_a_place = ContextVar("has_a_place", default=False)


@overload
async def run_apart(
    job: Callable[[], Coroutine[Any, Any, T]],
    *,
    what: str,
    seconds: float = ...,
    warm: bool = ...,
    gigabytes: int = ...,
) -> T: ...
@overload
async def run_apart(
    job: Callable[[], T], *, what: str, seconds: float = ..., warm: bool = ..., gigabytes: int = ...
) -> T: ...
async def run_apart(
    job: Callable[[], object],
    *,
    what: str,
    seconds: float = 60,
    warm: bool = False,
    gigabytes: int = _GIGABYTES,
) -> object:
    """Return `job()`, a picklable call. `what` names its input in errors, as in "that PDF".

    The time that it waits for something lent is not counted in `seconds`. A `warm` job, one that
    is usually quick and small, shares a process with earlier ones and so saves starting Python.
    Only so many jobs run at once, and the others wait.
    """
    async with contextlib.nullcontext() if _has_a_place.get() else _places:
        before = _has_a_place.set(True)
        try:
            return await _run(job, what, seconds, warm and gigabytes == _GIGABYTES, gigabytes)
        finally:
            _has_a_place.reset(before)


async def _run(job: object, what: str, seconds: float, warm: bool, gigabytes: int) -> object:
    worker = (_wake() if warm else None) or await _Worker.start(gigabytes * 2**30)
    is_whole = False
    try:
        result, error = await worker.run(job, seconds)
        is_whole = True
    except asyncio.IncompleteReadError as lost:
        if await worker.process.wait() == -signal.SIGALRM:
            raise PocketdeskError(f"I gave up on {what} after {seconds:g} seconds.") from lost
        if worker.process.returncode == errno.ENOMEM:
            raise PocketdeskError(
                f"I gave up on {what}, as it needs more than {gigabytes} GB of memory."
            ) from lost
        log.warning("A reader exited with %s: %s", worker.process.returncode, worker.last_words())
        raise PocketdeskError(f"I couldn't read {what}. It may be damaged or too large.") from lost
    finally:
        if warm and is_whole and len(_resting) < _MOST_WARM:
            _resting[worker] = asyncio.create_task(_rest(worker))
        else:
            await worker.end()
    if isinstance(error, LoadError):
        log.warning("%s", error)
    if error:
        raise error
    return result


def lend(thing: T) -> T:
    """Mark an argument of a job as staying here. Only plain data and frozen dataclasses that the
    job gets from it are copied; the rest is lent in turn. Its arguments must be picklable."""
    return cast(T, _Loan(thing))


def at_home(call: Callable[[], Awaitable[T]]) -> Awaitable[T]:
    """From inside a job, make a picklable call in the bot's own process."""
    return cast(Awaitable[T], _Line.open.ask("call", call)) if _Line.open else call()


@dataclass
class _Loan:
    thing: object


class _Worker:
    """The bot's end. The job asks and the bot answers, strictly in turn."""

    def __init__(self, process: asyncio.subprocess.Process, printed: IO[bytes]) -> None:
        self.process, self._printed = process, printed
        self._loans: list[object] = []
        self._asked: asyncio.Task[Any] | None = None

    @classmethod
    async def start(cls, most_bytes: int) -> Self:
        root = str(Path(__file__).parents[2])
        search_path = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
        printed = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `end`)
        try:
            process = await asyncio.create_subprocess_exec(
                *(
                    sys.executable,
                    "-P",
                    "-c",
                    f"from {__name__} import _serve; _serve({most_bytes})",
                ),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=printed,
                env={
                    **os.environ,
                    "PYTHONPATH": search_path,
                    "TELEGRAM_BOT_TOKEN": "",
                    "OPENBLAS_NUM_THREADS": "1",  # Each would take its buffers from the cap.
                },
                start_new_session=True,  # Or Ctrl-C would look like a damaged file.
            )
        except BaseException:
            printed.close()
            raise
        return cls(process, printed)

    async def run(self, job: object, seconds: float) -> tuple[object, PocketdeskError | None]:
        try:
            self._send((seconds, spoken(), tongue()), job)
            return cast(tuple[object, PocketdeskError | None], await self._answer_until("done"))
        finally:
            self._loans.clear()

    async def end(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self.process.kill()
        self._printed.close()
        if self._asked:
            self._asked.cancel()
            await asyncio.gather(self._asked, return_exceptions=True)
        assert self.process.stdin
        self.process.stdin.close()
        await self.process.communicate()

    def last_words(self) -> str:
        self._printed.seek(0)
        return self._printed.read()[-2000:].decode(errors="replace")

    async def _answer_until(self, last: str, block: object = None) -> object:
        while True:
            verb, subject = await self._question()
            if verb == last and (block is None or subject is block):
                return subject
            try:
                answer, error = await self._do(verb, subject), None
            except PocketdeskError as refusal:
                answer, error = None, refusal
            await self._question()  # A block that timed out here may be ahead of the job.
            self._send(answer, error)

    async def _do(self, verb: str, subject: Any) -> tuple[object, bool]:
        """The value, and whether the job expects to await it."""
        if verb == "enter":
            async with subject as value:
                self._send((_copied_or_lent(value), False), None)
                await self._answer_until("leave", subject)
        elif verb == "call":
            is_awaited = inspect.isawaitable(value := subject())
            return _copied_or_lent(await value if is_awaited else value), is_awaited
        return None, False

    async def _question(self) -> Any:
        assert self._asked
        return await asyncio.shield(self._asked)

    def _send(self, *parts: object) -> None:
        assert self.process.stdin
        for part in parts:
            self.process.stdin.write(_packed(part, self._number_of))
        self._asked = asyncio.create_task(self._receive())

    async def _receive(self) -> Any:
        assert self.process.stdout
        size = int.from_bytes(await self.process.stdout.readexactly(8))
        return _unpacked(await self.process.stdout.readexactly(size), self._loans.__getitem__)

    def _number_of(self, thing: object) -> int | None:
        if type(thing) is not _Loan:
            return None
        self._loans.append(thing.thing)
        return len(self._loans) - 1


def _copied_or_lent(value: object) -> object:
    is_frozen = getattr(getattr(type(value), "__dataclass_params__", None), "frozen", False)
    return value if is_frozen or isinstance(value, _PLAIN) else _Loan(value)


def _wake() -> _Worker | None:
    worker = next((each for each in _resting if each.process.returncode is None), None)
    if worker:
        _resting.pop(worker).cancel()
    return worker


async def _rest(worker: _Worker) -> None:
    try:
        await asyncio.sleep(_WARM_SECONDS)
    finally:  # also when the bot ends
        if _resting.get(worker) is asyncio.current_task():
            del _resting[worker]
            await worker.end()


def _packed(value: object, number_of: Callable[[object], int | None]) -> bytes:
    class Packer(pickle.Pickler):
        persistent_id = staticmethod(number_of)

    Packer(data := io.BytesIO()).dump(value)
    return data.tell().to_bytes(8) + data.getvalue()


def _unpacked(data: bytes, thing_numbered: Callable[[int], object]) -> Any:
    class Unpacker(pickle.Unpickler):
        persistent_load = staticmethod(thing_numbered)

    return Unpacker(io.BytesIO(data)).load()


class _Line:
    """The job's end."""

    open: "_Line | None" = None

    def __init__(self) -> None:
        # Libraries print; only messages may reach the bot's pipe.
        self._pipe = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)

    def send(self, verb: str, subject: object) -> None:
        self._pipe.write(_packed((verb, subject), _Borrowed.number_of))
        self._pipe.flush()

    def receive(self) -> Any:
        if not (size := int.from_bytes(sys.stdin.buffer.read(8))):
            os._exit(0)  # The bot has gone.
        return _unpacked(sys.stdin.buffer.read(size), _Borrowed)

    def ask(self, verb: str, subject: object) -> Any:
        left, _ = signal.setitimer(signal.ITIMER_REAL, 0)
        self.send(verb, subject)
        answer, error = self.receive(), self.receive()
        signal.setitimer(signal.ITIMER_REAL, left)
        if error:
            raise error
        value, is_awaited = answer
        return asyncio.sleep(0, value) if is_awaited else value


class _Borrowed:
    """Stands in a job for something lent to it."""

    def __init__(self, number: int) -> None:
        self._number = number

    @staticmethod
    def number_of(thing: object) -> int | None:
        return thing._number if type(thing) is _Borrowed else None

    def __getattr__(self, name: str) -> Any:
        return self._ask("call", partial(getattr, self, name))

    def __call__(self, *args: object, **named: object) -> Any:
        return self._ask("call", partial(operator.call, self, *args, **named))

    async def __aenter__(self) -> Any:
        return self._ask("enter", self)

    async def __aexit__(self, *error: object) -> None:
        self._ask("leave", self)

    @staticmethod
    def _ask(verb: str, subject: object) -> Any:
        assert _Line.open
        return _Line.open.ask(verb, subject)


def _serve(most_bytes: int) -> None:
    with contextlib.suppress(ValueError):  # The system's own limit is lower.
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    line = _Line.open = _Line()
    # The system ends the process at the alarm, even if the bot is no longer there to do it.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    while True:
        seconds, replies_in, written_in = line.receive()
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            with speaking(replies_in), reading(written_in):
                result, error = line.receive()(), None
                if inspect.iscoroutine(result):
                    result = asyncio.run(result)
        except PocketdeskError as refusal:
            result, error = None, refusal
        except MemoryError:
            os._exit(errno.ENOMEM)
        except ImportError as fault:
            result, error = None, failed_to_load("A library that I need for that", fault)
        signal.setitimer(signal.ITIMER_REAL, 0)
        line.send("done", (result, error))
        del result, error
