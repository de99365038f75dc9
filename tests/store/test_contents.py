"""Taking everything out of a store, and putting it into one."""

from contextlib import closing
from dataclasses import replace

import pytest

from graph.case import Case, Code, StoredCase
from graph.store.neo4j import reader, sweep
from graph.store.sqlite import SqliteStore
from tests.store.samples import CASES, GRAPH, cases_of, contents_of, everything, imported, undo, with_history


def _replace(store, contents) -> None:
    with store.change() as change:
        change.replace_contents(contents)


@pytest.fixture
def other(tmp_path):
    with closing(SqliteStore(tmp_path / "other.db")) as opened:
        with_history(opened)
        yield opened


def test_contents_hold_every_version_that_undo_needs(store, other, monkeypatch):
    monkeypatch.setattr(reader, "_PAGE", 1)  # so that a page ends between two versions of a case
    with_history(store)
    contents = contents_of(store)
    assert (contents.next_import, [each.number for each in contents.imports]) == (5, [1, 2, 3])
    assert [(by, stored.number, stored.written_by) for by, stored in contents.cases] == [
        *[(0, 1, 3), (0, 2, 1), (0, 3, 1), (0, 4, 0)],
        *[(2, 1, 1), (3, 1, 2)],
    ]
    assert [(by, stored.code.meaning) for by, stored in contents.codes] == [(0, "过载"), (2, "overload")]
    assert contents == contents_of(other)


@pytest.mark.parametrize("grace", [0, 3600])
def test_replaced_contents_undo_as_their_source_does(store, other, monkeypatch, grace):
    monkeypatch.setattr(sweep, "GRACE_SECONDS", grace)
    # The same import numbers, which replaced other rows.
    for text in "abcdef":
        imported(store, {2: Case(id=text), 9: Case(id=text)}, [Code("E9", text)])
    _replace(store, contents_of(other))
    for number in (3, 2, 1):
        assert contents_of(store) == contents_of(other)
        undo(store, number)
        undo(other, number)
    assert list(cases_of(store)) == [4]
    assert imported(store, CASES).number == 5


def test_a_replacement_that_fails_changes_nothing(store, other):
    imported(store, CASES, graph=GRAPH)
    imported(store, {1: Case(id="newer")})
    before = everything(store), contents_of(store)

    def breaking():
        yield from ((by, StoredCase(number, 1, 1, Case())) for number in range(1, 2600) for by in (0, 2))
        raise EOFError

    with pytest.raises(EOFError):
        _replace(store, replace(contents_of(other), cases=breaking()))
    assert (everything(store), contents_of(store)) == before
