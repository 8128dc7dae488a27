"""python -m bundled {ner,words} DATA -o MODEL"""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

import torch

from .corpora import WORDS
from .lexicon import group_types
from .model_file import read_model, write_model
from .recipe import Recipe
from .stages import SCHEDULES, train_base, train_ner, train_words

SUMMARIES = {
    "ner": "Finds people, places and organisations in news, judgments, chat, reviews and fiction.",
    "words": "Cuts text into words and gives their parts of speech, by Peking University's standard.",
}


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Trains a bundled model, or resumes its training.")
    parser.add_argument("model", choices=SUMMARIES)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model file to write")
    parser.add_argument("--from", dest="start", type=Path, help="a model file to stand for the base stage")
    parser.add_argument("--run", type=Path, default=Path("runs"), help="where checkpoints are kept")
    for stage, schedule in SCHEDULES.items():
        parser.add_argument(f"--{stage}-epochs", dest=stage, metavar="N", type=int, default=schedule.epochs)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--float32", action="store_true", help="leave the weights unquantised")
    return parser.parse_args()


def main() -> None:
    args = _parse_arguments()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    schedules = {stage: replace(schedule, epochs=vars(args)[stage]) for stage, schedule in SCHEDULES.items()}

    saved = read_model(args.start) if args.start else None
    recipe = Recipe(args.data, args.run, args.seed)
    if saved:
        recipe.start(saved.tables, saved)
    else:
        train_base(recipe, schedules["base"])

    card: dict[str, object] = {"summary": SUMMARIES[args.model]}
    if args.model == "words":
        train_words(recipe, schedules[WORDS])
        head = recipe.network.words
        card |= {"recall": round(recipe.score(WORDS).recall, 2), "measuredOn": "pd1998/dev"}
    else:
        train_ner(recipe, schedules)
        head = recipe.network.ner
        card |= {"recall": round(recipe.score("everyday").recall, 2), "measuredOn": "everyday/dev"}
        card["wordGroupTypes"] = group_types(recipe.tables.words, recipe.lexicon)
    write_model(args.output, args.model, card, recipe.tables, recipe.network, head, int8=not args.float32)


if __name__ == "__main__":
    main()
