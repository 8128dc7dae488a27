"""The training loop. Each epoch is seeded and saved, so a stopped run can resume."""

import logging
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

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
    dropout: float = 0.25


@dataclass(frozen=True)
class Learner:
    module: nn.Module
    loss: Callable[[list[Example], np.random.Generator], Tensor]  # of a batch, with noise for its inputs
    batch_characters: int
    sparse: tuple[nn.Parameter, ...] = ()  # tables, of which a step changes only the rows that it read


def student(network: Network, featurise: Featuriser, schedule: Schedule) -> Learner:
    network.dropout = schedule.dropout

    def loss(batch: list[Example], noise: np.random.Generator) -> Tensor:
        return _loss(network, network(featurise([e.text for e in batch], noise)), batch, schedule.word_weight)

    return Learner(network, loss, BATCH_CHARACTERS, (network.characters.free, network.bigrams.free))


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
        loss = loss + ner.crf.surrogate_loss(both, [*shipped.values(), *own.values()])
    if tags := {row: e.words for row, e in enumerate(batch) if e.words is not None}:
        one_hot = np.eye(len(words.crf.tags), dtype=np.bool_)
        emissions = words.dense(states[:, list(tags)])
        loss = loss + word_weight * words.crf.surrogate_loss(
            emissions, [one_hot[ids] for ids in tags.values()]
        )
    return loss


def train(
    learner: Learner,
    examples_for: Callable[[int, random.Random], list[Example]],
    report: Callable[[], str],
    checkpoint: Path,
    schedule: Schedule,
    seed: int,
) -> None:
    module, sparse, epochs, rate = learner.module, learner.sparse, schedule.epochs, schedule.rate
    dense = [p for p in module.parameters() if all(p is not table for table in sparse)]
    optimisers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(dense, betas=(0.9, 0.98), weight_decay=schedule.decay, fused=True)
    ]
    if sparse:
        optimisers.append(torch.optim.SparseAdam(sparse, betas=(0.5, 0.98), eps=1e-6))
    parts: list[nn.Module | torch.optim.Optimizer] = [module, *optimisers]
    done = 0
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
        batches = equal_length_batches([example.text for example in examples], learner.batch_characters)
        rng.shuffle(batches)
        module.train()
        for step, indices in enumerate(batches):
            batch = [examples[index] for index in indices]
            (learner.loss(batch, noise) / learner.batch_characters).backward()
            if not torch.nn.utils.clip_grad_norm_(dense, 0.25).isfinite():
                module.zero_grad()  # a variation left some partial labels with no legal path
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
