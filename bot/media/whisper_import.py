"""Convert OpenAI's Whisper weights to CTranslate2's format, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Weights = dict[str, NDArray[np.float32]]
_COPIED = ("tokenizer.json", "preprocessor_config.json")
SOURCES = ("config.json", "generation_config.json", *_COPIED, "model.safetensors")


def convert(source: Path, target: Path) -> None:
    """Write the model in the Transformers folder `source` to the existing folder `target`."""
    shape = json.loads((source / "config.json").read_bytes())
    decoding = json.loads((source / "generation_config.json").read_bytes())
    weights = {
        name.removeprefix("model."): array.astype(np.float32, copy=False)
        for name, array in load_file(source / "model.safetensors").items()
    }
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    _fill_stack(spec.encoder, weights, "encoder")
    _fill_stack(spec.decoder, weights, "decoder")
    _fill_linear(spec.encoder.conv1, weights, "encoder.conv1")
    _fill_linear(spec.encoder.conv2, weights, "encoder.conv2")
    # Whisper reads tokens in and scores them out with the same matrix.
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    # Older tokenizers leave out the timestamp tokens, which come last.
    tokens = [tokenizer.id_to_token(n) for n in range(tokenizer.get_vocab_size())]
    tokens += [f"<|{n / 50:.2f}|>" for n in range(shape["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = decoding["suppress_tokens"]
    spec.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    spec.config.alignment_heads = decoding.get("alignment_heads", [])
    spec.config.lang_ids = sorted(decoding.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in _COPIED:
        shutil.copyfile(source / name, target / name)


def _fill_stack(stack: Any, weights: Weights, name: str) -> None:
    stack.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    _fill_norm(stack.layer_norm, weights, f"{name}.layer_norm")
    for index, layer in enumerate(stack.layer):
        at = f"{name}.layers.{index}"
        _fill_attention(layer.self_attention, weights, f"{at}.self_attn", ["qkv"])
        if name == "decoder":
            _fill_attention(layer.attention, weights, f"{at}.encoder_attn", ["q", "kv"])
        _fill_norm(layer.ffn.layer_norm, weights, f"{at}.final_layer_norm")
        _fill_linear(layer.ffn.linear_0, weights, f"{at}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{at}.fc2")


def _fill_attention(attention: Any, weights: Weights, name: str, fused: list[str]) -> None:
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")
    for linear, parts in zip(attention.linear, [*fused, ["out"]], strict=True):
        _fill_linear(linear, weights, *(f"{name}.{part}_proj" for part in parts))


def _fill_linear(linear: Any, weights: Weights, *names: str) -> None:
    """Stack the named layers into one. Key projections have no bias, which is a bias of zero."""
    matrices = [weights[f"{name}.weight"] for name in names]
    zeros = np.zeros(len(matrices[0]), np.float32)
    linear.weight = np.concatenate(matrices)
    linear.bias = np.concatenate([weights.get(f"{name}.bias", zeros) for name in names])


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
