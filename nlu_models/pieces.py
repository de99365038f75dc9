"""Cuts a narrative at headings, full stops, commas and the words that join a cause to its effect."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from nlu_models.annotation import Role
from nlu_models.cues import any_cue
from nlu_models.normalise import HAN

_HEADINGS: tuple[Role, ...] = ("symptom", "check", "cause", "repair", "consequence", "outcome")
_CUT = re.compile(
    "|".join(
        [
            *(rf"(?P<{role}>[【\[]?{any_cue(f'{role} heading')}\s*(?:[】\]]\s*:?|:))" for role in _HEADINGS),
            # Passed over: the full stop of "nr. 2" or "e.g.", decimals, thousands and "#1, 2 & 4".
            rf"(?P<kept>{any_cue('shortened')}\.(?! ?(?:[a-z]{{3,}}ed\b|{any_cue('doing', 'finding')}))"
            r"|(?<![a-z0-9/&])(?:[a-z]\.){2,}|[0-9a-z]\.[0-9]|[0-9],[0-9]{3}(?![0-9])"
            r"|(?<![0-9])[0-9],(?= ?#?[0-9](?![0-9.a-z\u3400-\u9fff])))",
            r"(?P<stop>[。!?;\n]+|\.+)",
            r"(?P<comma>,)",
            r"(?P<dash>\s-+\s(?![0-9]))",
            rf"(?P<leads_to>{any_cue('leads to')})",
            rf"(?P<comes_from>{any_cue('comes from')})",
            rf"(?P<then>{any_cue('then')}|后(?=[{HAN}]{{0,5}}{any_cue('outcome')}))",
        ]
    )
)
_LEADING = re.compile(rf"(?:[\s,.:、)\]\"'*•-]|\(?[0-9]{{1,2}}[).、](?![0-9])|{any_cue('opening')})*")
_TRAILING = re.compile(rf"(?:{any_cue('closing')}|[,:、(\"'&-])$")
_LONGEST_CLOSING = 12


@dataclass(frozen=True, slots=True)
class Piece:
    start: int
    end: int
    heading: Role | None
    opened_by: str  # "stop", "comma", "dash", "then", "leads_to" or "comes_from"
    closed_by: str


def cut(folded: str) -> Iterator[Piece]:
    heading: Role | None = None
    start, opened_by = 0, "stop"
    for match in _CUT.finditer(folded):
        if match.lastgroup == "kept":
            continue
        new_heading = next((role for role in _HEADINGS if role == match.lastgroup), None)
        closed_by = "stop" if new_heading else str(match.lastgroup)
        piece = trim(folded, Piece(start, match.start(), heading, opened_by, closed_by))
        if piece:
            yield piece
        if piece or closed_by not in ("comma", "dash"):
            opened_by = closed_by
        start, heading = match.end(), new_heading or heading
    if piece := trim(folded, Piece(start, len(folded), heading, opened_by, "stop")):
        yield piece


def trim(folded: str, piece: Piece) -> Piece | None:
    """Without list numbers and dangling words at either end; None if nothing is left."""
    start, end = piece.start, piece.end
    if leading := _LEADING.match(folded, start, end):
        start = leading.end()
    while end > start:
        if folded[end - 1].isspace():
            end -= 1
        elif trailing := _TRAILING.search(folded, max(start, end - _LONGEST_CLOSING), end):
            end = trailing.start()
        else:
            break
    return replace(piece, start=start, end=end) if any(map(str.isalnum, folded[start:end])) else None
