"""What history questions need from a site."""

from typing import Protocol

from graph.history.query import Query
from graph.history.report import Report


class History(Protocol):
    def report(self, query: Query) -> Report:
        """Of the asker's workshops only. Raises Refused, or graph.history.report.NotCovered."""

    def is_private(self, query: Query) -> bool:
        """Whether the answer must not be shown where it was asked."""
