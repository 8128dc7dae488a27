"""Draws names to put in the place of others: from the corpora, from lists, and made up of their parts."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from .corpora import Span
from .english import latin_names
from .folding import fold
from .labels import Example
from .lexicon import Entry, read_names

CAREFULLY_LABELLED = ("everyday", "msra", "uner-simplified")
LISTS = {
    "LOC": ("cedict place", "division", "thuocl LOC"),
    "ORG": ("cedict organisation", "ORG-short"),
}
ENDINGS = "省市县区镇乡村路街山河湖园馆寺司院局部会学校店行队报网厂所"
REDACTIONS = (
    "某",
    "某",
    "某某",
    "某某",
    "某0",
    "某0",
    "某甲",
    "某乙",
    "某丙",
    "××",
    "×",
    "XX",
    "X",
    "**",
    "*",
)
COMMON_SURNAMES = 250
UNCOMMON_NOUNS = ("jieba n 0", "jieba n 1", "jieba nr 1", "jieba nr 2", "jieba nz 1", "jieba ns 1")
STORIES = ("fiction", "classics")
CHINESE_NAME = re.compile("[一-鿿]{2,3}")


def _shape(name: str, kind: str) -> str:
    """Places and organisations of one shape fit the same sentences."""
    return f"{kind} {name[-1] if name[-1] in ENDINGS else len(name) > 4}"


class NameSource:
    def __init__(self, data: Path, examples: list[Example], lexicon: list[Entry]) -> None:
        self.listed: dict[str, list[str]] = defaultdict(list)
        for name, kind in lexicon + read_names(data, "wainshine"):
            self.listed[kind].append(name)
        careful = (example for example in examples if example.corpus in CAREFULLY_LABELLED)
        mentions = [(e.text[s.start : s.end], s.type, e.text[: s.start]) for e in careful for s in e.names]
        self.handles = sorted(
            {name for name, kind, before in mentions if kind == "PER" and before[-1:] == "@"}
        )
        seen = sorted({(name, kind) for name, kind, _ in mentions if len(name) > 1})
        self.people = sorted({name for name, kind in seen if kind == "PER"}.difference(self.handles))
        self.seen = {kind: [name for name, its_kind in seen if its_kind == kind] for kind in LISTS}

        self.seen_by_shape: dict[str, list[str]] = defaultdict(list)
        self.listed_by_shape: dict[str, list[str]] = defaultdict(list)
        for name, kind in seen:
            self.seen_by_shape[_shape(name, kind)].append(name)
        for kind, lists in LISTS.items():
            for source in lists:
                for name in self.listed[source]:
                    self.listed_by_shape[_shape(name, kind)].append(name)

        # The weights are roots of counts, so that rare surnames turn up more often than in life.
        counts = Counter(name[0] for name in self.listed["PER-ancient"] if len(name) <= 3)
        self.surnames = [
            fold(s) for s, count in counts.items() if count >= 25 for _ in range(int(count**0.5))
        ]
        common = {fold(surname) for surname, _ in counts.most_common(COMMON_SURNAMES)}
        full_names = [name for name in self.people if CHINESE_NAME.fullmatch(name) and name[0] in common]
        self.given = [c for name in full_names if "某" not in name for c in name[1:]]
        self.old_given = [name[1:] for name in self.listed["PER-ancient"] if len(name) == 3]
        common_given = {c for c, count in Counter(self.given).items() if count >= 12}
        words = {word for word in self.listed["cedict common"] if len(word) == 2}
        self.wordlike = sorted(word for word in words if word[0] in common and word[1] in common_given)
        self.wordlike_given = sorted(word for word in words if common_given.issuperset(word))
        self.nouns = sorted(word for kind in UNCOMMON_NOUNS for word in self.listed[kind] if word in words)
        self.latin = latin_names()

    def person(self, rng: random.Random, *, in_story: bool = False) -> str:
        """Stories call people by their given names, and name them after anything at all."""
        pick = rng.choice
        # The weight outside stories, the weight in them, and how the name is made
        kinds: list[tuple[int, int, Callable[[], str]]] = [
            (26, 12, lambda: pick(self.people)),
            (14, 7, lambda: pick(self.surnames) + pick(self.given)),
            (12, 5, lambda: pick(self.surnames) + pick(self.given) + pick(self.given)),
            (2, 6, lambda: pick(self.surnames) + pick(pick(self.nouns))),
            (1, 5, lambda: pick(self.surnames) + pick(self.given) + pick(pick(self.nouns))),
            (4, 4, lambda: pick(self.wordlike)),
            (4, 4, lambda: pick(self.surnames) + pick(self.wordlike_given)),
            (3, 7, lambda: pick(self.given) + pick(self.given)),
            (1, 8, lambda: pick(self.old_given)),
            (0, 10, lambda: pick(self.given) + pick(pick(self.nouns))),
            (0, 5, lambda: pick(pick(self.nouns)) + pick(self.given)),
            (1, 6, lambda: pick(self.wordlike_given)),
            (0, 12, lambda: pick(self.nouns)),
            (2, 4, lambda: pick(["阿{0}", "{0}儿", "{0}{0}"]).format(pick(self.given))),
            (4, 0, lambda: pick(self.surnames) + pick(REDACTIONS)),
            (7, 5, lambda: pick(self.listed["PER-ancient"])),
            (5, 2, lambda: pick(self.listed["PER-japanese"])),
            (7, 3, lambda: pick(self.listed[pick(["cedict person", "cedict name part", "thuocl PER"])])),
            (3, 0, lambda: pick(self.latin)[0] + pick(self.latin)[-1]),
            (1, 0, lambda: pick(self.latin)[0]),
        ]
        _, _, make = rng.choices(kinds, [kind[1] if in_story else kind[0] for kind in kinds])[0]
        return fold(make())

    def handle(self, rng: random.Random) -> str:
        """An account's name: halves of two real ones, or a person's name or a noun with half of one."""
        first, second = rng.choices(self.handles, k=2)
        head, tail = first[: rng.randint(1, len(first))], second[rng.randrange(len(second)) :]
        word = rng.choice([self.person(rng), fold(rng.choice(self.nouns))])
        return rng.choices([head + tail, head + word, word + tail], [3, 1, 1])[0]

    def instead_of(self, span: Span, example: Example, rng: random.Random) -> str:
        """Another name that could stand where this one does."""
        name = example.text[span.start : span.end]
        if span.type != "PER":
            pool = rng.choice([self.seen_by_shape, self.listed_by_shape]).get(_shape(name, span.type))
            return fold(rng.choice(pool)) if pool and len(name) > 1 else name
        if len(name) == 1:
            return rng.choice(self.surnames)
        is_long_in_post = example.genre == "social" and len(name) > 4 and "·" not in name
        if is_long_in_post or example.text[: span.start].endswith("@"):
            return self.handle(rng)
        return self.person(rng, in_story=example.genre in STORIES)
