"""Puts the model server together."""

import asyncio
from collections.abc import AsyncIterator

from aiohttp import web

from bot.limits import MOST_BODY_BYTES
from bot.model_server.batching import Batcher
from bot.model_server.engine import Engine
from bot.model_server.following import follow_registry
from bot.server.bodies import json_response, read_json
from bot.server.errors import errors_as_json
from bot.server.guard import guard
from nlu_models.serving.registry import Registry
from nlu_models.serving.serving_models import ServingModels
from nlu_models.serving.wire import MOST_CHARACTERS, MOST_TEXTS, PREDICT_PATH, to_wire

_EXAMPLE = 'Send a JSON object in UTF-8, such as {"texts": ["the pump is leaking"]}.'


def build_app(registry: Registry, engine: Engine, token: str | None) -> web.Application:
    models = ServingModels(registry, engine.open_runner)
    batcher = Batcher(models.predict, engine.threads, engine.batch_texts)

    async def predict(request: web.Request) -> web.Response:
        try:
            answer = batcher.submit(await _read_texts(request))
        except asyncio.QueueFull:
            raise web.HTTPServiceUnavailable(text="Too many requests are waiting. Try again shortly.") from None
        return json_response({"predictions": [to_wire(prediction) for prediction in await answer]})

    async def health(request: web.Request) -> web.Response:
        return json_response({"status": "ok", "device": engine.device, "versions": models.versions})

    async def lifetime(app: web.Application) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(batcher.run()), asyncio.create_task(follow_registry(models))]
        yield
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)

    app = web.Application(
        middlewares=[errors_as_json, guard(token, frozenset({"/health"}))], client_max_size=MOST_BODY_BYTES
    )
    app.add_routes([web.post(PREDICT_PATH, predict), web.get("/health", health)])
    app.cleanup_ctx.append(lifetime)
    return app


async def _read_texts(request: web.Request) -> list[str]:
    match await read_json(request, _EXAMPLE):
        case {"texts": list(texts)} if all(isinstance(text, str) for text in texts):
            if len(texts) > MOST_TEXTS or sum(map(len, texts)) > MOST_CHARACTERS:
                raise web.HTTPBadRequest(
                    text=f"Send at most {MOST_TEXTS} texts at a time, of {MOST_CHARACTERS:,} characters in all."
                )
            return texts
    raise web.HTTPBadRequest(text=f'"texts" must be a list of strings. {_EXAMPLE}')
