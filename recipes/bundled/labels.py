"""Turns labelled sentences into masks of allowed tags, and reconciles the corpora's conventions."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .corpora import Sentence, Span
from .lexicon import Entry

Allowed = NDArray[np.bool_]  # [time, tags]
# The allowed tags or, as a soft label, the exponentiated emissions to imitate.
Mask = NDArray[np.bool_ | np.float32]  # [time, tags]

TYPES = ("PER", "LOC", "ORG")
ENTITY_TAGS = ["O", *(f"{role}-{kind}" for kind in TYPES for role in "BIES")]
PLACE_TAGS = np.array([tag.endswith("LOC") for tag in ENTITY_TAGS])

# Where the conventions are known to part.
REDACTION = re.compile("某+|×+")
NAMELESS_BODIES = re.compile(
    "[省市县区乡镇村][委府]|[本省市县区乡镇村]?(公司|(人民)?(法院|检察院|医院|政府)|公安局|纪委|党委|[党团]支部|委会|常委会)"
    "|[省市县区](人大(常委会)?|政协|..局)"
)
SHORT_PLACES = "中美英法德日俄苏韩朝印越泰意澳加欧亚非华台港京津沪渝粤闽浙赣湘鄂豫鲁晋冀陕川滇黔桂琼藏疆蒙"
LISTED_PLACES = ("cedict place", "division", "short province", "short city")
UNSETTLED_TYPES = ("book", "movie", "game", "TITLE")  # MSRA labels names inside them
NOT_ORGANISATIONS = re.compile("本?公司|.*(杯|赛|奥运会?)|[英中苏葡]超|[意西德法荷英][甲乙冠]|欧冠")


@dataclass(frozen=True)
class Example:
    text: str
    corpus: str
    names: tuple[Span, ...] = ()  # entities that another name could replace
    shipped: Mask | None = None  # for the output layer that ships
    own: Mask | None = None  # for that layer with the corpus's correction
    words: NDArray[np.int64] | None = None  # [time], indices of word tags
    genre: str = ""


def spell(span: Span, inner: str) -> list[str]:
    length = span.end - span.start
    return [f"{role}-{span.type}" for role in ("B" + inner * (length - 2) + "E" if length > 1 else "S")]


def read_spans(tags: list[str]) -> list[Span]:
    starts = [at for at, tag in enumerate(tags) if tag[0] in "BS"]
    ends = [at + 1 for at, tag in enumerate(tags) if tag[0] in "ES"]
    return [Span(start, end, tags[start][2:]) for start, end in zip(starts, ends, strict=True)]


def entity_mask(length: int, entities: Iterable[Span]) -> Allowed:
    tags = [0] * length
    for span in entities:
        tags[span.start : span.end] = map(ENTITY_TAGS.index, spell(span, "I"))
    return np.eye(len(ENTITY_TAGS), dtype=np.bool_)[tags]


def _word_tags(sentence: Sentence) -> list[str]:
    return [tag for word in sentence.words for tag in spell(word, "M")]


def _reconcile_msra(text: str, entities: list[Span]) -> Example:
    """Everyday's convention is MSRA's, except that 王某 is whole and a body with no name is nothing."""
    names, nameless = [], []
    for span in entities:
        if NAMELESS_BODIES.fullmatch(text[span.start : span.end]):
            nameless.append(span)
        elif span.type == "PER" and (redacted := REDACTION.match(text, span.end)):
            names.append(span._replace(end=redacted.end()))
        else:
            names.append(span)
    allowed = entity_mask(len(text), names) | entity_mask(len(text), names + nameless)
    return Example(text, "msra", tuple(names), shipped=allowed)


class Labeller:
    def __init__(self, data: Path, sentences: list[Sentence], lexicon: list[Entry]) -> None:
        types = json.loads((data / "types.json").read_text("utf-8"))
        self.types = {own: kind for kind, owns in types.items() for own in owns}
        self.places = {word for word, kind in lexicon if kind in LISTED_PLACES} | set(SHORT_PLACES)
        counts = Counter(tag for sentence in sentences for tag in _word_tags(sentence))
        common = (tag for tag, count in counts.items() if count >= 10)
        self.word_tags = sorted(common, key=lambda tag: (tag[2:], "BMES".index(tag[0])))
        self.word_ids = {tag: index for index, tag in enumerate(self.word_tags)}

    def entities(self, sentence: Sentence) -> list[Span]:
        mapped = (span for span in sentence.entities if span.type in self.types)
        return [span._replace(type=self.types[span.type]) for span in mapped]

    def example(self, sentence: Sentence) -> Example:
        text, corpus, entities = sentence.text, sentence.corpus, self.entities(sentence)
        gold = entity_mask(len(text), entities)
        if corpus == "everyday":
            return Example(text, corpus, tuple(entities), shipped=gold, genre=sentence.genre)
        if corpus == "msra":
            return _reconcile_msra(text, entities)
        if corpus == "pd1998":  # MSRA has plenty of such text, so its labels stay apart
            ids = [self.word_ids.get(tag, -1) for tag in _word_tags(sentence)]
            words = np.array(ids) if ids and min(ids) >= 0 else None
            return Example(text, corpus, own=gold, words=words)
        return Example(text, corpus, tuple(entities), self._reconcile(sentence, gold), gold)

    def _reconcile(self, sentence: Sentence, gold: Allowed) -> Allowed:
        """The gold labels, opened up wherever the shipped convention might have chosen otherwise."""
        text, allowed = sentence.text, gold.copy()
        for start in range(len(text)):
            for end in range(start + 1, min(start + 6, len(text)) + 1):
                if text[start:end] in self.places and gold[start:end, 0].all():
                    allowed[start:end] |= entity_mask(end - start, [Span(0, end - start, "LOC")])
        for start, end, own_type in sentence.entities:
            name, kind = text[start:end], self.types.get(own_type)
            if own_type in UNSETTLED_TYPES or (kind == "ORG" and NOT_ORGANISATIONS.fullmatch(name)):
                allowed[start:end] = True
            elif kind == "ORG" and name in self.places:  # a country's team
                allowed[start:end] |= PLACE_TAGS
            elif kind == "LOC" and any(name[:at] in self.places for at in range(2, len(name) - 1)):
                allowed[start:end] |= PLACE_TAGS  # MSRA cuts an address into its places
        return allowed
