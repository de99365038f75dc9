from dataclasses import replace

import numpy as np
import pytest

from bot.routing.lessons import FILE_NAME, Lessons, learned, lessons_in
from graph.archive import load_archive, save_archive


def test_kept_lessons_are_the_learned_ones(tmp_path):
    fresh, kept = lessons_in(tmp_path), lessons_in(tmp_path)
    assert kept is not fresh
    assert kept.classes == fresh.classes
    assert list(kept.classifier.words.items()) == list(fresh.classifier.words.items())
    assert kept.classifier.columns == fresh.classifier.columns
    assert np.array_equal(kept.classifier.weights, fresh.classifier.weights)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: save_archive(path, replace(learned(), source="an older faultbot", classes={})),
        lambda path: path.write_bytes(b"PK\x03\x04 cut short"),
        lambda path: path.write_bytes(b""),
        lambda path: np.savez(path, something=np.zeros(1)),
    ],
)
def test_old_or_damaged_ones_are_learned_again(tmp_path, spoil):
    spoil(tmp_path / FILE_NAME)
    assert lessons_in(tmp_path) is learned()
    assert load_archive(Lessons, tmp_path / FILE_NAME).classes == learned().classes


def test_they_need_no_folder(tmp_path):
    assert lessons_in(tmp_path / "missing") is learned()
