"""Adds /metrics to the server, which lets only administrators reach it."""

import asyncio
import logging
from collections.abc import AsyncIterator

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, REGISTRY, Counter, generate_latest

from bot.desks import Desks
from bot.monitoring.levels import Levels

_HTTP_ERRORS = Counter("faultbot_http_errors", "Requests that were refused, or that failed.", ["status"])
_LOGGED_ERRORS = Counter("faultbot_logged_errors", "Errors that were written to the log.")


class _ErrorCounter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _LOGGED_ERRORS.inc()


def serve_metrics(app: web.Application, desks: Desks) -> None:
    async def metrics(request: web.Request) -> web.Response:
        levels = await asyncio.to_thread(generate_latest, Levels(desks))
        return web.Response(body=generate_latest(REGISTRY) + levels, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    app.add_routes([web.get("/metrics", metrics)])
    app.on_response_prepare.append(_count_http_error)
    app.cleanup_ctx.append(_counting_logged_errors)


async def _count_http_error(request: web.Request, response: web.StreamResponse) -> None:
    if response.status >= 400:
        _HTTP_ERRORS.labels(response.status).inc()


async def _counting_logged_errors(app: web.Application) -> AsyncIterator[None]:
    counter = _ErrorCounter(logging.ERROR)
    logging.root.addHandler(counter)
    yield
    logging.root.removeHandler(counter)
