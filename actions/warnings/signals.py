"""What a channel measures, in the lexicon's terms, so that spindle_temp and 主轴温度 are one thing."""

import re
from collections.abc import Callable, Mapping
from functools import cache

from actions.quoting import quote
from actions.wording import Language
from nlu_models.annotation import Annotation
from nlu_models.normalise import fold, is_han, language
from nlu_models.terms import lexicon

Annotate = Callable[[str], Annotation]

# Failures that say how a quantity went.
GOING = {
    "overheat": ("temperature", "up"),
    "cold": ("temperature", "down"),
    "vibration": ("vibration", "up"),
    "overload": ("load", "up"),
    "overcurrent": ("current", "up"),
    "overvoltage": ("voltage", "up"),
    "undervoltage": ("voltage", "down"),
    "overpressure": ("pressure", "up"),
    "no pressure": ("pressure", "down"),
    "overspeed": ("speed", "up"),
}
_VIBRATION = re.compile("振动|震动|vibrat")


def in_words(channel: str) -> str:
    uncamelled = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", channel)
    return " ".join(re.sub(r"_|(?<=[a-zA-Z])[.-](?=[a-zA-Z])", " ", uncamelled).split())


def concepts_of(said: Annotation) -> tuple[str, ...]:
    """Of the first signal that is named, the quantity last. Empty if there is none."""
    part: tuple[str, ...] = ()
    for span in said.spans:
        if span.label == "signal":
            return tuple("vibration" if concept == "vibration level" else concept for concept in span.concepts)
        if span.label == "failure" and span.concepts[-1] in GOING:
            return (*part, GOING[span.concepts[-1]][0])
        part = span.concepts if span.label == "part" else part
    return ("vibration",) if _VIBRATION.search(fold(said.text)) else ()


def words_of(concepts: tuple[str, ...]) -> list[str]:
    return " ".join(concepts).split()


def channels_meant(text: str, signals: Mapping[str, str], annotate: Annotate) -> list[str] | None:
    """None where the text names no signal at all."""
    said = in_words(fold(text))
    named = [name for name in signals if _has_name(said, in_words(fold(name))) or _has_name(said, fold(signals[name]))]
    if named:
        return [name for name in named if not any(name != other and name in other for other in named)]
    asked = words_of(concepts_of(annotate(text)))
    if not asked:
        return None
    measured = {name: words_of(concepts_of(annotate(signal))) for name, signal in signals.items()}
    alike = {name: set(own) for name, own in measured.items() if own[-1:] == asked[-1:]}
    narrower = [name for name, own in alike.items() if own >= set(asked)]
    return narrower or [name for name, own in alike.items() if own <= set(asked)]


def _has_name(folded: str, name: str) -> bool:
    return bool(name and re.search(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", folded))


def translated(concepts: tuple[str, ...], spoken: Language) -> str:
    return " ".join(concepts) if spoken == "en" else "".join(_chinese().get(concept, concept) for concept in concepts)


def signal_title(signal: str, spoken: Language, annotate: Annotate) -> str:
    """In the reader's language, unless that would lose a word such as the 2 of "bearing temp 2"."""
    if language(signal) != spoken:
        said = annotate(signal)
        if len(said.spans) == 1 and said.spans[0].text == signal and (concepts := concepts_of(said)):
            return translated(concepts, spoken)
    return quote(signal, 60)


@cache
def _chinese() -> dict[str, str]:
    names: dict[str, str] = {}
    for term, senses in lexicon().senses.items():
        for kind in ("signal", "part", "failure"):
            if kind in senses and is_han(term[0]):
                names.setdefault(senses[kind], term)
    return names
