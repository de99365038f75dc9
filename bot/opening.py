"""From settings to an open site."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from bot.backup.swap import Swap
from bot.desks import Desks
from bot.failure_log import FailureLog
from bot.journal.cost_migration import migrate_recorded_costs
from bot.journal.unanswered import unanswered_in
from bot.settings import Settings
from bot.state.protocol import State
from bot.state.sqlite import SqliteState
from graph.site import Site
from graph.store.protocol import Store
from nlu_models.errors import UserError
from nlu_models.serving.remote import RemoteModels

_RETRY_SECONDS = 1


@contextmanager
def open_site(settings: Settings) -> Iterator[Site]:
    _make_home(settings)
    with closing(_open_store(settings)) as store:
        Swap(store, settings.home).recover()
        if not settings.model_server.url:
            yield Site(store, settings.home, work_types=settings.work_types.get_preventive_flags())
            return
        with closing(RemoteModels(settings.model_server.url, settings.model_server.secret_token)) as remote:
            yield Site(store, settings.home, remote.predict, settings.work_types.get_preventive_flags())


@contextmanager
def open_desks(settings: Settings) -> Iterator[Desks]:
    with open_site(settings) as site, closing(open_state(settings)) as state:
        migrate_recorded_costs(site)
        yield Desks(site, settings, state)
        unanswered_in(site.store.ledger).flush()


def wait_for_store(settings: Settings) -> None:
    """After a power cut, a server may well be up before Neo4j is. What waiting cannot mend is raised."""
    if not settings.neo4j.uri:
        return
    from neo4j.exceptions import ServiceUnavailable, SessionExpired, TransientError

    failures = FailureLog()
    while True:
        try:
            _open_store(settings).close()
            return
        except UserError as error:
            if not isinstance(error.__cause__, ServiceUnavailable | SessionExpired | TransientError):
                raise
            failures.note("Waiting to start", error)
        time.sleep(_RETRY_SECONDS)


def open_state(settings: Settings) -> State:
    if settings.redis.url:
        from bot.state.redis import RedisState

        return RedisState(settings.redis.url.get_secret_value(), settings.redis.prefix)
    _make_home(settings)
    return SqliteState(settings.home)


def _make_home(settings: Settings) -> None:
    try:
        settings.home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"Cannot use {settings.home} as the data folder ({error.strerror}). Set FAULTBOT_HOME to another."
        ) from error


def _open_store(settings: Settings) -> Store:
    # Each back end is imported only when chosen: the Neo4j driver is slow to load.
    neo4j = settings.neo4j
    if neo4j.uri:
        from graph.store.neo4j import Neo4jStore

        logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # it logs each dead connection, and we log the outage
        return Neo4jStore(neo4j.uri, neo4j.user, neo4j.password.get_secret_value(), neo4j.database)

    from graph.store.sqlite import SqliteStore

    return SqliteStore(settings.home / "faultbot.db")
