"""How long to train, from the amount of text alone, so that the result does not depend on the machine."""

from collections.abc import Sequence
from dataclasses import dataclass

from nlu_models.serving.card import Card
from nlu_models.training.rows import Row

# About how many pieces go through the network in all. Spans take longer to learn than categories, and the DPCNN has
# no pretrained layers, which makes it slow to learn but quick to run.
PIECES_FOR_SPANS = 1_250_000
PIECES_FOR_CATEGORIES = {"gru": 450_000, "dpcnn": 1_500_000}
FEWEST_EPOCHS = 2
MOST_EPOCHS = 12
MOST_VARIED_EPOCHS = 20
ENCODER_RATE = 1e-4
VARIED_ENCODER_RATE = 2e-4
# The held-back examples join in after this share of the epochs.
TRIAL_SHARE = 0.7
_SMALL_FROM_PASSES = 10
_LARGE_FROM_ROWS = 1500


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int
    batch_rows: int
    encoder_rate: float
    adversarial: bool = False
    masks: bool = False
    swaps: bool = False

    @property
    def trial_epochs(self) -> int:
        return min(round(TRIAL_SHARE * self.epochs), self.epochs - 1)


def plan(rows: Sequence[Row], card: Card, epochs: int | None) -> Schedule:
    """A small set is seen many times over, and needs most help against being learned by heart."""
    budget = PIECES_FOR_SPANS if card.span_labels else PIECES_FOR_CATEGORIES[card.category_head]
    passes = budget // sum(len(row.window.pieces) for row in rows)
    is_small = passes >= _SMALL_FROM_PASSES
    batch_rows = 32 if len(rows) >= _LARGE_FROM_ROWS else 16
    # Varying a text could change its category.
    if not card.categories:
        epochs = epochs or min(max(passes, FEWEST_EPOCHS), MOST_VARIED_EPOCHS)
        return Schedule(epochs, batch_rows, VARIED_ENCODER_RATE, masks=True, swaps=is_small)
    affordable = passes // 2 if is_small else passes  # adversarial training takes two passes an epoch
    epochs = epochs or min(max(affordable, FEWEST_EPOCHS), MOST_EPOCHS)
    return Schedule(epochs, batch_rows, ENCODER_RATE, adversarial=is_small)
