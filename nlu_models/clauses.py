"""A narrative as clauses, each with one role."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from nlu_models.annotation import Annotation, Clause, Role
from nlu_models.cues import any_cue
from nlu_models.normalise import fold
from nlu_models.pieces import Piece, cut, trim
from nlu_models.quotes import as_quote
from nlu_models.roles import assign_roles
from nlu_models.statements import Statement, read_statement

# Pieces are joined only while the result is still a short quote.
_LONGEST_JOINED = 160
_NOT_SAYING = re.compile(rf"[a-z]*[0-9][a-z0-9]*|{any_cue('conjunction', 'determiner')}|\W")
_DENIAL = re.compile(any_cue("no", "not"))


def find_clauses(text: str, column: Role | None, annotate: Callable[[str], Annotation]) -> list[Clause]:
    def read(piece: Piece) -> Statement:
        return read_statement(piece, annotate(text[piece.start : piece.end]))

    folded = fold(text)
    statements: list[Statement] = []
    for piece in cut(folded):
        for said in _split_run_on(folded, read(piece), read):
            if statements and _continues(statements[-1], said):
                said = read(replace(statements.pop().piece, end=said.piece.end, closed_by=said.piece.closed_by))
            statements.append(said)
    clauses = []
    for said, (role, certainty) in zip(statements, assign_roles(statements, column), strict=True):
        quote = said.piece if role == "symptom" else as_quote(folded, said, role)
        if quote:
            annotation = said.annotation if quote == said.piece else annotate(text[quote.start : quote.end])
            clauses.append(Clause(role, quote.start, annotation, certainty, said.piece.heading))
    return clauses


def _split_run_on(folded: str, said: Statement, read: Callable[[Piece], Statement]) -> Iterator[Statement]:
    """Notes often run on without a stop: "housing broken | replaced housing | ops check good"."""
    for find_turn in (_start_of_repair, _start_of_outcome):
        if offset := find_turn(said):
            middle = said.piece.start + offset
            first = trim(folded, replace(said.piece, end=middle, closed_by="then"))
            second = trim(folded, replace(said.piece, start=middle, opened_by="then"))
            if first and second:
                yield read(first)
                said = read(second)
    yield said


def _start_of_repair(said: Statement) -> int | None:
    fault = next((fault for fault in said.annotation.faults if fault.part), None)
    job = next((job for job in said.annotation.jobs if job.verb.label == "repair"), None)
    if not (fault and fault.part and job) or (job.part and job.part.start < job.verb.start):
        return None
    return job.verb.start if max(fault.part.end, fault.failure.end) <= job.verb.start else None


def _start_of_outcome(said: Statement) -> int | None:
    jobs = said.annotation.jobs
    if not (said.repair and said.outcome and jobs[0].verb.label == "repair"):
        return None
    return next((job.verb.start for job in jobs if job.verb.label == "check"), None)


def _continues(earlier: Statement, said: Statement) -> bool:
    """Whether two pieces are one statement, as when a comma only separates the items of a list."""
    if said.piece.opened_by == "comes_from" and said.fault and _ends_in_subject(earlier):
        return True
    if (
        said.piece.opened_by not in ("comma", "dash")
        or said.piece.end - earlier.piece.start > _LONGEST_JOINED
        or said.has_cue
    ):
        return False
    if _is_bare_name(said.annotation):
        return bool(earlier.annotation.jobs) or _is_bare_name(earlier.annotation)
    if said.annotation.jobs or not said.fault:
        return False
    if _is_bare_name(earlier.annotation):
        return True
    # "the fan is bent, loose and noisy"
    first = said.annotation.faults[0]
    is_bare_failure = first.part is None and first.failure.start <= _slack(said.annotation.text)
    return is_bare_failure and earlier.part_fault and not earlier.repair


def _ends_in_subject(said: Statement) -> bool:
    """Chinese puts the reason between a part and its failure: 开关由于进水而损坏."""
    text, spans = said.annotation.text, said.annotation.spans
    is_bare = not (text.isascii() or said.annotation.faults or said.repair)
    return is_bare and any(span.label == "part" and span.end == len(text) for span in spans)


def _slack(text: str) -> int:
    """Room for one small word, such as "the" or "very", in a list item."""
    return 5 if text.isascii() else 1


def _is_bare_name(annotation: Annotation) -> bool:
    if annotation.faults or annotation.jobs:
        return False
    if not any(span.label in ("part", "signal") for span in annotation.spans):
        return False
    rest = list(fold(annotation.text))
    for span in annotation.spans:
        rest[span.start : span.end] = " " * (span.end - span.start)
    letters = _NOT_SAYING.sub("", "".join(rest))
    return len(letters) <= _slack(annotation.text) and not _DENIAL.search(letters)
