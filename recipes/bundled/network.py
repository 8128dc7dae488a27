"""The BiLSTM, with an output layer for each job and a correction for each corpus."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .corpora import ENTITY_CORPORA
from .crf import Crf
from .features import Features
from .labels import ENTITY_TAGS
from .processor import HAS_BFLOAT16
from .tables import Tables

CHARACTER_WIDTH, BIGRAM_WIDTH, WORD_WIDTH = 96, 24, 64
UNITS, LAYERS = 128, 2


class PretrainedEmbedding(nn.Module):
    """A learnt projection of fixed vectors, which rare rows lean on, plus a free vector a row."""

    def __init__(self, vectors: Tensor, width: int) -> None:
        super().__init__()
        self.vectors = vectors / vectors.shape[1] ** 0.5  # [rows, pretrained width]
        self.projection = nn.Parameter(0.4 * torch.randn(vectors.shape[1], width))
        self.free = nn.Parameter(torch.zeros(len(vectors), width))

    def start_from_vectors(self) -> None:
        """Makes the table equal to the vectors, for when they are a trained model's own."""
        width = len(self.projection)
        self.projection.data = torch.eye(width) * width**0.5

    def forward(self, ids: Tensor) -> Tensor:
        fixed = functional.embedding(ids, self.vectors) @ self.projection
        return fixed + functional.embedding(ids, self.free, sparse=True)

    def table(self) -> Tensor:  # [rows, width]
        return self.vectors @ self.projection + self.free


class Head(nn.Module):
    def __init__(self, tags: list[str]) -> None:
        super().__init__()
        self.dense = nn.Linear(2 * UNITS, len(tags))
        self.crf = Crf(tags)


class Network(nn.Module):
    def __init__(self, tables: Tables, word_rows: int, word_tags: list[str]) -> None:
        super().__init__()
        self.characters = PretrainedEmbedding(tables.character_vectors, CHARACTER_WIDTH)
        self.bigrams = PretrainedEmbedding(tables.bigram_vectors, BIGRAM_WIDTH)
        self.word_list = nn.EmbeddingBag(word_rows, WORD_WIDTH, mode="sum")
        nn.init.normal_(self.word_list.weight, std=0.05)
        widths = [CHARACTER_WIDTH + BIGRAM_WIDTH + WORD_WIDTH] + [2 * UNITS] * (LAYERS - 1)
        self.layers = nn.ModuleList(nn.LSTM(width, UNITS, bidirectional=True) for width in widths)
        self.dropout = 0.0
        self.ner = Head(ENTITY_TAGS)
        self.words = Head(word_tags)
        # Added to ner's emissions, these absorb each corpus's convention. They are not shipped.
        self.corrections = nn.Parameter(torch.zeros(len(ENTITY_CORPORA), 2 * UNITS, len(ENTITY_TAGS)))

    def _drop(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        # A random byte a value costs far less than PyTorch's own dropout on a CPU.
        noise = torch.empty(x.numel() // 8, dtype=torch.int64).random_(-(2**63), None)
        return x * (noise.view(torch.uint8).view(x.shape) >= int(256 * self.dropout)) / (1 - self.dropout)

    def embed(self, features: Features) -> list[Tensor]:  # → [time, batch, width] for each channel
        characters, bigrams, rows, offsets = map(torch.from_numpy, features)
        words = self.word_list(rows, offsets).unflatten(0, characters.shape)
        return [self.characters(characters), self.bigrams(bigrams), words]

    def forward(self, features: Features) -> Tensor:  # → [time, batch, 2 · units]
        x = torch.cat(self.embed(features), 2)
        with torch.autocast("cpu", enabled=self.training and HAS_BFLOAT16):
            for layer in self.layers:
                x = layer(self._drop(x))[0]
        return self._drop(x).float()
