import io
import wave
from datetime import UTC, datetime

import pytest

from bot.media import speech
from tests.support.files import opus, spoken

real_speech = pytest.mark.needs("voice", "espeak-ng", "opusenc")


def silence(seconds):
    saved = io.BytesIO()
    with wave.open(saved, "wb") as recording:
        recording.setparams((1, 2, 8000, 0, "NONE", ""))
        recording.writeframes(bytes(16_000 * seconds))
    return saved.getvalue()


@real_speech
async def test_a_voice_note_becomes_a_reminder_while_the_bot_stays_awake(ann, desk):
    desk.clock.fixed = datetime(2027, 3, 1, 9, 0, tzinfo=UTC)
    ann.raw.send_voice(spoken("remind me in ten minutes to call the dentist"), 3)
    ann.raw.say("/status")
    await desk.settle(timeout=280)
    status, heard, confirmed = (message.text for message in ann.chat.visible)
    assert "🎤" not in status
    assert heard.lower().startswith("🎤 remind me in")
    assert "call the dentist" in confirmed.lower()
    async with desk.watching(ann.chat) as due:
        await desk.advance(minutes=10)
    assert "call the dentist" in due.text.lower()


@real_speech
async def test_a_forwarded_voice_note_is_written_out_and_not_obeyed(ann, desk):
    origin = {"type": "hidden_user", "sender_user_name": "Sam", "date": 1}
    note = spoken("add milk to my shopping list")
    (reply,) = await ann.send_voice(note, 2, extra={"forward_origin": origin})
    assert "milk" in reply.text
    assert (await desk.last_turn()).summary == "transcribed a recording"


@real_speech
async def test_a_recording_without_words_gets_one_helpful_line(ann, ollama):
    assert "couldn't hear any words" in (await ann.send_voice(opus(silence(2)), 2)).text
    assert "may be damaged" in (await ann.send_voice(b"OggS and no more", 2)).text
    assert "10 minutes at a time" in (await ann.send_voice(silence(601), 2)).text
    assert not ollama.requests


@pytest.mark.needs("voice")
async def test_a_long_recording_is_refused_without_fetching_it(ann, api):
    assert "10 minutes at a time" in (await ann.send_voice(b"OggS", 3600)).text
    assert not api.called("getFile")


async def test_without_the_extra_the_owner_learns_how_to_add_it(ann, monkeypatch):
    monkeypatch.setattr(speech, "is_installed", lambda: False)
    assert "[voice]" in (await ann.send_voice(b"OggS", 2)).text


@real_speech
async def test_a_recording_that_is_cut_short_is_heard_as_far_as_it_goes(ann):
    note = spoken("add milk to my shopping list, and then I will go on talking for a good while")
    heard, *_ = await ann.send_voice(note[: len(note) * 3 // 4], 4)
    assert "milk" in heard.text


@real_speech
async def test_a_sound_file_with_a_title_from_windows_is_heard(ann):
    tag = b"INFOINAM" + (6).to_bytes(4, "little") + "Café\0\0".encode("cp1252")
    sound = silence(2)
    titled = sound[:36] + b"LIST" + len(tag).to_bytes(4, "little") + tag + sound[36:]
    assert "couldn't hear any words" in (await ann.send_voice(titled, 2)).text
