"""An analyser that lets the DPCNN settle the roles of a narrative's clauses."""

from dataclasses import replace

from graph.learned.models import Predict
from nlu_models.analyser import Analyser
from nlu_models.annotation import Certainty, Clause, Role
from nlu_models.serving.prediction import Prediction
from nlu_models.vocabulary import Vocabulary

LEARNED_ROLES: tuple[Role, ...] = ("symptom", "check", "cause", "repair")
# The rules see the whole story and the network only one clause, so it must be sure to overrule them.
LEAST_CONFIDENCE = 0.9


class RoleAnalyser(Analyser):
    def __init__(self, vocabulary: Vocabulary, predict_roles: Predict) -> None:
        super().__init__(vocabulary)
        self._predict_roles = predict_roles

    def clauses(self, text: str, column: Role | None = None) -> list[Clause]:
        clauses = super().clauses(text, column)
        if not is_narrative(clauses, column):
            return clauses
        return list(
            map(_settled, clauses, self._predict_roles([clause.annotation.text for clause in clauses]), strict=True)
        )


def is_narrative(clauses: list[Clause], column: Role | None) -> bool:
    """Under any header, a cell with every kind of clause in it tells the whole story."""
    return column is None or len({clause.role for clause in clauses}) > 2


def _settled(clause: Clause, predicted: Prediction) -> Clause:
    role = predicted.category
    is_open = clause.role in LEARNED_ROLES and clause.certainty == Certainty.STATED
    if is_open and role in LEARNED_ROLES and predicted.probabilities[role] >= LEAST_CONFIDENCE:
        return replace(clause, role=role)
    return clause
