"""GET /health: whether every store can be read and written."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from aiohttp import web

from bot.desks import Desks
from bot.failure_log import FailureLog
from bot.readings.store import Readings
from bot.server.bodies import json_response
from graph.store.sqlite.database import check_file_writable
from nlu_models.errors import UserError

TIMEOUT_SECONDS = 5


class HealthCheck:
    """Concurrent requests share one probe of each store, so a stalled store or a flood occupies one thread a store."""

    def __init__(self, desks: Desks) -> None:
        def check_cases() -> None:
            desks.site.store.stamp()
            desks.site.store.check_writable()

        self._probes: dict[str, Callable[[], None]] = {
            "cases": check_cases,
            "state": desks.state.check_writable,
            "readings": lambda: check_file_writable(Readings(desks.site.home).path),
        }
        self._executor = ThreadPoolExecutor(len(self._probes), "health")
        self._futures: dict[str, Future[None]] = {}
        self._failures = FailureLog()

    async def handle_request(self, request: web.Request) -> web.Response:
        """The route is public, so the response names the failing stores and only the log has the reasons."""
        results = await asyncio.gather(*map(self._is_healthy, self._probes))
        failing = [name for name, is_healthy in zip(self._probes, results, strict=True) if not is_healthy]
        if not failing:
            return json_response({"status": "ok"})
        error = "A store cannot be read or written. The server's log and 'faultbot doctor' say why."
        response = json_response({"error": error, "failing": failing}, 503)
        response.headers["Retry-After"] = "5"
        return response

    def close(self) -> None:
        self._executor.shutdown(wait=False)

    async def _is_healthy(self, name: str) -> bool:
        if name not in self._futures or self._futures[name].done():
            self._futures[name] = self._executor.submit(self._probes[name])
        probe = asyncio.wrap_future(self._futures[name])
        try:
            await asyncio.wait_for(probe, TIMEOUT_SECONDS)
        except Exception as error:
            reason = UserError(f"No answer within {TIMEOUT_SECONDS} s.") if probe.cancelled() else error
            self._failures.note(f"The health check of the {name} store failed", reason)
            return False
        return True
