"""From examples to a model folder.

The first epochs leave out a tenth of the examples. The network as it is then is saved as the trial model, and is judged
on that tenth. The last epochs learn from all of them, so judging costs neither data nor a second run.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from nlu_models.device import choose_device
from nlu_models.serving.card import LINEAR_FILE, TOKENIZER_FILE, Card
from nlu_models.serving.registry import Figures
from nlu_models.serving.text_model import TextModel
from nlu_models.serving.windows import Cutter
from nlu_models.training.encoder import default_encoder, load_encoder
from nlu_models.training.examples import Example, check_enough, distinct
from nlu_models.training.export import export_int8, export_weights
from nlu_models.training.judging import best_network_share, measure
from nlu_models.training.linear_fit import fit_linear
from nlu_models.training.nesting import layers_needed
from nlu_models.training.network import Network
from nlu_models.training.pruning import narrow
from nlu_models.training.recipe import Recipe, Report, no_report
from nlu_models.training.rows import Row, rows_of
from nlu_models.training.schedule import plan
from nlu_models.training.trainer import Trainer
from nlu_models.training.variation import masked, swapped

TRIAL_FOLDER = "trial"
_CHECKPOINT_FILE = "checkpoint.safetensors"


def train_model(examples: Sequence[Example], folder: Path, recipe: Recipe, report: Report = no_report) -> Figures:
    """Trains a head for each kind of label in the examples, on one encoder. Returns the trial's held-back figures.

    A folder that an interrupted call with the same arguments left behind is taken up where that stopped.
    """
    examples = distinct(examples)
    check_enough(examples)
    device = choose_device(recipe.device)
    card = _card(examples, recipe)
    held_back = [example for example in examples if example.held_back]
    learned_first = [example for example in examples if not example.held_back]

    report(f"Loading {card.encoder}", 0.0)
    torch.manual_seed(recipe.seed)
    encoder, tokenizer = load_encoder(card.encoder, embeddings_only=card.category_head == "dpcnn")
    cutter = Cutter(tokenizer)
    first = learned_first + 2 * _names(card)
    rows = list(rows_of(first, cutter, card))
    if card.span_labels and card.categories:
        # A joint model reads every chat message, so it gives up a little accuracy for speed.
        narrow(encoder, [row.window.pieces for row in random.Random(recipe.seed).sample(rows, len(rows))])
    network = Network(encoder, card).to(device)
    schedule = plan(rows, card, recipe.epochs)

    def draw(learned: Sequence[Example], chance: random.Random) -> list[Row]:
        drawn = list(rows_of(swapped(learned, chance) if schedule.swaps else learned, cutter, card))
        return masked(drawn, tokenizer, chance) if schedule.masks else drawn

    trial = folder / TRIAL_FOLDER
    trial.mkdir(parents=True, exist_ok=True)
    trainer = Trainer(network, schedule, recipe.seed, folder / _CHECKPOINT_FILE, report)
    if trainer.epochs_done < schedule.trial_epochs:
        trainer.run(partial(draw, first), schedule.trial_epochs)
        report("Judging on the held-back examples", schedule.trial_epochs / schedule.epochs)
        _save(trial, card, network, cutter, learned_first)
        if card.categories:
            replace(card, network_share=best_network_share(TextModel.load(trial), held_back)).save(trial)
        trainer.save()

    # Twice, to make up for the epochs that they missed.
    trainer.run(partial(draw, first + 2 * held_back), schedule.epochs)
    report("Saving", 1.0)
    _save(folder, Card.load(trial), network, cutter, examples)
    export_weights(network, folder)
    figures = measure(trial, held_back)
    trainer.checkpoint.unlink()
    return figures


def _card(examples: Sequence[Example], recipe: Recipe) -> Card:
    return Card(
        encoder=recipe.encoder or default_encoder(example.text for example in examples),
        span_labels=sorted({entity.label for example in examples for entity in example.entities or ()}),
        span_layers=layers_needed(example.entities or () for example in examples),
        categories=sorted({example.category for example in examples if example.category is not None}),
        category_head=recipe.category_head,
    )


def _names(card: Card) -> list[Example]:
    """A category's name is an example of it, and for a rare one it is often the best that there is."""
    return [Example(category, category=category) for category in card.categories]


def _save(folder: Path, card: Card, network: Network, cutter: Cutter, examples: Sequence[Example]) -> None:
    card.save(folder)
    cutter.tokenizer.save(str(folder / TOKENIZER_FILE))
    export_int8(network, folder)
    if card.categories:
        # Finding the concepts would add a tenth to a joint model's time.
        linear = fit_linear([*examples, *_names(card)], card.categories, concepts=not card.span_labels)
        linear.save(folder / LINEAR_FILE)
