"""Fits the adapter and its head to messages made from the examples."""

import random
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import click
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bot.model.encoder import END, START, Encoder
from bot.routing.tagger import WEIGHTS, word_tokens
from bot.routing.train.examples import BY_ROUTE, Examples, Piece, fingerprint, kinds_of
from bot.routing.train.network import Network

_TOKENS_IN_A_BATCH = 450
_SORTED_AT_ONCE = 2000
_RATE, _HEAD_RATE = 1.5e-3, 5e-3
_RESUMED_PACE = 0.35
_SMOOTHING = 0.02
_NO_WORD = -100

Row = tuple[list[Piece], list[list[int]]]
"""A message, and the tokens of each of its words."""


def _length(row: Row) -> int:
    return 2 + sum(map(len, row[1]))


def _batches(rows: list[Row], chance: random.Random) -> Iterator[list[Row]]:
    """Messages of like length go together, since padding costs as much as words."""
    for start in range(0, len(rows), _SORTED_AT_ONCE):
        batches: list[list[Row]] = [[]]
        for row in sorted(rows[start : start + _SORTED_AT_ONCE], key=_length):
            if len(batches[-1]) * _length(row) > _TOKENS_IN_A_BATCH:
                batches.append([])
            batches[-1].append(row)
        yield from chance.sample(batches, len(batches))


def _inputs(batch: list[Row]) -> tuple[Tensor, Tensor, Tensor]:
    longest, most_words = max(map(_length, batch)), max(len(words) for _, words in batch)
    tokens = np.full((len(batch), longest), -1)
    pooling = np.zeros((len(batch), most_words, longest), np.float32)
    for row, (_, words) in enumerate(batch):
        flat = [START]
        for at, word in enumerate(words):
            pooling[row, at, len(flat) : len(flat) + len(word)] = 1 / len(word)
            flat += word
        tokens[row, : len(flat) + 1] = [*flat, END]
    return torch.tensor(tokens), torch.tensor(tokens >= 0), torch.tensor(pooling)


def _loss(scores: Tensor, batch: list[Row], kinds: list[str], fields: list[str]) -> Tensor:
    opens, by_kind, by_field = scores.split([1, len(kinds), len(fields)], dim=2)
    marks, starts = np.full(opens.shape[:2], _NO_WORD), np.zeros(opens.shape[:2], np.float32)
    owners, stretches, right = np.zeros_like(marks), [], []
    for row, (pieces, _) in enumerate(batch):
        at = 0
        for piece in pieces:
            words = slice(at, at + len(piece.words))
            starts[row, at] = at > 0
            if piece.kind not in BY_ROUTE:
                marks[row, words] = [fields.index(field) for _, field in piece.words]
                owners[row, words] = kinds.index(piece.kind)
            stretches.append(by_kind[row, words].mean(dim=0))
            right.append([kind in kinds_of(piece.kind) for kind in kinds])
            at = words.stop
    chances, marked = torch.stack(stretches).log_softmax(dim=1), torch.tensor(marks != _NO_WORD)
    naming = -chances.masked_fill(~torch.tensor(right), -torch.inf).logsumexp(dim=1).mean()
    # Each word's own kind shows where one request gives way to the next.
    each_word = functional.cross_entropy(by_kind[marked], torch.tensor(owners)[marked])
    marking = functional.cross_entropy(by_field[marked], torch.tensor(marks)[marked])
    cutting = functional.binary_cross_entropy_with_logits(
        opens[marked][:, 0], torch.tensor(starts)[marked]
    )
    return naming - _SMOOTHING * chances.mean() + 0.3 * each_word + 3 * marking + 8 * cutting


def _fit(
    network: Network, pace: float, batches: list[list[Row]], loss: Callable[..., Tensor]
) -> None:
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
        cost = loss(network(*_inputs(batch)), batch)
        optimiser.zero_grad()
        cost.backward()
        torch.nn.utils.clip_grad_norm_([each for group in groups for each in group], 1.0)
        optimiser.step()
        schedule.step()
        recent += cost.item() / 100
        if step % 100 == 0:
            click.echo(f"Step {step:,} of {len(batches):,}: loss {recent:.3f}")
            recent = 0.0


def _resume(learnt: dict[str, Tensor], kinds: list[str], fields: list[str]) -> None:
    with np.load(WEIGHTS) as stored, torch.no_grad():
        if (stored["kinds"].tolist(), stored["fields"].tolist()) != (kinds, fields):
            raise click.ClickException("A kind or a field is new, so train without --resume.")
        for name, values in learnt.items():
            values.copy_(torch.tensor(stored[name]))


def train(encoder: Encoder, messages: int, resume: bool) -> None:
    chance, stamp = random.Random(int(resume)), fingerprint()
    torch.manual_seed(0)
    examples, tokens_of = Examples(chance), cache(encoder.tokens)
    kinds = [kind for kind in examples.kinds if kind not in BY_ROUTE]
    rows = [
        (pieces, [word_tokens(word, tokens_of) for piece in pieces for word, _ in piece.words])
        for pieces in examples.messages(messages)
    ]
    network = Network(encoder.folder, 1 + len(kinds) + len(examples.fields))
    learnt = {**network.adapter, "head": network.head.weight.T, "bias": network.head.bias}
    if resume:
        _resume(learnt, kinds, examples.fields)
    _fit(
        network,
        _RESUMED_PACE if resume else 1,
        list(_batches(rows, chance)),
        lambda scores, batch: _loss(scores, batch, kinds, examples.fields),
    )
    arrays: dict[str, Any] = {
        name: values.detach().half().numpy() for name, values in learnt.items()
    }
    np.savez(WEIGHTS, kinds=kinds, fields=examples.fields, fingerprint=stamp, **arrays)
    click.echo(f"Trained on {len(rows):,} messages; wrote {WEIGHTS.stat().st_size:,} bytes.")
