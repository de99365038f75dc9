"""The small words that give a sentence its structure, from lexicon/cues.txt."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from nlu_models.normalise import fold

LEXICON_FOLDER = Path(__file__).parent / "lexicon"


def data_lines(path: Path) -> Iterator[str]:
    for line in fold(path.read_text("utf-8")).splitlines():
        if content := line.partition("#")[0].strip():
            yield content


def split_names(names: str) -> list[str]:
    return [stripped for name in names.split(",") if (stripped := name.strip())]


@cache
def cue_words() -> dict[str, list[str]]:
    cues: dict[str, list[str]] = {}
    for line in data_lines(LEXICON_FOLDER / "cues.txt"):
        name, _, words = line.partition(":")
        cues.setdefault(name, []).extend(split_names(words))
    return cues


def any_cue(*names: str) -> str:
    """A regular expression for any word of these cues in folded text; English ones match only as whole words."""
    words = sorted({word for name in names for word in cue_words()[name]}, key=lambda word: (-len(word), word))
    english = "|".join(re.escape(word) for word in words if word.isascii()) or "(?!)"
    chinese = "|".join(re.escape(word) for word in words if not word.isascii()) or "(?!)"
    return f"(?:(?<![a-z])(?:{english})(?![a-z])|{chinese})"


@cache
def cue_set(name: str) -> frozenset[str]:
    return frozenset(cue_words()[name])
