"""Runs the server until it is told to stop."""

import asyncio
import errno
import signal
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web

from graph.bulk import settle_collection
from nlu_models.errors import UserError


def run(app: web.Application, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """`on_ready` is given the address, once it answers."""
    settle_collection()
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(app, host, port, on_ready))


async def _serve(app: web.Application, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    stopped = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has only Ctrl-C
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopped.set)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=10)
    await runner.setup()
    try:
        await _listen(runner, host, port)
        address, port = runner.addresses[0][:2]
        on_ready(f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}")
        await stopped.wait()
    finally:
        await runner.cleanup()


async def _listen(runner: web.AppRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from error
        raise UserError(f"Cannot listen on {host} port {port}: {error}. Check --host and --port.") from error
