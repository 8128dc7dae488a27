"""The stages of training: what each starts from, what it reads, and for how long.

ner: base → everyday → self-taught → polish → the mean of those three → latin → distilled → refined →
the mean of those two, each of which first trains a teacher of its own.
words: base → words.
"""

import random
import re
from dataclasses import replace

import torch

from . import english
from .averaging import average
from .bert import Bert
from .corpora import WORDS, read_everyday_text, read_reference_text
from .distillation import taught_examples
from .harvest import company_names, harvest_bigrams, harvest_names, private_names
from .labels import Example
from .model_file import SavedModel, read_model, write_model
from .predict import emissions_of
from .recipe import Readings, Recipe
from .selection import Selection
from .self_training import Prediction, predict, with_hints
from .tables import build_tables
from .teacher import Teacher
from .train import Schedule, train

SCHEDULES = {
    "base": Schedule(epochs=18, rate=4e-3, word_weight=0.3),
    "everyday": Schedule(epochs=8, rate=3e-3),
    "self-taught": Schedule(epochs=14, rate=2.5e-3),
    "polish": Schedule(epochs=3, rate=1.2e-3),
    "latin": Schedule(epochs=2, rate=2e-2, decay=0),
    "teacher": Schedule(epochs=4, rate=7e-4, decay=0.01),  # its epochs are the parts of one pass
    "distilled": Schedule(epochs=11, rate=2.5e-3, dropout=0.15),
    "refined": Schedule(epochs=11, rate=1.8e-3, dropout=0.15),
    WORDS: Schedule(epochs=12, rate=3e-3, word_weight=1),
}

BASE_READINGS: Readings = {
    "msra": (1, 1),
    "pd1998": (0.5, 0.5),
    "uner-simplified": (2, 2),
    "cluener": (1, 1),
    "weibo": (2, 2),
    "resume": (0.3, 0.3),
}
EVERYDAY_READINGS: Readings = {
    "everyday": (1, 0.5),
    "msra": (0.35, 0.1),
    "uner-simplified": (0.5, 0.3),
    "cluener": (0.2, 0.1),
    "weibo": (1.5, 0.7),
    "resume": (0.1, 0.1),
}
SELF_TAUGHT_READINGS: Readings = EVERYDAY_READINGS | {"everyday": (0.9, 0.35), "msra": (1, 0.25)}
POLISH_READINGS: Readings = EVERYDAY_READINGS | {"everyday": (1, 0.8), "msra": (1, 0.5), "weibo": (1.5, 1.5)}
TEACHER_READINGS: Readings = {"everyday": (1, 0.35), "msra": (0.6, 0.15), "weibo": (1, 0.3)}
DISTILLED_READINGS: Readings = EVERYDAY_READINGS | {"everyday": (0.45, 0.2), "msra": (0.7, 0.2)}

OUTSIDE_BIAS = 0.15  # added to the emission of O, where it balances precision and recall on everyday/dev
POLISH_SWAPPING = 0.4  # of the usual share, outside stories
TEACHER_SWAPPING = 0.25
TAUGHT_CHARACTERS = 445_000  # that the teacher reads, for each epoch of the stage
TAUGHT_SHARE = 0.5  # of what the teacher has read, in each epoch
REFERENCE_SHARE = 0.25  # of Wikipedia and the headlines, in each epoch of the second half of base
SHORT_LINES = 6000  # an epoch
LATIN_SENTENCES = 2500  # an epoch
CAPITALISED = re.compile("[A-Z][a-z]")
SELF_LABELLED_CHARACTERS = {  # an epoch
    "news": 280_000,
    "finance": 220_000,
    "social": 220_000,
    "classics": 280_000,
    "fiction": 150_000,
    "reviews": 100_000,
    "chat": 50_000,
    "legal": 50_000,
    "clinical": 15_000,
}


