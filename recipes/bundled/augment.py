"""Variations on training sentences, so that the model reads the context and not only the name."""

import random
from dataclasses import replace

import numpy as np

from .corpora import MAX_LENGTH, Span
from .english import translations
from .folding import EMOJI
from .labels import Example, Mask, entity_mask
from .lexicon import Entry
from .names import STORIES, NameSource

# Shares of the sentences
SWAPPED, SWAPPED_IN_STORIES = 0.4, 0.85
ASCII_PUNCTUATION = 0.05
WITHOUT_COMMAS = 0.03
RUN_ON = 0.05
BARE_ENDINGS = 0.1
WITH_NOISE = 0.03
WITH_ENGLISH = 0.03
AS_MESSAGES = 0.1  # of those in conversational genres

SWAPPED_NAMES = 0.65  # in a sentence that is chosen
PHONE_NUMBER = "0" * 11
CONVERSATIONAL = ("chat", "social", "reviews")
GREETINGS = ("Hi", "Hello", "Dear", "Thanks", "你好", "亲爱的", "谢谢")
# What a form or a signature puts before a person's name, and before other things.
PERSON_LABELS = ("姓名", "联系人", "收件人", "抄送", "负责人", "作者", "记者", "乙方", "签字", "客户", "医生")
OTHER_LABELS = ("备注", "主题", "类型", "状态", "内容", "原因", "说明", "注意", "问题", "优点", "名称")
TO_ASCII = str.maketrans("。“”‘’、", ".\"\"'',")


class Augmenter:
    def __init__(self, names: NameSource, lexicon: list[Entry]) -> None:
        self.names = names
        self.translations = translations()
        self.english = sorted(set(self.translations.values()))
        common = {word for word, kind in lexicon if kind == "cedict common"}
        frequent = ("jieba n 1", "jieba n 2", "jieba v 2", "jieba vn 2", "jieba a 2")
        self.ordinary_words = [word for word, kind in lexicon if kind in frequent and word in common]

    def all(self, examples: list[Example], rng: random.Random, swapping: float = 1) -> list[Example]:
        varied: list[Example] = []
        for example in (self._vary(example, rng, swapping) for example in examples):
            if varied and rng.random() < RUN_ON and _can_join(varied[-1], example):
                varied[-1] = _join(varied[-1], example)
            else:
                varied.append(example)
        return varied

    def _vary(self, example: Example, rng: random.Random, swapping: float) -> Example:
        # A story's few names recur so often that the model would learn them by heart.
        share = SWAPPED_IN_STORIES if example.genre in STORIES else SWAPPED * swapping
        if example.names and rng.random() < share:
            for span in reversed(example.names):
                if rng.random() < SWAPPED_NAMES:
                    name = self.names.instead_of(span, example, rng)
                    example = _splice(example, span.start, span.end, name, span.type)
        if rng.random() < ASCII_PUNCTUATION:
            example = replace(example, text=example.text.translate(TO_ASCII))
        if example.shipped is not None and rng.random() < WITHOUT_COMMAS:
            example = _without_commas(example, example.shipped)
        if example.names and rng.random() < WITH_NOISE:
            example = self._add_noise(example, rng)
        if example.shipped is not None and rng.random() < WITH_ENGLISH:
            example = self._translate_words(example, example.shipped, rng)
        if example.text[1:].endswith("。") and rng.random() < BARE_ENDINGS:
            example = _without_last(example)  # as headlines and typed queries are
        if example.genre in CONVERSATIONAL and rng.random() < AS_MESSAGES:
            example = self._as_message(example, rng)
        return example

    def _as_message(self, example: Example, rng: random.Random) -> Example:
        """Says who speaks or who is spoken to, as chat logs, mail and reposts do."""
        person, handle, end = self.names.person(rng), self.names.handle(rng), len(example.text)
        # The weight, the place, and the name with what stands before and after it
        frames = [
            (5, 0, "", person, ":"),
            (2, 0, rng.choice(OTHER_LABELS), "", ":"),
            (2, 0, "@", person, ""),
            (4, 0, rng.choice(GREETINGS), rng.choice([person, rng.choice(self.names.latin)[0]]), ","),
            (3, 0, rng.choice(["//@", "回复@", "@"]), handle, ":"),
            (3, end, "@", handle, ""),
        ]
        _, at, before, name, after = rng.choices(frames, [frame[0] for frame in frames])[0]
        framed, within = _splice(example, at, at, before + after), at + len(before)
        return _splice(framed, within, within, name, "PER") if name else framed

    def _english(self, phrase: str, rng: random.Random) -> str:
        return rng.choices([phrase, phrase.title(), phrase.upper()], [6, 3, 1])[0].replace(" ", "")

    def _noise(self, rng: random.Random) -> str:
        """What stands beside a name in a chat or a list, once the spaces are gone."""
        english = "".join(rng.choices(self.english, k=rng.randint(1, 2))).replace(" ", "")
        return rng.choice([EMOJI, EMOJI * rng.randint(1, 3), PHONE_NUMBER, "00:00", english])

    def _add_noise(self, example: Example, rng: random.Random) -> Example:
        start, end, kind = rng.choice(example.names)
        if kind != "PER" or any(c.isascii() or c == "某" for c in example.text[max(0, start - 1) : end]):
            return example  # the noise could be part of such a name
        if rng.random() < 0.4:  # the sentence stops at the name
            return _splice(example, end, len(example.text), self._noise(rng))
        at = rng.choice([start, end, end])
        return _splice(example, at, at, self._noise(rng))

    def _translate_words(self, example: Example, allowed: Mask, rng: random.Random) -> Example:
        """Puts English for some words outside names, as technical text and office chat do."""
        at = len(example.text) - 2
        while at >= 0:
            phrase = self.translations.get(example.text[at : at + 2])
            if phrase and not allowed[at : at + 2, 1:].any() and rng.random() < 0.25:
                example = _splice(example, at, at + 2, self._english(phrase, rng))
                at -= 1
            at -= 1
        return example

    def with_latin_people(self, example: Example, names: list[str], rng: random.Random) -> Example:
        for start, end, kind in reversed(example.names):
            if kind == "PER" and end - start > 1:
                name = "".join(rng.choices(names, k=rng.choice([1, 2, 2, 2])))
                example = _splice(example, start, end, name, kind)
        return example

    def short_line(self, rng: random.Random) -> Example:
        """A spreadsheet's cell or a roster's line: a name or an ordinary word, with little or no context."""
        kind = rng.choices(["PER", "LOC", "ORG", None], [8, 2, 2, 9])[0]
        if kind == "PER":
            text = self.names.person(rng)
        elif kind:
            text = rng.choice(self.names.seen[kind])
        elif rng.random() < 0.2:
            text = self._english(rng.choice(self.english), rng)
        else:
            text = "".join(rng.choices(self.ordinary_words, k=rng.randint(1, 2)))
        line = _splice(Example("", "everyday", shipped=entity_mask(0, [])), 0, 0, text, kind)
        if rng.random() < 0.4 and not any(c.isascii() or c == "某" for c in text):
            after = rng.choice(["", ":", ",", "("]) + self._noise(rng)
            line = _splice(line, len(text), len(text), after + ")" * after.startswith("("))
            line = _splice(line, 0, 0, rng.choice(["", "", "0.", "0、", self._noise(rng)]))
        elif kind in ("PER", None) and rng.random() < 0.25:
            line = _splice(line, 0, 0, rng.choice(PERSON_LABELS if kind else OTHER_LABELS) + ":")
        return line


