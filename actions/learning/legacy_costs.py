"""Amounts of money that version 0.1.0 left in the text of a recorded repair or a draft."""

from dataclasses import replace
from typing import Any

from actions.learning.telling.costs import Sum, cost_of, without_sums
from graph.case import Case

TEXT_FIELDS = ("symptom", "check", "cause", "repair", "spares")


def extract_cost(case: Case) -> Case:
    """Remove the amounts from the text of `case`. They become its cost unless it has one."""
    fields: dict[str, Any] = {}
    sums: list[Sum] = []
    for name in TEXT_FIELDS:
        text, field_sums = without_sums(getattr(case, name))
        if text != getattr(case, name):
            fields[name] = text.strip(" ,，")
            # The spares repeat words of the repair.
            sums += [] if name == "spares" and sums else field_sums
    if sums and case.cost is None:
        fields["cost"] = cost_of(sums)
    return replace(case, **fields)
