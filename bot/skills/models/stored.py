"""What outlasts a restart: the chosen model, the probe's findings and the cloud approvals."""

import json
from hashlib import sha256

from bot.core.settings import Settings
from bot.model.engine import Engine
from bot.model.profile import Findings
from storage import preferences
from storage.database import Session

_CHOICE, _APPROVED, _FINDINGS = "model", "cloud models", "probe 1 "


def short_name(name: str) -> str:
    return sha256(name.encode()).hexdigest()[:16]  # A name can outgrow a button's 64 bytes.


async def chosen_model(db: Session, settings: Settings) -> str:
    """A model picked in chat holds until OLLAMA_MODEL or the kind of server is changed."""
    choice = json.loads(await preferences.get(db, _CHOICE) or "{}")
    holds = (choice.get("instead_of"), choice.get("compatible", False)) == _configured(settings)
    return str(choice["name"]) if holds else settings.ollama_model


async def save_choice(db: Session, settings: Settings, name: str) -> None:
    instead_of, compatible = _configured(settings)
    choice = {"name": name, "instead_of": instead_of, "compatible": compatible}
    await preferences.put(db, _CHOICE, json.dumps(choice))


def _configured(settings: Settings) -> tuple[str, bool]:
    return settings.ollama_model, bool(settings.model_url)


async def save_approvals(db: Session, approved: set[tuple[str, str]]) -> None:
    await preferences.put(db, _APPROVED, json.dumps(sorted(approved)))


async def save_findings(db: Session, digest: str, findings: Findings) -> None:
    await preferences.put(db, _FINDINGS + digest, findings.model_dump_json())


async def restore(db: Session, engine: Engine) -> None:
    """Another process may have added to them, as `pocketdesk model check` does."""
    approved = json.loads(await preferences.get(db, _APPROVED) or "[]")
    engine.approved = {(name, what) for name, what in approved}
    for key, value in (await preferences.with_prefix(db, _FINDINGS)).items():
        engine.findings[key.removeprefix(_FINDINGS)] = Findings.model_validate_json(value)
