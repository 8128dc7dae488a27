"""Labels plain text with the model, corrected by how it reads each name elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .corpora import UNLABELLED, Sentence, Span
from .crf import Crf
from .labels import ENTITY_TAGS, Example, read_spans
from .predict import equal_length_batches

# On new text the model misses more names than it invents, so O needs more certainty than a name does.
SURE = np.array([0.98 if tag == "O" else 0.75 for tag in ENTITY_TAGS])
# Added to the emissions of a name's first and last tags.
DOCUMENT_HINT, GENRE_HINT = 2.0, 1.5
MIN_OCCURRENCES = 3  # for a genre to have a view of a name
USUALLY, RARELY = 0.6, 0.2


@dataclass(frozen=True)
class Prediction:
    sentence: Sentence
    spans: list[Span]
    example: Example | None  # none if the sure tags allow no legal path
    was_corrected: bool = False  # by hints

    def names(self, spans: Iterable[Span]) -> Iterator[tuple[str, str]]:
        return ((self.sentence.text[start:end], kind) for start, end, kind in spans if end - start > 1)


def predict(crf: Crf, sentences: list[Sentence], emissions: list[Tensor]) -> list[Prediction]:
    """Fixes the tags that the model is sure of, and leaves the rest open."""
    predictions = {}
    for batch in equal_length_batches([sentence.text for sentence in sentences]):
        scores = torch.stack([emissions[index] for index in batch], 1)  # [time, batch, tags]
        certain = crf.marginals(scores) > SURE
        allowed = certain | ~certain.any(2, keepdims=True)
        for row, (index, tags) in enumerate(zip(batch, crf.decode(scores), strict=True)):
            sentence, spans, mask = sentences[index], read_spans(tags), allowed[:, row].copy()
            names = tuple(span for span in spans if certain[span.start : span.end, row].any(1).all())
            is_legal = mask[range(len(tags)), [ENTITY_TAGS.index(tag) for tag in tags]].all()
            example = (
                Example(sentence.text, UNLABELLED, names, mask, genre=sentence.genre) if is_legal else None
            )
            predictions[index] = Prediction(sentence, spans, example)
    return [predictions[index] for index in range(len(sentences))]


class Votes:
    """How the sentences of one genre read each string that any of them takes for a name."""

    def __init__(self, predictions: list[Prediction]) -> None:
        self.tagged: dict[str, Counter[str]] = defaultdict(Counter)  # name → type → count
        self.sure_in_document: dict[tuple[int, str], str] = {}
        for prediction in predictions:
            for name, kind in prediction.names(prediction.spans):
                self.tagged[name][kind] += 1
            for name, kind in prediction.names(prediction.example.names if prediction.example else ()):
                self.sure_in_document[prediction.sentence.document, name] = kind
        self.prefixes = {name[:end] for name in self.tagged for end in range(2, len(name) + 1)}
        self.occurrences = Counter(name for prediction in predictions for _, name in self._find(prediction))

    def _find(self, prediction: Prediction) -> Iterator[tuple[int, str]]:
        """The known names in a sentence, except those inside a longer place or organisation."""
        text = prediction.sentence.text
        outer = [span for span in prediction.spans if span.type != "PER" or span.end - span.start > 3]
        for start in range(len(text) - 1):
            for end in range(start + 2, len(text) + 1):
                if (name := text[start:end]) not in self.prefixes:
                    break
                if name in self.tagged and not any(
                    s.start <= start and end <= s.end and s.end - s.start > len(name) for s in outer
                ):
                    yield start, name

    def hints(self, prediction: Prediction) -> Iterator[tuple[Span, float]]:
        for start, name in self._find(prediction):
            (kind, count), occurrences = self.tagged[name].most_common(1)[0], self.occurrences[name]
            span = Span(start, start + len(name), kind)
            if occurrences >= MIN_OCCURRENCES and self.tagged[name].total() <= RARELY * occurrences:
                yield span, -GENRE_HINT
                continue
            if occurrences >= MIN_OCCURRENCES and count >= USUALLY * occurrences:
                yield span, GENRE_HINT
            if own_kind := self.sure_in_document.get((prediction.sentence.document, name)):
                yield span._replace(type=own_kind), DOCUMENT_HINT


def with_hints(predictions: list[Prediction], emissions: list[Tensor]) -> list[Tensor]:  # each [time, tags]
    genres = {prediction.sentence.genre for prediction in predictions}
    votes = {genre: Votes([p for p in predictions if p.sentence.genre == genre]) for genre in genres}
    hinted = []
    for prediction, scores in zip(predictions, emissions, strict=True):
        bonus = np.zeros(scores.shape, np.float32)
        for (start, end, kind), hint in votes[prediction.sentence.genre].hints(prediction):
            bonus[start, ENTITY_TAGS.index(f"B-{kind}")] += hint
            bonus[end - 1, ENTITY_TAGS.index(f"E-{kind}")] += hint
        hinted.append(scores + torch.from_numpy(bonus))
    return hinted
