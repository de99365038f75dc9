"""Trains and scores the text models on public data, through the command line and at default settings.

    python benchmarks/text_models.py DATA_FOLDER [SET ...]

docs/figures.md describes the folder. Each set is trained in a data folder of its own, which is then deleted.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from bot.labelled_data import read_categories, read_spans
from nlu_models.serving.linear import grams
from nlu_models.serving.prediction import Entity, Prediction
from nlu_models.training.examples import Example
from nlu_models.training.judging import predict_variants
from nlu_models.training.scores import micro_f1, score

# The job and the data of each.
SETS = {
    "workshop_zh": ("extractor", "extraction/workshop_zh"),
    "maintie": ("extractor", "extraction/maintie"),
    "airline": ("extractor", "extraction/airline"),
    "cars_zh": ("classifier", "classification/cars_zh"),
    "failure_modes": ("classifier", "classification/failure_modes"),
    "sentence_roles_zh": ("classifier", "classification/sentence_roles_zh"),
    "sentence_roles_zh_dpcnn": ("roles", "classification/sentence_roles_zh"),
}
# Its dev file is too small to tell anything.
CROSS_VALIDATED = "failure_modes"
FOLDS = 5

Replies = list[dict[str, Any]]


def faultbot(home: Path, *arguments: str | Path, given: str = "") -> str:
    command, variables = [sys.executable, "-m", "bot", *arguments], {**os.environ, "FAULTBOT_HOME": str(home)}
    return subprocess.check_output(command, input=given, env=variables, encoding="utf-8")


def train(home: Path, job: str, data: Path, *more: str | Path) -> None:
    started, before = time.monotonic(), os.times()
    print(faultbot(home, "train", job, "--data", data, *more), end="")
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"Training took {time.monotonic() - started:.0f} s, and {cpu:.0f} s of CPU time.", flush=True)


def extract(home: Path, examples: list[Example]) -> Replies:
    lines = "".join(example.text.replace("\n", " ") + "\n" for example in examples)
    return list(map(json.loads, faultbot(home, "extract", "--json", "--batch", "-", given=lines).splitlines()))


def as_predictions(replies: Replies) -> list[Prediction]:
    return [
        Prediction(tuple(Entity(e["start"], e["end"], e["label"]) for e in reply["entities"]), {reply["category"]: 1.0})
        for reply in replies
    ]


def fault_f1(dev: Path, replies: Replies) -> float:
    """A fault is the wording of its part and of its failure. One that the reply rules out is not counted as found."""
    records = map(json.loads, dev.read_bytes().splitlines())
    true = [{(r["text"][slice(*f["part"])], r["text"][slice(*f["failure"])]) for f in r["faults"]} for r in records]
    found = [{(f["part"], f["failure"]) for f in reply["faults"] if not f["negated"]} for reply in replies]
    return micro_f1(zip(true, found, strict=True))


def plain_svm(learned: list[Example], tested: list[Example]) -> list[Prediction]:
    """The baseline: TF-IDF of character n-grams and words, with none of the lexicon's help."""
    svm = make_pipeline(
        TfidfVectorizer(analyzer=lambda text: grams(text).elements(), sublinear_tf=True),
        LinearSVC(class_weight="balanced", random_state=0),
    ).fit([example.text for example in learned], [example.category for example in learned])
    return [Prediction(probabilities={name: 1.0}) for name in svm.predict([example.text for example in tested])]


def run_on_dev(home: Path, job: str, folder: Path) -> None:
    suffix, read = (".jsonl", read_spans) if job == "extractor" else (".csv", read_categories)
    dev = folder / f"dev{suffix}"
    train(home, job, folder / f"train{suffix}", "--dev", dev)
    if job != "roles":  # `extract` shows no roles
        examples = read(dev)
        replies = extract(home, examples)
        show("through extract", score(examples, as_predictions(replies)))
        if job == "classifier":
            show("of a plain linear SVM", score(examples, plain_svm(read(folder / "train.csv"), examples)))
        if b'"faults"' in dev.read_bytes():
            show("through extract", {"F1 of recombined faults": fault_f1(dev, replies)})


def cross_validate(scratch: Path, folder: Path) -> None:
    """The folds' predictions are pooled, because a single fold lacks many of the categories."""
    examples = read_categories(folder / "train.csv") + read_categories(folder / "dev.csv")
    random.Random(0).shuffle(examples)
    tested: list[Example] = []
    found: dict[str, list[Prediction]] = {"through extract": [], "plain linear SVM": []}
    for fold in range(FOLDS):
        home, data = scratch / str(fold), scratch / f"{fold}.csv"
        rows = [(example.text, example.category) for row, example in enumerate(examples) if row % FOLDS != fold]
        with data.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("text", "label"), *rows])
        train(home, "classifier", data)
        left_out = examples[fold::FOLDS]
        tested += left_out
        found["through extract"] += as_predictions(extract(home, left_out))
        found["plain linear SVM"] += plain_svm(read_categories(data), left_out)
        for variant, predictions in predict_variants(home / "models" / "1", left_out).items():
            found.setdefault(variant, []).extend(predictions)
    for variant, predictions in found.items():
        show(f"over {FOLDS} folds, {variant}", score(tested, predictions))


def show(how: str, scores: dict[str, float]) -> None:
    for measure, value in scores.items():
        print(f"{measure} {how}: {value:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", help=f"by default all: {', '.join(SETS)}")
    arguments = parser.parse_args()
    for name in arguments.sets or SETS:
        job, folder = SETS[name]
        print(f"\n## {name}", flush=True)
        with TemporaryDirectory() as scratch:
            if name == CROSS_VALIDATED:
                cross_validate(Path(scratch), arguments.data / folder)
            else:
                run_on_dev(Path(scratch), job, arguments.data / folder)


if __name__ == "__main__":
    main()
