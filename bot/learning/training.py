"""Trains every text model from the log, and puts those that earn it to work."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import mkdtemp

from bot.cli.progress import in_percent
from bot.labelling.corrections import read_corrections
from bot.learning.contest import Contest, Trial
from bot.learning.weak_labels import Teacher
from graph.building.progress import Progress
from graph.replay import Replay
from graph.site import Site
from nlu_models.analyser import Analyser
from nlu_models.errors import UserError
from nlu_models.serving.registry import Job, Registry, Version
from nlu_models.training.examples import Example
from nlu_models.training.judging import AS_SERVED, LINEAR_ALONE
from nlu_models.training.recipe import Recipe
from nlu_models.training.scores import MACRO_F1
from nlu_models.training.versions import scores_to_beat, train_version

# Weak labels have little more to teach after this.
EPOCHS = 3
LEAST_TEXTS = 100


class LogTooSmall(UserError):
    pass


@dataclass(frozen=True, slots=True)
class Decision:
    model: str
    version: int | None
    trial: Trial | None = None  # None where it was not tried
    serves: bool = False
    remark: str = ""


def train_site(site: Site, recipe: Recipe, progress: Progress) -> list[Decision]:
    """The models learn from the earlier cases only, so that the later ones can judge them."""
    registry = site.registry
    try:
        replay = Replay(site.store.all_cases(), site.terms(), progress)
    except UserError as error:
        raise LogTooSmall(str(error)) from None
    teacher = Teacher(replay.earlier, Analyser(replay.by_rules.vocabulary), replay.by_rules.examiner)
    recipe = replace(recipe, epochs=recipe.epochs or EPOCHS)
    examples = _teachable(teacher.spans_and_categories(read_corrections(site.home)))
    joint = _trained(registry, examples, recipe, progress)
    roles = _trained(registry, _teachable(teacher.roles()), replace(recipe, category_head="dpcnn"), progress)

    contest = Contest(replay, registry)
    decisions = list(_decide(contest, registry, {"extractor": joint, "classifier": joint, "roles": roles}, examples))
    challenger = "ranker: linear" if contest.ranks_by_topics else "ranker: sLDA"
    decisions.append(Decision(challenger, None, *contest.enter_other_ranker()))
    if contest.ranks_by_topics:
        contest.versions["ranker"] = registry.serving().get("ranker") or _record_ranker(registry)
    registry.switch(contest.versions)
    site.refresh(progress)
    return decisions


def _decide(
    contest: Contest, registry: Registry, trained: dict[Job, int | None], examples: Sequence[Example]
) -> Iterator[Decision]:
    lacking = {"extractor": "faults or repairs", "classifier": "categories", "roles": "narratives"}
    for job, number in trained.items():
        if number is None or job not in registry.version(number).jobs:
            yield Decision(job, None, remark=f"the log has too few {lacking[job]}")
        elif contest.versions.get(job) == number:
            yield Decision(job, number, serves=True, remark="nothing new to learn")
        elif job == "classifier":
            # Its own work is to name categories. If it does that best, diagnosis need only not suffer.
            figures = registry.version(number).held_back[MACRO_F1]
            rival = max(figures[LINEAR_ALONE], scores_to_beat(registry, [job], examples)[job])
            remark = f"macro-F1 {figures[AS_SERVED]:.3f} against {rival:.3f}"
            yield Decision(job, number, *contest.enter(job, number, figures[AS_SERVED] >= rival), remark)
        else:
            yield Decision(job, number, *contest.enter(job, number))


def _teachable(examples: list[Example]) -> list[Example]:
    """Without a kind of label that there is too little of."""
    if sum(example.entities is not None for example in examples) < LEAST_TEXTS:
        examples = [replace(example, entities=None) for example in examples]
    categories = [example.category for example in examples if example.category is not None]
    if len(categories) < LEAST_TEXTS or len(set(categories)) < 2:
        examples = [replace(example, category=None) for example in examples]
    return [example for example in examples if example.entities is not None or example.category is not None]


def _trained(registry: Registry, examples: Sequence[Example], recipe: Recipe, progress: Progress) -> int | None:
    """A version that an interrupted run finished is not trained again."""
    if not examples:
        return None
    source = f"the log ({hashlib.sha256(ascii((recipe, examples)).encode()).hexdigest()[:12]})"
    done = (number for number, version in registry.versions().items() if version.source == source)
    return next(done, None) or train_version(registry, examples, recipe, source, report=in_percent(progress))


def _record_ranker(registry: Registry) -> int:
    registry.root.mkdir(parents=True, exist_ok=True)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return registry.add(Path(mkdtemp(dir=registry.root)), Version(["ranker"], now, "the log (sLDA)", {}))
