"""`pocketdesk doctor`: try each part for real, and say how to mend what fails."""

import asyncio
import logging
import os
import re
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from functools import partial
from importlib import import_module

import click
import httpx

from bot.cli.setup import programs
from bot.cli.setup.models import wanted_model
from bot.cli.setup.server import can_run_here, running_ollama
from bot.core.errors import ModelError, PocketdeskError
from bot.core.logs import redact, start_logging
from bot.core.network import check_network
from bot.core.parts import REINSTALL, LoadError, in_one_line, loading
from bot.core.registry import Registry
from bot.core.reply import counted
from bot.core.settings import Settings, env_file, load_settings
from bot.media import ocr
from bot.media.speech import INSTALL_HINT, Speech
from bot.model.encoder import DOWNLOAD, Encoder
from bot.model.engine import Engine
from bot.model.ollama import Ollama
from bot.model.profile import USUAL_WINDOW, Profile
from bot.pages.browser import Browser, find_browser
from bot.telegram.service import check_token
from bot.tools import sandbox
from bot.tools.mcp.servers import Server, Servers
from bot.tools.publishing.targets import target_of
from storage import approvals, backup, people
from storage.database import open_database
from storage.errors import StorageError

log = logging.getLogger(__name__)

# Each is what older servers ignore without a word.
_OLLAMA_NEEDED = {
    (0, 9, 0): "cannot turn a model's thinking off",
    (0, 12, 6): "cuts long prompts in silence",
    (0, 12, 11): "does not say how sure the model is, so invented names get through",
}


class _Caution(Exception):
    """The bot runs, but with less."""


