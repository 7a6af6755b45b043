"""Fits an adapter and its head to messages made from the examples."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bot.routing.tagger import WEIGHTS
from bot.routing.train.batches import NONE, Batch
from bot.routing.train.examples import Examples
from bot.routing.train.network import Network

_RATE, _HEAD_RATE = 1.5e-3, 5e-3
_RESUMED_PACE = 0.35
_SMOOTHING = 0.02
_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
TOKENS_IN_A_BATCH = {"cpu": 450, "cuda": 2000}[_DEVICE]


def _mean_loss(scores: Tensor, labels: Tensor) -> Tensor:
    total = functional.cross_entropy(scores, labels, ignore_index=NONE, reduction="sum")
    return total / (labels != NONE).sum().clamp(min=1)


def _loss(network: Network, batch: Batch) -> Tensor:
    tokens, words, labels, right = map(torch.tensor, vars(batch).values())
    pooling = (words[:, None] == torch.arange(labels.shape[1])[:, None]).float()
    scores = network(tokens, tokens != NONE, functional.normalize(pooling, p=1, dim=2))
    piece, starts, kind, field = labels.flatten(0, 1).unbind(1)
    opens, by_kind, by_field = scores.flatten(0, 1).tensor_split([1, 1 + right.shape[1]], dim=1)
    in_piece = (piece == torch.arange(len(right))[:, None]).float()
    averaging = functional.normalize(in_piece, p=1, dim=1)
    chances = (averaging @ by_kind).log_softmax(dim=1)
    naming = -chances.masked_fill(~right, -torch.inf).logsumexp(dim=1).mean()
    # Each word's own kind shows where one request gives way to the next.
    each_word = functional.cross_entropy(by_kind, kind, ignore_index=NONE)
    marking, marked = _mean_loss(by_field, field), (field != NONE).float()
    cutting = functional.binary_cross_entropy_with_logits(
        opens[:, 0], starts.float(), marked / marked.sum().clamp(min=1), reduction="sum"
    )
    return naming - _SMOOTHING * chances.mean() + 0.3 * each_word + 3 * marking + 8 * cutting


def _fit(network: Network, pace: float, batches: Sequence[Batch]) -> None:
    groups = [list(network.adapter.values()), list(network.head.parameters())]
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [pace * _RATE, pace * _HEAD_RATE],
        len(batches),
        pct_start=0.06,
        anneal_strategy="linear",
    )
    recent = 0.0
    for step, batch in enumerate(batches, 1):
        cost = _loss(network, batch)
        optimiser.zero_grad()
        cost.backward()
        torch.nn.utils.clip_grad_norm_([each for group in groups for each in group], 1.0)
        optimiser.step()
        schedule.step()
        recent += cost.item() / 100
        if step % 100 == 0:
            click.echo(f"Step {step:,} of {len(batches):,}: loss {recent:.3f}")
            recent = 0.0


def _outputs(stored: Mapping[str, Any]) -> list[str]:
    groups = ("kinds", "fields")
    return ["opens", *(f"{group} {name}" for group in groups for name in stored[group])]


def _resume(learnt: dict[str, Tensor], examples: Examples) -> None:
    """A kind or field that is new keeps its random start."""
    with (
        np.load(examples.weights if examples.weights.exists() else WEIGHTS) as stored,
        torch.no_grad(),
    ):
        old, new = _outputs(stored), _outputs(examples.stored())
        here, there = ([names.index(n) for n in new if n in old] for names in (new, old))
        for name, values in learnt.items():
            known = torch.tensor(stored[name], dtype=values.dtype)
            if name in ("head", "bias"):
                values[..., here] = known[..., there]
            else:
                values.copy_(known)


def train(folder: Path, examples: Examples, batches: Sequence[Batch], resume: bool) -> None:
    torch.manual_seed(0)
    torch.set_default_device(_DEVICE)
    network = Network(folder, len(_outputs(examples.stored())))
    learnt = {**network.adapter, "head": network.head.weight.T, "bias": network.head.bias}
    if resume:
        _resume(learnt, examples)
    _fit(network, _RESUMED_PACE if resume else 1, batches)
    arrays: dict[str, Any] = {n: each.detach().half().cpu().numpy() for n, each in learnt.items()}
    arrays |= examples.stored()
    np.savez(examples.weights, **arrays)
    click.echo(f"Wrote {examples.weights.name}, {examples.weights.stat().st_size:,} bytes.")
