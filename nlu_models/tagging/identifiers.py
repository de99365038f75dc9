"""Codes, assets and models: the site's own, however they are typed, and codes that it has not seen yet."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from nlu_models.annotation import Label, Span
from nlu_models.codes import canonical_code
from nlu_models.cues import any_cue
from nlu_models.normalise import fold
from nlu_models.terms import Terms
from nlu_models.values.numbers import CHINESE_DIGITS
from nlu_models.vocabulary import Vocabulary

_SEPARATOR = re.compile(r"[\s_-]")
_SPACE_BETWEEN_LETTERS = re.compile(r"[a-z]\s+[a-z]")
_RUNS_ON_BEFORE = re.compile(r"(?<=[a-z0-9])[a-z0-9]|(?<=[0-9][-./])[0-9]|(?<=[a-z]['/&-])[a-z](?![a-z0-9-])")
_RUNS_ON_AFTER = re.compile(r"(?<=[a-z0-9])[a-z0-9]|(?<=[0-9])[-.][0-9]|(?<![a-z0-9].)(?<=[a-z])['/&-][a-z]")
_CUE_REACH = 16
_CUE_BEFORE = {
    "code": re.compile(any_cue("code") + r"(?:\s|[:#=\"'(.]|号|为|是|no|number|is|was)*$"),
    "asset": re.compile(any_cue("asset", "machine") + r"[\s:#]*$"),
    "model": re.compile(any_cue("model") + r"[\s:#]*$"),
}
_CUE_AFTER = {
    "code": re.compile(r"[\s\"')号#]*" + any_cue("code")),
    "asset": re.compile(r"\s*(?:号?(?:机|设备|车)|" + any_cue("machine") + ")"),
    "model": re.compile(r"\s*(?:型|系列|series|model)"),
}
_LABELLED_BEFORE = re.compile(any_cue("lettered") + r"\s*$")
_LABELLED_AFTER = re.compile(r"\s*" + any_cue("lettered"))
_UNIT_AFTER = re.compile(r"\s*(?:%|" + any_cue("unit") + ")")
_CODE_SHAPE = re.compile(r"(?<![a-z0-9.-])(?:([a-z]{1,4})([-. ]?))?([0-9][0-9a-f]{0,5})(?![a-z0-9]|[-.:/][0-9])")
# Prefixes that makers use for alarms, and OBD codes.
_SURELY_CODE = re.compile(r"(?:E|ER|ERR|AL|ALM)\.?[0-9]{2,5}|F[0-9]{3,5}|[PBCU][0-3][0-9A-F]{2}[0-9A-F]")
_DIGIT = re.compile("[0-9]")
_NUMBERED = re.compile(r"(?<![0-9])([1-9])[号#]")


class _Name(NamedTuple):
    label: Label
    folded: str
    concept: str
    needs_cue: bool


class Identifiers:
    def __init__(self, vocabulary: Vocabulary, terms: Terms) -> None:
        self._terms = terms
        self._names: dict[str, list[_Name]] = {}
        for written, asset in sorted(vocabulary.assets.items()):
            for spelling in _numbered_spellings(fold(written)):
                self._add("asset", spelling, asset)
        for model in sorted(vocabulary.models):
            self._add("model", fold(model), model)
        for code in sorted(vocabulary.codes):
            self._add("code", fold(code), canonical_code(code))
        self._keys = list(self._names)
        self._automaton = AhoCorasick(self._keys)
        self._code_shapes = {_DIGIT.sub("0", canonical_code(code)) for code in vocabulary.codes}

    def find(self, text: str, folded: str) -> list[Span]:
        """In order and without overlaps. The longest wins, then the known one."""
        found = [*self._known(text, folded), *self._unknown_codes(text, folded)]
        spans: list[Span] = []
        for span in sorted(found, key=lambda span: (span.start, -span.end)):
            if not spans or spans[-1].end <= span.start:
                spans.append(span)
        return spans

    def _add(self, label: Label, folded: str, concept: str) -> None:
        key = _SEPARATOR.sub("", folded)
        if not any(map(str.isalnum, key)):
            return
        is_word = key.isalpha() and (len(key) <= (2 if key.isascii() else 1) or self._is_ordinary(label, folded))
        needs_cue = is_word or not any(map(str.isalpha, key))
        self._names.setdefault(key, []).append(_Name(label, folded, concept, needs_cue))

    def _is_ordinary(self, label: Label, folded: str) -> bool:
        senses = self._terms.senses.get(folded, {})
        return bool(senses) and not (label == "asset" and ("part" in senses or "machine" in senses))

    def _known(self, text: str, folded: str) -> Iterator[Span]:
        if not self._keys:
            return
        matches = self._automaton.find_matches_as_indexes(_SEPARATOR.sub("", folded), overlapping=True)
        if not matches:
            return
        offsets = [index for index, character in enumerate(folded) if character not in "_-" and not character.isspace()]
        has_case = not text.isupper()
        for key, first, last in matches:
            start, end = offsets[first], offsets[last - 1] + 1
            if _RUNS_ON_BEFORE.match(folded, start) or _RUNS_ON_AFTER.match(folded, end):
                continue
            for name in self._names[self._keys[key]]:
                if _spells(folded[start:end], name.folded) and (
                    not name.needs_cue or _is_meant(name.label, text, folded, start, end, has_case)
                ):
                    yield Span(start, end, name.label, text[start:end], (name.concept,))
                    break

    def _unknown_codes(self, text: str, folded: str) -> Iterator[Span]:
        if not _DIGIT.search(folded):
            return
        for match in _CODE_SHAPE.finditer(folded):
            prefix, separator, digits = match.groups("")
            start, end = match.span()
            code = canonical_code(match[0])
            is_familiar = bool(prefix) and bool(
                _SURELY_CODE.fullmatch(code) or _DIGIT.sub("0", code) in self._code_shapes
            )
            if separator in (" ", ".") and not is_familiar and (len(prefix) > 1 or prefix == "a"):
                start, prefix, code = match.start(3), "", digits.upper()  # only the word before a number
            if _UNIT_AFTER.match(folded, end) and (not prefix or separator == " "):
                continue
            if is_familiar or (len(code) > 1 and _has_cue("code", folded, start, end)):
                yield Span(start, end, "code", text[start:end], (code,))


def _numbered_spellings(name: str) -> list[str]:
    """3号泵 is also typed 3#泵 and 三号泵."""
    if not (match := _NUMBERED.search(name)):
        return [name]
    numbers = (f"{match[1]}号", f"{match[1]}#", CHINESE_DIGITS[int(match[1])] + "号")
    return [name[: match.start()] + number + name[match.end() :] for number in numbers]


