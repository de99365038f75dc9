"""Assets by what they are, in either language: "the air compressors", 三号加工中心, "lathe 2"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ahocorasick_rs import AhoCorasick

from graph.asset_ids import COUNTING
from graph.directory import Asset
from nlu_models.annotation import Annotation
from nlu_models.normalise import fold
from nlu_models.terms import Terms, lexicon
from nlu_models.values.numbers import CHINESE_INTEGER, CHINESE_NUMERALS, ENGLISH_INTEGER, parse_integer

_ONE = rf"\d{{1,4}}(?!\d)|{CHINESE_INTEGER}|{ENGLISH_INTEGER}"
_MARK = r"(?:#|\bno\.?|\bnumber)\s*"
_BEFORE = re.compile(
    # The number starts neither inside a longer numeral nor at the weekday of 周三十二号.
    rf"(?:(?<![\d月a-z十百零-])(?<![周期拜](?=[{CHINESE_NUMERALS}]{{2}}))"
    rf"(?:(?:{_ONE})[号#]?[、和与跟及])*(?:{_ONE})\s*[号#]的?|{_MARK}(?:{_ONE}))\s*$"
)
_AFTER = re.compile(
    rf"\s*(?:{_ONE})[号#]|\s*(?:{_MARK}|-)?(?![{CHINESE_NUMERALS}]|(?:19|20)\d\d)(?:{_ONE})(?![a-z]|{COUNTING})"
    rf"(?:\s*(?:and|&)\s*\d{{1,2}}\b(?!{COUNTING}))*"
)
_NUMBER_IN_NAME = re.compile(rf"^(?:{_MARK})?({_ONE})\s*[号#]\s*|[\s-]*(?:{_MARK})?(?<![a-z\d])(\d{{1,4}})[号#]?$")
_ASIDE_IN_NAME = re.compile(r"\s*(?:[(,]| - ).*|(?:\s|(?<![ -~]))[a-z]$")
# What follows the kind to tell assets apart: "Compressor C-101", "Compressor II East", 空压机GA55.
_DESIGNATORS = re.compile(
    r"(?:(?: |(?<![ -~]))(?:[a-z]{0,4}[0-9][a-z0-9./]*|[a-z]|[ivx]{2,4}"
    r"|north|south|east|west|left|right|standby|[东南西北]侧?))+$"
)
# A maker's model designation at the end of a name: GA55, "SK 22", R110i.
_MODEL_DESIGNATION = re.compile(
    r"(?<![a-z0-9])(?!no(?![a-z]))([a-z]{1,4} ?\d{2,}[a-z0-9./+]*)(?: (?:#|no\.? ?)?\d{1,2}#?)?$"
)
_NUMBER_IN_ID = re.compile(r"(\d{1,9})\D*$")
_PLURAL = re.compile(r"(?:e?s)?(?![a-z])")
_MAX_NAME_LENGTH = 100
_ANY_KIND = ("machine", "unit", "机", "机台", "设备")  # these name assets only with a number
# Kinds that asset names usually give without their qualifier. Applied only if no asset has the qualified kind.
_UNQUALIFIED_KINDS = {"air compressor": "compressor"}
_VAGUE = ("system", "plant", "equipment", "station", "centre", "center", "生产线")


class AssetKinds:
    def __init__(self, assets: Sequence[Asset]) -> None:
        self._terms = lexicon()
        self._assets = assets
        self._number: dict[str, int | None] = {}
        self._named: dict[str, list[Asset]] = defaultdict(list)
        self._of_concept: dict[str, list[Asset]] = defaultdict(list)
        for asset in assets:
            kind, self._number[asset.id] = _kind_and_number(asset)
            kind = _DESIGNATORS.sub("", kind[:_MAX_NAME_LENGTH]) if asset.name else kind
            concepts: tuple[str, ...] = ()
            if len(kind) > (2 if kind.isascii() else 1) and not kind.isdigit():
                self._named[kind].append(asset)
                concepts = self._concepts(kind) or self._find_concepts_before_brand(asset, kind)
            # Exports often give the kind in a column of equipment types, which is read as the model.
            concepts = concepts or self._concepts(fold(asset.model[:_MAX_NAME_LENGTH]))
            for concept in concepts:
                self._of_concept[concept].append(asset)
        self._named |= _by_ending(self._named, self._terms)
        # With every part among the names, a hydraulic pump is not taken for one of the site's pumps.
        self._names = [*self._named, *_ANY_KIND, *(name for name in self._terms.senses if self._concept(name))]
        self._automaton = AhoCorasick(self._names)

    def find(self, folded: str, said: Annotation) -> Iterator[tuple[int, int, tuple[Asset, ...]]]:
        found = list(self._names_in(folded))
        # The tagger knows the site's own synonyms, and mends spelling.
        tagged = (span for span in said.spans if span.label == "part" and len(span.concepts) == 1)
        found += [(span.start, span.end, span.concepts[0]) for span in tagged]
        for start, end, name in found:
            assets = self._assets if name in _ANY_KIND else self._called(name)
            if not assets:
                continue
            if written := _BEFORE.search(folded, max(0, start - 30), start) or _AFTER.match(folded, end):
                numbers = set(map(parse_integer, re.findall(_ONE, written[0]))) - {None}
                fitting = tuple(asset for asset in assets if self._number[asset.id] in numbers)
                if fitting or name not in _ANY_KIND:
                    yield min(start, written.start()), max(end, written.end()), fitting
            elif name not in _ANY_KIND:
                yield start, end, tuple(assets)

    def _called(self, name: str) -> Sequence[Asset]:
        concept = self._concept(name) or ""
        assets = self._of_concept.get(concept) or self._named.get(name)
        return assets or self._of_concept.get(_UNQUALIFIED_KINDS.get(concept, ""), ())

    def _names_in(self, folded: str) -> Iterator[tuple[int, int, str]]:
        matches = self._automaton.find_matches_as_indexes(folded.replace("-", " "), overlapping=True)
        reached = 0
        for index, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            if self._names[index].isascii():
                whole = _PLURAL.match(folded, end)
                if not whole or "a" <= folded[start - 1 : start] <= "z":
                    continue
                end = whole.end()
            if start >= reached:
                reached = end
                yield start, end, self._names[index]

    def _concepts(self, kind: str) -> tuple[str, ...]:
        """A name ends in what the thing is: a 循环水泵 is a water pump, and so a pump."""
        heads = filter(None, (self._concept(kind[at:]) for at in _word_starts(kind)))
        return tuple(dict.fromkeys(concept for head in heads for concept in (head, *self._terms.kinds(head))))

    def _find_concepts_before_brand(self, asset: Asset, kind: str) -> tuple[str, ...]:
        """Return the concepts of "Compressor" in "Compressor Atlas Copco GA55".

        Words that the lexicon lacks are a brand if a model designation follows them, or if the asset's model has them.
        """
        name = _ASIDE_IN_NAME.sub("", fold(asset.name[:_MAX_NAME_LENGTH])).replace("-", " ")
        designation = _MODEL_DESIGNATION.search(name)
        if designation and re.sub(r"\W", "", designation[1]) not in re.sub(r"\W", "", fold(asset.id)):
            kind = name[: designation.start()].strip()
        else:
            designation = None  # in "Compressor Shed CS-01" it is only the asset's id
        for start in range(len(kind) - 1, 0, -1):
            is_boundary = kind[start] == " " or not kind[start - 1].isascii()
            if is_boundary and (concepts := self._concepts(kind[:start].strip())):
                brand = kind[start:].strip()
                is_unknown = len(brand) > 1 and not any(map(self._concept, brand.split()))
                is_brand = is_unknown and not self._concepts(kind) and (designation or brand in fold(asset.model))
                return concepts if is_brand else ()
        return ()

    def _concept(self, name: str) -> str | None:
        senses = self._terms.senses.get(name, {})
        return senses.get("part") or senses.get("machine")


def _by_ending(named: dict[str, list[Asset]], terms: Terms) -> dict[str, list[Asset]]:
    """A shrink wrapper is "the wrapper", and a 喷涂线烘干炉 the 烘干炉, where the lexicon lacks those words."""
    found: dict[str, list[Asset]] = defaultdict(list)
    for kind, assets in named.items():
        for ending in (kind[at:] for at in _word_starts(kind)):
            is_name = len(ending) > (4 if ending.isascii() else 2) and ending not in (*_ANY_KIND, *_VAGUE)
            if is_name and ending not in terms.senses:
                found[ending] += assets
    return dict(found)


def _word_starts(kind: str) -> Iterator[int]:
    return (at for at in range(len(kind)) if at == 0 or kind[at - 1] == " " or not kind[at].isascii())


def _kind_and_number(asset: Asset) -> tuple[str, int | None]:
    """An asset whose name has no number goes by that of its id."""
    name = _ASIDE_IN_NAME.sub("", fold(asset.name or asset.id))
    if found := _NUMBER_IN_NAME.search(name):
        kind = (name[: found.start()] + name[found.end() :]).replace("-", " ")
        # What is left of the id VM-01 is no kind of machine.
        return kind if asset.name or not kind.isascii() or kind in lexicon().senses else "", parse_integer(
            found[1] or found[2]
        )
    found = _NUMBER_IN_ID.search(asset.id)
    return name.replace("-", " "), int(found[1]) if found else None
