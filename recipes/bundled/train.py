"""The training loop. Each epoch is seeded and saved, so a stopped run can resume."""

import logging
import random
from collections.abc import Callable
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .corpora import ENTITY_CORPORA
from .features import Featuriser
from .labels import Example
from .network import Network
from .predict import BATCH_CHARACTERS, equal_length_batches

WARM_UP_EPOCHS = 0.1


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float  # at its peak, from which it falls to 0
    word_weight: float = 0  # of the loss on words and parts of speech
    decay: float = 0.05


def _loss(network: Network, states: Tensor, batch: list[Example], word_weight: float) -> Tensor:
    ner, words = network.ner, network.words
    loss = torch.zeros(())
    shipped = {row: e.shipped for row, e in enumerate(batch) if e.shipped is not None}
    own = {row: e.own for row, e in enumerate(batch) if e.own is not None}
    if shipped or own:
        emissions = ner.dense(states)  # [time, batch, tags]
        corrections = network.corrections[[ENTITY_CORPORA.index(batch[row].corpus) for row in own]]
        corrected = torch.einsum("tbs,bsk->tbk", states[:, list(own)], corrections)
        both = torch.cat([emissions[:, list(shipped)], emissions[:, list(own)] + corrected], 1)
        loss = loss + ner.crf.surrogate_loss(both, np.stack([*shipped.values(), *own.values()], 1))
    if tags := {row: e.words for row, e in enumerate(batch) if e.words is not None}:
        allowed = np.eye(len(words.crf.tags), dtype=np.bool_)[np.stack(list(tags.values()), 1)]
        emissions = words.dense(states[:, list(tags)])
        loss = loss + word_weight * words.crf.surrogate_loss(emissions, allowed)
    return loss / BATCH_CHARACTERS


def train(
    network: Network,
    featurise: Featuriser,
    examples_for: Callable[[int, random.Random], list[Example]],
    report: Callable[[], str],
    checkpoint: Path,
    schedule: Schedule,
    seed: int,
) -> None:
    epochs, rate, word_weight, decay = astuple(schedule)
    sparse = [network.characters.free, network.bigrams.free]
    dense = [p for p in network.parameters() if all(p is not table for table in sparse)]
    optimisers = [
        torch.optim.AdamW(dense, betas=(0.9, 0.98), weight_decay=decay, fused=True),
        torch.optim.SparseAdam(sparse, betas=(0.5, 0.98), eps=1e-6),
    ]
    parts, done = [network, *optimisers], 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    for epoch in range(done, epochs):
        rng = random.Random(f"{seed} {epoch}")
        noise = np.random.default_rng(rng.getrandbits(32))
        torch.manual_seed(rng.getrandbits(32))
        examples = examples_for(epoch, rng)
        rng.shuffle(examples)
        batches = equal_length_batches([example.text for example in examples])
        rng.shuffle(batches)
        network.train()
        for step, indices in enumerate(batches):
            batch = [examples[index] for index in indices]
            states = network(featurise([example.text for example in batch], noise))
            _loss(network, states, batch, word_weight).backward()
            if not torch.nn.utils.clip_grad_norm_(dense, 0.25).isfinite():
                network.zero_grad()  # a variation left some partial labels with no legal path
                continue
            elapsed = epoch + step / len(batches)
            for optimiser in optimisers:
                scale = min(elapsed / WARM_UP_EPOCHS, 1 - elapsed / epochs)
                optimiser.param_groups[0]["lr"] = rate * scale
                optimiser.step()
                optimiser.zero_grad()
        torch.save((epoch + 1, [part.state_dict() for part in parts]), checkpoint.with_suffix(".new"))
        checkpoint.with_suffix(".new").replace(checkpoint)
        logging.info("%s, epoch %d of %d: %s", checkpoint.stem, epoch + 1, epochs, report())
