"""Extends the word list and the bigrams from self-labelled text, and keeps private people out of both."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from .corpora import Sentence
from .folding import fold
from .lexicon import MAX_WORD_LENGTH, Entry, read_names
from .names import STORIES
from .self_training import Prediction
from .tables import Tables

# Their text names private people, so no word is taken from it.
PRIVATE_GENRES = ("legal", "social", "reviews", "clinical")
MIN_DOCUMENTS = 2
NEW_BIGRAMS = 15_000


def private_names(labelled: Iterable[Sentence], predictions: Iterable[Prediction]) -> set[str]:
    """Whatever a label or the model calls a person in the private genres."""
    spanned = [(s, s.entities) for s in labelled] + [(p.sentence, tuple(p.spans)) for p in predictions]
    return {
        sentence.text[start:end]
        for sentence, spans in spanned
        if sentence.genre in PRIVATE_GENRES
        for start, end, kind in spans
        if kind == "PER" and end - start > 1
    }


def _holds_any(word: str, names: set[str]) -> bool:
    return any(word[start:end] in names for end in range(len(word) + 1) for start in range(end))


def harvest_names(predictions: list[Prediction], private: set[str]) -> list[Entry]:
    """Places and organisations that the model is sure of in several documents. Never people."""
    documents = defaultdict(set)
    for prediction in predictions:
        genre = prediction.sentence.genre
        if prediction.example and genre not in PRIVATE_GENRES + STORIES:  # a book's places help no other
            for name, kind in prediction.names(prediction.example.names):
                documents[name, kind].add((genre, prediction.sentence.document))
    return sorted(
        (name, f"harvested {kind} {min(len(name), 4)}")
        for (name, kind), places in documents.items()
        if kind != "PER" and len(places) >= MIN_DOCUMENTS
        if len(name) <= MAX_WORD_LENGTH and not _holds_any(name, private)
    )


def company_names(data: Path, private: set[str]) -> list[Entry]:
    """Short names of companies. Those of three characters or fewer mostly match by chance."""
    names = {fold(name) for name, kind in read_names(data, "wainshine") if kind == "ORG-short"}
    long = (name for name in names if 4 <= len(name) <= MAX_WORD_LENGTH)
    return sorted((name, "listed company") for name in long if not _holds_any(name, private))


def harvest_bigrams(sentences: Iterable[Sentence], tables: Tables, private: set[str]) -> list[str]:
    """The new pairs that the most documents hold, so that one book's hero is not among them."""
    by_document: dict[tuple[str, int], set[str]] = defaultdict(set)
    for s in sentences:
        by_document[s.genre, s.document].update(s.text[at : at + 2] for at in range(len(s.text) - 1))
    counts = Counter(pair for pairs in by_document.values() for pair in pairs)
    known = set(tables.characters)
    new = (pair for pair in counts.keys() - private - set(tables.bigrams) if known.issuperset(pair))
    return sorted(new, key=lambda pair: (-counts[pair], pair))[:NEW_BIGRAMS]
