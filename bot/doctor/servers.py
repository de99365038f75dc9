"""The other servers that the settings name."""

import asyncio
from collections.abc import Iterator
from typing import Any

from aiohttp import ClientError, ClientSession, ClientTimeout

from bot.delivery.service import Diagnostic
from bot.settings import Settings
from nlu_models.errors import UserError
from nlu_models.serving.wire import PREDICT_PATH

PATIENCE_SECONDS = 10


def model_server(settings: Settings) -> Iterator[Diagnostic]:
    url, token = settings.model_server.url, settings.model_server.secret_token
    if not url:
        return
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    cure = "Start it with 'faultbot model-server', or correct model_server.url."
    # Not /health, which answers even when the token is wrong or the model fails.
    status, answer = _call("POST", url, PREDICT_PATH, cure, headers=headers, json={"texts": ["probe"]})
    if status in (401, 403):
        yield Diagnostic(False, "It refuses us. Give it and this server the same model_server.token.")
    elif status != 200 or "predictions" not in answer:
        yield Diagnostic(
            False, f"{url} gave no prediction (status {status}). See its log, or correct model_server.url."
        )
    else:
        yield Diagnostic(True, f"{url} answers.")


def rasa(settings: Settings) -> Iterator[Diagnostic]:
    if not (url := settings.rasa.url):
        return
    status, _ = _call("GET", url, "/webhooks/rest/", "Start it as docs/rasa.md says, or correct rasa.url.")
    if status == 200:
        yield Diagnostic(True, f"{url} answers. Only a message to the running bot tries its model and its way back.")
    else:
        yield Diagnostic(False, f"{url} has no REST channel (status {status}). Add 'rest:' to Rasa's credentials.yml.")


def _call(method: str, url: str, path: str, cure: str, **options: Any) -> tuple[int, str]:
    async def call() -> tuple[int, str]:
        async with ClientSession(timeout=ClientTimeout(total=PATIENCE_SECONDS)) as session:
            response = await session.request(method, url.rstrip("/") + path, **options)
            return response.status, await response.text(errors="replace")

    try:
        return asyncio.run(call())
    except (ClientError, OSError) as error:
        raise UserError(f"No answer from {url} ({type(error).__name__}). {cure}") from None
