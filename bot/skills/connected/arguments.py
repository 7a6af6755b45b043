"""What the host knows of a call's arguments, and its check of them."""

import os
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from bot.core.errors import PocketdeskError
from bot.core.reply import excerpt, listed
from bot.language.phrasebook import pattern
from bot.language.times.zones import zones_across
from bot.media.apart import run_apart
from bot.skills.actions.runner import FOCUS
from bot.skills.connected.nearness import PHRASES, masked
from bot.skills.gated import servers_of
from bot.skills.turn import Turn
from bot.tools.connected import McpCall
from bot.tools.mcp.servers import Offer

REPOSITORY = "mcp repository"
_A_REPOSITORY = re.compile(r"(?i)repo(?:sitory)?_?(?:path|dir|directory|root)")
_A_ZONE = re.compile(r"(?i).*time_?zone|tz")


class WhichRepositoryError(PocketdeskError):
    def __init__(self, names: list[str]) -> None:
        known = f"I know {listed(names[:12])}." if names else "Give me its full path."
        super().__init__(f"Which repository? {known}")
        self.names = names


def repository_argument(names: Iterable[str]) -> str | None:
    return next(filter(_A_REPOSITORY.fullmatch, names), None)


def is_zone(argument: str) -> bool:
    return _A_ZONE.fullmatch(argument) is not None


def as_zone(said: str) -> str:
    """A model makes up names such as America/San_Francisco, where the town is known."""
    if said in available_timezones():
        return said
    return next(iter(zones_across(said.rpartition("/")[2])), said)


def path_in(text: str) -> Path | None:
    """A repository's, however it is written; else any that is not part of a quotation."""
    loosely = pattern(PHRASES.source("may_be_a_path")).findall(text[:1000])
    plainly = PHRASES.find("a_path", masked(text[:1000]))
    paths = (Path(each).expanduser() for each in loosely)
    return next(filter(is_repository, paths), plainly and Path(plainly[0]).expanduser())


def is_repository(path: Path) -> bool:
    return os.path.exists(path / ".git")  # noqa: PTH110 - it never raises


def repository_for(turn: Turn, offer: Offer, text: str) -> Path:
    """The one that is named; else the server's own, the last one, or the workspace's only one."""
    if path := path_in(text):
        return next(filter(is_repository, (path, *path.parents)), path)
    entry = servers_of(turn.services).named(offer.server).entry
    given = [Path(entry.cwd, arg.rpartition("=")[2]) for arg in entry.args] if entry else []
    own = [path.resolve() for path in given if is_repository(path)]
    workspace = turn.services.settings.workspace
    kept = [git.parent for depth in range(3) for git in workspace.glob("*/" * depth + ".git")]
    said = re.findall(r"[\w.-]*\w", masked(text).lower())
    named = [path for path in dict.fromkeys([*own, *kept]) if path.name.lower() in said]
    choices = named or own or _last_used(turn) or kept
    if len(choices) != 1:
        raise WhichRepositoryError(sorted(path.name for path in choices))
    return choices[0]


def _last_used(turn: Turn) -> list[Path]:
    """By a server's tool or by a workspace job, whichever came later."""
    memory = turn.conversation.memory
    (job_turn, focus), (call_turn, path) = (
        memory.get(FOCUS, (0, {})),
        memory.get(REPOSITORY, (0, "")),
    )
    project = turn.services.settings.workspace / focus.get("project", "")
    if job_turn > call_turn and is_repository(project):
        return [project]
    return [Path(path)] if path else []


async def checked(offer: Offer, arguments: dict[str, Any]) -> McpCall:
    """A server's schema can hold a pattern that never ends, so another process applies it."""
    job = partial(_fault, offer.schema, arguments)
    if fault := await run_apart(job, what="that tool's schema", warm=True):
        raise PocketdeskError(f"I didn't call {offer.name}: {excerpt(fault, 300)}.")
    return McpCall(server=offer.server, name=offer.tool, arguments=arguments)


def _fault(schema: dict[str, Any], arguments: dict[str, Any]) -> str:
    from jsonschema import Draft202012Validator, SchemaError, exceptions, validators
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    if "properties" in schema and not schema.keys() & {"allOf", "anyOf", "oneOf", "$ref"}:
        schema = {"additionalProperties": False, **schema}  # Or a misspelt name would be ignored.
    kind = validators.validator_for(schema, Draft202012Validator)
    try:
        kind.check_schema(schema)
        # An empty registry, or a $ref would be fetched from anywhere.
        error = exceptions.best_match(kind(schema, registry=Registry()).iter_errors(arguments))
    except (SchemaError, Unresolvable):
        return ""  # The server checks them too, and the card shows them.
    return ": ".join([*map(str, error.absolute_path), error.message]) if error else ""
