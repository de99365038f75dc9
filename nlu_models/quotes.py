"""The words of a piece that are worth quoting."""

import re
from dataclasses import replace

from nlu_models.annotation import Role
from nlu_models.cues import any_cue, cue_words
from nlu_models.pieces import Piece, trim
from nlu_models.statements import Statement

_REFERENCE = re.compile(rf"{any_cue('reference')}|\b(?:iaw|per)(?:{'|'.join(cue_words()['manual'])})\b")
_FRAME = re.compile(r"(?:经过|经(?!常)|通过|在)?(.{2,60}?)(?:[之以] ?)?后")
_UNCLOSED = re.compile(r"\([^()]{0,40}$")
_ANNOUNCES = re.compile(any_cue("finding", "conclusion", "lead in"))
_OPENING = {
    "cause": re.compile(rf"(?:[\s:]|{any_cue('cause opening')})*"),
    "repair": re.compile(rf"(?:[\s:]|{any_cue('repair opening')})*"),
}
_CLOSING = re.compile(any_cue("quote closing") + "$")


def as_quote(folded: str, said: Statement, role: Role) -> Piece | None:
    """Without "iaw amm 25-66-01" and the like, the frame of 经更换轴承后, and lead-ins such as 经检查发现."""
    start, end = said.piece.start, said.piece.end
    if reference := _REFERENCE.search(folded, start + _last_telling_start(said), end):
        end = reference.start()
    if frame := _FRAME.fullmatch(folded, start, end):
        start, end = frame.span(1)
    if unclosed := _UNCLOSED.search(folded, start + 1, end):
        end = unclosed.start()
    if role in _OPENING and not said.no_fault_found:
        first = min(end, said.piece.start + _first_telling_start(said, role))
        if role == "cause":
            start = max([start, *(cue.end() for cue in _ANNOUNCES.finditer(folded, start, first))])
        if opening := _OPENING[role].match(folded, start, max(start, first)):
            start = _outside_spans(said, opening.end())
        if closing := _CLOSING.search(folded, start + 1, end):
            end = closing.start()
    return trim(folded, replace(said.piece, start=start, end=end))


def _outside_spans(said: Statement, offset: int) -> int:
    """The 系 that opens 系统 is no lead-in."""
    inner = offset - said.piece.start
    return said.piece.start + next((s.start for s in said.annotation.spans if s.start < inner < s.end), inner)


def _last_telling_start(said: Statement) -> int:
    """In "per the manual replaced the seal", the reference is not the end."""
    return next((job.verb.start for job in said.annotation.jobs if job.verb.label == "repair"), 0)


def _first_telling_start(said: Statement, role: Role) -> int:
    annotation = said.annotation
    spans = [span for fault in annotation.faults[:1] for span in (fault.part, fault.failure) if span]
    if role == "repair" or not spans:
        spans = [span for span in annotation.spans if span.label != "check"]
    return min((span.start for span in spans), default=0)
