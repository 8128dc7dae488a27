"""bert-base-chinese: its layers, and its vectors for characters, bigrams and words."""

from collections.abc import Callable
from itertools import groupby
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from .processor import HAS_BFLOAT16

REPOSITORY = "google-bert/bert-base-chinese"
REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"
WIDTH, HEADS = 768, 12
VECTOR_LAYERS = 6  # of 12, for half the time
BATCH = 256

Linear = Callable[[str, Tensor], Tensor]  # applies the dense layer of that name


class Bert:
    def __init__(self) -> None:
        tokens = Path(hf_hub_download(REPOSITORY, "vocab.txt", revision=REVISION)).read_text("utf-8")
        self.ids = {token: index for index, token in enumerate(tokens.split("\n"))}
        weights = load_file(hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION))
        precision = torch.bfloat16 if HAS_BFLOAT16 else torch.float32
        self.weights = {
            name.removeprefix("bert.").replace("gamma", "weight").replace("beta", "bias"): w.to(precision)
            for name, w in weights.items()
        }

    def _lookup(self, tokens: list[str]) -> list[int]:
        return [self.ids.get(t, self.ids.get(t.lower(), self.ids["[UNK]"])) for t in tokens]

    def linear(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, x.shape[-1:], weight, bias, 1e-12)

    def embed(self, texts: list[str]) -> Tensor:  # of one length → [batch, 2 + length, 768]
        ids = torch.tensor([self._lookup(["[CLS]", *text, "[SEP]"]) for text in texts])
        return self._norm(
            "embeddings",
            self.weights["embeddings.word_embeddings.weight"][ids]
            + self.weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
            + self.weights["embeddings.token_type_embeddings.weight"][0],
        )

    def encode(self, x: Tensor, layers: range, linear: Linear) -> Tensor:  # both [batch, length, 768]
        for layer in (f"encoder.layer.{index}" for index in layers):
            query, key, value = (  # each [batch, heads, length, 64]
                linear(f"{layer}.attention.self.{part}", x).unflatten(2, (HEADS, -1)).transpose(1, 2)
                for part in ("query", "key", "value")
            )
            # On a CPU, PyTorch's fused attention takes four times as long to differentiate.
            mixed = (query @ key.mT * (HEADS / WIDTH) ** 0.5).softmax(3) @ value
            mixed = linear(f"{layer}.attention.output.dense", mixed.transpose(1, 2).flatten(2))
            x = self._norm(f"{layer}.attention.output", x + mixed)
            inner = functional.gelu(linear(f"{layer}.intermediate.dense", x))
            x = self._norm(f"{layer}.output", x + linear(f"{layer}.output.dense", inner))
        return x

    def character_vectors(self, characters: list[str]) -> Tensor:  # [characters, 768]
        return self.weights["embeddings.word_embeddings.weight"][self._lookup(characters)].float()

    def word_vectors(self, words: list[str]) -> Tensor:  # [words, 768]
        """Each word is read alone, and its characters' states are averaged."""
        vectors = torch.empty(len(words), WIDTH)
        by_length = sorted(range(len(words)), key=lambda index: len(words[index]))
        for _, equal in groupby(by_length, key=lambda index: len(words[index])):
            for batch in torch.tensor(list(equal)).split(BATCH):
                states = self.embed([words[index] for index in batch.tolist()])
                states = self.encode(states, range(VECTOR_LAYERS), self.linear)
                vectors[batch] = states[:, 1:-1].float().mean(1)
        return vectors


def principal_components(vectors: Tensor, width: int) -> Tensor:  # [n, 768] → [n, width]
    """Half-whitened, so that no few directions dominate, and scaled to unit variance."""
    centred = vectors - vectors.mean(0)
    variances, directions = torch.linalg.eigh(centred.T @ centred)
    reduced = centred @ directions[:, -width:] / variances[-width:] ** 0.25
    return reduced / reduced.std()


def cluster(vectors: Tensor, count: int) -> list[int]:
    """Spherical k-means."""
    points = functional.normalize(vectors)  # [n, width]
    centres = points[torch.randperm(len(points))[:count]]  # [count, width]
    for _ in range(25):
        nearest = (points @ centres.T).argmax(1)  # [n]
        centres = functional.normalize(torch.zeros_like(centres).index_add(0, nearest, points))
    return [int(index) for index in nearest]
