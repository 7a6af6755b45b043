"""Measures a model once: its speeds, whether it always thinks, and how far it can be trusted."""

import asyncio
import logging
import re
import time
import tomllib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from bot.core.errors import NoAnswerError, PocketdeskError
from bot.model.engine import Engine
from bot.model.profile import Findings, Score
from bot.model.prompt import user
from bot.model.writer import Writer
from bot.routing.forms import forms
from bot.routing.proposing import propose
from bot.routing.pull import bare_context
from bot.routing.reading import CHAT, Words
from bot.skills import catalog, chat
from bot.skills.models import stored
from storage.database import Database
from storage.errors import StorageUnavailableError

log = logging.getLogger(__name__)

QUIET_SECONDS = 30.0


@cache
def cases() -> list[dict[str, Any]]:
    """Instructions come first: a plain answer is what shows whether the model always thinks."""
    book = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [*book["instructions"], *book["requests"]]


class Probe:
    def __init__(self, engine: Engine, database: Database) -> None:
        self._engine, self._database = engine, database
        self._verdicts: dict[str, list[bool | None]] = {}
        """By digest, so that a run that had to yield goes on where it was. None is no answer."""
        self._last_message = time.monotonic()
        self._running: asyncio.Task[None] | None = None

    async def run(self, name: str) -> None:
        profile = await self._engine.described(name, afresh=True)
        if "completion" not in profile.info.capabilities:
            raise PocketdeskError(
                f"{name} can't hold a conversation, so there is nothing to check."
            )
        verdicts = self._verdicts.setdefault(profile.info.digest, [])
        writer = Writer(self._engine, "probe", model=name)
        for case in cases()[len(verdicts) :]:
            verdicts.append(await (_follows if "match" in case else _reads)(writer, case))
        judged = list(zip(cases(), verdicts, strict=True))
        findings = Findings(
            reading_speed=profile.budget.reading_speed,
            writing_speed=profile.writing_speed,
            always_thinks=bool(profile.always_thinks),
            requests=_score([verdict for case, verdict in judged if "kind" in case]),
            instructions=_score([verdict for case, verdict in judged if "match" in case]),
        )
        async with self._database.session() as db:
            await stored.save_findings(db, profile.info.digest, findings)
        self._engine.findings[profile.info.digest] = findings
        profile.adopt(findings)

    def give_way(self) -> None:
        """A message has come."""
        self._last_message = time.monotonic()
        if self._running:
            self._running.cancel()

    async def run_when_idle(self, is_idle: Callable[[], bool]) -> None:
        """Looks once in each quiet spell for a model that has not been measured."""
        looked_after = None
        while True:
            await asyncio.sleep(QUIET_SECONDS / 10)
            if self._engine.busy or not is_idle():
                self._last_message = time.monotonic()
            elif looked_after != self._last_message < time.monotonic() - QUIET_SECONDS:
                looked_after = self._last_message
                async with asyncio.TaskGroup() as apart:  # Its cancellation ends it alone.
                    self._running = apart.create_task(self._run_if_new())

    async def _run_if_new(self) -> None:
        with suppress(StorageUnavailableError):
            async with self._database.session() as db:
                await stored.restore(db, self._engine)
            try:
                if (await self._engine.described(afresh=True)).findings:
                    return
                await self.run(self._engine.name)
            except PocketdeskError as error:
                log.debug("The model was not checked: %s", error)
                return
            log.info("The model %s is checked; /model shows the findings.", self._engine.name)
            await self._engine.warm_up(chat.OPENING)


async def _follows(writer: Writer, case: dict[str, Any]) -> bool | None:
    try:
        done = await writer.write(
            [user(case["say"])], max_tokens=48, temperature=0, repeat_penalty=1
        )
    except NoAnswerError:
        return None
    return True if re.fullmatch(case["match"], done.text.strip()) else None


async def _reads(writer: Writer, case: dict[str, Any]) -> bool | None:
    types = {kind.kind(): kind for skill in catalog.SKILLS for kind in skill.requests}
    words = Words(case["say"], bare_context(False, None), types)
    try:
        request = await propose(writer, words, list(forms()), case.get("saved", {}))
    except NoAnswerError:
        return None
    if not request or request.kind() == CHAT != case["kind"]:
        return None
    return request.kind() in case["kind"].split("|") and all(
        re.fullmatch(case[name], " ".join(request.marks.get(name, ())))
        for name in case.keys() - {"say", "saved", "kind"}
    )


def _score(verdicts: list[bool | None]) -> Score:
    return Score(right=verdicts.count(True), wrong=verdicts.count(False), of=len(verdicts))
