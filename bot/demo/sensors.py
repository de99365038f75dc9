"""Two made-up sensors. One of them drifts, so that a newcomer sees a warning arrive."""

import asyncio
import math
import random
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from aiohttp import web
from aiohttp.typedefs import Handler

from actions.asker import Asker, Role
from actions.warnings.items import Place
from actions.wording import Language
from bot.desks import Desks
from bot.people import OWNER
from bot.readings.batch import Batch
from bot.settings import Settings
from bot.settings.sensors import LimitSettings, WarningSettings
from bot.watch.subscriptions import Subscriptions


class Sensor(NamedTuple):
    asset: str
    channel: str
    usual: float
    limit: float
    question: str


# Each is on an asset of the log in that language.
SENSORS: dict[Language, Sensor] = {
    "en": Sensor("AC-03", "discharge_temp", 84, 105, "Where is the discharge temperature of AC-03 heading?"),
    "zh": Sensor("VM-03", "主轴温度", 42, 60, "VM-03主轴温度接下来会怎么走"),
}
STEP = 60
_HEALTHY_STEPS, _DRIFT_STEPS = 1500, 100
_DRIFTED = 0.86  # of the way to the limit, when the replay has caught up with the clock
_WAIT_SECONDS = 30  # for somebody to open the page
_READING_SECONDS = 4  # for them to look at it


def demo_settings(own: Settings, home: Path) -> Settings:
    """Built up from the defaults, so that no server or chat service of the user's own is ever reached."""
    limits = {sensor.asset: {sensor.channel: LimitSettings(high=sensor.limit)} for sensor in SENSORS.values()}
    warnings = WarningSettings(limits=limits, every_seconds=2)
    return Settings.model_construct(
        home=home, timezone=own.timezone, language=own.language, token=own.token, warnings=warnings
    )


def replay_sensors(app: web.Application, desks: Desks) -> None:
    """The drift begins when the page is opened, in the asset whose log is in the browser's language."""
    opened: asyncio.Queue[Language] = asyncio.Queue(1)

    @web.middleware
    async def notice_page(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path == "/api/pushes" and opened.empty():
            spoken = request.headers.get("Accept-Language", desks.settings.language)
            opened.put_nowait("zh" if spoken.startswith("zh") else "en")
        return await handler(request)

    async def lifetime(app: web.Application) -> AsyncIterator[None]:
        await asyncio.to_thread(send_readings, desks.settings, _HEALTHY_STEPS, time.time())
        task = asyncio.create_task(_replay(desks, opened))
        yield
        task.cancel()

    app.middlewares.append(notice_page)
    app.cleanup_ctx.append(lifetime)


def send_readings(settings: Settings, steps: int, now: float, drifting: Sensor | None = None, since: float = 0) -> None:
    batch, times = Batch(settings, now), [(now // STEP - back) * STEP for back in range(steps)]
    for sensor in SENSORS.values():
        start = since - _DRIFT_STEPS * STEP if sensor == drifting else math.inf
        batch.add(sensor.asset, sensor.channel, times, (_reading(sensor, when, start) for when in times))
    batch.save()


async def _replay(desks: Desks, opened: asyncio.Queue[Language]) -> None:
    language = desks.settings.language
    with suppress(TimeoutError):
        language = await asyncio.wait_for(opened.get(), _WAIT_SECONDS)
    sensor, owner = SENSORS[language], Asker(OWNER, OWNER, Role.ADMINISTRATOR)
    await asyncio.to_thread(Subscriptions(desks.site.store.ledger).add, owner, [Place("asset", sensor.asset)], language)
    await asyncio.sleep(_READING_SECONDS)
    since = time.time()
    while True:
        # The first time, this plays the last hours again, now with the drift in them.
        await asyncio.to_thread(send_readings, desks.settings, _DRIFT_STEPS, time.time(), sensor, since)
        await asyncio.sleep(STEP)


def _reading(sensor: Sensor, when: float, drift_start: float) -> float:
    drift = min(max(_DRIFTED * (when - drift_start) / (_DRIFT_STEPS * STEP), 0), 1.1)
    wobble = 0.02 * math.sin(when / 1700) + random.Random(f"{sensor.asset} {when}").gauss(0, 0.012)
    return round(sensor.usual + (sensor.limit - sensor.usual) * (drift + wobble), 1)
