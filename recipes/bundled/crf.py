"""A CRF that learns from partial labels, a mask of the tags allowed at each position, and from soft ones."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from .labels import Mask

Floats = NDArray[np.float64]


def _may_follow(before: str, after: str) -> bool:
    if before[0] in "BIM":
        return after[0] in "IME" and after[2:] == before[2:]
    return after[0] in "BSO"


def _forward_backward(potentials: Floats, steps: Floats) -> tuple[Floats, Floats]:
    """Marginals [time, batch, tags] and expected step counts [from, to], from exp(scores)."""
    alpha, beta = np.empty_like(potentials), np.ones_like(potentials)
    onward = potentials.copy()  # potential · β, over the scale of α
    for t in range(len(potentials)):
        alpha[t] = potentials[t] * (alpha[t - 1] @ steps if t else 1)
        scale = alpha[t].sum(1, keepdims=True)
        alpha[t] /= scale
        onward[t] /= scale
    for t in range(len(potentials) - 1, 0, -1):
        onward[t] *= beta[t]
        beta[t - 1] = onward[t] @ steps.T
    tags = len(steps)
    return alpha * beta, steps * (alpha[:-1].reshape(-1, tags).T @ onward[1:].reshape(-1, tags))


class Crf(nn.Module):
    def __init__(self, tags: list[str]) -> None:
        super().__init__()
        self.tags = tags
        # The last row and column stand for the sentence's edges, which behave as O does.
        self.legal = torch.tensor([[_may_follow(a, b) for b in [*tags, "O"]] for a in [*tags, "O"]])
        self.weights = nn.Parameter(torch.zeros(self.legal.shape))

    def scores(self) -> tuple[Tensor, Tensor, Tensor]:
        """Transitions [from, to], start [tags] and end [tags]; −∞ where illegal."""
        scores = self.weights.masked_fill(~self.legal, -torch.inf)
        return scores[:-1, :-1], scores[-1, :-1], scores[:-1, -1]

    def load_scores(self, transitions: Tensor, start: Tensor, end: Tensor) -> None:
        weights = self.weights.data
        weights[:-1, :-1], weights[-1, :-1], weights[:-1, -1] = transitions, start, end
        weights.masked_fill_(~self.legal, 0)

    def _exponentiate(self, emissions: Tensor) -> tuple[Floats, Floats]:
        transitions, start, end = (scores.detach().double() for scores in self.scores())
        scores = emissions.detach().double()
        scores[0] += start
        scores[-1] += end
        return (scores - scores.amax(2, keepdim=True)).exp().numpy(), transitions.exp().numpy()

    def marginals(self, emissions: Tensor) -> Floats:  # both [time, batch, tags]
        return _forward_backward(*self._exponentiate(emissions))[0]

    def surrogate_loss(self, emissions: Tensor, masks: Sequence[Mask]) -> Tensor:
        """Has the gradient of −log P(any allowed path), without autograd's loop over time.

        For soft labels, it has that of the divergence from the paths that they give under these transitions.
        """
        potentials, steps = self._exponentiate(emissions)
        is_soft = np.array([mask.dtype != np.bool_ for mask in masks])[:, None]  # [batch, 1]
        given = np.where(is_soft, self._exponentiate(torch.zeros_like(emissions))[0], potentials)
        free = _forward_backward(potentials, steps)
        bound = _forward_backward(given * np.stack(masks, 1), steps)
        by_tag, by_step = (torch.from_numpy(a - b).float() for a, b in zip(free, bound, strict=True))
        return (
            (by_tag * emissions).sum()
            + (by_step * self.weights[:-1, :-1]).sum()
            + (by_tag[0] * self.weights[-1, :-1]).sum()
            + (by_tag[-1] * self.weights[:-1, -1]).sum()
        )

    def decode(self, emissions: Tensor) -> list[list[str]]:  # [time, batch, tags] → [batch][time]
        transitions, start, end = self.scores()
        best, pointers = start + emissions[0], []
        for emission in emissions[1:]:
            best, pointer = (best[:, :, None] + transitions).max(1)
            best = best + emission
            pointers.append(pointer)
        path = [(best + end).argmax(1, keepdim=True)]
        for pointer in reversed(pointers):
            path.append(pointer.gather(1, path[-1]))
        return [[self.tags[tag] for tag in row] for row in torch.cat(path[::-1], 1).tolist()]