def train_base(recipe: Recipe, schedule: Schedule) -> None:
    """From nothing, on the corpora that people labelled."""
    unlabelled = recipe.cached("reference-text", lambda: read_reference_text(recipe.data))
    text = [sentence for sentence in recipe.sentences if sentence.corpus in BASE_READINGS] + unlabelled
    torch.manual_seed(recipe.seed)
    recipe.start(recipe.cached("tables", lambda: build_tables(text, recipe.lexicon, Bert())))

    def examples_for(epoch: int, rng: random.Random) -> list[Example]:
        examples = recipe.read(BASE_READINGS, rng)
        if epoch > schedule.epochs / 2:
            sentences = [sentence for sentence in unlabelled if rng.random() < REFERENCE_SHARE]
            emissions = emissions_of(recipe.network, recipe.featurise, sentences)
            examples += [
                p.example for p in predict(recipe.network.ner.crf, sentences, emissions) if p.example
            ]
        return recipe.augment.all(examples, rng)

    recipe.train("base", schedule, examples_for)


def train_words(recipe: Recipe, schedule: Schedule) -> None:
    """Best after base, whose encoder has learnt words on the side."""
    examples = [Example(e.text, WORDS, words=e.words) for e in recipe.examples if e.words is not None]
    recipe.train(WORDS, schedule, lambda _, rng: recipe.augment.all(examples, rng))


def _snapshot(recipe: Recipe) -> SavedModel:
    path = recipe.run / "snapshot.safetensors"
    write_model(path, "ner", {}, recipe.tables, recipe.network, recipe.network.ner, int8=False)
    return read_model(path)


def _varied(
    recipe: Recipe, examples: list[Example], rng: random.Random, swapping: float = 1
) -> list[Example]:
    varied = recipe.augment.all(examples, rng, swapping)
    return varied + [recipe.augment.short_line(rng) for _ in range(SHORT_LINES)]


def _with_latin_people(
    recipe: Recipe, examples: list[Example], count: int, rng: random.Random
) -> list[Example]:
    names = [name for name, _ in english.name_list()]
    people = [e for e in examples if any(span.type == "PER" for span in e.names)]
    return [recipe.augment.with_latin_people(e, names, rng) for e in rng.sample(people, count)]


def _train_everyday(recipe: Recipe, schedule: Schedule) -> None:
    """Learns the everyday corpus and its convention, and adds English words to the word list."""
    saved = _snapshot(recipe)
    recipe.start(saved.tables.with_words(english.word_list()), saved)
    recipe.train(
        "everyday", schedule, lambda _, rng: _varied(recipe, recipe.read(EVERYDAY_READINGS, rng), rng)
    )


def _train_self_taught(recipe: Recipe, schedule: Schedule) -> None:
    """The model labels plain text, and then learns from those labels, with other names in their places."""

    def label() -> list[Prediction]:
        sentences = recipe.cached("everyday-text", lambda: read_everyday_text(recipe.data))
        crf, emissions = recipe.network.ner.crf, emissions_of(recipe.network, recipe.featurise, sentences)
        first = predict(crf, sentences, emissions)
        second = predict(crf, sentences, with_hints(first, emissions))
        return [replace(b, was_corrected=a.spans != b.spans) for a, b in zip(first, second, strict=True)]

    predictions = recipe.cached("self-labelled", label)
    private = private_names(recipe.sentences, predictions)
    saved = _snapshot(recipe)
    text = [s for s in recipe.sentences if s.corpus == "everyday"] + [p.sentence for p in predictions]
    names = harvest_names(predictions, private) + company_names(recipe.data, private)
    recipe.lexicon += names
    tables = saved.tables.with_words(names)
    recipe.start(tables.with_bigrams(harvest_bigrams(text, tables, private)), saved)
    selection = Selection(predictions, recipe.examples)

    def examples_for(_: int, rng: random.Random) -> list[Example]:
        examples = recipe.read(SELF_TAUGHT_READINGS, rng) + selection.draw(SELF_LABELLED_CHARACTERS, rng)
        return _varied(recipe, examples, rng)

    recipe.train("self-taught", schedule, examples_for)


