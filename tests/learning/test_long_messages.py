"""The work of reading a repetitive message grows linearly with its length."""

import sys

import pytest


def count_calls(plant, text):
    """Count function calls, which unlike time do not depend on the machine's load."""
    call_count = 0

    def record_call(frame, event, argument):
        nonlocal call_count
        call_count += event in ("call", "c_call")

    plant.slots.clear()
    sys.setprofile(record_call)
    try:
        plant.say("ann", text)
    finally:
        sys.setprofile(None)
    return call_count


@pytest.mark.parametrize("unit", ["VM-01 ", "pump 2 ", "1号加工中心", "300块", "1h ", "昨天"])
def test_repetitive_record_takes_linear_work(plant, unit):
    _, short, long = (
        count_calls(plant, ("log: " + unit * 2000)[:length] + "x") for length in (50, 500, 2000)
    )  # 50 warms up
    assert long < 5 * short
