"""Running statements on a Neo4j server, and explaining its failures."""

import re
from collections.abc import Mapping
from typing import Any

from neo4j import GraphDatabase, NotificationMinimumSeverity
from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    DriverError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from nlu_models.errors import UserError

_ADDRESS = re.compile(r"(bolt|neo4j)(\+s|\+ssc)?://[^@/]+/?")
_CONNECT_SECONDS = 3
_EXPLANATIONS = {
    "DatabaseNotFound": "has no database of that name. Check the database setting.",
    "DatabaseUnavailable": "has not started that database. Try again in a moment, or see the server's log.",
    "CredentialsExpired": "wants this user's first password changed. Change it, and give faultbot the new one.",
    "AuthenticationRateLimit": "has seen too many wrong passwords. Check the user and password, and try again.",
    "Forbidden": "does not allow this. The user needs the rights to read, write and create indexes.",
    "WriteOnReadOnlyAccessDatabase": "is read-only. Check the server's settings and the free space on its disk.",
    "ForbiddenOnReadOnlyDatabase": "is read-only. Check the server's settings and the free space on its disk.",
    "MemoryPoolOutOfMemoryError": "ran out of memory. Raise its server.memory.heap.max_size.",
    "TransactionLogError": "could not write to its disk. Check that the disk has free space.",
    "TransactionCommitFailed": "could not write to its disk. Check that the disk has free space.",
}
_OLDEST_VERSION = (5, 26)


class Server:
    def __init__(self, uri: str, user: str, password: str, database: str) -> None:
        if not _ADDRESS.fullmatch(uri):
            # The address is not repeated: it may hold a password.
            raise UserError(
                "The Neo4j address must look like bolt://host:7687 or neo4j+s://host. "
                "The user and password have settings of their own."
            )
        try:
            self._driver = GraphDatabase.driver(
                uri,
                auth=(user, password),
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=_CONNECT_SECONDS,
                notifications_min_severity=NotificationMinimumSeverity.OFF,
                telemetry_disabled=True,
            )
        except (ConfigurationError, ValueError) as error:
            raise UserError(f"The Neo4j address {uri} cannot be used: {error}") from error
        self._database = database
        self.name = f"Neo4j at {uri} (database {database})"

    def run(self, statement: str, parameters: Mapping[str, Any] | None = None) -> list[list[Any]]:
        """One transaction in one round trip. The server finishes it alone, so a frozen client holds no lock."""
        try:
            with self._driver.session(database=self._database, fetch_size=-1) as session:
                return session.run(statement, dict(parameters or {})).values()
        except AuthError as error:
            raise UserError(f"{self.name} refused the user or password. Check both settings.") from error
        except Neo4jError as error:
            if explanation := _EXPLANATIONS.get((error.code or "").rpartition(".")[2]):
                raise UserError(f"{self.name} {explanation}") from error
            raise
        except DriverError as error:
            raise UserError(f"{self.name} cannot be reached. Check that it is running, and its address.") from error

    def read(self, statement: str, parameters: Mapping[str, Any] | None = None) -> list[list[Any]]:
        """As `run`, with a second try: the pool's connections may date from before a restart of the server."""
        try:
            return self.run(statement, parameters)
        except UserError as error:
            if not isinstance(error.__cause__, ServiceUnavailable | SessionExpired):
                raise
            return self.run(statement, parameters)

    def require_version(self) -> None:
        [[version]] = self.run(
            "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0]"
        )
        if tuple(map(int, version.partition("-")[0].split(".")[:2])) < _OLDEST_VERSION:
            raise UserError(f"{self.name} is version {version}. faultbot needs 5.26 or later.")

    def close(self) -> None:
        self._driver.close()
