"""Tries each new model on the site's later cases, against those in place."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from graph.learned.models import load_models
from graph.ranking.sparse import Floats
from graph.replay import Replay
from nlu_models.serving.registry import Job, Registry


@dataclass(frozen=True, slots=True)
class Trial:
    """Each question's reciprocal rank of the right answer, without and with the new model."""

    before: Floats
    after: Floats

    @property
    def is_better(self) -> bool:
        return self._gain > self._noise

    @property
    def is_no_worse(self) -> bool:
        return self._gain >= -self._noise

    @property
    def _gain(self) -> float:
        return float((self.after - self.before).mean())

    @property
    def _noise(self) -> float:
        return float((self.after - self.before).std() / np.sqrt(len(self.after)))


class Contest:
    def __init__(self, replay: Replay, registry: Registry) -> None:
        self._replay, self._registry = replay, registry
        self.versions: dict[Job, int] = {job: n for job, n in registry.serving().items() if job != "ranker"}
        self.ranks_by_topics = "ranker" in registry.serving()
        self._scores = self._score(self.versions, self.ranks_by_topics)

    def enter(self, job: Job, version: int, need_only_keep_up: bool = False) -> tuple[Trial, bool]:
        versions = {**self.versions, job: version}
        trial = Trial(self._scores, self._score(versions, self.ranks_by_topics))
        won = trial.is_better or (need_only_keep_up and trial.is_no_worse)
        if won:
            self.versions, self._scores = versions, trial.after
        return trial, won

    def enter_other_ranker(self) -> tuple[Trial, bool]:
        trial = Trial(self._scores, self._score(self.versions, not self.ranks_by_topics))
        if trial.is_better:
            self.ranks_by_topics, self._scores = not self.ranks_by_topics, trial.after
        return trial, trial.is_better

    def _score(self, versions: Mapping[Job, int], by_topics: bool) -> Floats:
        models = replace(load_models(self._registry, versions), ranks_by_topics=by_topics)
        return 1 / self._replay.with_models(models).places
