"""Parts and signals: runs of nouns, known or not, cut down to the name of one thing."""

import re
from collections.abc import Iterator

from nlu_models.annotation import Span
from nlu_models.cues import cue_set
from nlu_models.tagging.senses import is_inside_name
from nlu_models.tagging.token import NOUNS, Token, skip

_KNOWN = ("part", "signal")
_BEFORE_PREDICATE = frozenset({"copula", "adverb", "not", "no"})
_BEFORE_OBJECT = frozenset({"determiner", "position", "number", "adverb"})
_LISTED = NOUNS | {"conjunction", "determiner"}
_UNKNOWN_NOUN = frozenset({"noun"})
_MOST_UNKNOWN_WORDS = 3
_DESIGNATOR = re.compile("[a-z]{1,3}[0-9]{1,3}")


def find_parts(text: str, tokens: list[Token]) -> Iterator[Span]:
    for first, last in _runs(tokens):
        if name := _name(tokens, first, last):
            yield _span(text, name)


def _runs(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    first = 0
    for index in range(1, len(tokens)):
        token = tokens[index]
        is_in_name = token.kind in _KNOWN or _joins_name(tokens, index)
        if first and not (is_in_name and _continues(tokens[index - 1], token)):
            yield first, index
            first = 0
        if is_in_name and not first:
            first = index


def _joins_name(tokens: list[Token], index: int) -> bool:
    """Sides do, and unknown verbs that describe a part, which become nouns: "flurbing valve", 打刀缸."""
    token = tokens[index]
    if token.kind == "number" and _is_designator(tokens, index):
        token.kind = "noun"
    elif token.kind == "verb":
        after = tokens[index + 1]
        if token.chinese:
            after = tokens[index + 2] if len(token.text) == 1 and after.kind in ("verb", "noun") else after
            is_modifier = (after.kind == "part" or "suffix" in after.senses) and len(after.text) == 1
        elif token.ending == "ed":
            is_modifier = is_inside_name(tokens, index)
        else:
            is_modifier = after.kind in ("part", "failure", "copula") or _is_object(tokens, index)
        # What stands alone before a failure is its subject, whatever the dictionary takes it for.
        is_subject = token.chinese and len(token.text) > 1 and _stands_alone_before_failure(tokens, index)
        if is_modifier or is_subject:
            token.kind = "noun"
    if token.kind == "noun" and "suffix" in token.senses and tokens[index - 1].kind in NOUNS:
        token.kind = "part"
    return token.kind in NOUNS or (token.kind == "position" and bool(token.senses))


def _is_designator(tokens: list[Token], index: int) -> bool:
    """A part known only by its name on the drawing: 发现R12开路."""
    before, after = tokens[index - 1], tokens[skip(tokens, index + 1, _BEFORE_PREDICATE)]
    is_alone = before.kind == "mark" or "plain" in before.senses
    return is_alone and after.kind == "failure" and after.chinese and bool(_DESIGNATOR.fullmatch(tokens[index].text))


def _stands_alone_before_failure(tokens: list[Token], index: int) -> bool:
    before = tokens[skip(tokens, index - 1, _UNKNOWN_NOUN, -1)]
    return before.kind == "mark" and tokens[skip(tokens, index + 1, _UNKNOWN_NOUN)].kind == "failure"


def _continues(before: Token, token: Token) -> bool:
    if token.kind == "position":
        # 主轴前轴承 is one part, but in English a second position starts another name.
        return token.chinese or before.kind == "position"
    return not (token.chinese and before.chinese and before.end < token.start)


def _name(tokens: list[Token], first: int, last: int) -> list[Token]:
    is_involved = _is_subject(tokens, last) or _is_object(tokens, first)
    while last > first and (tokens[last - 1].kind == "position" or _is_label(tokens, first, last - 1)):
        last -= 1
    run = tokens[first:last]
    if len(run) == 1 and run[0].kind in _KNOWN:
        return run
    # The machine is where the part is, not what it is: "forklift tyre", 叉车门架.
    for index in range(len(run) - 2, -1, -1):
        if "machine" in run[index].senses and any(
            len(token.text) > 1 and "whole" not in token.senses for token in run[index + 1 :]
        ):
            run = run[index + 1 :]
            break
    known = [index for index, token in enumerate(run) if token.kind in _KNOWN]
    if not known:
        is_word = bool(run) and run[-1].end - run[0].start > 1
        return run[-_MOST_UNKNOWN_WORDS:] if is_involved and is_word else []
    end = known[-1] + 1
    is_closed = tokens[last].kind == "preposition" and not run[-1].chinese and not run[-1].ending
    if (is_involved or is_closed or "whole" in run[-1].senses) and len(run) - end < _MOST_UNKNOWN_WORDS:
        end = len(run)
    start = max(0, known[0] - _MOST_UNKNOWN_WORDS)
    # A stray character before a whole Chinese word is the end of something else.
    while start < known[0] and _is_stray(run[start]) and len(run[start + 1].text) > 1:
        start += 1
    return run[start:end]


def _is_label(tokens: list[Token], first: int, index: int) -> bool:
    """A tail that says where the part is or which one: "floor beam sta 540", "lamp row 12", "pump b"."""
    token, after = tokens[index], tokens[index + 1]
    if token.chinese or not token.text.isascii():
        return False
    if token.kind == "noun" and (len(token.text) == 1 or token.text in cue_set("locator")):
        return True
    if not any(earlier.kind in _KNOWN for earlier in tokens[max(first, index - _MOST_UNKNOWN_WORDS) : index]):
        return False
    is_numbered = after.kind == "number" or (after.kind == "position" and not after.senses)
    if token.kind == "noun":
        return len(token.text) == 2 or (is_numbered and len(token.text) == 3)
    return is_numbered and token.text in cue_set("locator")


def _is_stray(token: Token) -> bool:
    is_known = token.kind == "position" or "part" in token.senses or "signal" in token.senses
    return token.chinese and len(token.text) == 1 and not is_known


def _is_subject(tokens: list[Token], following: int) -> bool:
    if tokens[following].kind == "conjunction" or tokens[following].text == "、":
        following = skip(tokens, following + 1, _LISTED)
    after = tokens[skip(tokens, following, _BEFORE_PREDICATE)]
    return after.kind == "failure" or (after.kind == "repair" and after.ending == "ed")


def _is_object(tokens: list[Token], first: int) -> bool:
    index = first - 1
    if tokens[index].kind == "conjunction" or tokens[index].text == "、":
        index = skip(tokens, index - 1, _LISTED, -1)
    index = skip(tokens, index, _BEFORE_OBJECT, -1)
    before = tokens[index]
    if before.kind == "preposition" and not before.chinese:  # "crack in the gusset"
        return tokens[index - 1].kind == "failure" and before.text in ("in", "on", "at", "from", "of")
    if before.kind == "failure":
        return not before.chinese and tokens[index - 1].kind not in NOUNS and tokens[index - 1].kind != "copula"
    return before.kind in ("repair", "check") or (
        before.text in ("的", "了") and tokens[index - 1].kind in ("failure", "repair")
    )


def _span(text: str, name: list[Token]) -> Span:
    words = [token for token in name if token.kind != "position"]
    words = [token for token in words if "whole" not in token.senses] or words
    concepts: list[str] = []
    previous = None
    for token in words:
        # Stray characters are one unknown word, and so is whatever a bare suffix ends: 排|屑|器.
        if previous and _is_stray(token) and previous.chinese and concepts[-1].endswith(previous.text):
            concepts[-1] += token.text
        else:
            concepts += token.concepts
        previous = token
    start, end = name[0].start, name[-1].end
    return Span(start, end, "signal" if words[-1].kind == "signal" else "part", text[start:end], tuple(concepts))
