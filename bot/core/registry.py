"""The one list of what the bot can do, and on what terms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from bot.core.message import Sender
from storage import preferences
from storage.database import Session

_KEY = "permission:"


class Permission(StrEnum):
    ASK = "ask"
    ALLOW = "allow"
    OFF = "off"


@dataclass(frozen=True)
class Ability:
    """A skill or a tool."""

    name: str
    kind: str
    """Its class, as a heading: "Notes", "Workspace"."""
    does: str
    """Completes "I can …": "read files"."""
    example: str = ""
    topics: tuple[str, ...] = ()
    """Words, beside those of `kind`, by which people ask about it: "file", "folder"."""
    default: Permission = Permission.ALLOW
    is_tool: bool = False
    """Tools pass the approval gate, and an owner can change their permission."""
    owners_only: bool = False
    always_asks: bool = False
    """It can be switched off, but never allowed beforehand."""

    @property
    def choices(self) -> list[Permission]:
        return [each for each in Permission if not (self.always_asks and each is Permission.ALLOW)]


def _permission(ability: Ability, chosen: str | None) -> Permission:
    return next((each for each in ability.choices if each == chosen), ability.default)


class Registry:
    def __init__(self, abilities: Iterable[Ability] = ()) -> None:
        self._abilities = {ability.name: ability for ability in abilities}

    def __iter__(self) -> Iterator[Ability]:
        return iter(self._abilities.values())

    def add(self, ability: Ability) -> None:
        self._abilities[ability.name] = ability

    def remove(self, name: str) -> None:
        del self._abilities[name]

    async def permissions(self, db: Session) -> dict[Ability, Permission]:
        chosen = await preferences.with_prefix(db, _KEY)
        return {each: _permission(each, chosen.get(_KEY + each.name)) for each in self}

    async def permission(self, db: Session, name: str) -> Permission:
        """What is not registered is off."""
        if name not in self._abilities:
            return Permission.OFF
        return _permission(self._abilities[name], await preferences.get(db, _KEY + name))

    async def set_permission(self, db: Session, name: str, permission: Permission) -> None:
        await preferences.put(db, _KEY + name, permission)

    async def usable_by(self, db: Session, sender: Sender) -> dict[Ability, Permission]:
        return {
            ability: permission
            for ability, permission in (await self.permissions(db)).items()
            if permission is not Permission.OFF and (sender.is_owner or not ability.owners_only)
        }
