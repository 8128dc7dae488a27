"""BERT, taught the entity tags. It is too large to ship, so it labels text for the BiLSTM to learn from."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .bert import WIDTH, Bert, Linear
from .corpora import Sentence
from .features import Featuriser
from .labels import ENTITY_TAGS, Example
from .network import CHARACTER_WIDTH, WORD_WIDTH, Network
from .predict import in_batches
from .train import Learner

FROZEN, ADAPTED = range(2), range(2, 8)  # of 12 layers, for a pass over the labelled text in 45 minutes
RANK = 32
BATCH_CHARACTERS = 640
DENSE_LAYERS = (
    *(f"attention.self.{part}" for part in ("query", "key", "value")),
    *(f"{part}.dense" for part in ("attention.output", "intermediate", "output")),
)


class Adapter(nn.Module):
    """A low-rank change to a dense layer (LoRA), which spares the gradient of the layer's own weights."""

    def __init__(self, outputs: int, inputs: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(inputs, RANK) / (3 * inputs) ** 0.5)
        self.up = nn.Parameter(torch.zeros(RANK, outputs))

    def forward(self, x: Tensor) -> Tensor:  # [..., inputs] → [..., outputs]
        return x @ self.down.to(x.dtype) @ self.up.to(x.dtype)

    def change(self) -> Tensor:  # [outputs, inputs]
        return (self.down @ self.up).T


class Teacher(nn.Module):
    """It borrows the student's CRF, so that their emissions can be averaged, and the student's inputs
    for the word list and for letter case, which BERT lacks."""

    def __init__(self, student: Network, featurise: Featuriser) -> None:
        super().__init__()
        self.bert, self.featurise = Bert(), featurise
        self.student = (student,)  # in a tuple, where PyTorch neither trains nor saves it
        names = (f"encoder.layer.{index}.{part}" for index in ADAPTED for part in DENSE_LAYERS)
        self.by_layer = {name: Adapter(*self.bert.weights[f"{name}.weight"].shape) for name in names}
        self.adapters = nn.ModuleList(self.by_layer.values())
        self.borrowed = nn.Parameter(torch.zeros(CHARACTER_WIDTH + WORD_WIDTH, WIDTH))
        self.dense = nn.Linear(WIDTH, len(ENTITY_TAGS))

    def _linear(self, name: str, x: Tensor) -> Tensor:
        change: Tensor = self.by_layer[name](x)
        return self.bert.linear(name, x) + change

    def forward(
        self, texts: list[str], noise: np.random.Generator | None = None, linear: Linear | None = None
    ) -> Tensor:  # → [time, batch, tags]
        with torch.no_grad():
            x = self.bert.encode(self.bert.embed(texts), FROZEN, self.bert.linear)  # [batch, 2 + time, 768]
            characters, _, words = self.student[0].embed(self.featurise(texts, noise))
        extra = torch.cat([characters, words], 2).transpose(0, 1) @ self.borrowed  # [batch, time, 768]
        x = x + functional.pad(extra, (0, 0, 1, 1)).to(x.dtype)
        x = self.bert.encode(x, ADAPTED, linear or self._linear)
        emissions: Tensor = self.dense(x[:, 1:-1].float().transpose(0, 1))
        return emissions

    def learner(self) -> Learner:
        def loss(batch: list[Example], noise: np.random.Generator) -> Tensor:
            masks = [example.shipped for example in batch if example.shipped is not None]
            return self.student[0].ner.crf.surrogate_loss(self([e.text for e in batch], noise), masks)

        return Learner(self, loss, BATCH_CHARACTERS)

    @torch.no_grad()
    def emissions(self, sentences: list[Sentence]) -> list[Tensor]:  # each [time, tags]
        weights = {  # with the adapters added in, which is a sixth faster
            name: (weight := self.bert.weights[f"{name}.weight"]) + adapter.change().to(weight.dtype)
            for name, adapter in self.by_layer.items()
        }

        def linear(name: str, x: Tensor) -> Tensor:
            return functional.linear(x, weights[name], self.bert.weights[f"{name}.bias"])

        return in_batches(lambda texts: self(texts, linear=linear), sentences)
