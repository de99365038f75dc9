"""Fulfils actions.history.protocol.History, for one turn. Every figure, case, chart and file comes through here."""

from dataclasses import replace
from typing import TYPE_CHECKING

from actions.learning.telling.costs import mask_sums
from actions.refusal import Refused
from graph.history.query import Query
from graph.history.report import Report, Section
from graph.history.reporter import Reporter
from graph.history.selecting import widened

if TYPE_CHECKING:
    from bot.desks import SiteDesk


class SiteHistory:
    def __init__(self, desk: SiteDesk) -> None:
        self._desk, self._asker = desk, desk.asker

    def report(self, query: Query) -> Report:
        if query.asks_cost and not self._asker.sees_cost:
            raise Refused("history_refused_cost")
        if not self._asker.sees_totals and not _is_of_particular_assets(query):
            raise Refused("history_refused_totals")
        desk = self._desk
        report = Reporter(desk.desks.site.store, desk.knowledge.directory(), desk.now, self._asker.workshops).report(
            query
        )
        cases = tuple(replace(each, case=self._asker.shown(each.case, query.asks_cost)) for each in report.cases)
        if not self._asker.can_see_cost_here(query.asks_cost):
            report = replace(report, sections=tuple(map(_mask_labels, report.sections)))
        return replace(report, cases=cases)

    def is_private(self, query: Query) -> bool:
        return query.asks_cost and self._asker.in_group


def _mask_labels(section: Section) -> Section:
    """Return `section` without the sums of money that the log wrote in a cause, repair or spare."""
    return replace(section, rows=tuple(replace(row, label=mask_sums(row.label)) for row in section.rows))


def _is_of_particular_assets(query: Query) -> bool:
    """A share would give away the whole that it is a share of."""
    widest = next((wider for _, wider in widened(query)), query) if query.share else query
    return "asset" in widest.only or "model" in widest.only
