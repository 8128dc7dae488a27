"""Reads and writes a network and one of its output layers in the format of docs/model-file.md."""

import json
import zlib
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load, save
from torch import Tensor

from .folding import folding_table
from .network import Head, Network
from .tables import Tables

DIRECTIONS = {"forward": "l0", "backward": "l0_reverse"}  # and PyTorch's names for them
CRF_TENSORS = ("crf.transitions", "crf.start", "crf.end")
CHANNELS = [{"kind": kind} for kind in ("token", "bigram", "wordList")]


def _quantise(name: str, weight: Tensor) -> dict[str, Tensor]:
    scale = weight.abs().amax(1).clamp(min=1e-8) / 127  # [rows]
    return {name: (weight / scale[:, None]).round().to(torch.int8), f"{name}.scale": scale}


def _lookups(tables: Tables) -> dict[str, Tensor]:
    ids = {character: index for index, character in enumerate(tables.characters)}
    vocabulary = json.dumps(ids, ensure_ascii=False, separators=(",", ":")).encode()
    words, groups = zip(*tables.words, strict=True)
    pairs = [[ids[character] for character in pair] for pair in tables.bigrams]
    return {
        "vocabulary": torch.tensor(list(vocabulary), dtype=torch.uint8),
        "folding": torch.tensor(list(folding_table().items()), dtype=torch.int32),
        "inputs.1.pairs": torch.tensor(pairs, dtype=torch.int16),
        "inputs.2.words": torch.tensor([ids[c] for c in "".join(words)], dtype=torch.int16),
        "inputs.2.lengths": torch.tensor([len(word) for word in words], dtype=torch.uint8),
        "inputs.2.groups": torch.tensor(groups, dtype=torch.int16),
    }


def _with_checksum(tensors: dict[str, Tensor], description: str) -> bytes:
    content = description.encode() + b"".join(tensors[name].numpy().tobytes() for name in sorted(tensors))
    file: bytes = save(tensors, {"zhuanming": description, "zhuanming.crc32": str(zlib.crc32(content))})
    return file


def write_model(
    path: Path, name: str, card: object, tables: Tables, network: Network, head: Head, *, int8: bool
) -> None:
    tensors = _lookups(tables) | {
        "dense.0.weight": head.dense.weight,
        "dense.0.bias": head.dense.bias,
    }
    tensors |= dict(zip(CRF_TENSORS, head.crf.scores(), strict=True))
    matrices = {
        "inputs.0.embedding": network.characters.table(),
        "inputs.1.embedding": network.bigrams.table(),
        "inputs.2.embedding": network.word_list.weight,
    }
    for index, layer in enumerate(network.layers):
        state = layer.state_dict()
        for direction, key in DIRECTIONS.items():
            prefix = f"recurrent.{index}.{direction}"
            matrices[f"{prefix}.input"] = state[f"weight_ih_{key}"]
            matrices[f"{prefix}.hidden"] = state[f"weight_hh_{key}"]
            tensors[f"{prefix}.bias"] = state[f"bias_ih_{key}"] + state[f"bias_hh_{key}"]
    for key, matrix in matrices.items():
        tensors |= _quantise(key, matrix) if int8 else {key: matrix}

    description = {
        "version": 1,
        "name": name,
        "card": card,
        "text": {"unknownId": 0},
        "inputs": CHANNELS,
        "recurrent": [{"cell": "lstm"} for _ in network.layers],
        "dense": [{}],
        "tags": head.crf.tags,
    }
    copies = {key: tensor.detach().contiguous().clone() for key, tensor in tensors.items()}
    path.write_bytes(_with_checksum(copies, json.dumps(description, ensure_ascii=False)))


@dataclass(frozen=True)
class SavedModel:
    tables: Tables  # whose vectors are the file's embeddings
    tags: list[str]
    weights: dict[str, Tensor]

    def load_into(self, network: Network) -> None:
        """New word groups start with no effect. An output layer for other tags is left alone."""
        with torch.no_grad():
            network.characters.start_from_vectors()
            network.bigrams.start_from_vectors()
            word_rows = self.weights["inputs.2.embedding"]
            network.word_list.weight.zero_()
            network.word_list.weight[: len(word_rows)] = word_rows
            for index, layer in enumerate(network.layers):
                state = layer.state_dict()
                for direction, key in DIRECTIONS.items():
                    prefix = f"recurrent.{index}.{direction}"
                    state[f"weight_ih_{key}"].copy_(self.weights[f"{prefix}.input"])
                    state[f"weight_hh_{key}"].copy_(self.weights[f"{prefix}.hidden"])
                    state[f"bias_ih_{key}"].copy_(self.weights[f"{prefix}.bias"])
                    state[f"bias_hh_{key}"].zero_()
            for head in (network.ner, network.words):
                if head.crf.tags == self.tags:
                    head.dense.weight.copy_(self.weights["dense.0.weight"])
                    head.dense.bias.copy_(self.weights["dense.0.bias"])
                    head.crf.load_scores(*(self.weights[name] for name in CRF_TENSORS))


def read_model(path: Path) -> SavedModel:
    with safe_open(path, "pt") as file:
        description = json.loads((file.metadata() or {}).get("zhuanming", "{}"))
    if description.get("inputs") != CHANNELS:
        raise ValueError(f"{path} is not a bundled model, nor one trained from a bundled model")
    tensors = load(path.read_bytes())
    weights = {
        name: tensor * tensors[f"{name}.scale"][:, None] if tensor.dtype == torch.int8 else tensor
        for name, tensor in tensors.items()
    }
    ids = json.loads(bytes(tensors["vocabulary"].tolist()))
    characters = sorted(ids, key=ids.get)

    def spell(name: str) -> str:
        return "".join(characters[index] for index in tensors[name].flatten().tolist())

    pairs, letters = spell("inputs.1.pairs"), spell("inputs.2.words")
    ends = accumulate(tensors["inputs.2.lengths"].tolist(), initial=0)
    words = (letters[start:end] for start, end in pairwise(ends))
    tables = Tables(
        characters,
        [pairs[at : at + 2] for at in range(0, len(pairs), 2)],
        list(zip(words, tensors["inputs.2.groups"].tolist(), strict=True)),
        weights["inputs.0.embedding"],
        weights["inputs.1.embedding"],
    )
    return SavedModel(tables, description["tags"], weights)
