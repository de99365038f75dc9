"""What all the tests share: both stores, a real Neo4j, and the rule that CI skips nothing."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from graph.store.neo4j import Neo4jStore
from graph.store.protocol import Store
from graph.store.sqlite import SqliteStore
from tests.neo4j_server import DATABASE, PASSWORD, USER, Unavailable, empty_database, running_neo4j

settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


@pytest.hookimpl(wrapper=True)
def _fail_skips_in_ci() -> Generator[None, pytest.TestReport | pytest.CollectReport, object]:
    report = yield
    if os.environ.get("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longrepr
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped when CI=true. {reason}"
    return report


# A test can skip, and so can a whole file.
pytest_runtest_makereport = pytest_make_collect_report = _fail_skips_in_ci


@pytest.fixture(scope="session")
def neo4j_server() -> Iterator[str]:
    try:
        with running_neo4j(brief=True) as uri:
            yield uri
    except Unavailable as reason:
        pytest.skip(f"not run on Neo4j: {reason}")


@pytest.fixture
def neo4j_uri(neo4j_server: str) -> str:
    """An empty database. Its user, password and name are constants of tests.neo4j_server."""
    empty_database(neo4j_server)
    return neo4j_server


@pytest.fixture(params=["sqlite", "neo4j"])
def open_store(request: pytest.FixtureRequest, tmp_path: Path) -> Callable[[], Store]:
    """Opens the test's store once more. It can be sent to another process."""
    if request.param == "sqlite":
        return partial(SqliteStore, tmp_path / "store.db")
    return partial(Neo4jStore, request.getfixturevalue("neo4j_uri"), USER, PASSWORD, DATABASE)


@pytest.fixture
def store(open_store: Callable[[], Store]) -> Iterator[Store]:
    with closing(open_store()) as opened:
        yield opened
