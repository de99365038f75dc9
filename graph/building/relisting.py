"""Keeps the directory true when a few cases are added, corrected or taken back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from graph.case import Case, StoredCase
from graph.directory import Directory
from graph.store.figures import Selection
from graph.store.protocol import Store

_MOST_TOLD_AT_AN_END = 200


def relisted(store: Store, directory: Directory, written: Sequence[StoredCase], old: Sequence[StoredCase]) -> Directory:
    """`old` holds the cases that are removed or replaced."""
    before = {stored.number: stored.case for stored in old}
    if directory.first and directory.last and {directory.first, directory.last} & {c.date for c in before.values()}:
        covered = Selection(start=directory.first, end=directory.last + timedelta(seconds=1))
        first, last = (_end(store, covered, rising, before) for rising in (True, False))
        directory = replace(directory, first=first, last=last)
    return directory.adding((stored.case for stored in written), removed=before.values())


def _end(store: Store, covered: Selection, rising: bool, gone: Mapping[int, Case]) -> datetime | None:
    cases = store.cases(store.figures.numbers(covered, "reported", rising, len(gone) + _MOST_TOLD_AT_AN_END))
    return next((s.case.date for s in cases if s.number not in gone and not s.case.recorded_by), None)
