"""A real Neo4j for tests and benchmarks, without Docker: Maven fetches it, and Java runs it on loopback.

`python -m tests.neo4j_server` prints its address and runs until stopped. Its data is thrown away.
"""

import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from neo4j import GraphDatabase
from neo4j.exceptions import ServiceUnavailable
from platformdirs import user_cache_path

VERSION = "2026.10.2"
USER = "neo4j"
PASSWORD = "only-for-tests"
DATABASE = "neo4j"

_FIRST_PASSWORD = "neo4j"
_SET_PASSWORD = "ALTER CURRENT USER SET PASSWORD FROM $old TO $new"
_START_SECONDS = 300
_COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>faultbot</groupId><artifactId>neo4j-for-tests</artifactId><version>1</version><packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version></dependency>
  </dependencies>
</project>
"""
_SETTINGS = """
server.default_listen_address=127.0.0.1
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
server.https.enabled=false
server.bolt.telemetry.enabled=false
dbms.usage_report.enabled=false
dbms.security.auth_enabled=true
dbms.security.auth_lock_time=0s
server.memory.pagecache.size={megabytes}m
db.tx_log.preallocate=false
db.tx_log.rotation.retention_policy=keep_none
"""


class Unavailable(Exception):
    """This machine lacks what it takes to run Neo4j."""


class Neo4jServer:
    def __init__(self, home: Path, brief: bool, settings: str = "") -> None:
        """A brief one is small, and skips the compiler that only long runs repay."""
        megabytes, compiler_level = (512, 1) if brief else (1024, 4)
        port = free_port()
        self.uri = f"bolt://127.0.0.1:{port}"
        self._command = [
            *(_java(), f"-Xmx{megabytes}m", "-XX:+UseSerialGC", f"-XX:TieredStopAtLevel={compiler_level}"),
            *("-cp", str(_fetched_jars() / "*")),
            *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
            *("org.neo4j.server.Neo4jCommunity", f"--home-dir={home}", f"--config-dir={home}"),
        ]
        (home / "neo4j.conf").write_text(_SETTINGS.format(port=port, megabytes=megabytes) + settings)
        self._log = home / "console.log"
        self._password = _FIRST_PASSWORD
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """After `stop`, it comes back on the same port, with its data."""
        with self._log.open("ab") as output:
            self.process = subprocess.Popen(self._command, stdout=output, stderr=output)
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(ServiceUnavailable), GraphDatabase.driver(self.uri, auth=(USER, self._password)) as driver:
                driver.verify_connectivity()
                if self._password != PASSWORD:
                    with driver.session(database="system") as session:
                        session.run(_SET_PASSWORD, old=self._password, new=PASSWORD).consume()
                    self._password = PASSWORD
                return
            time.sleep(0.2)
        raise RuntimeError(f"Neo4j did not start:\n{self._log.read_text()[-3000:]}")

    def stop(self) -> None:
        """With SIGKILL, as in a crash."""
        if self.process:
            self.process.kill()
            self.process.wait()


@contextmanager
def stoppable_neo4j(*, brief: bool = False, settings: str = "") -> Iterator[Neo4jServer]:
    with tempfile.TemporaryDirectory(prefix="faultbot-neo4j-") as folder:
        server = Neo4jServer(Path(folder), brief, settings)
        try:
            server.start()
            yield server
        finally:
            server.stop()


@contextmanager
def running_neo4j(*, brief: bool = False) -> Iterator[str]:
    """Yields the URI of an empty server."""
    with stoppable_neo4j(brief=brief) as server:
        yield server.uri


def empty_database(uri: str) -> None:
    with GraphDatabase.driver(uri, auth=(USER, PASSWORD)) as driver, driver.session(database=DATABASE) as session:
        session.run("MATCH (node) CALL (node) { DETACH DELETE node } IN TRANSACTIONS").consume()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _java() -> str:
    java = shutil.which("java")
    # Java 8 does not know --version, and macOS has a `java` that only offers to install one.
    words = subprocess.run([java, "--version"], capture_output=True, text=True).stdout.split() if java else []
    if not java or len(words) < 2 or int(words[1].replace("-", ".").split(".")[0]) < 21:
        raise Unavailable("the Neo4j test server needs Java 21 or later")
    return java


def _fetched_jars() -> Path:
    jars = user_cache_path("faultbot") / f"neo4j-{VERSION}"
    if jars.is_dir():
        return jars
    maven = shutil.which("mvn")
    if not maven:
        raise Unavailable("the Neo4j test server is fetched by Maven, and mvn is not on PATH")
    jars.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=jars.parent) as folder:
        (Path(folder) / "pom.xml").write_text(_POM)
        command = [maven, "--batch-mode", "--quiet", _COPY_DEPENDENCIES, "-DoutputDirectory=jars"]
        fetch = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if fetch.returncode:
            raise Unavailable(f"Maven could not fetch Neo4j {VERSION}: {(fetch.stdout + fetch.stderr)[:500]}")
        # The folder appears whole or not at all. Another run may have been first.
        with suppress(OSError):
            (Path(folder) / "jars").rename(jars)
    return jars


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), running_neo4j() as uri:
            print(uri, flush=True)
            print(f"User {USER}, password {PASSWORD}. Ctrl-C stops the server.", file=sys.stderr)
            while True:
                time.sleep(60)
    except Unavailable as reason:
        sys.exit(f"Cannot start: {reason}")


if __name__ == "__main__":
    main()
