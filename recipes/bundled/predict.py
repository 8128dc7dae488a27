"""Runs the network without training it: dev scores, and emissions for unlabelled text."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from .corpora import Sentence, Span
from .crf import Crf
from .features import Featuriser
from .labels import read_spans
from .network import Head, Network

BATCH_CHARACTERS = 2000


def equal_length_batches(texts: list[str], characters: int = BATCH_CHARACTERS) -> list[list[int]]:
    """Indices of texts. Equal lengths need no padding, which keeps PyTorch on its fast path."""
    by_length = defaultdict(list)
    for index, text in enumerate(texts):
        by_length[len(text)].append(index)
    batches = []
    for length, indices in by_length.items():
        size = max(1, characters // length)
        batches += [indices[at : at + size] for at in range(0, len(indices), size)]
    return batches


def in_batches(emit: Callable[[list[str]], Tensor], sentences: list[Sentence]) -> list[Tensor]:
    """Each sentence's emissions [time, tags], from a function that gives a batch's [time, batch, tags]."""
    texts, by_index = [sentence.text for sentence in sentences], dict[int, Tensor]()
    with torch.no_grad():
        for batch in equal_length_batches(texts):
            by_index |= zip(batch, emit([texts[index] for index in batch]).unbind(1), strict=True)
    return [by_index[index] for index in range(len(texts))]


def emissions_of(
    network: Network, featurise: Featuriser, sentences: list[Sentence], head: Head | None = None
) -> list[Tensor]:
    """For the entity tags, unless another head is given."""
    network.eval()
    return in_batches(lambda texts: (head or network.ner).dense(network(featurise(texts))), sentences)


class Score(NamedTuple):
    f1: float
    recall: float


def score(crf: Crf, emissions: list[Tensor], gold: list[tuple[str, list[Span]]]) -> Score:
    right = found = 0
    for batch in equal_length_batches([text for text, _ in gold]):
        paths = crf.decode(torch.stack([emissions[index] for index in batch], 1))
        for index, tags in zip(batch, paths, strict=True):
            spans = set(read_spans(tags))
            right += len(spans.intersection(gold[index][1]))
            found += len(spans)
    expected = sum(len(spans) for _, spans in gold)
    return Score(2 * right / (found + expected), right / expected)
