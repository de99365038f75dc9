"""Trains a new version in the registry, and judges it against the one in place."""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from filelock import FileLock, Timeout

from nlu_models.analyser import Analyser
from nlu_models.errors import UserError
from nlu_models.serving.card import Card
from nlu_models.serving.prediction import Entity, Prediction
from nlu_models.serving.registry import Job, Registry, Version
from nlu_models.serving.text_model import TextModel
from nlu_models.training.examples import Example, distinct
from nlu_models.training.judging import AS_SERVED, measure
from nlu_models.training.recipe import Recipe, Report, no_report
from nlu_models.training.scores import MACRO_F1, SPAN_F1, score
from nlu_models.training.train import TRIAL_FOLDER, train_model

MEASURE_OF: dict[Job, str] = {"extractor": SPAN_F1, "classifier": MACRO_F1, "roles": MACRO_F1}


def train_version(
    registry: Registry,
    examples: Sequence[Example],
    recipe: Recipe,
    source: str,
    dev: Sequence[Example] = (),
    report: Report = no_report,
) -> int:
    """Returns the new version's number. It does not serve yet. After an interruption, the same call goes on."""
    unfinished = registry.root / "unfinished"
    folder = unfinished / hashlib.sha256(ascii((recipe, examples)).encode()).hexdigest()[:16]
    try:
        unfinished.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock"), blocking=False):
            held_back = train_model(examples, folder, recipe, report)
            report("Measuring", 0.0)
            now = datetime.now(UTC).isoformat(timespec="seconds")
            version = Version(_jobs(Card.load(folder)), now, source, held_back, measure(folder, dev) if dev else {})
            report("Measuring", 1.0)
            return registry.add(folder, version)
    except Timeout:
        raise UserError("The same training is running already. Wait for it to end.") from None
    except OSError as error:
        raise UserError(f"Cannot write the model to {registry.root}: {error.strerror or error}.") from error


def scores_to_beat(registry: Registry, jobs: Iterable[Job], examples: Sequence[Example]) -> dict[Job, float]:
    """How the versions that serve these jobs do on the examples' held-back part.

    Where no extractor serves, that is the rules. A first classifier has already been set against the linear model.
    """
    held_back = [example for example in distinct(examples) if example.held_back]
    serving = registry.serving()
    scores = dict.fromkeys(jobs, 0.0)
    if "extractor" in scores.keys() - serving.keys():
        scores["extractor"] = score(held_back, _by_rules(held_back))[SPAN_F1]
    for job in scores.keys() & serving.keys():
        trial = TextModel.load(registry.folder(serving[job]) / TRIAL_FOLDER)
        scores[job] = score(held_back, trial.predict([example.text for example in held_back]))[MEASURE_OF[job]]
    return scores


def beats(version: Version, scores: dict[Job, float]) -> bool:
    return all(version.held_back[MEASURE_OF[job]][AS_SERVED] > scores[job] for job in version.jobs)


def _by_rules(examples: Sequence[Example]) -> list[Prediction]:
    analyser, labels = Analyser(), {entity.label for example in examples for entity in example.entities or ()}
    found = (analyser.annotate(example.text).spans for example in examples)
    return [Prediction(tuple(Entity(s.start, s.end, s.label) for s in spans if s.label in labels)) for spans in found]


def _jobs(card: Card) -> list[Job]:
    jobs: list[Job] = ["extractor"] if card.span_labels else []
    if card.categories:
        jobs.append("roles" if card.category_head == "dpcnn" else "classifier")
    return jobs
