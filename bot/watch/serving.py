"""Adds readings and warnings to the server. Of several workers, the one with the lease does the work."""

import asyncio
import time
import uuid
from collections.abc import AsyncIterator
from concurrent.futures import Executor
from contextlib import suppress
from typing import TYPE_CHECKING

from aiohttp import web

from bot.desks import Desks
from bot.failure_log import FailureLog
from bot.readings.http import readings_route
from bot.readings.store import Readings
from bot.watch.process import new_process
from bot.watch.subscriptions import Subscriptions
from nlu_models.errors import UserError

if TYPE_CHECKING:
    from bot.watch.watcher import Watcher

LEASE, LEASE_SECONDS = "watch", 30.0


def watch_sensors(app: web.Application, desks: Desks) -> None:
    async def lifetime(app: web.Application) -> AsyncIterator[None]:
        task = asyncio.create_task(_under_lease(desks))
        yield
        await _end([task])

    app.add_routes([readings_route(desks.settings)])
    app.cleanup_ctx.append(lifetime)


async def _under_lease(desks: Desks) -> None:
    holder = uuid.uuid4().hex
    jobs: list[asyncio.Task[None]] = []
    try:
        while True:
            with suppress(UserError):  # while the state is away, nobody else can take the lease either
                if not await asyncio.to_thread(desks.state.hold_lease, LEASE, holder, LEASE_SECONDS):
                    await _end(jobs)
                    jobs = []
                elif not jobs:
                    jobs = [asyncio.create_task(job(desks)) for job in (_rounds, _listen)]
            await asyncio.sleep(LEASE_SECONDS / 3)
    finally:
        await _end(jobs)
        with suppress(UserError):
            await asyncio.to_thread(desks.state.release_lease, LEASE, holder)


async def _listen(desks: Desks) -> None:
    if desks.settings.mqtt.url:
        from bot.readings.mqtt import MqttIntake

        await MqttIntake(desks.settings).run()


async def _rounds(desks: Desks) -> None:
    """After a failure they begin afresh, since it may have been the process that died."""
    failures = FailureLog()
    while True:
        await asyncio.sleep(desks.settings.warnings.every_seconds)
        if not await asyncio.to_thread(_has_work, desks):
            continue
        arithmetic = new_process()
        try:
            watcher = await asyncio.to_thread(_watcher, desks, arithmetic)
            while True:
                await _round(watcher)
                await asyncio.sleep(desks.settings.warnings.every_seconds)
        except Exception as error:
            failures.note("Could not check for warnings", error)
        finally:
            arithmetic.shutdown(wait=False, cancel_futures=True)


async def _round(watcher: Watcher) -> None:
    working = asyncio.ensure_future(asyncio.to_thread(watcher.round, time.time()))
    try:
        await asyncio.shield(working)
    finally:
        await asyncio.wait([working])  # a thread cannot be cancelled, and the stores must not close under it


def _has_work(desks: Desks) -> bool:
    with suppress(Exception):  # the round will say what is wrong with the store
        return Readings(desks.settings.home).path.exists() or bool(Subscriptions(desks.site.store.ledger).all())
    return True


def _watcher(desks: Desks, arithmetic: Executor) -> Watcher:
    from bot.watch.watcher import Watcher

    return Watcher(desks, arithmetic)


async def _end(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
