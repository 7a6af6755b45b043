"""Voice notes: transcribe, show what was heard, then go on as if it had been typed."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.core.errors import PocketdeskError
from bot.core.message import Attachment, Quote
from bot.core.record import Handling
from bot.core.registry import Ability
from bot.core.reply import Reply, italic
from bot.core.request import Spoken
from bot.core.translation import N_, _
from bot.media.speech import Speech, check_length, is_installed
from bot.skills.outcome import Outcome
from bot.skills.services import Services
from bot.skills.skill import Skill, in_words
from bot.skills.turn import Turn

TOOL = "voice"
_TRANSCRIBE = re.compile(r"(?i)\btranscri(?:be|pt)|\bwhat (?:does|did) \w+ say\b")


def _speech(services: Services) -> Speech:
    return Speech(services.settings)


def _recording(attachments: Sequence[Attachment]) -> Attachment | None:
    return next((a for a in attachments if a.kind == "voice" or a.mime.startswith("audio/")), None)


async def _listen(turn: Turn, recording: Attachment) -> str:
    speech = turn.services.shared(_speech)
    if not speech.installed:
        if not turn.sender.is_owner:
            raise PocketdeskError(_("I can't listen to voice notes yet. Please type it."))
        raise PocketdeskError(
            _(
                "I can't listen to voice notes yet. To set that up, run “scripts/venv voice” (or "
                "pip install '.[voice]') in the Pocketdesk folder."
            )
        )
    check_length(recording.seconds)
    audio = await turn.download(recording)
    if not speech.downloaded:
        turn.progress.status(_("Fetching the speech model. This happens only once…"))
        await speech.download()
    turn.progress.status(_("Listening…"))
    if heard := await speech.transcribe(audio):
        return heard
    raise PocketdeskError(_("I couldn't hear any words in that. Try again, or type it."))


def _shown_back(heard: str, *, silent: bool) -> Reply:
    return Reply(["🎤 ", italic(heard)], silent=silent)


async def _transcript_only(turn: Turn, heard: str) -> Outcome:
    await turn.remember_answer(heard)
    reply = _shown_back(heard, silent=False)
    return Outcome([reply], Handling.ACTION, tool=TOOL, summary=_("transcribed a recording"))


async def _receive(turn: Turn) -> Outcome | None:
    if not (recording := _recording(turn.message.attachments)):
        return None
    heard = await _listen(turn, recording)
    if turn.message.forwarded or _TRANSCRIBE.search(turn.text):
        return await _transcript_only(turn, heard)
    await turn.checkpoint(_shown_back(heard, silent=True))
    turn.step_aside()
    message = replace(turn.message, attachments=())
    if turn.text.strip():  # The caption asks, and the recording is what it asks about.
        return await turn.handle(replace(message, quote=Quote(heard)))
    return await turn.handle(replace(message, text=heard))


class Transcribe(Spoken):
    """The recording that the message replies to."""


async def _replied_to(turn: Turn) -> Outcome | None:
    quote = turn.message.quote
    recording = _recording(quote.attachments) if quote else None
    return await _transcript_only(turn, await _listen(turn, recording)) if recording else None


_ABILITY = Ability(
    TOOL,
    N_("Voice"),
    N_("listen to a voice note and act on it"),
    topics=("audio", "speech", "recording", "transcribe", "hear", "listen"),
)

SKILL = Skill(
    abilities=[_ABILITY] if is_installed() else [],
    on_attachment=_receive,
    requests={Transcribe: in_words(_replied_to)},
)
