"""POST /api/readings."""

import asyncio
import time

from aiohttp import web

from bot.readings.batch import Batch
from bot.readings.records import add_records, unpack_envelope, values_in
from bot.readings.store import TooManyChannels
from bot.server.bodies import json_response, read_json
from bot.settings import Settings

MOST_BYTES = 1024 * 1024
MOST_READINGS = 10_000

_EXAMPLE = 'Send a list such as [{"asset": "VM-03", "channel": "spindle_temp", "value": 52.1, "time": 1767225600}].'
_TOO_LARGE = f"A batch may hold {MOST_READINGS:,} readings in {MOST_BYTES:,} bytes. Send smaller ones."


def readings_route(settings: Settings) -> web.RouteDef:
    async def post(request: web.Request) -> web.Response:
        try:
            body = await read_json(request.clone(client_max_size=MOST_BYTES), _EXAMPLE)
        except web.HTTPRequestEntityTooLarge as error:
            error.text = _TOO_LARGE
            raise
        return await asyncio.to_thread(_take, body, Batch(settings, time.time()))

    return web.post("/api/readings", post)


def _take(body: object, batch: Batch) -> web.Response:
    records = unpack_envelope(body)
    if not isinstance(records, list):
        raise web.HTTPBadRequest(text=_EXAMPLE)
    count = sum(max(len(values_in(record)), 1) if isinstance(record, dict) else 1 for record in records)
    if count > MOST_READINGS:
        raise web.HTTPRequestEntityTooLarge(MOST_READINGS, count, text=_TOO_LARGE)
    add_records(batch, records)
    report = {"accepted": batch.accepted, "refused": batch.refused}
    if records and not batch.accepted:
        return json_response({"error": f"No reading could be used. {_EXAMPLE}", **report}, 400)
    try:
        batch.save()
    except TooManyChannels as error:
        raise web.HTTPBadRequest(text=str(error)) from None
    return json_response(report)
