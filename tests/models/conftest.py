from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from nlu_models.training.recipe import Recipe
from nlu_models.training.train import train_model
from tests.models.samples import make_examples, write_encoder


@pytest.fixture(scope="package", autouse=True)
def _one_thread() -> Iterator[None]:
    """Tiny models gain nothing from more, and on a busy machine torch's threads wait for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="package")
def recipe(tmp_path_factory: pytest.TempPathFactory) -> Recipe:
    return Recipe(encoder=str(write_encoder(tmp_path_factory.mktemp("encoder"))), epochs=8, device="cpu")


@pytest.fixture(scope="package")
def joint_folder(tmp_path_factory: pytest.TempPathFactory, recipe: Recipe) -> Path:
    """A model with both heads, from examples that each have only one kind of label."""
    examples = make_examples(300, seed=1)
    tagged = [replace(example, category=None) for example in examples[:150]]
    classified = [replace(example, entities=None) for example in examples[150:]]
    folder = tmp_path_factory.mktemp("joint")
    train_model(tagged + classified, folder, recipe)
    return folder
