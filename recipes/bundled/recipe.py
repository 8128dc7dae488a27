"""What every stage of training shares: the labelled text, its variations, and the model so far."""

import pickle
import random
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor

from .augment import Augmenter
from .corpora import WORDS, Sentence, read_corpus, read_labelled_text
from .features import Featuriser
from .labels import Example, Labeller
from .lexicon import read_lexicon
from .model_file import SavedModel
from .names import NameSource
from .network import Network
from .predict import Score, emissions_of, score
from .tables import Tables
from .train import Schedule, student, train

T = TypeVar("T")
# How many times an epoch reads a corpus's sentences: those with names, and those without.
Readings = dict[str, tuple[float, float]]

DEV_CORPORA = ("everyday", "msra", "uner-simplified", "cluener", "weibo")


class Recipe:
    def __init__(self, data: Path, run: Path, seed: int) -> None:
        self.data, self.run, self.seed = data, run, seed
        run.mkdir(parents=True, exist_ok=True)
        self.sentences = self.cached("sentences", lambda: read_labelled_text(data))
        self.lexicon = self.cached("lexicon", lambda: read_lexicon(data))
        self.labeller = Labeller(data, self.sentences, self.lexicon)
        self.examples = [self.labeller.example(sentence) for sentence in self.sentences]
        self.augment = Augmenter(NameSource(data, self.examples, self.lexicon), self.lexicon)

    def cached(self, name: str, make: Callable[[], T]) -> T:
        path = self.run / f"{name}.pickle"
        if not path.exists():
            path.with_suffix(".new").write_bytes(pickle.dumps(make()))
            path.with_suffix(".new").replace(path)
        value: T = pickle.loads(path.read_bytes())
        return value

    def start(self, tables: Tables, saved: SavedModel | None = None) -> None:
        """Makes a network for the tables, with a saved model's weights or with random ones."""
        self.tables, self.featurise = tables, Featuriser(tables)
        torch.manual_seed(self.seed)
        self.network = Network(tables, self.featurise.word_rows, self.labeller.word_tags)
        if saved:
            saved.load_into(self.network)

    def read(self, readings: Readings, rng: random.Random) -> list[Example]:
        examples = (e for e in self.examples if e.corpus in readings)
        return [e for e in examples for _ in range(int(readings[e.corpus][not e.names] + rng.random()))]

    def train(
        self, stage: str, schedule: Schedule, examples_for: Callable[[int, random.Random], list[Example]]
    ) -> None:
        def report() -> str:
            corpora = [WORDS] if stage == WORDS else DEV_CORPORA
            return ", ".join(f"{corpus} {100 * self.score(corpus).f1:.2f}" for corpus in corpora)

        checkpoint = self.run / f"{stage}.pt"
        learner = student(self.network, self.featurise, schedule)
        train(learner, examples_for, report, checkpoint, schedule, self.seed)

    def score(self, corpus: str, emit: Callable[[list[Sentence]], list[Tensor]] | None = None) -> Score:
        """On the corpus's dev file, with the network's emissions or another model's."""
        sentences = read_corpus(self.data, corpus, "dev")
        gold = [(s.text, [*s.words, *self.labeller.entities(s)]) for s in sentences]
        head = self.network.words if corpus == WORDS else self.network.ner
        emissions = emit(sentences) if emit else emissions_of(self.network, self.featurise, sentences, head)
        return score(head.crf, emissions, gold)
