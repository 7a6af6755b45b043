"""Reads the file of servers, in the spellings of Claude Desktop, Cursor and VS Code."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from bot.core.errors import SettingsError
from bot.core.settings import Settings, env_file, read_env_file
from bot.core.text import decode_text

_COMMENT = r"//[^\n]*|/\*(?:[^*]|\*(?!/))*\*/"
_LENIENCY = re.compile(rf'("(?:\\.|[^"\\\n])*")|{_COMMENT}|,(?=(?:\s|{_COMMENT})*+[}}\]])')
_VARIABLE = re.compile(r"\$\{(?:env:)?([^}]+?)(?::-([^}]*))?\}")

_Text = Annotated[
    str, BeforeValidator(lambda v: json.dumps(v) if isinstance(v, int | float) else v)
]


class Entry(BaseModel):
    """Keys by which other programs approve tools, such as `alwaysAllow`, are ignored."""

    model_config = ConfigDict(frozen=True)

    command: str = ""
    args: list[_Text] = []
    env: dict[str, _Text] = {}
    env_file: str = Field("", alias="envFile")
    cwd: str = "."
    url: str = Field("", validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    headers: dict[str, _Text] = {}
    type: str = ""
    timeout: float = Field(0, ge=0)
    disabled_tools: list[str] = Field([], alias="disabledTools")


def json_object(text: str, what: str) -> dict[str, Any]:
    """JSON as editors allow it: with comments and trailing commas."""

    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise SettingsError(f"{what} has “{key}” twice.")
            found[key] = value
        return found

    strict = _LENIENCY.sub(lambda found: found[1] or re.sub(r".", " ", found[0]), text)
    try:
        value = json.loads(strict, object_pairs_hook=once_each)
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise SettingsError(
            f"{what} isn't valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except (ValueError, RecursionError):
        raise SettingsError(f"{what} holds a value that JSON cannot carry.") from None
    if not isinstance(value, dict):
        raise SettingsError(f"{what} should be a JSON object, in curly brackets.")
    return value


def read_config(path: Path, settings: Settings) -> dict[str, Entry | str]:
    """Each server that is not disabled: its entry, or what is wrong with that."""
    if path.is_relative_to(settings.workspace):
        raise SettingsError(f"{path} lies in the workspace, where tools could change it. Move it.")
    try:
        book = json_object(decode_text(path.read_bytes(), str(path)).text, str(path))
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}.") from None
    book = book["mcp"] if isinstance(book.get("mcp"), dict) else book
    written = book.get("mcpServers", book.get("servers"))
    if not isinstance(written, dict):
        raise SettingsError(f'{path} should list its servers in "mcpServers": {{"NAME": {{…}}}}.')
    entries: dict[str, Entry | str] = {}
    for key, each in written.items():
        if isinstance(each, dict) and (each.get("disabled") or each.get("enabled") is False):
            continue
        name = re.sub(r"[^\w-]+", "-", key).strip("-")
        if not name or name in entries:
            raise SettingsError(f"The server “{key}” in {path} needs a name of its own.")
        try:
            entries[name] = _entry(each, path.parent, settings)
        except (SettingsError, OSError) as error:
            entries[name] = str(error)
    return entries


def _entry(written: object, folder: Path, settings: Settings) -> Entry:
    known = {
        **read_env_file(env_file()),
        **os.environ,
        "userHome": str(Path.home()),
        "workspaceFolder": str(settings.workspace),
    }
    try:
        entry = Entry.model_validate(_filled(written, known))
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        where = ".".join(map(str, first["loc"])) or "The entry"
        raise SettingsError(f"{where} {first['msg'].removeprefix('Input ')}.") from None
    if bool(entry.command) == bool(entry.url):
        raise SettingsError('It needs either a "command" or a "url".')
    if entry.url and not re.fullmatch(r"https?://[^\s/]+\S*", entry.url):
        raise SettingsError('Its "url" should begin with http:// or https://.')
    env: dict[str, str] = {}
    if entry.env_file:
        if not (folder / entry.env_file).is_file():
            raise SettingsError(f"Its envFile, {entry.env_file}, does not exist.")
        env = read_env_file(folder / entry.env_file)
    entry = entry.model_copy(update={"env": env | entry.env, "cwd": str(folder / entry.cwd)})
    if settings.token and settings.token.partition(":")[2] in entry.model_dump_json():
        raise SettingsError("Its entry would give it the bot's Telegram token.")
    return _split(entry)


def _split(entry: Entry) -> Entry:
    """Cursor takes a whole command line as the command."""
    if not shutil.which(entry.command.partition(" ")[0]) or Path(entry.cwd, entry.command).exists():
        return entry
    try:
        command, *args = shlex.split(entry.command)
    except ValueError:
        return entry
    return entry.model_copy(update={"command": command, "args": [*args, *entry.args]})


def _filled(value: Any, known: dict[str, str]) -> Any:
    def lookup(used: re.Match[str]) -> str:
        if (found := known.get(used[1]) or used[2]) is None:
            raise SettingsError(f"{used[0]} has no value. Set it, or write the value in its place.")
        return found

    if isinstance(value, dict):
        return {key: _filled(each, known) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_filled(each, known) for each in value]
    if isinstance(value, str):
        return _VARIABLE.sub(lookup, re.sub(r"^~(?=/|$)", "${userHome}", value))
    return value
