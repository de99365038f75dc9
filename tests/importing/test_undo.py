import pytest

from graph.case import Code
from nlu_models.errors import UserError
from tests.importing.desk import Desk

FIRST = "WO,Problem,Fix\nW1,leak,\nW2,noise,grease\n"
LATER = "WO,Problem,Fix\nW1,leak,seal\nW3,smoke,motor\n"


def test_undo_removes_what_was_added_and_restores_what_was_updated(desk: Desk) -> None:
    desk.add(FIRST)
    before = desk.cases
    assert desk.add(LATER) == (1, 1, 0)
    desk.undo()
    assert desk.cases == before


@pytest.mark.parametrize("later", [LATER, FIRST + "W3,smoke,motor\n"], ids=["updates", "repeats"])
def test_import_that_a_later_one_builds_on_stays(desk: Desk, later: str) -> None:
    desk.add(FIRST)
    desk.add(later, name="later.csv")
    with pytest.raises(UserError, match=r"import 2 \(later.csv\).*faultbot undo 2"):
        desk.undo(1)


def test_unrelated_earlier_import_can_be_undone(desk: Desk) -> None:
    desk.add(FIRST)
    desk.add("WO,Problem\nX9,jam\n")
    desk.undo(1)
    assert [case.id for case in desk.cases] == ["X9"]
    with pytest.raises(UserError, match="no import 1"):
        desk.undo(1)


def test_import_that_changes_nothing_is_not_recorded(desk: Desk) -> None:
    desk.add(FIRST)
    desk.add(FIRST)
    desk.undo()
    with pytest.raises(UserError, match="no import to undo"):
        desk.undo()


def test_files_of_one_command_are_one_import(desk: Desk) -> None:
    assert desk.add(FIRST, LATER) == (3, 1, 0)
    assert [record.builds_on for record in desk.store.imports()] == [()]
    desk.undo()
    assert desk.cases == []


def test_codes_are_completed_and_restored(desk: Desk) -> None:
    desk.add("E101 - Overload\nE102 - Hot\n", name="codes.txt")
    assert desk.add("Code,Meaning,Remedy\ne-101,,Free the shaft\nE102,Hot,\n") == (0, 1, 1)
    assert desk.store.code_meanings("E101") == [Code("E101", "Overload", repair="Free the shaft")]
    desk.undo()
    assert desk.store.code_meanings("E101") == [Code("E101", "Overload")]
