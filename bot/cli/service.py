"""A systemd user unit or a launchd agent that keeps the bot running."""

import os
import plistlib
import shlex
import sys
from pathlib import Path

import click
import platformdirs

from bot.core.errors import PocketdeskError
from bot.core.logs import redact
from bot.core.network import CERTIFICATES, PROXIES
from bot.core.settings import env_file, load_settings

_LABEL = "local.pocketdesk"
_CARRIED = (
    *("TELEGRAM_", "OLLAMA_", "POCKETDESK_", "XDG_DATA_HOME", "XDG_CACHE_HOME"),
    *(*PROXIES, "NO_PROXY", "DDGS_PROXY", *CERTIFICATES, "HF_", "HUGGINGFACE_"),
)
_SECRETS = ("_TOKEN", "_KEY")
# A service starts in another folder than this shell's.
_PATHS = (
    *("POCKETDESK_DATA_DIR", "POCKETDESK_CACHE_DIR", "POCKETDESK_WORKSPACE", "POCKETDESK_BROWSER"),
    *(*CERTIFICATES, "HF_HOME", "HF_HUB_CACHE", "OLLAMA_MODELS"),
)

_UNIT = """\
[Unit]
Description=Pocketdesk, a personal assistant in Telegram

[Service]
ExecStart={program}
{environment}
Restart=on-failure
RestartSec=10
KillMode=mixed

[Install]
WantedBy=default.target
"""


def systemd_unit(program: Path, environment: dict[str, str]) -> str:
    lines = (f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items())
    return _UNIT.format(program=_quoted(str(program)), environment="\n".join(lines))


def _quoted(text: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "%": "%%"}
    return '"' + "".join(escapes.get(character, character) for character in text) + '"'


def launchd_agent(program: Path, environment: dict[str, str]) -> str:
    log = str(Path.home() / "Library/Logs/pocketdesk.log")
    agent = {
        "Label": _LABEL,
        "ProgramArguments": [str(program)],
        "EnvironmentVariables": environment,
        "RunAtLoad": True,
        "ProcessType": "Interactive",  # With none, launchd throttles its processor and disk use.
        "KeepAlive": {"SuccessfulExit": False},
        "StandardOutPath": log,
        "StandardErrorPath": log,
    }
    return plistlib.dumps(agent).decode()


def _environment() -> dict[str, str]:
    """What this shell tells the bot, less tokens and keys, which belong in files of their own."""
    carried = {
        name: value
        for name, value in os.environ.items()
        if name.upper().startswith(_CARRIED) and not name.upper().endswith(_SECRETS)
    }
    for name in _PATHS:
        if carried.get(name):
            carried[name] = str(Path(carried[name]).expanduser().absolute())
    path = os.environ.get("PATH", os.defpath)
    return carried | {"POCKETDESK_ENV_FILE": str(env_file()), "PATH": path}


@click.command()
@click.option(
    "--manager",
    type=click.Choice(["systemd", "launchd"]),
    default="launchd" if sys.platform == "darwin" else "systemd",
    help="By default, this system's.",
)
@click.option("--print", "only_print", is_flag=True, help="Show the file instead of writing it.")
def service(manager: str, only_print: bool) -> None:
    """Write a service that starts the bot at login and after a crash."""
    load_settings()
    program = Path(sys.argv[0]).absolute()
    if manager == "systemd":
        path = platformdirs.user_config_path() / "systemd/user/pocketdesk.service"
        text = systemd_unit(program, _environment())
        steps = [
            "systemctl --user daemon-reload",
            "systemctl --user enable --now pocketdesk",
            "loginctl enable-linger              # keep it running after you log out",
            "journalctl --user -u pocketdesk -f  # read its log",
        ]
    else:
        path = Path.home() / f"Library/LaunchAgents/{_LABEL}.plist"
        text = launchd_agent(program, _environment())
        steps = [f"launchctl bootstrap gui/{os.getuid()} {shlex.quote(str(path))}"]
    if only_print:
        click.echo(shown := redact(text), nl=False)
        if shown != text:
            click.echo("A name and password are left out. The written file has them.", err=True)
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        path.chmod(0o600)  # An address may hold a password.
        path.write_text(text, "utf-8")
    except OSError as error:
        raise PocketdeskError(f"{path} could not be written: {error.strerror}.") from None
    click.echo(f"Wrote {path}. To start it:\n" + "".join(f"\n  {step}" for step in steps))
    click.echo(f"\nIt reads TELEGRAM_BOT_TOKEN and any key from {env_file()}, never your shell.")
