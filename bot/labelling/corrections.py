"""The corrected texts of a site, kept in the format that `train extractor --data` reads."""

import json
from collections import Counter
from pathlib import Path
from typing import Literal

from filelock import FileLock

from bot.labelled_data import read_spans
from bot.labelling.exports import Labels
from nlu_models.errors import UserError
from nlu_models.serving.prediction import Entity
from nlu_models.training.examples import Example

FILE_NAME = "labels.jsonl"

Outcome = Literal["new", "changed", "unchanged"]


def read_corrections(home: Path) -> list[Example]:
    """Empty if there are none yet."""
    path = home / FILE_NAME
    return read_spans(path) if path.exists() and path.stat().st_size else []


def add_corrections(home: Path, labels: Labels) -> Counter[Outcome]:
    """A text that is there already gets the new spans."""
    path = home / FILE_NAME
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            kept = {example.text: frozenset(example.entities or ()) for example in read_corrections(home)}
            unfinished = path.with_suffix(".new")
            unfinished.write_text("".join(_line(*item) for item in (kept | labels).items()), encoding="utf-8")
            unfinished.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    return Counter(_outcome(kept.get(text), entities) for text, entities in labels.items())


def _outcome(before: frozenset[Entity] | None, after: frozenset[Entity]) -> Outcome:
    if before is None:
        return "new"
    return "unchanged" if before == after else "changed"


def _line(text: str, entities: frozenset[Entity]) -> str:
    spans = [{"start": entity.start, "end": entity.end, "label": entity.label} for entity in sorted(entities)]
    # All in ASCII escapes: the reader guesses the encoding and drops invisible characters, and either shifts offsets.
    return json.dumps({"text": text, "entities": spans}) + "\n"
