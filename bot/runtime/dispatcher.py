"""One worker for each conversation with unfinished messages."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from weakref import WeakValueDictionary

from bot.assistant import Assistant
from bot.core.message import Message, Place
from bot.runtime import gathering
from bot.runtime.patience import until_stored
from bot.skills.lanes import Lanes, WholeChat
from bot.skills.services import Services
from bot.skills.turn import Turn
from storage import inbox


@dataclass(frozen=True)
class _Arrival:
    id: int
    message: Message
    replays: int
    at: float = field(default_factory=time.monotonic)


@dataclass
class _Line:
    lanes: Lanes[Turn]
    waiting: deque[_Arrival] = field(default_factory=deque)
    has_worker: bool = False
    running: int = 0


class Dispatcher:
    def __init__(
        self,
        services: Services,
        assistant: Assistant,
        tasks: asyncio.TaskGroup,
        on_posted: Callable[[int], None],
        *,
        terminal: bool,
    ) -> None:
        self._services, self._assistant, self._tasks = services, assistant, tasks
        self._on_posted, self._terminal = on_posted, terminal
        self._lines: dict[Place, _Line] = {}
        self._chats: WeakValueDictionary[int, WholeChat[Turn]] = WeakValueDictionary()
        self._last_id = 0

    @property
    def idle(self) -> bool:
        return not self._lines

    async def resume(self) -> None:
        """Take up what an earlier run left unfinished."""
        await self.collect(left_over=True)

    async def collect(self, left_over: bool = False) -> None:
        """Take up the inbox rows that are new."""
        async with self._services.database.session() as db:
            rows = await inbox.unfinished(db, terminal=self._terminal, after=self._last_id)
        for row in rows:
            if row.id <= self._last_id:  # Another call took it meanwhile.
                continue
            self._last_id = row.id
            message = Message.from_json(row.message)
            if left_over or not message.part:  # else the turn that made it hands it over
                arrival = _Arrival(row.id, message, max(row.replays, int(left_over)))
                self._line(message.place).waiting.append(arrival)

    def _line(self, place: Place) -> _Line:
        """The conversation's line, with a worker for what is about to join it."""
        chat = self._chats.setdefault(place.chat_id, WholeChat())
        line = self._lines.setdefault(place, _Line(Lanes(chat)))
        if not line.has_worker:
            line.has_worker = True
            self._tasks.create_task(self._work(place, line))
        return line

    async def _work(self, place: Place, line: _Line) -> None:
        while line.waiting:
            pieces = await _next_pieces(line)
            out_of_the_way = asyncio.Event()
            line.running += 1
            self._tasks.create_task(self._run(pieces, line, out_of_the_way))
            await out_of_the_way.wait()
        line.has_worker = False
        self._retire(place, line)

    async def _run(self, pieces: list[_Arrival], line: _Line, aside: asyncio.Event) -> None:
        await until_stored(lambda: self._take(pieces, line.lanes, aside))
        line.running -= 1
        aside.set()
        self._retire(pieces[0].message.place, line)

    async def _take(self, pieces: list[_Arrival], lanes: Lanes[Turn], aside: asyncio.Event) -> None:
        first, services = pieces[0], self._services
        pieces[0] = replace(first, replays=first.replays or 1)  # In case the disk refuses this try.
        message = gathering.joined([p.message for p in pieces]) if pieces[1:] else first.message

        def let_others_in(toast: str = "") -> None:
            if message.button is not None and not aside.is_set():
                services.front.acknowledge(message, toast)
            aside.set()

        async with services.database.session() as db:
            waited_for = None
            while (eraser := lanes.chat.taken_over_by) and eraser is not waited_for:
                await (waited_for := eraser).ended()
                if not await inbox.is_unfinished(db, first.id):
                    return  # It was forgotten with the chat.
            host = self._assistant
            turn = Turn(
                first.id, message, services, db, lanes, host, self._on_posted, let_others_in
            )
            lanes.add(turn)
            try:
                outcome = await self._assistant.take(turn, [p.id for p in pieces], first.replays)
            finally:
                turn.close()
        for number, part in reversed(list(enumerate(outcome.parts, first.id + 1))):
            self._line(part.place).waiting.appendleft(_Arrival(number, part, 0))
        let_others_in(outcome.toast)

    def _retire(self, place: Place, line: _Line) -> None:
        if not (line.has_worker or line.running):
            del self._lines[place]


async def _next_pieces(line: _Line) -> list[_Arrival]:
    pieces = [line.waiting.popleft()]
    while True:
        last, so_far = pieces[-1], [piece.message for piece in pieces]
        until = last.at + gathering.patience(so_far)
        while not line.waiting and time.monotonic() < until:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        following = next(
            (each for each in line.waiting if each.message.sender.id == last.message.sender.id),
            None,
        )
        if following is None or not gathering.continues(so_far, following.message):
            return pieces
        line.waiting.remove(following)
        pieces.append(following)
