"""Runs the network without training it: dev scores, and emissions for unlabelled text."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from .corpora import Sentence, Span
from .features import Featuriser
from .labels import read_spans
from .network import Head, Network

Gold = list[tuple[str, list[Span]]]

BATCH_CHARACTERS = 2000


def equal_length_batches(texts: list[str]) -> list[list[int]]:
    """Indices of texts. Equal lengths need no padding, which keeps PyTorch on its fast path."""
    by_length = defaultdict(list)
    for index, text in enumerate(texts):
        by_length[len(text)].append(index)
    batches = []
    for length, indices in by_length.items():
        size = max(1, BATCH_CHARACTERS // length)
        batches += [indices[at : at + size] for at in range(0, len(indices), size)]
    return batches


def _emit(
    network: Network, head: Head, featurise: Featuriser, texts: list[str]
) -> Iterator[tuple[list[int], Tensor]]:
    network.eval()
    for batch in equal_length_batches(texts):
        with torch.no_grad():
            yield batch, head.dense(network(featurise([texts[index] for index in batch])))


class Score(NamedTuple):
    f1: float
    recall: float


def score(network: Network, head: Head, featurise: Featuriser, gold: Gold) -> Score:
    right = found = 0
    for batch, emissions in _emit(network, head, featurise, [text for text, _ in gold]):
        for index, tags in zip(batch, head.crf.decode(emissions), strict=True):
            spans = set(read_spans(tags))
            right += len(spans.intersection(gold[index][1]))
            found += len(spans)
    expected = sum(len(spans) for _, spans in gold)
    return Score(2 * right / (found + expected), right / expected)


def emissions_of(network: Network, featurise: Featuriser, sentences: list[Sentence]) -> list[Tensor]:
    """For the entity tags; each [time, tags]."""
    batches = _emit(network, network.ner, featurise, [sentence.text for sentence in sentences])
    by_index = {index: emissions[:, row] for batch, emissions in batches for row, index in enumerate(batch)}
    return [by_index[index] for index in range(len(sentences))]