def _splice(example: Example, start: int, end: int, text: str, kind: str | None = None) -> Example:
    """Puts a name of some kind, or text that is no name, in the place of start..end."""
    inserted = [Span(0, len(text), kind)] if kind else []
    tags = entity_mask(len(text), inserted)

    def splice(mask: Mask | None) -> Mask | None:
        return None if mask is None else np.concatenate([mask[:start], tags, mask[end:]])

    names = (
        *(span for span in example.names if span.end <= start),
        *(span.moved(start) for span in inserted),
        *(span.moved(start + len(text) - end) for span in example.names if span.start >= end),
    )
    spliced = example.text[:start] + text + example.text[end:]
    shipped, own = splice(example.shipped), splice(example.own)
    return Example(spliced, example.corpus, names, shipped, own, genre=example.genre)


def _without_commas(example: Example, allowed: Mask) -> Example:
    """As in chat that is punctuated with spaces, which the model does not see."""
    for at in reversed(range(1, len(example.text))):
        if example.text[at] in ",、" and not allowed[at, 1:].any():
            example = _splice(example, at, at + 1, "")
    return example


def _can_join(first: Example, second: Example) -> bool:
    is_plain = all(example.own is None and example.words is None for example in (first, second))
    fits = len(first.text) + len(second.text) <= MAX_LENGTH
    return is_plain and fits and first.text.endswith(("。", ".")) and first.text != second.text


def _join(first: Example, second: Example) -> Example:
    """The product does not cut at an ASCII full stop, and some writers use no other."""
    assert first.shipped is not None and second.shipped is not None
    shipped = np.concatenate([first.shipped, second.shipped])
    return Example(f"{first.text[:-1]}.{second.text}", first.corpus, shipped=shipped)


def _without_last(example: Example) -> Example:
    if any(span.end == len(example.text) for span in example.names):
        return example
    return replace(
        example,
        text=example.text[:-1],
        shipped=None if example.shipped is None else example.shipped[:-1],
        own=None if example.own is None else example.own[:-1],
        words=None if example.words is None else example.words[:-1],
    )
