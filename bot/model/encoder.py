"""The one sentence encoder, on the CPU: for the tagger, note search, passages and actions."""

from __future__ import annotations

import logging
import re
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bot.core.errors import PocketdeskError
from bot.core.parts import LoadError, loading

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from onnxruntime import InferenceSession
    from sentencepiece import SentencePieceProcessor

    Floats = NDArray[np.float32]

log = logging.getLogger(__name__)

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DOWNLOAD = "about 480 MB, of which 125 MB is kept"
PIECES, WORDS, GRAPH = "sentencepiece.bpe.model", "words.bin", "encoder.onnx"
DIMENSIONS, LAYERS, HEADS = 384, 12, 12
MAX_TOKENS = 128
ROW = [("scale", "<f4"), ("levels", "i1", DIMENSIONS)]
LINEAR = {
    f"encoder.layer.{layer}.{name}": (DIMENSIONS * reads, DIMENSIONS * writes)
    for layer in range(LAYERS)
    for name, reads, writes in (
        ("attention.self", 1, 3),
        ("attention.output.dense", 1, 1),
        ("intermediate.dense", 1, 4),
        ("output.dense", 4, 1),
    )
}
"""The maps that an adapter may change, with how many numbers each reads and writes."""
START, END, _UNKNOWN = 0, 2, 3


class Encoder:
    """Turns texts into unit vectors whose dot product measures likeness of meaning."""

    _session: InferenceSession
    _splitter: SentencePieceProcessor

    def __init__(self, cache_dir: Path) -> None:
        self.folder = cache_dir / REPOSITORY.rpartition("/")[2]
        self._loading = threading.Lock()
        self.ready = False

    @property
    def cached(self) -> bool:
        """Whether `load` can work without the network."""
        return all((self.folder / name).is_file() for name in (PIECES, WORDS, GRAPH))

    def load(self) -> None:
        """Fetch the model if this is its first use, and open it. Blocks."""
        with self._loading, loading("The sentence encoder"):
            if not self.ready:
                if not self.cached:
                    self._fetch()
                self._open()
                self.ready = True

    def encode(self, texts: Sequence[str]) -> Floats:
        """One row per text. Only a text's first 128 tokens count."""
        import numpy as np

        vectors = np.empty((len(texts), DIMENSIONS), dtype=np.float32)
        for row, text in enumerate(texts):
            mean = self.states(self.tokens(text)[:MAX_TOKENS], {}).mean(axis=0)
            vectors[row] = mean / np.linalg.norm(mean)
        return vectors

    def tokens(self, text: str) -> list[int]:
        if not self.ready:
            raise PocketdeskError("The sentence encoder is not loaded yet.")
        pieces = self._splitter.encode(text[: MAX_TOKENS * 16].encode(errors="replace").decode())
        return [piece + 1 if piece else _UNKNOWN for piece in pieces]

    def states(self, tokens: Sequence[int], adapter: Mapping[str, Floats]) -> Floats:
        """A row for each token, between those of the start and end marks."""
        import numpy as np

        size, rows = np.dtype(ROW).itemsize, []
        # Read row by row: mapped into memory, most of the table would soon be resident.
        with (self.folder / WORDS).open("rb", buffering=0) as file:
            for token in (START, *tokens, END):
                file.seek(token * size)
                rows.append(file.read(size))
        table = np.frombuffer(b"".join(rows), ROW, len(rows))
        words = table["levels"] * table["scale"][:, None]
        states: Floats = self._session.run(None, {**self._plain, **adapter, "words": words[None]})[
            0
        ][0]
        return states

    @cached_property
    def _plain(self) -> dict[str, Floats]:
        """The adapter that changes nothing."""
        import numpy as np

        return {
            f"{name}.{side}": np.zeros(shape, np.float32)
            for name, (reads, writes) in LINEAR.items()
            for side, shape in (("down", (reads, 1)), ("up", (1, writes)))
        }

    def _fetch(self) -> None:
        log.info("Downloading the sentence encoder (%s).", DOWNLOAD)
        with subprocess.Popen(
            [sys.executable, "-m", "bot.model.compact", self.folder.absolute()],
            cwd=Path(__file__).parents[2],  # The person's own folder may hold another `bot`.
            stdin=subprocess.PIPE,  # It closes when this process ends, which ends that one.
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as building:
            assert building.stdin and building.stdout
            with building.stdin:
                printed = building.stdout.read().decode(errors="replace")
        log.debug("%s", printed)
        if not self.cached:
            causes = re.findall(r"(?m)^[\w.]*?(\w+(?:Error|Exception|Timeout)\b.{0,160})", printed)
            raise LoadError(
                f"I couldn't download the sentence encoder ({REPOSITORY}, {DOWNLOAD}) to "
                f"{self.folder}. Check the connection to huggingface.co and the free disk space."
                + "".join(f" The cause: {cause}" for cause in causes[:1])
            )

    def _open(self) -> None:
        import onnxruntime
        from sentencepiece import SentencePieceProcessor

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        try:
            self._splitter = SentencePieceProcessor(str(self.folder / PIECES))
            self._session = onnxruntime.InferenceSession(
                str(self.folder / GRAPH), options, providers=["CPUExecutionProvider"]
            )
            self.states([len(self._splitter)], {})  # The last row: is the table whole?
        except Exception as error:  # both libraries raise straight from Exception
            raise LoadError(
                f"The sentence encoder is damaged. Delete {self.folder} to have it fetched again."
            ) from error