class _Doctor:
    """Each check returns what it found, or raises the sentence that says how to mend it."""

    def __init__(self, settings: Settings, engine: Engine) -> None:
        self._settings = settings
        self._engine = engine
        self._answers = False
        self._model: Profile | None = None
        self._has_owner = False

    async def settings(self) -> str:
        path = env_file()
        if not path.exists():
            return f"From the environment and defaults; there is no {path}."
        if path.stat().st_mode & 0o044:
            raise _Caution(f"Other users can read your token. Run: chmod 600 {path}")
        return str(path)

    async def network(self) -> str:
        return check_network()

    async def token(self) -> str:
        if not self._settings.token:
            raise PocketdeskError(
                "TELEGRAM_BOT_TOKEN is not set, so only “pocketdesk chat” works. "
                "“pocketdesk setup” asks for it."
            )
        try:
            check_network()
        except PocketdeskError:
            raise _Caution("Not checked, since the network settings are wrong.") from None
        return f"Telegram knows this bot as @{await check_token(self._settings)}."

    async def database(self) -> str:
        path = self._settings.database
        if os.access(path, os.F_OK) and (problem := backup.damage(path)):
            raise StorageError(f"{path} is damaged ({problem}). Use “pocketdesk restore FILE”.")
        async with open_database(path) as database, database.session() as db:
            await db.begin()
            self._has_owner = bool(await people.with_role(db, "owner"))
        return f"{path} is sound ({path.stat().st_size / 1e6:.1f} MB)."

    async def owner(self) -> str:
        if self._settings.telegram_allowed_users:
            return "Set by TELEGRAM_ALLOWED_USERS."
        if not self._has_owner:
            raise _Caution("None yet. Start the bot and open the link that it prints.")
        return "Paired."

    async def server(self) -> str:
        server = self._engine.server
        try:
            await server.installed()
        except ModelError as error:
            if not isinstance(error.__cause__, httpx.TransportError):
                raise
            remedy = f"Start it there, or change {server.setting}."
            if can_run_here(self._settings):
                remedy = (
                    f"Start it with “ollama serve”. Not installed? {self._how(programs.OLLAMA)}"
                )
            what = "Nothing" if self._settings.model_url else "No Ollama"
            raise PocketdeskError(f"{what} answers at {server.address}. {remedy}") from None
        self._answers = True
        if not isinstance(server, Ollama):
            return f"Answers at {server.address}."
        version = await server.version()
        numbers = tuple(int(part) for part in re.findall(r"\d+", version)[:3])
        # A build from source calls itself 0.0.0.
        if any(numbers) and (lacks := [w for v, w in _OLLAMA_NEEDED.items() if numbers < v]):
            raise _Caution(f"Version {version} {'; '.join(lacks)}. Update it to 0.12.11 or newer.")
        return f"Answers at {server.address}, version {version}."

    async def model(self) -> str:
        if not self._answers:
            raise _Caution(f"Not checked, since {self._engine.server.label} isn't answering.")
        self._engine.name = await wanted_model(self._settings)
        self._model = await self._engine.described()
        name, info = self._model.name, self._model.info
        if "completion" not in info.capabilities:
            raise PocketdeskError(f"{name} cannot write text. Set OLLAMA_MODEL to a chat model.")
        if info.remote:
            raise _Caution(
                f"{name} runs in Ollama's cloud, so your messages leave this machine once you "
                "have approved that in the chat."
            )
        return f"{name} is installed. “pocketdesk model check” measures it."

    async def window(self) -> str:
        if self._model is None:
            raise _Caution("Not checked, since there is no model.")
        wanted, window = self._settings.num_ctx, self._model.window
        if window < wanted:
            raise _Caution(
                f"The model reads only {window:,} tokens, not the {wanted:,} of "
                "POCKETDESK_NUM_CTX. Lower that setting, or choose another model."
            )
        if wanted < USUAL_WINDOW:
            raise _Caution(f"{wanted:,} tokens is tight. Set POCKETDESK_NUM_CTX to 4096 or more.")
        return f"{window:,} tokens."

    async def workspace(self) -> str:
        folder = self._settings.workspace
        nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise PocketdeskError(f"{folder} cannot be written. Change POCKETDESK_WORKSPACE.")
        return str(folder)

    async def publishing(self) -> str:
        if not self._settings.publish_to:
            return "Off. “Publish it”, said in the chat, explains how to set it up."
        target = target_of(self._settings)
        await target.check()
        if not self._settings.publish_url:
            raise _Caution("Set POCKETDESK_PUBLISH_URL, or pages get no address and no QR code.")
        return f"{target.name} can be written, and is seen at {self._settings.publish_url}."

    async def browser(self) -> str:
        executable = find_browser(self._settings.browser)
        if executable is None and self._settings.browser:
            raise _Caution(f"POCKETDESK_BROWSER ({self._settings.browser}) is not a program.")
        if executable is None:
            raise _Caution(f"No Chromium. {programs.CHROMIUM.loss} {self._how(programs.CHROMIUM)}")
        try:
            async with aclosing(Browser(executable)) as browser:
                await browser.picture("<h1>Pocketdesk</h1>")
        except PocketdeskError as error:
            raise _Caution(str(error)) from None
        return f"{executable} took a picture."

    async def sandbox(self) -> str:
        result = await sandbox.check()
        if not result.works:
            raise _Caution(result.problem)
        return "bubblewrap ran a command."

    async def encoder(self) -> str:
        encoder = Encoder(self._settings.cache_dir)
        if not encoder.cached:
            raise _Caution(
                "Missing, so only the rules work: freer wording may be missed, and notes are found "
                f"by word alone. “pocketdesk setup” or the next start fetches it ({DOWNLOAD})."
            )
        await asyncio.to_thread(encoder.load)
        with loading("The tagger"):
            from bot.routing.tagger import Tagger

            Tagger(encoder).tag("hello there")
        return "The sentence encoder loads."

    async def documents(self) -> str:
        for library in ("pypdfium2", "docx", "trafilatura", "PIL.Image", "pillow_heif"):
            with loading(library.partition(".")[0]):
                import_module(library)
        return "The readers of PDFs, Word files, pages and photos load."

    async def ocr(self) -> str:
        if not ocr.is_installed():
            return f"Off. To read scans and photos of text, {ocr.INSTALL_HINT}."
        if not await ocr.check():
            raise _Caution(f"It misread a sample picture. {REINSTALL}")
        return "It read a sample picture."

    async def voice(self) -> str:
        speech = Speech(self._settings)
        if not speech.installed:
            return f"Off. To transcribe voice messages, {INSTALL_HINT}."
        await speech.check()
        return "Ready." if speech.downloaded else "Its model is fetched at the first voice message."

    async def mcp(self, servers: Servers) -> str:
        if not self._settings.mcp_config:
            return "Off. POCKETDESK_MCP_CONFIG names a file of servers."
        if servers.trouble:
            raise PocketdeskError(servers.trouble)
        await servers.refresh()
        return f"{self._settings.mcp_config} names {counted(len([*servers]), 'server')}."

    async def mcp_server(self, server: Server) -> str:
        if server.trouble:
            raise server.failure()
        found = f"“{server.name}” starts, with {counted(len(server.offers or ()), 'tool')}."
        async with open_database(self._settings.database) as database, database.session() as db:
            calls = [each for each in await approvals.recent(db, None, 500) if each.summary]
        last = next((c for c in calls if c.subject.endswith(f"MCP server {server.name}")), None)
        if last and (fault := last.summary.partition(f"“{server.name}” failed. ")[2]):
            raise _Caution(f"{found} Its last call failed. {fault.removesuffix('.')}.")
        return found

    def _how(self, program: programs.Program) -> str:
        if programs.install_commands(program, self._settings.cache_dir):
            return "“pocketdesk setup” installs it."
        return program.by_hand


