"""Downloads the sentence encoder and keeps a form of it that is a quarter of the size.

It runs as a process of its own, `python -m bot.model.compact FOLDER`, because the bot would
never get back the memory that this takes. It gives up when its standard input closes.
"""

import os
import shutil
import signal
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from filelock import FileLock
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from safetensors import safe_open

from bot.model.encoder import (
    DIMENSIONS,
    GRAPH,
    HEADS,
    LAYERS,
    LINEAR,
    PIECES,
    REPOSITORY,
    ROW,
    WORDS,
)

_ROWS_AT_ONCE = 10_000
_FILES = (PIECES, WORDS, GRAPH)
_FORMER_ENCODER = "all-MiniLM-L6-v2"


class _Graph:
    """BERT from word vectors to states. Beside each linear map runs a low-rank one whose two
    matrices are inputs, so one copy of the weights serves with an adapter and without."""

    def __init__(self, weights: Any) -> None:
        self._tensor = weights.get_tensor
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def model(self) -> onnx.ModelProto:
        places = self._tensor("embeddings.position_embeddings.weight")
        places = places + self._tensor("embeddings.token_type_embeddings.weight")[0]
        length = self._node("Shape", "words", start=1, end=2)
        places = self._node("Slice", self._constant(places, "places"), np.array([0]), length)
        states = self._normalised("words", places, "embeddings")
        for layer in range(LAYERS):
            states = self._layer(states, f"encoder.layer.{layer}")
        sides = [f"{name}.{side}" for name in LINEAR for side in ("down", "up")]
        inputs = [_floats("words", 3), *(_floats(name, 2) for name in sides)]
        graph = helper.make_graph(
            self._nodes, "encoder", inputs, [_floats(states, 3)], self._constants
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def _layer(self, states: str, at: str) -> str:
        parts = [f"{at}.attention.self.{part}" for part in ("query", "key", "value")]
        packed = self._linear(states, f"{at}.attention.self", *parts)
        thirds = [self._node("Slice", packed, *_third(n)) for n in range(3)]
        mixed = self._node("MultiHeadAttention", *thirds, domain="com.microsoft", num_heads=HEADS)
        mixed = self._linear(mixed, f"{at}.attention.output.dense")
        states = self._normalised(states, mixed, f"{at}.attention.output")
        wide = self._linear(states, f"{at}.intermediate.dense")
        wide = self._node("Gelu", wide, domain="com.microsoft")
        return self._normalised(states, self._linear(wide, f"{at}.output.dense"), f"{at}.output")

    def _linear(self, states: str, name: str, *parts: str) -> str:
        weight, bias = (
            np.concatenate([self._tensor(f"{part}.{what}") for part in parts or [name]])
            for what in ("weight", "bias")
        )
        levels, scales = _quantised(weight)
        # Unsigned: with signed weights, processors without VNNI overflow their partial sums.
        product = self._node(
            "DynamicQuantizeMatMul",
            states,
            self._constant((levels.T + 128).astype(np.uint8), f"{name}.levels"),
            self._constant(scales, f"{name}.scales"),
            np.full(len(scales), 128, np.uint8),
            self._constant(bias, f"{name}.bias"),
            domain="com.microsoft",
        )
        adapted = self._node("MatMul", self._node("MatMul", states, f"{name}.down"), f"{name}.up")
        return self._node("Add", product, adapted)

    def _normalised(self, states: str, change: str, at: str) -> str:
        names = (f"{at}.LayerNorm.{what}" for what in ("weight", "bias"))
        gain, bias = (self._constant(self._tensor(name), name) for name in names)
        total = self._node("Add", states, change)
        return self._node("LayerNormalization", total, gain, bias, epsilon=1e-12)

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        output = f"n{len(self._nodes)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: NDArray[Any], name: str = "") -> str:
        """Training reads the named ones back."""
        self._constants.append(numpy_helper.from_array(values, name or f"c{len(self._constants)}"))
        return self._constants[-1].name


def _floats(name: str, axes: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None] * axes)


def _third(n: int) -> list[NDArray[np.int64]]:
    return [np.array([value]) for value in (n * DIMENSIONS, (n + 1) * DIMENSIONS, 2)]


def _quantised(values: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Whole numbers up to 127 either way, and a scale for each run along the last axis."""
    scales = np.abs(values).max(axis=-1).clip(1e-8) / 127
    return (values / scales[..., None]).round(), scales


def _write_words(weights: Any, path: Path) -> None:
    table = weights.get_slice("embeddings.word_embeddings.weight")
    count = table.get_shape()[0]
    with path.open("wb") as file:
        for start in range(0, count, _ROWS_AT_ONCE):
            levels, scales = _quantised(table[start : min(start + _ROWS_AT_ONCE, count)])
            rows = np.empty(len(levels), ROW)
            rows["levels"], rows["scale"] = levels, scales
            rows.tofile(file)


def _make(scratch: Path) -> None:
    hf_hub_download(REPOSITORY, PIECES, local_dir=scratch)
    with safe_open(hf_hub_download(REPOSITORY, "model.safetensors", local_dir=scratch), "np") as w:
        _write_words(w, scratch / WORDS)
        onnx.save(_Graph(w).model(), scratch / GRAPH)


def build(folder: Path) -> None:
    """Only whole files reach the folder, and one process at a time makes them."""
    scratch = folder / "partial"
    lock = FileLock(folder.with_name("encoder.lock"), thread_local=False)

    def tidy() -> None:
        if lock.is_locked:
            shutil.rmtree(scratch, ignore_errors=True)

    def give_up(*_: object) -> None:
        tidy()
        os._exit(1)  # A download in native code would not notice an exception.

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        give_up()

    signal.signal(signal.SIGTERM, give_up)
    threading.Thread(target=watch, daemon=True).start()
    with lock:
        if all((folder / name).is_file() for name in _FILES):
            return
        tidy()  # after a power cut
        try:
            _make(scratch)
            for name in _FILES:
                (scratch / name).replace(folder / name)
        finally:
            tidy()
    shutil.rmtree(folder.with_name(_FORMER_ENCODER), ignore_errors=True)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
