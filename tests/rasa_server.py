"""A real Rasa for tests, in a Python 3.10 environment of its own that is built once in the user's cache folder."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from filelock import FileLock
from platformdirs import user_cache_path

from tests.neo4j_server import Unavailable, free_port

VERSION = "3.6.21"

_UV = [sys.executable, "-m", "uv"]
_START_SECONDS = 600
_QUIET = {"RASA_TELEMETRY_ENABLED": "false", "TF_CPP_MIN_LOG_LEVEL": "3", "OPENBLAS_NUM_THREADS": "1"}


@contextmanager
def running_rasa(conversation: Path, webhook: str) -> Iterator[str]:
    """Trains on the folder's files, and yields the address of a server that calls `webhook` for its actions."""
    rasa = [str(_installed() / "bin/python"), "-m", "rasa"]
    with tempfile.TemporaryDirectory(prefix="faultbot-rasa-") as folder:
        home, port = Path(folder), free_port()
        env = {**os.environ, **_QUIET, "HOME": folder, "TMPDIR": folder}
        files = [f"--{name}={conversation / name}" for name in ("domain", "data")]
        _run([*rasa, "train", *files, f"--config={conversation / 'config.yml'}"], RuntimeError, cwd=home, env=env)
        (home / "endpoints.yml").write_text(f"action_endpoint:\n  url: {webhook}\n")
        command = [*rasa, "run", "-i", "127.0.0.1", "-p", str(port), f"--credentials={conversation}/credentials.yml"]
        log = home / "console.log"
        with log.open("wb") as out, subprocess.Popen(command, cwd=home, env=env, stdout=out, stderr=out) as server:
            try:
                address = f"http://127.0.0.1:{port}"
                _wait_until_ready(address, server, log)
                yield address
            finally:
                server.kill()


def _installed() -> Path:
    environment = user_cache_path("faultbot", ensure_exists=True) / f"rasa-{VERSION}"
    # An environment cannot be moved once built, so a mark says that it is whole.
    whole = environment / "whole"
    with FileLock(f"{environment}.lock"):
        if not whole.exists():
            shutil.rmtree(environment, ignore_errors=True)
            _create(environment)
            _run([*_UV, "pip", "install", "-p", str(environment), f"rasa=={VERSION}", "jieba"], Unavailable)
            whole.touch()
    return environment


def _create(environment: Path) -> None:
    python = [*_UV, "venv", "--no-project", "--python", "3.10", str(environment)]
    with suppress(Unavailable):
        return _run([*python, "--no-python-downloads"], Unavailable)
    if shutil.which("micromamba"):
        return _run(
            ["micromamba", "create", "-y", "-p", str(environment), "-c", "conda-forge", "python=3.10"], Unavailable
        )
    return _run(python, Unavailable)


def _run(
    command: list[str], failure: type[Exception], cwd: Path | None = None, env: dict[str, str] | None = None
) -> None:
    done = subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise failure(f"{' '.join(command)} failed:\n{(done.stdout + done.stderr)[-2000:]}")


def _wait_until_ready(address: str, server: subprocess.Popen[bytes], log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), build_opener(ProxyHandler({})).open(address, timeout=5):
            return
        time.sleep(0.5)
    raise RuntimeError(f"Rasa did not start:\n{log.read_text()[-3000:]}")