async def _report(name: str, check: Callable[[], Awaitable[str]], token: str) -> bool:
    try:
        mark, colour, finding = "ok", "green", await check()
    except (_Caution, LoadError) as caution:
        mark, colour, finding = "warn", "yellow", str(caution)
    except (PocketdeskError, StorageError) as error:
        mark, colour, finding = "FAIL", "red", str(error)
    except Exception as error:  # One part's surprise must not hide the parts after it.
        log.debug("The check of %s failed.", name, exc_info=True)
        mark, colour, finding = "FAIL", "red", f"The check itself failed ({in_one_line(error)})."
    click.echo(f"{click.style(mark.ljust(4), fg=colour)}  {name:9}  {redact(finding, token)}")
    return mark != "FAIL"


async def _examine(settings: Settings) -> bool:
    servers = Servers(settings, Registry())
    async with aclosing(Engine(settings)) as engine, aclosing(servers):
        doctor = _Doctor(settings, engine)
        checks = {
            "Settings": doctor.settings,
            "Network": doctor.network,
            "Token": doctor.token,
            "Database": doctor.database,
            "Owner": doctor.owner,
            "Server" if settings.model_url else "Ollama": doctor.server,
            "Model": doctor.model,
            "Window": doctor.window,
            "Workspace": doctor.workspace,
            "Publish": doctor.publishing,
            "Browser": doctor.browser,
            "Sandbox": doctor.sandbox,
            "Encoder": doctor.encoder,
            "Documents": doctor.documents,
            "OCR": doctor.ocr,
            "Voice": doctor.voice,
        }
        parts: list[tuple[str, Callable[[], Awaitable[str]]]] = [*checks.items()]
        parts.append(("MCP", partial(doctor.mcp, servers)))
        parts += [("MCP", partial(doctor.mcp_server, each)) for each in servers]
        return all([await _report(name, check, settings.token) for name, check in parts])


@click.command()
def doctor() -> None:
    """Check each part, and say how to mend it."""
    settings = load_settings()
    start_logging("DEBUG" if settings.log_level == "DEBUG" else "ERROR", settings.token)
    programs.add_own_to_path(settings.cache_dir)
    with running_ollama(settings):
        healthy = asyncio.run(_examine(settings))
    raise SystemExit(0 if healthy else 1)
