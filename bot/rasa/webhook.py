"""The action server. Of all that Rasa sends, it believes only the bot's own ticket."""

import asyncio
import json
from functools import cached_property
from typing import Any

from aiohttp import web
from rasa_sdk.executor import ActionExecutor

from actions.catalogue import all_actions
from bot.desks import Desks
from bot.rasa.tickets import Tickets
from bot.rasa_files import read_conversation
from bot.server.bodies import json_response

TICKET = "faultbot_ticket"  # in a message's metadata
RESULT = "faultbot_result"  # in an answer's custom part
MOST_CALL_BYTES = 2**20  # Rasa sends its domain, and the message twice


def webhook_routes(desks: Desks) -> list[web.RouteDef]:
    """They check for themselves who calls, and so need no token."""
    return [web.post("/webhook", ActionServer(desks).handle)]


class ActionServer:
    def __init__(self, desks: Desks) -> None:
        self._desks = desks
        self._tickets = Tickets(desks.site.store.ledger, desks.state.tally)

    async def handle(self, request: web.Request) -> web.Response:
        body = await request.clone(client_max_size=MOST_CALL_BYTES).read()
        result = await asyncio.to_thread(self._run, body)
        if result is None:
            raise web.HTTPForbidden(text="Actions run only for messages that this bot sent to Rasa. See docs/rasa.md.")
        # Rasa cuts a text at its blank lines and hands no events on, so the whole result travels once more.
        return json_response({**result, "responses": [*result["responses"], {"custom": {RESULT: result}}]})

    def _run(self, body: bytes) -> dict[str, Any] | None:
        tracker = self._tickets.redeem(_ticket_in(body))
        if tracker is None:
            return None
        # Rasa knows neither the site's codes, cases and assets nor the slots, so the router's intent stands.
        conversation = read_conversation()
        action = conversation.rules[tracker["latest_message"]["intent"]["name"]]
        call = {"next_action": action, "tracker": {"sender_id": "", **tracker}, "domain": conversation.domain}
        result = asyncio.run(self._executor.run(call))
        return result.model_dump() if result else None

    @cached_property
    def _executor(self) -> ActionExecutor:
        executor = ActionExecutor()
        for action in all_actions(self._desks.open):
            executor.register_action(action)
        return executor


def _ticket_in(body: bytes) -> str:
    try:
        return str(json.loads(body)["tracker"]["latest_message"]["metadata"][TICKET])
    except ValueError, RecursionError, LookupError, TypeError:
        return ""
