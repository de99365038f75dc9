"""What the text between two spans says about how they belong together."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from nlu_models.annotation import Span
from nlu_models.cues import any_cue
from nlu_models.normalise import HAN, fold, unwrap

_FILLER = re.compile(
    any_cue("determiner", "adverb", "machine") + r"|'s\b|[\s\"'#()了]|(?<![a-z])[a-z]{0,3}[0-9](?:[-.]?[0-9a-z])*"
)
_STOP = re.compile(r"[。!?;\n]|\.(?![0-9])")
_BREAK = re.compile(r"[。!?;\n,:]|\.(?![0-9])|\s-|-\s|" + any_cue("contrast", "leads to", "comes from"))
_CAUSAL = re.compile(any_cue("leads to", "comes from"))
_LIST = re.compile(rf"[\s,、/&+]*(?:{any_cue('conjunction')}[\s/]*)*")
_OR = re.compile(any_cue("or"))
_PLACE = re.compile(rf",? ?(?:{any_cue('copula', 'finding')}\s*)*(?:{any_cue('place')}\s*)+")
_POINTS_AHEAD = re.compile(any_cue("points ahead") + r":?|:|-")
_HAS = re.compile(any_cue("has"))
_COPULA = re.compile(rf"(?:{any_cue('copula', 'passive')}\s*)+")
_DENIAL = re.compile(f"{any_cue('no denial')}|({any_cue('no', 'not', 'denial')})")
_DENIES_BACK = re.compile(rf"\s*(?:{any_cue('copula', 'adverb')}\s*)*{any_cue('denial after')}")
_JOINING = re.compile(any_cue("preposition", "conjunction", "copula", "circumstance"))
_REFERS_BACK = re.compile(any_cue("refers back", "finding"))
_SEEKS = re.compile(any_cue("seeking"))
_WORD = re.compile(f"[a-z]+|[{HAN}]{{1,2}}")
_LONGEST_READ = 120


class Gap(NamedTuple):
    empty: bool  # nothing but articles, adverbs and numbers
    adjoins: bool  # at most a few words that describe what follows
    lists: bool  # "and", 、 or a comma, and nothing else
    comma: bool
    either: bool  # "or", "nor", 或
    breaks: bool  # a new clause starts in it
    stops: bool  # a new sentence starts in it
    refers_back: bool  # "it", "found": the new sentence is about the same thing
    causal: bool
    place: bool  # "in the", "found at", an opening bracket
    points_ahead: bool  # 的, 的是, 部位：
    has: bool
    copula: bool  # "was", 进行
    denies: bool  # rules out what follows
    denies_back: bool  # rules out what came before
    seeks: bool  # "checked *for* leaks"
    words: int


def gaps_around(text: str, spans: Sequence[Span], ignored: Sequence[Span]) -> list[Gap]:
    """The gap before each span, then the one after the last. Ignored spans count as blanks."""
    folded = fold(text)
    if ignored:
        characters = list(folded)
        for span in ignored:
            characters[span.start : span.end] = "#" * (span.end - span.start)
        folded = "".join(characters)
    gaps = []
    position = 0
    for start, end in [*((span.start, span.end) for span in spans), (len(text), len(text))]:
        between = folded[position:start]
        if len(between) > _LONGEST_READ:
            between = f"{between[: _LONGEST_READ // 2]};{between[-_LONGEST_READ // 2 :]}"
        gaps.append(_read(between))
        position = end
    return gaps


@lru_cache(maxsize=20_000)
def _read(between: str) -> Gap:
    between = unwrap(between)
    spaced = " ".join(_FILLER.sub(" ", between).split())
    bare = spaced.replace(" ", "")
    *earlier, last_clause = _BREAK.split(between)
    denials = [match for match in _DENIAL.finditer(last_clause) if match[1]]
    words = len(_WORD.findall(spaced))
    is_bracket = between.strip() == "("
    return Gap(
        empty=(not bare and not is_bracket) or between == "-",
        adjoins=not earlier and words <= 3 and not _JOINING.search(spaced),
        lists=bool(bare and _LIST.fullmatch(spaced)),
        comma=bare == ",",
        either=bool(_OR.search(between)),
        breaks=bool(earlier),
        stops=bool(_STOP.search(between)),
        refers_back=words <= 3 and bool(_REFERS_BACK.search(last_clause)),
        causal=bool(_CAUSAL.search(between)),
        place=is_bracket or bool(_PLACE.fullmatch(spaced)),
        points_ahead=bool(_POINTS_AHEAD.fullmatch(bare)),
        has=bool(_HAS.fullmatch(spaced)),
        copula=bool(_COPULA.fullmatch(spaced)),
        denies=bool(denials) and len(_WORD.findall(last_clause, denials[-1].end())) <= 4,
        denies_back=bool(_DENIES_BACK.match(between)),
        seeks=bool(_SEEKS.search(last_clause)),
        words=words,
    )
