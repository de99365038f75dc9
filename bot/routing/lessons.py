"""What the router learns from the examples. It is kept in the data folder, as learning takes a third of a start."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bot.rasa_files import FOLDER, read_examples
from bot.routing.classifier import Classifier, fit_classifier
from bot.routing.reading import Reader, word_classes
from graph.archive import load_archive, save_archive
from graph.digests import digest_of_files
from graph.stamps import program

FILE_NAME = "routing.npz"


@dataclass(frozen=True)
class Lessons:
    source: str  # a digest of all that they were learned from
    classes: dict[str, list[str]]
    classifier: Classifier


def lessons_in(home: Path) -> Lessons:
    with suppress(OSError):
        if (kept := load_archive(Lessons, home / FILE_NAME)) and kept.source == _source():
            return kept
    with suppress(OSError):  # it is only a saving
        save_archive(home / FILE_NAME, learned())
    return learned()


@cache
def learned() -> Lessons:
    classes = word_classes()
    reader = Reader(classes)
    return Lessons(_source(), classes, fit_classifier([(reader.read(text), name) for text, name in read_examples()]))


@cache
def _source() -> str:
    return program() + digest_of_files(Path(__file__).parent, FOLDER / "data/nlu")
