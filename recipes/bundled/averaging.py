"""The mean of several models along one run, which generalises better than any of them."""

from dataclasses import replace

import torch
from torch import Tensor

from .model_file import SavedModel

CHARACTERS, BIGRAMS = "inputs.0.embedding", "inputs.1.embedding"


def _extended(name: str, weight: Tensor, rows: int) -> Tensor:
    """To an earlier model, a later bigram is the unknown one, and a later group of words is nothing."""
    filler = weight[0] if name == BIGRAMS else torch.zeros_like(weight[0])
    return torch.cat([weight, filler.expand(rows - len(weight), *filler.shape)])


def average(models: list[SavedModel]) -> SavedModel:
    """The last model's tables extend those of the others."""
    last = models[-1]
    weights = {
        name: torch.stack([_extended(name, model.weights[name], len(weight)) for model in models]).mean(0)
        for name, weight in last.weights.items()
        if weight.is_floating_point()
    }
    tables = replace(last.tables, character_vectors=weights[CHARACTERS], bigram_vectors=weights[BIGRAMS])
    return SavedModel(tables, last.tags, weights)
