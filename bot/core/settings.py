"""Settings from the environment and `.env`. `.env.example` explains each one."""

import io
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

import platformdirs
from dotenv.parser import parse_stream
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.core.errors import SettingsError
from bot.core.text import NotTextError, decode_text

DEFAULT_MODEL = "qwen3:4b-instruct"
CDN_HOSTS = frozenset(
    {
        "cdn.jsdelivr.net",
        "cdn.tailwindcss.com",
        "cdnjs.cloudflare.com",
        "code.jquery.com",
        "fonts.googleapis.com",
        "fonts.gstatic.com",
        "maxcdn.bootstrapcdn.com",
        "stackpath.bootstrapcdn.com",
        "unpkg.com",
        "use.fontawesome.com",
    }
)
_APP = "pocketdesk"
_CODE = Path(__file__).resolve().parents[1]
_OURS = re.compile(r"(?:TELEGRAM|OLLAMA|POCKETDESK)_\w+", re.IGNORECASE)


def _token(value: str) -> str:
    if not re.fullmatch(r"\d+:[\w-]+", value, re.ASCII):
        raise ValueError("should look like 123456:ABC-def, as @BotFather gave it")
    return value


def _user_ids(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    ids = re.findall(r"[^\s,;\[\]'\"]+", value)
    if not all(re.fullmatch(r"[1-9][0-9]{0,17}", each) for each in ids):
        raise ValueError("should be numeric user ids, split by commas or spaces, not @names")
    return ids


def _hosts(value: Any) -> Any:
    return re.findall(r"[^\s,;]+", value.lower()) if isinstance(value, str) else value


def _bare_hosts(hosts: frozenset[str]) -> frozenset[str]:
    if not all(re.fullmatch(r"[a-z\d.-]+(?::\d+)?", host) for host in hosts):
        raise ValueError("should be hosts such as unpkg.com, with no https:// and no path")
    return hosts


def _web_address(value: str) -> str:
    try:
        parts = urlsplit(value)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", value):
        raise ValueError("should look like http://host:port")
    return value.rstrip("/")


def _ollama_address(value: str) -> str:
    """Read the value as Ollama does: a bare host means port 11434, but http://host means 80."""
    if "://" not in value:
        login, at, value = value.rpartition("@")
        host, slash, path = value.partition("/")
        if host.count(":") > 1 and not host.startswith("["):
            host = f"[{host}]"
        if not re.search(r":[^\]]*$", host):
            host += ":11434"
        value = f"http://{login}{at}{host}{slash}{path}"
    # A server told to listen everywhere is reached on loopback.
    value = re.sub(r"://(?:0\.0\.0\.0)?(?=[:/]|$)", "://127.0.0.1", value, count=1)
    return _web_address(value.replace("://[::]", "://[::1]"))


def _api_address(value: str) -> str:
    """With no path, the usual /v1 is meant."""
    address = _web_address(value if "://" in value else f"http://{value}")
    return address.removesuffix("/chat/completions") + "/v1" * (not urlsplit(address).path)


def _site_address(value: str) -> str:
    return _web_address(value if "://" in value else f"https://{value}")


def _folder_or_remote(value: str) -> str:
    if re.match(r"-|[\w-]+(?:\.[\w-]+)+/", value):  # github.com/me/site would become a folder.
        raise ValueError("should be a folder's full path, or a remote as git clone takes it")
    return value


def _key(value: str) -> str:
    if not re.fullmatch(r"[!-~]+", value):
        raise ValueError("should be the key alone, with no spaces")
    return value


def _zone(value: str) -> str:
    try:
        return ZoneInfo(value).key
    except (KeyError, ValueError, OSError):
        for name in available_timezones():
            if name.lower() == value.lower().replace(" ", "_"):
                return name
    raise ValueError("should be a time zone name such as Europe/London")


def _keep_alive(value: str) -> int | str:
    if re.fullmatch(r"-?[0-9]+", str(value)):
        return int(value)  # Ollama refuses a number sent as a string.
    if not re.fullmatch(r"-?([0-9]+(\.[0-9]+)?[smh])+", value):
        raise ValueError("should be a duration such as 30m or 2h, or -1 for ever")
    return value


_Path = Annotated[Path, BeforeValidator(os.path.expanduser)]
Folder = Annotated[_Path, AfterValidator(lambda path: path.resolve())]
# A link stays a link: snap's programs tell by its name which one is meant.
Program = Annotated[_Path, AfterValidator(lambda path: path.absolute())]
WebAddress = Annotated[str, BeforeValidator(_web_address)]


def env_file() -> Path:
    """The settings file: this folder's when it has one or is a checkout, else the user's."""
    if chosen := os.environ.get("POCKETDESK_ENV_FILE"):
        return Path(chosen).expanduser().resolve()
    here = Path.cwd()
    if (here / ".env").is_file() or here == _CODE.parent:
        return here / ".env"
    return platformdirs.user_config_path(_APP) / ".env"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        alias_generator=lambda name: (
            name if name.startswith(("telegram_", "ollama_")) else f"{_APP}_{name}"
        ).upper(),
        populate_by_name=True,
        extra="ignore",
        frozen=True,
    )

    telegram_bot_token: Annotated[SecretStr, BeforeValidator(_token)] | None = None
    telegram_allowed_users: Annotated[frozenset[int], NoDecode, BeforeValidator(_user_ids)] = (
        frozenset()
    )
    telegram_api_url: WebAddress = "https://api.telegram.org"
    ollama_host: Annotated[str, BeforeValidator(_ollama_address), Field(repr=False)] = "127.0.0.1"
    ollama_model: str = DEFAULT_MODEL
    model_url: Annotated[str, BeforeValidator(_api_address)] | None = Field(None, repr=False)
    model_key: Annotated[SecretStr, BeforeValidator(_key)] | None = None
    model_parallel: int = Field(default=1, ge=1, le=256)
    data_dir: Folder = Field(default_factory=lambda: platformdirs.user_data_path(_APP))
    cache_dir: Folder = Field(default_factory=lambda: platformdirs.user_cache_path(_APP))
    workspace: Folder = Field(default_factory=lambda: Path.home() / "pocketdesk-workspace")
    timezone: Annotated[str, BeforeValidator(_zone)] | None = None
    num_ctx: int = Field(default=4096, ge=1024, le=1_048_576)
    keep_alive: Annotated[int | str, BeforeValidator(_keep_alive)] = "24h"
    model_timeout: float = Field(default=600, gt=0)
    poll_seconds: int = Field(default=25, ge=1, le=50)
    vision_model: str | None = None
    whisper_model: str = "base"
    browser: Program | None = None
    searxng_url: WebAddress | None = None
    web_allowed_hosts: Annotated[frozenset[str], NoDecode, BeforeValidator(_hosts)] = frozenset()
    cdn_hosts: Annotated[
        frozenset[str], NoDecode, BeforeValidator(_hosts), AfterValidator(_bare_hosts)
    ] = CDN_HOSTS
    mcp_config: Folder | None = None
    publish_to: Annotated[SecretStr, BeforeValidator(_folder_or_remote)] | None = None
    publish_url: Annotated[str, BeforeValidator(_site_address)] | None = None
    pacing: bool = True
    approval_minutes: float = Field(default=30, gt=0, le=10_080)
    command_seconds: float = Field(default=300, gt=0, le=86_400)
    log_level: Annotated[
        Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)
    ] = "INFO"

    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[Any, ...]:
        return (sources["init_settings"],)  # load_settings() cleans and merges the sources.

    @property
    def token(self) -> str:
        return self.telegram_bot_token.get_secret_value() if self.telegram_bot_token else ""

    @property
    def server_key(self) -> str:
        return self.model_key.get_secret_value() if self.model_key else ""

    @property
    def database(self) -> Path:
        return self.data_dir / "pocketdesk.db"

    @model_validator(mode="after")
    def _workspace_stands_apart(self) -> Self:
        guarded = {
            "code": _CODE,
            "settings": env_file(),
            "data": self.data_dir,
            "downloaded models": self.cache_dir,
        }
        for what, path in guarded.items():
            if path.is_relative_to(self.workspace):
                raise ValueError(f"holds the bot's own {what}; choose a folder of its own")
        if self.workspace.is_relative_to(_CODE):
            raise ValueError("is inside the bot's own code; choose a folder of its own")
        return self


def read_env_file(path: Path) -> dict[str, str]:
    try:
        saved = path.read_bytes()
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}.") from None
    try:
        text = decode_text(saved, str(path)).text
    except NotTextError as error:
        raise SettingsError(str(error)) from None
    values = {}
    for line in parse_stream(io.StringIO(text, newline=None)):
        if line.error and (name := _OURS.search(line.original.string)):
            raise SettingsError(f"{name[0]} in {path} should be written as NAME=value.")
        if line.key and line.value and not line.value.startswith("# "):
            values[line.key.upper()] = line.value
    return values


def load_settings() -> Settings:
    """The environment wins over the file, and an empty value counts as unset."""
    values: dict[str, Any] = {}
    for source in (read_env_file(env_file()), os.environ):
        for name, value in source.items():
            if _OURS.fullmatch(name) and (bare := value.strip().strip("\"'“”‘’").strip()):
                values[name.upper()] = bare
    try:
        return Settings(**values)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        name = str(first["loc"][0]).upper() if first["loc"] else "POCKETDESK_WORKSPACE"
        problem = re.sub(r"^(Value error,|Input) ", "", first["msg"])
        raise SettingsError(f"{name} {problem}.") from None
