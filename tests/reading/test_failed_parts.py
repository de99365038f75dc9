from collections.abc import Callable

import pytest

from graph.case import as_written
from graph.reading.failed_parts import Completer
from graph.reading.logs import LogFile

Read = Callable[..., LogFile]


@pytest.mark.parametrize(
    ("row", "texts"),
    [
        ("异响,导靴,严重磨损,已更换", ("导靴异响", "导靴严重磨损", "已更换导靴")),
        ("平层不准,感应器,损坏,更换后正常", ("平层不准", "感应器损坏", "更换感应器后正常")),
        ("油缸漏油,液压系统,密封圈老化,更换", ("油缸漏油", "密封圈老化", "更换")),
        (
            "bed stays down,Actuator,worn,Replaced and tested",
            ("bed stays down", "Actuator worn", "Replaced Actuator and tested"),
        ),
        ("bed stays down,Actuator,,Replaced", ("bed stays down", "", "Replaced Actuator")),
        ("bed stays down,Actuator,No fault found,Tested", ("bed stays down", "No fault found", "Tested")),
        ("bed stays down,Drive,worn,Replaced the motor", ("bed stays down", "Drive worn", "Replaced the motor")),
    ],
)
def test_the_failed_part_completes_only_cells_that_name_no_part(read: Read, row: str, texts: tuple[str, ...]) -> None:
    (sheet,) = read(f"Problem,Component,Cause,Action\n{row}\n").sheets
    case = Completer(sheet.columns).completed(sheet.cases[0])
    assert (case.symptom, case.cause, case.repair) == texts
    assert as_written(case) == sheet.cases[0]


@pytest.mark.parametrize("header", ["故障部位", "故障部件", "Failed part", "Object part", "Component Name"])
def test_a_failed_part_is_not_a_spare(read: Read, header: str) -> None:
    (sheet,) = read(f"Problem,{header},Action\nfan is noisy,bearing,greased\n").sheets
    case = Completer(sheet.columns).completed(sheet.cases[0])
    assert (case.repair, case.spares) == ("greased bearing", "")