def _train_polish(recipe: Recipe, schedule: Schedule) -> None:
    """Swapped names and its own labels make the model too eager, so this reads text nearer to life."""

    def examples_for(_: int, rng: random.Random) -> list[Example]:
        return _varied(recipe, recipe.read(POLISH_READINGS, rng), rng, POLISH_SWAPPING)

    recipe.train("polish", schedule, examples_for)


def _train_latin(recipe: Recipe, schedule: Schedule) -> None:
    """Lists names in Latin script, and learns only their groups, so that other text reads as before."""
    saved, old_rows, listed = _snapshot(recipe), recipe.featurise.word_rows, english.name_list()
    recipe.lexicon += listed
    recipe.start(saved.tables.with_words(listed), saved)
    recipe.network.requires_grad_(False)
    rows = recipe.network.word_list.weight.requires_grad_()  # [rows, width]
    is_new = torch.arange(len(rows))[:, None] >= old_rows
    rows.register_hook(lambda gradient: gradient * is_new)

    def examples_for(_: int, rng: random.Random) -> list[Example]:
        varied = _varied(recipe, recipe.read(EVERYDAY_READINGS, rng), rng)
        return _with_latin_people(recipe, varied, LATIN_SENTENCES, rng) + [
            e for e in varied if CAPITALISED.search(e.text)
        ]

    recipe.train("latin", schedule, examples_for)


def _train_teacher(recipe: Recipe, stage: str, schedule: Schedule) -> Teacher:
    """Each stage's is seeded differently, so that the student learns from both."""
    rng = random.Random(f"{recipe.seed} {stage}")
    torch.manual_seed(seed := rng.getrandbits(32))
    teacher = Teacher(recipe.network, recipe.featurise)
    examples = recipe.read(TEACHER_READINGS, rng)
    rng.shuffle(examples)

    def examples_for(epoch: int, rng: random.Random) -> list[Example]:
        return recipe.augment.all(examples[epoch :: schedule.epochs], rng, TEACHER_SWAPPING)

    def report() -> str:
        return f"everyday {100 * recipe.score('everyday', teacher.emissions).f1:.2f}"

    train(teacher.learner(), examples_for, report, recipe.run / f"{stage}-teacher.pt", schedule, seed)
    return teacher


def _train_distilled(recipe: Recipe, stage: str, schedules: dict[str, Schedule]) -> None:
    saved = _snapshot(recipe)
    recipe.start(saved.tables, saved)
    teacher = _train_teacher(recipe, stage, schedules["teacher"])
    taught = taught_examples(recipe, stage, teacher, TAUGHT_CHARACTERS * schedules[stage].epochs)
    recipe.network.ner.crf.requires_grad_(False)  # soft labels hold only under these transitions

    def examples_for(_: int, rng: random.Random) -> list[Example]:
        examples = recipe.read(DISTILLED_READINGS, rng) + [e for e in taught if rng.random() < TAUGHT_SHARE]
        varied = _varied(recipe, examples, rng, POLISH_SWAPPING)
        prose, lines = varied[:-SHORT_LINES], varied[-SHORT_LINES:]
        latin = (_with_latin_people(recipe, part, LATIN_SENTENCES // 4, rng) for part in (prose, lines))
        return varied + [example for part in latin for example in part]

    recipe.train(stage, schedules[stage], examples_for)


def train_ner(recipe: Recipe, schedules: dict[str, Schedule]) -> None:
    stages = {"everyday": _train_everyday, "self-taught": _train_self_taught, "polish": _train_polish}
    results = []
    for name, train_stage in stages.items():
        train_stage(recipe, schedules[name])
        results.append(_snapshot(recipe))
    mean = average(results)
    mean.weights["dense.0.bias"][mean.tags.index("O")] += OUTSIDE_BIAS
    recipe.start(mean.tables, mean)
    _train_latin(recipe, schedules["latin"])
    results = []
    for stage in ("distilled", "refined"):
        _train_distilled(recipe, stage, schedules)
        results.append(_snapshot(recipe))
    mean = average(results)
    recipe.start(mean.tables, mean)
