"""The connection: running scripts, and explaining failures without the address, which may hold a password."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.exceptions import MasterDownError, NoPermissionError, OutOfMemoryError, ReadOnlyError
from redis.retry import Retry

from bot.state.protocol import Unavailable
from nlu_models.errors import UserError

_TIMEOUT_SECONDS = 2
_REST_SECONDS = 1


class Server:
    """It connects when first used, and again after a failure."""

    def __init__(self, url: str, prefix: str) -> None:
        self.prefix = f"{prefix}:"
        self.client = _client(url)
        self._script = self.client.register_script(files(__package__).joinpath("steps.lua").read_text("utf-8"))
        self._resting = (0.0, "")

    def step(self, name: str, *arguments: str | float) -> Any:
        """Runs the function of that name in steps.lua, as one atomic step."""
        with self.explained():
            return self._script(args=[self.prefix, name, *arguments])

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Just after a silence it fails at once, so that a turn with several calls waits only for the first."""
        until, reason = self._resting
        if time.monotonic() < until:
            raise Unavailable(reason)
        try:
            yield
        except redis.AuthenticationError:
            raise Unavailable("Redis refused the user name or password. Check the redis.url setting.") from None
        except (redis.ConnectionError, redis.TimeoutError) as error:
            reason = f"Cannot reach Redis ({str(error).rstrip('.')}). Check that it runs, and the redis.url setting."
            if isinstance(error, redis.TimeoutError):
                self._resting = time.monotonic() + _REST_SECONDS, reason
            raise Unavailable(reason) from None
        except redis.RedisError as error:
            raise Unavailable(self._handle_command_error(error)) from None

    def _handle_command_error(self, error: redis.RedisError) -> str:
        """Return the error message. Reconnect if the server has been demoted to a replica."""
        # Redis 6.2 wraps an error inside a script in a generic one, which has only the original text.
        if isinstance(error, ReadOnlyError | MasterDownError) or "-READONLY " in str(error):
            # A demoted primary keeps its connections open, while redis.url may already lead to the new primary.
            self.client.connection_pool.disconnect(inuse_connections=False)
            return "Redis is a read-only replica, so faultbot reconnects. Check that redis.url leads to the primary."
        message = f"Redis refused a command ({str(error).rstrip('.')})."
        if isinstance(error, NoPermissionError):
            return f"{message} Grant the user: ~{self.prefix}* +@all -@dangerous"
        if isinstance(error, OutOfMemoryError):
            return f"{message} Raise its maxmemory."
        return message


def _client(url: str) -> Any:
    try:
        client = redis.Redis.from_url(
            url,
            decode_responses=True,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            health_check_interval=30,
            retry=Retry(NoBackoff(), 0),  # the callers know which calls are worth making again
        )
        client.connection_pool.make_connection()  # it does not connect, but it reads the options
    except TypeError, ValueError, redis.RedisError:
        raise UserError("The redis.url setting has an unknown or wrong option after its '?'.") from None
    return client


def milliseconds(seconds: float) -> int:
    return max(1, round(seconds * 1000))
