"""Speech to text with a local Whisper model."""

import asyncio
import contextlib
import io
import tempfile
import wave
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.core.errors import PocketdeskError
from bot.core.parts import LoadError, in_one_line, loading
from bot.core.settings import Settings
from bot.core.translation import ENGLISH, _, spoken
from bot.media.apart import run_apart

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


MAX_SECONDS = 600
INSTALL_HINT = "run “scripts/venv voice” (or pip install '.[voice]') in the Pocketdesk folder"
_PART = "Speech recognition"
_RATE = 16_000
_GIGABYTES = 16  # Enough to convert the largest model.
_WEIGHTS = "model.bin"


def is_installed() -> bool:
    return find_spec("faster_whisper") is not None


class Speech:
    """The model that the settings name: a size such as `base`, or a folder's full path."""

    def __init__(self, settings: Settings) -> None:
        self._name = settings.whisper_model
        self._folder = settings.cache_dir / "whisper" / Path(self._name).expanduser()
        # A transcription fills every core and some hundred megabytes, so they take turns.
        self._one_at_a_time = asyncio.Lock()

    @property
    def installed(self) -> bool:
        return is_installed()

    @property
    def downloaded(self) -> bool:
        return (self._folder / _WEIGHTS).is_file()

    async def download(self) -> None:
        async with self._one_at_a_time:
            if not self.downloaded:
                job = partial(_download, self._name, self._folder)
                await run_apart(job, what="the speech model", seconds=1800, gigabytes=_GIGABYTES)

    async def transcribe(self, audio: bytes) -> str:
        """Return the words in a recording of any common format; "" if there are none."""
        job = partial(_transcribe, audio, self._folder)
        async with self._one_at_a_time:
            return await run_apart(
                job, what="that recording", seconds=2 * MAX_SECONDS, gigabytes=_GIGABYTES
            )

    async def check(self) -> None:
        """Load the libraries, and the model if it is here."""
        job = partial(_rehearse, self._folder if self.downloaded else None)
        await run_apart(job, what="a sample recording", seconds=MAX_SECONDS, gigabytes=_GIGABYTES)


def check_length(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise PocketdeskError(
            _(
                "That recording is too long. I can listen to {minutes} minutes at a time.",
                minutes=MAX_SECONDS // 60,
            )
        )


def _download(model: str, target: Path) -> None:
    with loading(_PART):
        from faster_whisper import available_models, download_model
        from huggingface_hub import hf_hub_download

        from bot.media.whisper_import import SOURCES, convert

    if model not in available_models():
        raise PocketdeskError(
            f"“{model}” isn't a speech model. Set POCKETDESK_WHISPER_MODEL to tiny, base, small "
            "or the full path of a CTranslate2 Whisper folder."
        )
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            staged, original = Path(scratch, "model"), Path(scratch, "original")
            # Some mirrors carry only the original weights, or serve files but list none.
            with contextlib.suppress(Exception):
                download_model(model, output_dir=str(staged))
            if not all((staged / name).is_file() for name in (_WEIGHTS, "tokenizer.json")):
                for name in SOURCES:
                    hf_hub_download(f"openai/whisper-{model}", name, local_dir=original)
                staged.mkdir(exist_ok=True)
                convert(original, staged)
            staged.rename(target)
    except Exception as error:  # The hub lets its HTTP library's own errors through.
        raise LoadError(
            f"I couldn't download the speech model from Hugging Face ({in_one_line(error)}). "
            "Check the connection and the free disk space, then try again."
        ) from error


def _open(folder: Path) -> Any:
    with loading(_PART):
        from faster_whisper import WhisperModel
    with loading("The speech model", f"Delete {folder} and I'll fetch it again."):
        return WhisperModel(str(folder), device="cpu", compute_type="int8")


def _rehearse(folder: Path | None) -> None:
    """All that a transcription needs, tried on a moment of silence."""
    with wave.open(silence := io.BytesIO(), "wb") as recording:
        recording.setparams((1, 2, _RATE, 0, "NONE", ""))
        recording.writeframes(bytes(_RATE))
    with loading(_PART):
        import_module("faster_whisper")
        samples = _decode(silence.getvalue())
        if folder:
            _words(samples, folder)


def _transcribe(audio: bytes, folder: Path) -> str:
    try:
        samples = _decode(audio)
    except PocketdeskError:
        raise
    except Exception:
        _rehearse(None)  # The recording is blamed only if a sound one can be read.
        raise
    with loading(_PART):
        return _words(samples, folder)


def _words(samples: "NDArray[np.float32]", folder: Path) -> str:
    model = _open(folder)
    # A model such as base.en knows only English.
    is_set = spoken() != ENGLISH and spoken() in model.supported_languages
    segments, _facts = model.transcribe(
        samples,
        # `multilingual` overrides this with the language it hears, from the same encoder pass.
        # Leaving the language unset would encode the audio twice.
        language=spoken() if is_set else ENGLISH,
        multilingual=not is_set,
        # Whisper invents words for silence, and repeats itself when fed its own output.
        vad_filter=True,
        condition_on_previous_text=False,
    )
    return " ".join(segment.text.strip() for segment in segments).strip()


def _decode(audio: bytes) -> "NDArray[np.float32]":
    """faster-whisper's own decoder fails with PyAV 19, and would unpack hours of sound."""
    import av
    import numpy as np

    resampler = av.AudioResampler(format="s16", layout="mono", rate=_RATE)
    sound = bytearray()

    def keep(frame: av.AudioFrame | None) -> None:
        for resampled in resampler.resample(frame):
            sound.extend(resampled.to_ndarray().tobytes())
        check_length(len(sound) / 2 / _RATE)

    # Before 19, PyAV refuses a file whose tags are not UTF-8. From 19, it refuses this argument.
    is_strict = int(av.__version__.partition(".")[0]) < 19
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if is_strict else {}
    with av.open(io.BytesIO(audio), "r", **lenient) as recording:
        if not recording.streams.audio:
            raise PocketdeskError(_("That recording has no sound."))
        check_length((recording.duration or 0) / av.time_base)
        for packet in recording.demux(recording.streams.audio[0]):
            # Many sound files end in a stray tag or half a frame.
            with contextlib.suppress(av.InvalidDataError):
                for frame in packet.decode():
                    keep(frame)
    keep(None)
    return np.divide(np.frombuffer(sound, np.int16), 2**15, dtype=np.float32)
