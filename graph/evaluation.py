"""How well the bot would have done on a site's own later cases, beside other ways of answering."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from graph.building.progress import Progress, silent
from graph.case import StoredCase
from graph.learned.models import NO_MODELS, Models
from graph.ranking.sparse import Flags, Floats
from graph.ranking.topics import can_fit_topics
from graph.replay import Replay
from nlu_models.vocabulary import SiteTerm

BANDS = 5


@dataclass(frozen=True, slots=True)
class Band:
    """The first answers whose probabilities fell in one range."""

    lowest: float
    highest: float
    questions: int
    claimed: float
    right: float


@dataclass(frozen=True, slots=True)
class Evaluation:
    earlier: int
    asked: int
    by_date: bool
    hits: dict[str, dict[int, float]]  # by method, then by the number of answers looked at
    unanswered: float
    bands: list[Band]

    @property
    def calibration_error(self) -> float:
        return sum(band.questions * abs(band.claimed - band.right) for band in self.bands) / self.asked


def evaluate(
    cases: Iterable[StoredCase], terms: tuple[SiteTerm, ...], models: Models = NO_MODELS, progress: Progress = silent
) -> Evaluation:
    replay = Replay(cases, terms, progress)
    served = replay.with_models(models)
    places = {"faultbot": served.places}
    if models != NO_MODELS:
        places["before training"] = replay.with_models(NO_MODELS).places
    if can_fit_topics() and not models.ranks_by_topics:
        places["sLDA with naive Bayes"] = replay.with_models(replace(models, ranks_by_topics=True)).places
    places["plain search (BM25)"] = replay.by_plain_search()
    return Evaluation(
        earlier=len(replay.earlier),
        asked=len(replay.asked),
        by_date=replay.asked[-1].case.reported is not None,
        hits={method: _hits(found) for method, found in places.items()},
        unanswered=float((served.claims == 0).mean()),
        bands=_bands(served.claims, served.places == 1),
    )


def _hits(places: Floats) -> dict[int, float]:
    return {most: float((places <= most).mean()) for most in (1, 3, 5)}


def _bands(claims: Floats, right: Flags) -> list[Band]:
    band_of = np.minimum((claims * BANDS).astype(int), BANDS - 1)
    return [
        Band(
            band / BANDS,
            (band + 1) / BANDS,
            int(inside.sum()),
            float(claims[inside].mean()),
            float(right[inside].mean()),
        )
        for band in range(BANDS)
        if (inside := band_of == band).any()
    ]
