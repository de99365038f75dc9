import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from bot.conversations import Conversations
from bot.desks import Desks
from bot.dialogue import Dialogue
from bot.opening import open_site
from bot.settings import Settings
from bot.state.sqlite import SqliteState
from graph.site import Site
from tests.bot.plant import desks_of, import_into, write_plant

COMMAND = [sys.executable, "-m", "bot"]
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module", autouse=True)
def _without_the_developers_settings() -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("FAULTBOT_")]:
            patch.delenv(name)
        patch.setenv("FAULTBOT_LANGUAGE", "en")
        yield


@pytest.fixture(scope="module")
def site(tmp_path_factory: pytest.TempPathFactory, _without_the_developers_settings: None) -> Iterator[Site]:
    """The small plant. Tests share it, so they only read it."""
    with open_site(Settings(home=tmp_path_factory.mktemp("home"))) as opened:
        import_into(opened, write_plant(tmp_path_factory.mktemp("logs")))
        yield opened


@pytest.fixture
def empty_site(tmp_path: Path) -> Iterator[Site]:
    with open_site(Settings(home=tmp_path / "empty")) as opened:
        yield opened


@pytest.fixture(scope="module")
def dialogue(site: Site) -> Dialogue:
    return Dialogue(desks_of(site))


@pytest.fixture
def conversations(site: Site, tmp_path: Path) -> Iterator[Conversations]:
    with closing(SqliteState(tmp_path)) as state:
        yield Conversations(Desks(site, Settings(home=site.home), state))


@pytest.fixture
def faultbot(site: Site) -> Callable[..., subprocess.CompletedProcess[bytes]]:
    """Runs a command on the small plant. Keyword arguments become environment variables."""

    def run(*arguments: str, stdin: bytes = b"", **variables: str) -> subprocess.CompletedProcess[bytes]:
        env = {**os.environ, "FAULTBOT_HOME": str(site.home), **variables}
        return subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True, env=env, cwd=ROOT, timeout=120)

    return run


@pytest.fixture(scope="module")
def start_server() -> Iterator[Callable[..., tuple[str, str]]]:
    """Starts `serve` or `demo` on a free port, and gives its address and what it printed."""

    def start(command: str, **variables: str) -> tuple[str, str]:
        arguments, env = [*COMMAND, command, "--port", "0"], {**os.environ, **variables}
        server = running.enter_context(
            subprocess.Popen(arguments, stdout=subprocess.PIPE, encoding="utf-8", env=env, cwd=ROOT)
        )
        running.callback(server.terminate)
        printed = ""
        for line in server.stdout:
            printed += line
            if address := re.search(r"http://\S+", line):
                return address[0], printed
        pytest.fail(f"the server did not start: {printed}")

    with ExitStack() as running:
        yield start
