"""What the fault classifier adds: a category for the cases that lack one, and a second opinion on the ranking."""

from collections.abc import Mapping, Sequence

import numpy as np

from graph.building.findings import Examiner
from graph.case import StoredCase
from graph.learned.models import Predict
from graph.ranking.sparse import Floats

LEAST_CONFIDENCE = 0.5
# The classifier's share in the joint opinion on the category. The ranker has read the same words, and knows more.
SAY = 0.35
_FLOOR = 0.01
# With this share, a category stays ahead even if the classifier is certain of another.
BEYOND_DOUBT = 0.95


def predict_missing(cases: Sequence[StoredCase], examiner: Examiner, predict: Predict) -> dict[int, str]:
    """By case number, where the classifier is fairly sure."""
    if not predict(["fault"])[0].probabilities:  # only an extractor serves
        return {}
    texts = {s.number: text for s in cases if not s.case.category and (text := description(s, examiner))}
    distinct = list(dict.fromkeys(texts.values()))
    sure = {
        text: predicted.category
        for text, predicted in zip(distinct, predict(distinct), strict=True)
        if predicted.category and predicted.probabilities[predicted.category] >= LEAST_CONFIDENCE
    }
    return {number: sure[text] for number, text in texts.items() if text in sure}


def description(stored: StoredCase, examiner: Examiner) -> str:
    return stored.case.symptom or ", ".join(said.text for said in examiner.described(stored.case))


def is_in_doubt(chances: Floats, categories: Sequence[str]) -> bool:
    """Whether a second opinion could put another category first."""
    leading = categories[int(chances.argmax())]
    share = chances[[category == leading for category in categories]].sum()
    return not leading or bool(share < BEYOND_DOUBT * chances.sum())


def with_opinion(chances: Floats, categories: Sequence[str], opinion: Mapping[str, float]) -> Floats:
    """Moves probability between the causes' categories. The total stays, and so does the order within a category."""
    if opinion.keys().isdisjoint(categories):
        return chances
    judged = np.array([category in opinion for category in categories], bool)
    _, group = np.unique(np.array(categories)[judged], return_inverse=True)
    own = np.bincount(group, chances[judged])[group] / chances[judged].sum()
    theirs = np.array([opinion[category] for category in categories if category in opinion])
    moved = chances[judged] * ((theirs + _FLOOR) / (own + _FLOOR)) ** SAY
    result = chances.copy()
    result[judged] = moved * chances[judged].sum() / moved.sum()
    return result
