"""A real redis-server for tests and benchmarks, on loopback, that writes every change to disk."""

import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

PASSWORD = "only-for-redis-tests"

_START_SECONDS = 60


class RedisServer:
    def __init__(self, folder: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url, decode_responses=True, retry=Retry(NoBackoff(), 0))
        self._folder = folder
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """After `stop`, it comes back on the same port, with its data."""
        options = f"--bind 127.0.0.1 --port {self.port} --requirepass {PASSWORD} --appendonly yes --appendfsync always"
        log = self._folder / "log"
        self.process = subprocess.Popen(["redis-server", *options.split(), "--dir", self._folder, "--logfile", log])
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(redis.ConnectionError):
                self.client.dbsize()
                return
            time.sleep(0.02)
        raise RuntimeError(f"Redis did not start:\n{log.read_text()}")

    def stop(self) -> None:
        """With SIGKILL, as in a crash."""
        if self.process:
            self.process.kill()
            self.process.wait()
        self.client.close()


@contextmanager
def running_redis() -> Iterator[RedisServer]:
    """An empty server. The test is skipped where redis-server is not installed."""
    if not shutil.which("redis-server"):
        pytest.skip("not run on Redis: redis-server is not installed")
    with tempfile.TemporaryDirectory(prefix="faultbot-redis-") as folder:
        server = RedisServer(Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop()
