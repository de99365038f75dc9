"""Columns that change a figure only in combination with another column."""

import pytest

from graph.reading.logs import read_log


@pytest.fixture
def read_rows(tmp_path):
    def read(header, *rows):
        lines = (f"W{index},2026-03-1{index},P-1,Leak,{row}" for index, row in enumerate(rows))
        (tmp_path / "log.csv").write_text("\n".join([f"WO,Date,Asset,Problem,{header}", *lines]), "utf-8")
        return read_log(tmp_path / "log.csv")

    return read


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Labour hours,Labour rate,Parts cost", [190, 170]),
        ("工时(小时),工时单价,配件费", [190, 170]),
        ("Labour hours,Labour rate,Total cost", [100, 20]),
    ],
)
def test_labour_is_priced_only_if_no_other_cost_includes_it(read_rows, header, expected):
    assert [case.cost for case in read_rows(header, "2,45,100", "3,50,20").cases] == expected


def test_second_downtime_column_that_differs_is_named(read_rows):
    log = read_rows("Downtime,Line downtime hrs", "2.5,1", "3,0.5")
    assert [case.downtime_hours for case in log.cases] == [2.5, 3]
    warnings = [column.warning for column in log.sheets[0].columns]
    assert any('--map "Line downtime hrs=downtime_hours"' in warning for warning in warnings)


def test_labour_rate_without_hours_costs_nothing(read_rows):
    log = read_rows("Labour hours,Labour rate,Parts cost", "2,45,100", ",45,20")
    assert [case.cost for case in log.cases] == [190, 20]
