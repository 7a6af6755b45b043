"""The compact encoder in torch, with the adapter and head that training changes."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from bot.model.encoder import DIMENSIONS, GRAPH, HEADS, LAYERS, LINEAR, ROW, WORDS

_RANK = 32
_PLAIN_LAYERS = 3  # the lowest, which know words rather than requests
_WORD_DROPOUT = 0.03


class Network(nn.Module):
    def __init__(self, folder: Path, outputs: int) -> None:
        super().__init__()
        graph = onnx.load(folder / GRAPH).graph
        self._fixed = {c.name: torch.tensor(numpy_helper.to_array(c)) for c in graph.initializer}
        words = np.fromfile(folder / WORDS, ROW)
        self._levels, self._scales = (torch.tensor(words[n].copy()) for n in ("levels", "scale"))
        self.adapter: dict[str, nn.Parameter] = {}
        for name, (reads, writes) in LINEAR.items():
            levels = self._fixed[f"{name}.levels"].float() - 128
            self._fixed[name] = (levels * self._fixed[f"{name}.scales"]).T.contiguous()
            if int(name.split(".")[2]) >= _PLAIN_LAYERS:
                self.adapter[f"{name}.down"] = nn.Parameter(torch.randn(reads, _RANK) / reads**0.5)
                self.adapter[f"{name}.up"] = nn.Parameter(torch.zeros(_RANK, writes))
        self.head = nn.Linear(DIMENSIONS, outputs)

    def forward(self, tokens: Tensor, present: Tensor, pooling: Tensor) -> Tensor:
        """Scores for each word. `pooling` says which tokens make up each word."""
        words = self._levels[tokens] * self._scales[tokens][..., None]
        # Blanking a word now and then teaches the tagger to go by its neighbours.
        words *= (torch.rand(tokens.shape) > _WORD_DROPOUT)[..., None]
        states = self._normalised(words + self._fixed["places"][: tokens.shape[1]], "embeddings")
        for layer in range(LAYERS):
            states = self._layer(states, present[:, None, None], f"encoder.layer.{layer}")
        scores: Tensor = self.head(functional.dropout(pooling @ states, 0.1))
        return scores

    def _layer(self, states: Tensor, present: Tensor, at: str) -> Tensor:
        packed = self._linear(states, f"{at}.attention.self").view(*states.shape[:2], 3, HEADS, -1)
        query, key, value = packed.permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(query, key, value, present)
        mixed = self._linear(mixed.transpose(1, 2).flatten(2), f"{at}.attention.output.dense")
        states = self._normalised(states + mixed, f"{at}.attention.output")
        wide = functional.gelu(self._linear(states, f"{at}.intermediate.dense"))
        return self._normalised(states + self._linear(wide, f"{at}.output.dense"), f"{at}.output")

    def _linear(self, states: Tensor, name: str) -> Tensor:
        plain = functional.linear(states, self._fixed[name], self._fixed[f"{name}.bias"])
        if f"{name}.down" not in self.adapter:
            return plain
        return plain + states @ self.adapter[f"{name}.down"] @ self.adapter[f"{name}.up"]

    def _normalised(self, states: Tensor, at: str) -> Tensor:
        gain, bias = (self._fixed[f"{at}.LayerNorm.{what}"] for what in ("weight", "bias"))
        return functional.layer_norm(states, (DIMENSIONS,), gain, bias, 1e-12)
