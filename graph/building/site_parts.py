"""The parts and acronyms that a log uses and the lexicon lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from nlu_models.analyser import Analyser
from nlu_models.annotation import Annotation, Span
from nlu_models.cues import cue_set
from nlu_models.normalise import HAN, fold
from nlu_models.vocabulary import SiteTerm

# Fewer uses may be a slip of the pen.
HABIT = 3
_WORD = re.compile("[a-z]{2,}")
# Initials that can be said, such as "bar", may be an ordinary word.
_SYLLABLE = re.compile("[^aeiou]{1,2}[aeiouy]+[^aeiou]{0,2}e?")
_NAME = re.compile(f"[a-z]{{3,}}|[{HAN}]{{2,}}")
# Quantities, sizes and part numbers: "2 x", "6205-2RS", 3个.
_FIGURES = re.compile(rf"[^\s{HAN}]*[0-9][^\s{HAN}]*[个件只根条套米]?|\b(?:x|ea|pcs)\b|[×*()]")
_BRACKETED = re.compile(r"\( ?([a-z]{3,5}) ?\)|\b([a-z]{3,5}) ?\(([a-z -]{8,60})\)")


def spare_names(spares: Iterable[str]) -> set[str]:
    names = (" ".join(_FIGURES.sub(" ", fold(spare)).split()) for spare in spares)
    return {name for name in names if _NAME.search(name)}


def habitual_parts(analyser: Analyser, work: Iterable[Annotation], causes: Iterable[Annotation]) -> set[str]:
    """Whatever is replaced, or named as the cause, again and again is a part."""
    replaced = [{job.part for job in said.jobs if job.verb.concepts[0] in cue_set("renewing verb")} for said in work]
    blamed = [{fault.part for fault in said.faults} for said in causes]
    uses = Counter(
        name
        for parts in (*replaced, *blamed)
        for name in {name for part in parts if part for name in _unknown_names(analyser, part)}
    )
    return {name for name, count in uses.items() if count >= HABIT}


def acronyms(analyser: Analyser, texts: Sequence[Annotation]) -> tuple[SiteTerm, ...]:
    """Those that the log spells out, in brackets or by writing a part's name both ways, and in one way only."""
    spelt: dict[str, set[str]] = defaultdict(set)
    names: Counter[str] = Counter()
    heads = set()
    for said in texts:
        for short, full in _in_brackets(fold(said.text)):
            spelt[short].add(full)
        for span in said.spans:
            if span.label == "part" and span.text.isascii():
                words = _WORD.findall(span.text.lower())
                names.update(" ".join(words[-count:]) for count in (3, 4) if len(words) >= count)
                heads.add(span.concepts[-1])
    bracketed = set(spelt)
    for name, count in names.items():
        short = _initials(name)
        if count >= HABIT and short in heads and short not in bracketed and not _SYLLABLE.fullmatch(short):
            spelt[short].add(name)
    return tuple(
        SiteTerm("abbreviation", min(fulls), (short,))
        for short, fulls in sorted(spelt.items())
        if len(fulls) == 1 and not analyser.knows(short)
    )


def _unknown_names(analyser: Analyser, part: Span) -> Iterator[str]:
    """The head, then the head with each unknown word before it."""
    name = ""
    for concept in reversed(part.concepts):
        if analyser.knows(concept) or not _NAME.fullmatch(concept):
            return
        name = f"{concept} {name}".strip() if concept.isascii() else concept + name
        yield name


def _in_brackets(folded: str) -> Iterator[tuple[str, str]]:
    for match in _BRACKETED.finditer(folded):
        short = match[1] or match[2]
        words = _WORD.findall(match[3] or folded[max(0, match.start() - 80) : match.start()])
        full = " ".join(words[-len(short) :])
        if _initials(full) == short:
            yield short, full


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split())
