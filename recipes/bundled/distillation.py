"""The teacher reads the plain text that the student is least sure of, and their answers become examples."""

import random
from collections import defaultdict
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from .corpora import UNLABELLED, Sentence, read_everyday_text, read_reference_text
from .crf import Crf
from .labels import Example
from .predict import emissions_of, equal_length_batches
from .recipe import Recipe
from .self_training import predict, with_hints
from .teacher import Teacher

GENRE_SHARES = {
    "news": 0.18,
    "reference": 0.12,
    "old news": 0.13,
    "classics": 0.11,
    "social": 0.15,
    "reviews": 0.09,
    "finance": 0.08,
    "legal": 0.04,
    "fiction": 0.05,
    "chat": 0.03,
    "clinical": 0.02,
}
PARTS = 12  # each is saved, so that a stopped run can resume
LEAST_DOUBT = 0.01  # so that a name which the student is sure is none has its chance
TEACHER_SHARE = 0.6  # of the emissions; the rest are the student's own
NEGLIGIBLE = 0.003  # a tag this unlikely is ruled out, which tells the augmenter where no name is


def taught_examples(recipe: Recipe, stage: str, teacher: Teacher, characters: int) -> list[Example]:
    text, crf = _doubtful_text(recipe, stage, characters), recipe.network.ner.crf
    parts = [text[index::PARTS] for index in range(PARTS)]

    def read(index: int) -> list[Tensor]:  # each [time, tags]
        joined = recipe.cached(f"{stage}-read-{index}", lambda: torch.cat(teacher.emissions(parts[index])))
        return list(joined.split([len(sentence.text) for sentence in parts[index]]))

    sentences = [sentence for part in parts for sentence in part]
    taught = (scores for index in range(PARTS) for scores in read(index))
    own = emissions_of(recipe.network, recipe.featurise, sentences)
    blended = [mine.lerp(theirs, TEACHER_SHARE) for mine, theirs in zip(own, taught, strict=True)]
    return _soft_examples(crf, sentences, with_hints(predict(crf, sentences, blended), blended))


def _doubtful_text(recipe: Recipe, stage: str, characters: int) -> list[Sentence]:
    reference = recipe.cached("reference-text", lambda: read_reference_text(recipe.data))
    sentences = [
        *recipe.cached("everyday-text", lambda: read_everyday_text(recipe.data)),
        *(Sentence(s.text, UNLABELLED, genre="old news") for s in recipe.sentences if s.corpus == "pd1998"),
        *(replace(sentence, genre="reference") for sentence in reference),
    ]
    network, featurise = recipe.network, recipe.featurise
    doubts = recipe.cached(
        f"{stage}-doubts",
        lambda: _doubts_of(network.ner.crf, sentences, emissions_of(network, featurise, sentences)),
    )
    return _most_doubtful(sentences, doubts, characters, random.Random(f"{recipe.seed} {stage}"))


def _doubts_of(crf: Crf, sentences: list[Sentence], emissions: list[Tensor]) -> list[float]:
    """How many tags of each sentence the model expects to have wrong."""
    doubts = [0.0] * len(sentences)
    for batch in equal_length_batches([sentence.text for sentence in sentences]):
        marginals = crf.marginals(torch.stack([emissions[index] for index in batch], 1))
        for index, doubt in zip(batch, (1 - marginals.max(2)).sum(0), strict=True):
            doubts[index] = float(doubt)
    return doubts


def _most_doubtful(
    sentences: list[Sentence], doubts: list[float], characters: int, rng: random.Random
) -> list[Sentence]:
    """Each genre's share, drawn by their doubt, with no sentence twice."""
    by_genre: dict[str, dict[str, tuple[float, Sentence]]] = defaultdict(dict)
    for sentence, doubt in zip(sentences, doubts, strict=True):
        weight = (LEAST_DOUBT + min(doubt, 2)) / (10 + len(sentence.text))
        by_genre[sentence.genre][sentence.text] = (rng.expovariate(weight), sentence)
    drawn = []
    for genre, share in GENRE_SHARES.items():
        wanted = share * characters
        for _, sentence in sorted(by_genre[genre].values(), key=lambda pair: pair[0]):
            drawn.append(sentence)
            if (wanted := wanted - len(sentence.text)) <= 0:
                break
    return drawn


def _soft_examples(crf: Crf, sentences: list[Sentence], emissions: list[Tensor]) -> list[Example]:
    """Each asks for the whole distribution over paths that its emissions [time, tags] give."""
    predictions, examples = predict(crf, sentences, emissions), []
    for batch in equal_length_batches([sentence.text for sentence in sentences]):
        scores = torch.stack([emissions[index] for index in batch], 1)  # [time, batch, tags]
        weights = scores.softmax(2).numpy() * (crf.marginals(scores) > NEGLIGIBLE)
        for row, index in enumerate(batch):
            sentence, sure = sentences[index], predictions[index].example
            soft = np.ascontiguousarray(weights[:, row])
            examples.append(
                Example(sentence.text, UNLABELLED, sure.names if sure else (), soft, genre=sentence.genre)
            )
    return examples