def _spells(typed: str, name: str) -> bool:
    if _SPACE_BETWEEN_LETTERS.search(typed) and not _SEPARATOR.search(name):
        return False
    return canonical_code(typed) == canonical_code(name)


def _has_cue(label: str, folded: str, start: int, end: int) -> bool:
    return bool(
        _CUE_BEFORE[label].search(folded, max(0, start - _CUE_REACH), start) or _CUE_AFTER[label].match(folded, end)
    )


def _is_meant(label: Label, text: str, folded: str, start: int, end: int, has_case: bool) -> bool:
    """Whether a name that could be an ordinary word or number is the name here."""
    typed = text[start:end]
    if not typed.isalpha():
        return _has_cue(label, folded, start, end) and not _UNIT_AFTER.match(folded, end)
    if typed in ("a", "i") and folded[end : end + 1] == " ":
        return False
    if _CUE_BEFORE[label].search(folded, max(0, start - _CUE_REACH), start):
        return True
    opens_sentence = not folded[max(0, start - 2) : start].strip(" .!?\n")
    if folded[start:end] in ("a", "i") and folded[end : end + 1] == " " and (opens_sentence or typed == "I"):
        return False
    # A capital among small letters is a name, unless it labels something: "phase A", "A相".
    stands_out = has_case and typed.isupper() and not _labels_something(folded, start, end)
    return stands_out or _has_cue(label, folded, start, end)


def _labels_something(folded: str, start: int, end: int) -> bool:
    return bool(
        _LABELLED_BEFORE.search(folded, max(0, start - _CUE_REACH), start) or _LABELLED_AFTER.match(folded, end)
    )
