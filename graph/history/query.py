"""A history question, once it is understood."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from graph.history.measures import BETTER_HIGH, OF_COST, Measure
from graph.store.figures import Bound, Calendar, Field, Grouping, Topic
from nlu_models.values.periods.calendar import Period

CALENDAR = get_args(Calendar)
Work = Literal["faults", "orders", "preventive"]
# "orders" asks about work orders, whose downtime is that of the faults; "both" includes preventive work explicitly.
AskedWork = Work | Literal["both"]
Order = Literal["most", "least", "worst", "best", "latest", "earliest"]
# The one figure to make of several rows: their whole, their mean, how many there are, or the first less the second.
Summary = Literal["whole", "mean", "number", "difference"]


@dataclass(frozen=True, slots=True)
class Query:
    measures: tuple[Measure, ...] = ("count",)
    work: AskedWork | None = None  # None leaves it to the measure
    periods: tuple[Period, ...] = ()  # none for the whole log
    against: Literal["year", "previous"] | None = None  # the same stretch of an earlier period
    only: dict[Field, tuple[str, ...]] = field(default_factory=dict)
    without: dict[Field, tuple[str, ...]] = field(default_factory=dict)
    codes: tuple[str, ...] = ()
    topics: tuple[Topic, ...] = ()
    bounds: tuple[Bound, ...] = ()
    repeats: bool = False
    by: Grouping | Literal["case"] | None = None
    order: Order | None = None
    top: int | None = None
    summary: Summary | None = None
    share: bool = False
    unit: Literal["minute", "hour", "day"] = "hour"
    export: bool = False

    @property
    def measure(self) -> Measure:
        return self.measures[0]

    @property
    def asks_cost(self) -> bool:
        return bool(OF_COST.intersection(self.measures)) or any(bound.amount == "cost" for bound in self.bounds)

    @property
    def rising(self) -> bool:
        if self.order in ("worst", "best"):
            return (self.order == "worst") == (self.measure in BETTER_HIGH)
        return self.order in ("least", "earliest")

    @property
    def ranks_cases(self) -> bool:
        """By their cost or downtime, and not by date."""
        return self.by == "case" and self.measure != "count" and self.order not in (None, "latest", "earliest")

    def work_for(self, measure: Measure) -> Work:
        if self.work == "both":
            return "orders"
        if measure not in ("count", *OF_COST) and self.work == "orders":
            return "orders" if "work_type" in self.only or self.by == "work_type" else "faults"
        if self.work:
            return self.work
        is_plain_list = self.by == "case" and measure == "count" and not self.repeats
        return (
            "orders"
            if measure in OF_COST or is_plain_list or "work_type" in self.only or self.by in ("work_type", "spares")
            else "faults"
        )
