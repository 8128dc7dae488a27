"""What both models look text up in: vocabulary, bigrams and word list, with their starting vectors."""

from collections import Counter
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from .bert import Bert, cluster, principal_components
from .corpora import Sentence
from .folding import fold
from .lexicon import Entry

BIGRAMS = 60_000
WORD_CLUSTERS = 512
UNKNOWN = "<UNK>"


@dataclass(frozen=True)
class Tables:
    characters: list[str]  # the unknown token first
    bigrams: list[str]
    words: list[tuple[str, int]]  # a word and one of its groups
    character_vectors: Tensor  # [characters, width]
    bigram_vectors: Tensor  # [1 + bigrams, width]

    def with_words(self, entries: list[Entry]) -> "Tables":
        """Gives each class a new group. Words that are spelt with an unknown character are left out."""
        first, known = 1 + max(group for _, group in self.words), set(self.characters)
        groups = {kind: index for index, kind in enumerate(sorted({kind for _, kind in entries}), first)}
        added = [(word, groups[kind]) for word, kind in entries if known.issuperset(word)]
        return replace(self, words=sorted(self.words + added))

    def with_bigrams(self, pairs: list[str]) -> "Tables":
        """Each starts with the unknown bigram's vector, so that a trained model's answers stay the same."""
        vectors = torch.cat([self.bigram_vectors, self.bigram_vectors[0].expand(len(pairs), -1)])
        return replace(self, bigrams=self.bigrams + pairs, bigram_vectors=vectors)


def _is_clustered(word: str, kind: str) -> bool:
    rare = kind.startswith("jieba") and kind.endswith("0")
    return len(word) <= 4 and kind.startswith(("cedict", "jieba")) and not rare


def build_tables(sentences: list[Sentence], lexicon: list[Entry], bert: Bert) -> Tables:
    counts = Counter("".join(s.text for s in sentences))
    known_to_bert = {token for token in bert.ids if len(token) == 1 and fold(token) == token}
    vocabulary = {c for c, count in counts.items() if count >= 3} | known_to_bert
    characters = [UNKNOWN, *sorted(vocabulary)]

    pairs = Counter(s.text[at : at + 2] for s in sentences for at in range(len(s.text) - 1))
    bigrams = [pair for pair, _ in pairs.most_common(BIGRAMS)]

    # A word is in one group for each source's class (by length), and in one of words like it.
    lexicon = [(word, kind) for word, kind in lexicon if vocabulary.issuperset(word)]
    listed = [(w, f"{kind} {min(len(w), 4)}") for w, kind in lexicon if kind != "cedict common"]
    common = sorted({word for word, kind in lexicon if _is_clustered(word, kind)})
    clusters = cluster(principal_components(bert.word_vectors(common), 128), WORD_CLUSTERS)
    listed += [(word, f"cluster {index}") for word, index in zip(common, clusters, strict=True)]
    groups = {name: index for index, name in enumerate(sorted({name for _, name in listed}))}

    bigram_vectors = principal_components(bert.word_vectors(bigrams), 128)
    return Tables(
        characters,
        bigrams,
        sorted((word, groups[name]) for word, name in listed),
        principal_components(bert.character_vectors(characters), 256),
        torch.cat([torch.zeros(1, 128), bigram_vectors]),
    )
