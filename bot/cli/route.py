"""`pocketdesk route`: understanding alone, as a filter."""

import json
import sys

import click
from pydantic import BaseModel, ValidationError

from bot.core.errors import PocketdeskError
from bot.core.request import Request
from bot.core.route import Route
from bot.core.settings import load_settings
from bot.core.translation import ENGLISH
from bot.language import tongue
from bot.model.encoder import Encoder
from bot.routing.pull import bare_context
from bot.routing.reading import EDIT, Reading
from bot.routing.understand import Reader
from bot.skills.catalog import SKILLS


class _Case(BaseModel):
    text: str
    draft_open: bool = False
    previous: Route | None = None


@click.command()
def route() -> None:
    """Say where messages would go. Needs no token and no Ollama.

    Reads JSON Lines {"text", "draft_open", "previous"} and writes {"route", "by", "requests"}
    for each.
    """
    encoder = Encoder(load_settings().cache_dir)
    try:
        encoder.load()
    except PocketdeskError as error:
        click.echo(f"{error} Routing by rules alone.", err=True)
    reader = Reader(encoder, (kind for skill in SKILLS for kind in skill.requests))
    faults = 0
    for number, raw in enumerate(sys.stdin.buffer, start=1):
        line = raw.decode("utf-8-sig", errors="replace")
        if not line.strip():
            continue
        try:
            case = _Case.model_validate_json(line)
        except ValidationError as error:
            # Still one line out for each line in, so that the rest stay aligned.
            faults += 1
            click.echo(json.dumps({"error": f"line {number}: {_cause(error)}"}))
        else:
            click.echo(json.dumps(_routed(reader, case)))
    if faults:
        raise PocketdeskError(f'{faults} of the lines could not be read; each has an "error" line.')


def _routed(reader: Reader, case: _Case) -> dict[str, object]:
    context, language = bare_context(case.draft_open, case.previous), reader.language_of(case.text)
    with tongue.reading(language):
        reading = reader.understand(case.text, context)
        told = {"route": reading.route_in(context), "by": reading.by, **_requests(reader, reading)}
    return told if language == ENGLISH else told | {"language": language}


def _told(request: Request) -> dict[str, object]:
    fields = request.model_dump(mode="json", exclude_defaults=True)
    return {"kind": request.kind(), "words": request.words, **fields}


def _requests(reader: Reader, reading: Reading) -> dict[str, object]:
    requests = [_told(each) for each in reading.requests]
    for told, each in zip(requests, reading.requests, strict=True):
        if each.kind() == EDIT:
            told["edits"] = [_told(edit) for edit in reader.edits_in(each.words)]
    return {"requests": requests} | ({"unread": list(reading.unread)} if reading.unread else {})


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    return ": ".join([*map(str, first["loc"]), first["msg"]])
