"""Slots, leases, boards and the tally. Redis itself drops what has expired."""

import json
import math
from contextlib import suppress

from redis import ResponseError

from bot.state.protocol import KEY_SECONDS, NOTE_SECONDS, SHIFT_SECONDS, Body, Slots
from bot.state.redis.queues import RedisQueues
from bot.state.redis.server import Server, milliseconds

_SAFE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}


class RedisState:
    def __init__(self, url: str, prefix: str) -> None:
        self._server = Server(url, prefix)
        self.queues = RedisQueues(self._server)
        self.boards = RedisBoards(self._server)
        self.tally = RedisTally(self._server)

    def slots(self, person: str) -> Slots:
        with self._server.explained():
            saved = self._server.client.get(self._slots_key(person))
        return json.loads(saved) if saved else {}

    def save_slots(self, person: str, slots: Slots) -> None:
        with self._server.explained():
            self._server.client.set(self._slots_key(person), json.dumps(slots), ex=SHIFT_SECONDS)

    def hold_lease(self, name: str, holder: str, seconds: float) -> bool:
        return bool(self._server.step("hold_lease", name, holder, milliseconds(seconds)))

    def release_lease(self, name: str, holder: str) -> None:
        self._server.step("release_lease", name, holder)

    def check_writable(self) -> None:
        self._server.step("check_writable")

    def concerns(self) -> list[str]:
        actual: dict[str, str] = {}
        with self._server.explained(), suppress(ResponseError):  # hosted servers often forbid CONFIG
            for name in _SAFE:
                actual |= self._server.client.config_get(name)
        return [
            f"Redis has {name} {value}, so it can lose messages. Set {name} {_SAFE[name]} in its configuration."
            for name, value in actual.items()
            if value != _SAFE[name]
        ]

    def close(self) -> None:
        self._server.client.close()

    def _slots_key(self, person: str) -> str:
        return f"{self._server.prefix}slots:{person}"


class RedisBoards:
    def __init__(self, server: Server) -> None:
        self._server = server

    def pin(self, key: str, board: str, body: Body) -> bool:
        keep_key, keep = milliseconds(KEY_SECONDS), milliseconds(NOTE_SECONDS)
        return bool(self._server.step("pin", key, keep_key, board, json.dumps(body), keep))

    def read(self, board: str, after: int = 0) -> list[tuple[int, Body]]:
        notes = (note.split(" ", 2) for note in self._server.step("read", board, after))
        return [(int(number), json.loads(body)) for number, _, body in notes]

    def unpin(self, board: str, number: int) -> None:
        with self._server.explained():
            self._server.client.zremrangebyscore(f"{self._server.prefix}board:{board}", number, number)


class RedisTally:
    def __init__(self, server: Server) -> None:
        self._server = server

    def mark(self, name: str, keep_seconds: float) -> None:
        self._server.step("mark", name, milliseconds(keep_seconds))

    def age(self, name: str, nth: int) -> float:
        age = self._server.step("age", name, nth)
        return math.inf if age is None else age / 1000
