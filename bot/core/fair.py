import asyncio
from collections import deque
from collections.abc import Hashable


class FairLock:
    """A lock whose waiters take turns by key, and keep their order within a key."""

    def __init__(self, places: int = 1) -> None:
        self._queues: dict[Hashable, deque[asyncio.Future[None]]] = {}
        self._holder: Hashable = None
        self._places = places
        self.in_use = 0

    @property
    def locked(self) -> bool:
        return self.in_use == self._places

    @property
    def waiting(self) -> int:
        return sum(not ticket.done() for queue in self._queues.values() for ticket in queue)

    async def acquire(self, key: Hashable) -> None:
        if not self.locked:
            self.in_use, self._holder = self.in_use + 1, key
            return
        ticket = asyncio.get_running_loop().create_future()
        self._queues.setdefault(key, deque()).append(ticket)
        try:
            await ticket
        except asyncio.CancelledError:
            if not ticket.cancelled():  # The lock arrived together with the cancellation.
                self.release()
            raise

    def release(self) -> None:
        if self._holder in self._queues:  # Whoever just had a turn goes to the back.
            self._queues[self._holder] = self._queues.pop(self._holder)
        while self._queues:
            key, queue = next(iter(self._queues.items()))
            ticket = queue.popleft()
            if not queue:
                del self._queues[key]
            if not ticket.done():
                self._holder = key
                ticket.set_result(None)
                return
        self.in_use -= 1
