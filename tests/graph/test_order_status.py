import pytest

from graph.case import Case
from graph.order_status import get_order_status

STATUS_CELLS = {
    "cancelled": "Cancelled|CANCELED|CAN|Void|Closed - Duplicate|Rejected|Not required|REL TECO DLFL|CLSD NCMP"
    "|No longer needed|Denied|已取消|作废|已撤銷|审批不通过"
    "|Aborted|Merged|Closed, Incomplete|Rejected by planner|已终止|误报|不属缺陷",
    "finished": "Completed|COMP|CLOSE|Closed Complete|TECO CNF PRC|REL CNF GMPS|NOCO ORAS|Done"
    "|Closed - Cannot Duplicate|Closed - Parts not required|已完成|已關閉|已修复|验收通过",
    "open": "Open|In Progress|WAPPR|INPRG|REL PCNF|CRTD MANC|Not completed|Pending cancellation"
    "|未完成|待验收|维修中|验收驳回|维修无效|Rejected by QA|QC rejected|Repair rejected|质检驳回|Incomplete",
    None: "Texas|3|can not reproduce|Unable to duplicate|正常",
}


@pytest.mark.parametrize(("expected", "cells"), STATUS_CELLS.items())
def test_status_cells(expected, cells):
    statuses = {cell: get_order_status(Case(other=(("Status", cell),))) for cell in cells.split("|")}
    assert statuses == dict.fromkeys(statuses, expected)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Repair Status": "Cancelled"}, "cancelled"),
        ({"WO_STATUS": "CAN"}, "cancelled"),
        ({"orderState": "void"}, "cancelled"),
        ({"工单状态": "已作废"}, "cancelled"),
        ({"System status": "TECO", "User status": "CANC"}, "cancelled"),
        ({"Cancelled?": "TRUE"}, "cancelled"),
        ({"是否作废": "否"}, None),
        ({"是否完成": "否"}, "open"),
        ({"Completed (Y/N)": "Y"}, "finished"),
        ({"Invoice status": "Cancelled", "Status": "Closed"}, "finished"),
        ({"设备状态": "关闭"}, None),
        ({"Comment": "Cancelled the alarm"}, None),
        ({}, None),
    ],
)
def test_status_columns(columns, expected):
    assert get_order_status(Case(other=tuple(columns.items()))) == expected
