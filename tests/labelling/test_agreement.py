import pytest

from nlu_models.errors import UserError
from tests.labelling.label_studio import annotation, region, task

PUMP, LEAKING, LEAK = region(0, "pump", "part"), region(5, "leaking", "failure"), region(5, "leak", "failure")


def test_two_files_are_compared_on_their_common_texts(faultbot, export):
    same = task("pump hot", annotation(PUMP))
    one = export(same, task("pump leaking", annotation(PUMP, LEAKING)), task("pump cold", annotation(PUMP)))
    other = export(task("pump leaking", annotation(PUMP, LEAK)), same)
    assert faultbot("label", "agreement", one, other).splitlines() == [
        f"{one} and {other} both labelled 2 texts, and differ on 1.",
        "  pump leaking",
        f'    only {one}: failure "leaking" at 5',
        f'    only {other}: failure "leak" at 5',
        "Span F1 by label: failure 0.000, part 1.000",
        "Span F1 0.667 is below 0.85. Settle the differences above, then compare on a new sample.",
    ]


def test_each_pair_of_labellers_in_one_file_is_compared(faultbot, export):
    ann = {"id": 3, "email": "ann@example.com"}
    path = export(task("pump leaking", annotation(PUMP, by=1), annotation(PUMP, by=2), annotation(by=ann)))
    reports = faultbot("label", "agreement", path).split("\n\n")
    assert [(report.partition(" both")[0], "reaches 0.85" in report) for report in reports] == [
        ("ann@example.com and labeller 1", False),
        ("ann@example.com and labeller 2", False),
        ("labeller 1 and labeller 2", True),
    ]


def test_exactly_the_bar_reaches_it(faultbot, export):
    tasks = [task(f"pump leaking {n}", annotation(PUMP), annotation(PUMP if n < 17 else LEAK, by=2)) for n in range(20)]
    assert "0.850 reaches" in faultbot("label", "agreement", export(*tasks))


def test_nothing_to_compare_is_an_error_and_not_a_score(faultbot, export):
    one, other = export(task("pump hot", annotation(PUMP))), export(task("pump cold", annotation(PUMP)))
    with pytest.raises(UserError, match="one labeller"):
        faultbot("label", "agreement", one)
    with pytest.raises(UserError, match="no text with a span in common"):
        faultbot("label", "agreement", one, other)
