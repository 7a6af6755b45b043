"""Starting an installed Ollama when none is running."""

import ipaddress
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies

from bot.cli.setup.asker import say
from bot.cli.setup.programs import environment_without_token, output_of
from bot.core.settings import Settings

_START_SECONDS = 30
_USUAL_PORT = 11434
_UNIT_FACTS = "--property=UnitFileState,ActiveState,Job,Environment"


def can_run_here(settings: Settings) -> bool:
    """Whether OLLAMA_HOST names an address that an Ollama on this machine could serve."""
    address = urlsplit(settings.ollama_host)
    if settings.model_url or address.scheme != "http" or address.path or address.username:
        return False
    try:
        return ipaddress.ip_address(address.hostname or "").is_loopback
    except ValueError:
        return address.hostname == "localhost"


def answers(settings: Settings) -> bool:
    address = urlsplit(settings.ollama_host)
    try:
        socket.create_connection((address.hostname, address.port or 80), timeout=1).close()
    except OSError:
        return False
    return True


@contextmanager
def running_ollama(settings: Settings) -> Iterator[None]:
    """If Ollama is installed here and stopped, run it for as long as the block lasts."""
    needed = can_run_here(settings) and shutil.which("ollama") and not answers(settings)
    server = _launch(settings) if needed and not _left_to_the_system(settings) else None
    if server is None:
        yield
        return

    def take_it_along(number: int, _: object) -> None:
        _stop(server)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    # A closed terminal or a kill ends this process without running the `finally` below.
    for number in (signal.SIGHUP, signal.SIGTERM):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, take_it_along)
    try:
        if not _comes_up(settings, lambda: server.poll() is None):
            say(f"Ollama did not start. Its reasons are in {settings.cache_dir / 'ollama.log'}.")
        yield
    finally:
        _stop(server)


def _left_to_the_system(settings: Settings) -> bool:
    """At boot the bot may be first. Taking the port would shut out the Ollama with the models."""
    port = urlsplit(settings.ollama_host).port
    for scope, systemctl in (("--system", "sudo systemctl"), ("--user", "systemctl --user")):
        facts = output_of("systemctl", scope, "show", "ollama.service", _UNIT_FACTS)
        moved = re.search(r"\bOLLAMA_HOST=\S*:(\d+)", facts)
        if "UnitFileState=enabled" in facts and port == (int(moved[1]) if moved else _USUAL_PORT):
            is_coming = re.search(r"(?m)^(?:ActiveState=activ|Job=[1-9])", facts)
            if not (is_coming and _waited_for(settings)):
                say(f"Ollama is a service here, and isn't answering. Try: {systemctl} start ollama")
            return True
    # launchd cannot say what is yet to start, so an unattended start gives the other one time.
    may_be_early = port == _USUAL_PORT and not sys.stderr.isatty()
    return may_be_early and _starts_at_login() and _waited_for(settings)


def _waited_for(settings: Settings) -> bool:
    say("Waiting for the system's Ollama to start.")
    return _comes_up(settings, lambda: True)


def _starts_at_login() -> bool:
    is_app = "Ollama.app" in Path(shutil.which("ollama") or "").resolve().parts
    return is_app or any(Path.home().glob("Library/LaunchAgents/*ollama.plist"))


def _stop(server: subprocess.Popen[bytes]) -> None:
    server.terminate()
    try:
        server.wait(5)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()


def _launch(settings: Settings) -> subprocess.Popen[bytes] | None:
    say("Ollama isn't running, so I'm starting it.")
    environment = environment_without_token() | {"OLLAMA_HOST": settings.ollama_host}
    if "all" in (proxies := getproxies()) and "https" not in proxies:
        environment["HTTPS_PROXY"] = proxies["all"]  # Ollama pulls through no other.
    try:
        settings.cache_dir.mkdir(parents=True, exist_ok=True)
        with (settings.cache_dir / "ollama.log").open("wb") as log:
            # Its own session keeps Ctrl-C from ending it while the bot still needs it.
            return subprocess.Popen(
                ["ollama", "serve"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=environment,
                start_new_session=True,
            )
    except OSError as error:
        say(f"Ollama would not start: {error}.")
        return None


def _comes_up(settings: Settings, still_may: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while not answers(settings):
        if not still_may() or time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
