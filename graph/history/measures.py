"""The formulas. Each is written here once, for both stores."""

from typing import Literal

from graph.store.figures import Tally

Measure = Literal["count", "downtime", "cost", "mean_cost", "mttr", "mtbf", "availability", "rate"]

OF_COST = frozenset[Measure]({"cost", "mean_cost"})
OF_DOWNTIME = frozenset[Measure]({"downtime", "mttr", "mtbf", "availability"})
OF_HOURS = frozenset[Measure]({"mtbf", "availability", "rate"})
IN_HOURS = frozenset[Measure]({"downtime", "mttr", "mtbf"})
ADDITIVE = frozenset[Measure]({"count", "downtime", "cost"})
BETTER_HIGH = frozenset[Measure]({"mtbf", "availability"})


def figure(measure: Measure, tally: Tally, hours: float) -> float | None:
    """`hours` are those of the period, summed over the assets. None where it would divide by zero."""
    downtime = tally.downtime - tally.overlap
    uptime = max(hours - downtime, 0)
    match measure:
        case "count":
            return tally.cases
        case "downtime":
            return downtime
        case "cost":
            return tally.cost
        case "mean_cost":
            return ratio(tally.cost, tally.cases)
        case "mttr":
            return ratio(downtime, tally.cases)
        case "mtbf":
            return ratio(uptime, tally.cases) if hours else None
        case "availability":
            return ratio(100 * uptime, hours)
        case "rate":
            return ratio(1000 * tally.cases, hours)


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
