"""Chooses the self-labelled sentences that have most to teach."""

import random
from collections import Counter, defaultdict

from .labels import Example
from .self_training import Prediction

NAMELESS, NAMED, CORRECTED = 0.05, 0.15, 1.0  # a sentence's weight, before its rare names add to it


def _names(example: Example) -> list[str]:
    return [example.text[start:end] for start, end, _ in example.names]


class Selection:
    def __init__(self, predictions: list[Prediction], labelled: list[Example]) -> None:
        usable = [(p.example, p.was_corrected) for p in predictions if p.example]
        counts = Counter(name for example in labelled + [e for e, _ in usable] for name in _names(example))
        self.by_genre: dict[str, list[tuple[Example, float]]] = defaultdict(list)
        for example, was_corrected in usable:
            weight = CORRECTED if was_corrected else NAMED if example.names else NAMELESS
            rarity = min(1, sum(1 / counts[name] for name in _names(example)))
            self.by_genre[example.genre].append((example, weight + rarity))

    def draw(self, characters: dict[str, int], rng: random.Random) -> list[Example]:
        """About so many characters of each genre, by weight and without replacement."""
        drawn = []
        for genre, wanted in characters.items():
            for example, _ in sorted(self.by_genre[genre], key=lambda pair: rng.expovariate(pair[1])):
                drawn.append(example)
                if (wanted := wanted - len(example.text)) <= 0:
                    break
        return drawn
