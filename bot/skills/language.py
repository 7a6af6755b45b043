"""The language that a chat is answered in, and /language, which fixes it."""

import re
from dataclasses import dataclass

from bot.core.errors import NotAllowedError
from bot.core.message import Message
from bot.core.record import Handling, Status
from bot.core.reply import Button, Reply, excerpt
from bot.core.translation import ENGLISH, N_, _, languages, name_of, pgettext, speaking
from bot.language.tongue import unaccented
from bot.skills.everyday.paging import in_rows
from bot.skills.everyday.turns import tapped_message
from bot.skills.outcome import Outcome, say
from bot.skills.skill import Command, Skill
from bot.skills.turn import STALE_BUTTON, Turn
from storage import languages as stored
from storage.database import Session

_AUTOMATIC = "auto"


@dataclass(frozen=True)
class ChatLanguage:
    code: str
    fixed: bool


async def language_for(db: Session, message: Message) -> ChatLanguage:
    """Fixed, else last written, else that of the sender's app, else English."""
    return await language_of(db, message.place.chat_id, message.language)


async def language_of(db: Session, chat_id: int, client: str = "") -> ChatLanguage:
    """Without `client`, as for a timer or another chat, the last sender's app counts."""
    known, ours = await stored.of(db, chat_id), languages()
    codes = (known.fixed, known.written, client or known.client)
    return ChatLanguage(next((c for c in codes if c in ours), ENGLISH), known.fixed in ours)


async def follow(db: Session, chat_id: int, code: str) -> None:
    """Remember what was written. A change opens the transaction, so commit before slow work."""
    known = await stored.of(db, chat_id)
    if code in languages() and code != known.written and known.fixed not in languages():
        await stored.change(db, chat_id, written=code)


async def note_client(db: Session, message: Message) -> None:
    if message.language:
        code = message.language if message.language in languages() else ENGLISH
        if code != ((await stored.of(db, message.place.chat_id)).client or ENGLISH):
            await stored.change(db, message.place.chat_id, client=code)


async def command(turn: Turn) -> Outcome:
    if not (name := turn.text.strip()):
        present = await language_for(turn.db, turn.message)
        return say(_described(present), *_choices())
    if turn.place.is_group:
        turn.require_owner()
    if code := _named(name):
        return await _choose(turn, code)
    text = _("I don't speak “{name}”. Pick one of these:", name=excerpt(name))
    return say(text, *_choices(), status=Status.REFUSED)


async def on_button(turn: Turn) -> Outcome:
    if turn.place.is_group:
        turn.require_owner()
    if turn.argument not in (*languages(), _AUTOMATIC):
        raise NotAllowedError(STALE_BUTTON)
    return await _choose(turn, turn.argument)


async def _choose(turn: Turn, code: str) -> Outcome:
    fixed = "" if code == _AUTOMATIC else code
    await stored.change(turn.db, turn.place.chat_id, fixed=fixed, written="")
    chosen = await language_for(turn.db, turn.message)
    with speaking(chosen.code):
        reply = Reply(_described(chosen), replaces=tapped_message(turn))
        return Outcome([reply], Handling.ACTION, summary=_("set this chat's language"))


def _named(name: str) -> str | None:
    """By its code, as in "pt-BR", or by its name in any language that the bot speaks."""
    wanted = unaccented(name).casefold()
    if wanted.startswith(_AUTOMATIC):
        return _AUTOMATIC
    for code in languages():
        names = {unaccented(name_of(code, said_in)).casefold() for said_in in languages()}
        if wanted in names or re.fullmatch(rf"{code}([-_]\w+)?", wanted):
            return code
    return None


def _own_name(code: str) -> str:
    return name_of(code, code).capitalize()


def _described(language: ChatLanguage) -> str:
    name = _own_name(language.code)
    if language.fixed:
        return _("Language: {name}. I keep to it here, whatever you write in.", name=name)
    return _("Language: {name}, for now. I follow the language that you write in.", name=name)


def _choices() -> list[list[Button]]:
    buttons = [Button(_own_name(code), f"language:{code}") for code in languages()]
    # Translators: the choice of no fixed language.
    automatic = Button(pgettext("button", "Automatic"), f"language:{_AUTOMATIC}")
    return in_rows([*buttons, automatic], 2)


SKILL = Skill(
    commands=[Command("language", N_("Choose the language of my replies"), command)],
    buttons={"language": on_button},
)
