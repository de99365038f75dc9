"""Hands the actions what they need, limited to what the asker may see."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from actions.asker import Asker
from bot.delivery.post import Post
from bot.history.desk import SiteHistory
from bot.journal.desk import SiteJournal
from bot.knowledge import SiteKnowledge
from bot.people import People
from bot.settings import Settings
from bot.state.protocol import State
from bot.watch.desk import SiteWatch
from graph.advisor import Advisor
from graph.site import Site


@dataclass(frozen=True)
class Desks:
    site: Site
    settings: Settings
    state: State

    @cached_property
    def people(self) -> People:
        return People(self.site.store.ledger)

    @cached_property
    def post(self) -> Post:
        return Post(self.state, self.people)

    def now(self) -> datetime:
        return datetime.now(self.settings.zone).replace(tzinfo=None, microsecond=0)

    def open(self, asker: Asker, now: datetime) -> SiteDesk:
        return SiteDesk(self, asker, now)


@dataclass(frozen=True)
class SiteDesk:
    """For one turn. Each part is made only if the action asks for it."""

    desks: Desks
    asker: Asker
    now: datetime
    advisor: Advisor | None = None  # by default the site's, which may have to be loaded

    @cached_property
    def knowledge(self) -> SiteKnowledge:
        return SiteKnowledge(self.desks.site, self.asker, self.advisor)

    @cached_property
    def history(self) -> SiteHistory:
        return SiteHistory(self)

    @cached_property
    def journal(self) -> SiteJournal:
        return SiteJournal(self)

    @cached_property
    def watch(self) -> SiteWatch:
        return SiteWatch(self)
