"""Reads the data folder into folded sentences, cut as the product cuts them."""

import gzip
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from .folding import fold, is_skipped

ENTITY_CORPORA = ("everyday", "msra", "pd1998", "uner-simplified", "cluener", "weibo", "resume")
WORDS = "words"
UNLABELLED = "unlabelled"
MAX_LENGTH = 120
OVERLAP_LENGTH = 16
LINE_BREAK = re.compile("[\r\n\v\f\x85\u2028\u2029]")


class Span(NamedTuple):
    start: int
    end: int
    type: str

    def moved(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by, self.type)


@dataclass(frozen=True)
class Sentence:
    text: str
    corpus: str
    entities: tuple[Span, ...] = ()
    words: tuple[Span, ...] = ()
    genre: str = ""
    document: int = 0  # its place in its file

    def cut(self, start: int, end: int) -> "Sentence":
        def inside(spans: tuple[Span, ...]) -> tuple[Span, ...]:
            kept = (s for s in spans if start <= s.start and s.end <= end)
            return tuple(span.moved(-start) for span in kept)

        return replace(
            self, text=self.text[start:end], entities=inside(self.entities), words=inside(self.words)
        )

    def breaks(self, pattern: str) -> list[int]:
        """The ends of the pattern's matches, except those inside a span."""
        ends = (match.end() for match in re.finditer(pattern, self.text))
        spans = self.entities + self.words
        return [end for end in ends if not any(s.start < end < s.end for s in spans)]


def read_lines(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().rstrip("\n").split("\n")


def _read_documents(path: Path, corpus: str, genre: str = "") -> Iterator[Sentence]:
    """A line at a time."""
    for index, row in enumerate(map(json.loads, read_lines(path))):
        place = [0, *accumulate(not is_skipped(c) for c in row["text"])]
        spans = (Span(place[start], place[end], kind) for start, end, kind in sorted(row.get("spans", [])))
        entities = tuple(span for span in spans if span.start < span.end)
        document = Sentence(fold(row["text"]), corpus, entities, (), row.get("genre", genre), index)
        breaks = [place[match.start()] for match in LINE_BREAK.finditer(row["text"])]
        yield from (document.cut(start, end) for start, end in pairwise([0, *breaks, place[-1]]))


def _read_words(path: Path) -> Iterator[Sentence]:
    for line in read_lines(path):
        text, words = "", []
        for item in line.split()[1:]:  # the first is the article's id
            word, _, tag = item.rpartition("/")
            word = fold(word.removeprefix("[") or word)
            words.append(Span(len(text), len(text) + len(word), tag.partition("]")[0]))
            text += word
        yield Sentence(text, WORDS, words=tuple(words))


def _split(line: Sentence) -> Iterator[Sentence]:
    start = 0
    for end in [*line.breaks("[。!?]+[”’)】》]*"), len(line.text)]:
        while end - start > MAX_LENGTH:
            commas = [at for at in line.breaks("[,;、:]") if start < at <= start + MAX_LENGTH]
            if not commas:
                break
            yield line.cut(start, commas[-1])
            start = commas[-1]
        if end > start:
            yield line.cut(start, end)
        start = end


def read_corpus(data: Path, corpus: str, part: str) -> list[Sentence]:
    if corpus == WORDS:
        lines = _read_words(data / "pd1998" / f"{part}.wordpos.txt.gz")
    else:
        lines = _read_documents(data / corpus / f"{part}.jsonl.gz", corpus)
    return [sentence for line in lines for sentence in _split(line)]


def _stretches(text: str) -> set[str]:
    """What counts as overlap: any long stretch, or the whole of a shorter sentence."""
    if len(text) < OVERLAP_LENGTH:
        return {text} if len(text) >= OVERLAP_LENGTH // 2 else set()
    every = (text[at : at + OVERLAP_LENGTH] for at in range(len(text) - OVERLAP_LENGTH + 1))
    return {stretch for stretch in every if stretch.count("0") < OVERLAP_LENGTH // 4}


@cache
def _held_out_stretches(data: Path) -> set[str]:
    held_out = [Sentence(fold(line), "pku") for line in read_lines(data / "pku/test.words.txt.gz")]
    held_out = [sentence for line in held_out for sentence in _split(line)]
    for corpus in (*ENTITY_CORPORA, "uner-traditional", WORDS):
        held_out += read_corpus(data, corpus, "dev") + read_corpus(data, corpus, "test")
    return {stretch for sentence in held_out for stretch in _stretches(sentence.text)}


def _for_training(data: Path, sentences: Iterable[Sentence]) -> list[Sentence]:
    """Leaves out whatever overlaps a dev or test file."""
    forbidden = _held_out_stretches(data)
    return [s for s in sentences if len(s.text) <= MAX_LENGTH and forbidden.isdisjoint(_stretches(s.text))]


def read_labelled_text(data: Path) -> list[Sentence]:
    # pd1998 has both kinds of label, so one pass over its text trains both.
    words = {s.text: s.words for s in read_corpus(data, WORDS, "train")}
    sentences = (
        replace(s, words=words.get(s.text, ())) if corpus == "pd1998" else s
        for corpus in ENTITY_CORPORA
        for s in read_corpus(data, corpus, "train")
    )
    return _for_training(data, sentences)


def read_reference_text(data: Path) -> list[Sentence]:
    """Unlabelled Wikipedia and headlines."""
    lines = (line for path in sorted((data / UNLABELLED).glob("*.txt.gz")) for line in read_lines(path))
    return _for_training(data, (s for line in lines for s in _split(Sentence(fold(line), UNLABELLED))))


def read_everyday_text(data: Path) -> list[Sentence]:
    """Unlabelled documents, with a file for each genre."""
    paths = sorted((data / "everyday" / UNLABELLED).glob("*.jsonl.gz"))
    lines = (line for path in paths for line in _read_documents(path, UNLABELLED, path.name.split(".")[0]))
    return _for_training(data, (sentence for line in lines for sentence in _split(line)))
