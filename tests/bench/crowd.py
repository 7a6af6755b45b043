"""The people of the fault run. Each request carries a unique name, so its fate can be traced."""

import asyncio
import itertools
import re
import time
from dataclasses import dataclass, field

NAME = re.compile(r"Zq[bcdfghjklm]{5}")
LAST_WORDS = "and that is all"
DECIDED = re.compile("✅ Approved|❌|❓|⏹|🚫 Denied|⌛")
ROUTINE_ENDED = re.compile("exit code|is unknown|Cancelled")


@dataclass
class Request:
    kind: str
    name: str
    outcome: str = "waiting"
    """Then "answered", "notice" (the bot said that it had failed) or "misread" (misrouted)."""
    approved: bool = False
    ran: bool = False
    """Whether the bot said that the command ran."""
    asked_at: float = field(default_factory=time.time)


def names():
    for letters in itertools.product("bcdfghjklm", repeat=5):
        yield "Zq" + "".join(letters)


def has_stop_button(message):
    return any((button.data or "").startswith("stop:") for button in message.buttons)


def is_final(message):
    """A progress message first comes with an ellipsis, and then has a Stop button."""
    is_bare_progress = message.text.endswith("…") and not message.buttons
    return not (message.deleted or is_bare_progress or has_stop_button(message))


def content(message):
    page = message.file and message.file.kind == "document"
    return message.text + (message.file.data.decode() if page else "")


class Visitor:
    """Sends something when told to, and is busy until the answer comes."""

    def __init__(self, person, random, unused_names):
        self.person, self.requests = person, []
        self.task, self._has_page = None, False
        self._random, self._names = random, unused_names
        self._notices, self._series = set(), None

    @property
    def busy(self):
        return self.task is not None and not self.task.done()

    def act(self):
        if self.task:
            self.task.result()
        acts = {
            self.save_note: 4,
            self.save_burst: 1,
            self.save_todo: 3,
            self.set_reminder: 2,
            self.await_reminder: 1,
            self.ask: 6,
            self.work_on_page: 3,
            self.run_command: 4 * self.person.chat.private,
            self.await_routine: 1,
            self.run_later: 2 * self.person.chat.private,
            self.run_every_minute: 0.5 * (self.person.chat.private and not self._series),
        }
        self.task = asyncio.create_task(self._random.choices(list(acts), acts.values())[0]())

    def save_note(self):
        return self._ask("note", "note: the parcel is with {}")

    async def save_burst(self):
        await asyncio.gather(*(self.save_note() for _ in range(4)))

    def save_todo(self):
        return self._ask("todo", "add call {} to my todo list")

    def set_reminder(self):
        return self._ask("reminder", "remind me in 5 hours to call {}")

    async def await_reminder(self):
        request, _ = await self._ask("reminder", "remind me in 5 seconds to call {}")
        if request.outcome == "answered":
            self.requests.append(due := Request("due reminder", request.name))
            await self._hear(due, 0, lambda message: message.button("Done"))

    async def ask(self):
        question = "Why is the sky blue over {}?"
        request, reply = await self._ask("question", question, lambda m: LAST_WORDS in m.text)
        if request.outcome == "notice" and self._random.random() < 0.5:
            self.requests.append(retry := Request("retry", request.name))
            since = len(self.person.chat.sent)
            self.person.tap("Retry", reply)
            await self._hear(retry, since, lambda message: LAST_WORDS in message.text)

    async def work_on_page(self):
        kind, words = "page", "make a landing page for my bakery called {}"
        if self._has_page:
            kind, words = "edit", 'change the page\'s title to "{}"'
        request, _ = await self._ask(kind, words, lambda m: m.file and m.file.kind == "document")
        self._has_page = request.outcome == "answered" and self._random.random() < 0.7

    async def run_command(self):
        words = "run `echo {} >> ran.txt`"
        request, card = await self._ask("command", words, lambda m: m.button("Approve"))
        taps = self._random.choice(["Approve", "Approve", "Approve Approve", "Deny Approve", ""])
        if request.outcome != "answered" or not taps:
            return
        request.approved = taps.startswith("Approve")
        self.requests.append(decision := Request("tap", request.name))
        for label in taps.split():
            self.person.tap(label, card)
        ending = await self._hear(decision, 0, lambda message: DECIDED.match(message.text))
        request.ran = ending.text.startswith("✅")

    async def await_routine(self):
        request, _ = await self._ask("routine", "/routines in 5 seconds note: {} has the parcel")
        if request.outcome == "answered":
            self.requests.append(due := Request("routine's note", request.name))
            await self._hear(due, 0, lambda m: m.text.startswith("🔁 note:"))

    async def run_later(self):
        """If it falls due before the tap arrives, a second card comes and is treated alike."""
        words = "/routines in 5 seconds run `echo {} >> ran.txt`"
        request, shown = await self._ask("routine's command", words, lambda m: m.button("Approve"))
        taps = self._random.choice(["Approve", "Approve", "Approve Approve", "Deny Approve", ""])
        request.approved, tapped = taps.startswith("Approve"), set()

        def is_news(message):
            card = message.button("Approve")
            return card.data not in tapped if card else ROUTINE_ENDED.search(message.text)

        while shown.button("Approve") and (taps or not tapped):
            tapped.add(shown.button("Approve").data)
            for label in taps.split():
                self.person.tap(label, shown)
            self.requests.append(news := Request("due routine", request.name))
            shown = await self._hear(news, 0, is_news)
        request.ran = "exit code 0" in shown.text

    async def run_every_minute(self):
        """It has a condition that never holds, so it goes on in silence until the run ends."""
        words = "/routines every minute run `echo {} >> ran.txt` and tell me only if it fails"
        request, card = await self._ask("series", words, lambda m: m.button("Approve"))
        if request.outcome == "answered":
            self._series = card.button("Approve").data.split(":")[1]
            request.approved = self._random.random() < 0.8
            if request.approved:
                self.person.tap("Approve", card)

    def end_series(self):
        if self._series:
            self.person.forge(f"rem:{self._series}:drop")

    async def _ask(self, kind, words, is_answer=bool):
        self.requests.append(request := Request(kind, next(self._names)))
        chat = self.person.chat
        mention = "" if chat.private or words.startswith("/") else f"@{self.person.api.username} "
        since = len(chat.sent)
        self.person.say(mention + words.format(request.name))
        return request, await self._hear(request, since, is_answer)

    async def _hear(self, request, since, is_answer):
        def look():
            for message in filter(is_final, self.person.chat.sent[since:]):
                if is_answer(message) and request.name in content(message):
                    request.outcome = "answered"
                    self._notices.update(b.data for b in message.buttons)
                    return message
                # A doubled notice repeats its button's data, and must not count twice.
                retry = message.button("Retry")
                if retry and retry.data not in self._notices:
                    self._notices.add(retry.data)
                    request.outcome = "notice"
                    return message
                if request.kind == "question" and request.name.lower() in message.text.lower():
                    request.outcome = "misread"
                    return message
            return None

        return await self.person.api.until(look, timeout=float("inf"))
