"""The dialogue, with each message sent through a Rasa server."""

import hashlib
import json
import re
from urllib.request import ProxyHandler, Request, build_opener

from actions.reply import Reply
from actions.turn import language_of
from bot.desks import Desks
from bot.dialogue import Dialogue, Json
from bot.rasa.tickets import Tickets
from bot.rasa.webhook import RESULT, TICKET
from bot.routing.router import FOLLOWED_UP
from bot.state.protocol import Slots

WAIT_SECONDS = 30

_LEADING_SLASHES = re.compile(r"^[\s/]+")


class NoAnswer(Exception):
    pass


class RasaDialogue(Dialogue):
    def __init__(self, desks: Desks, url: str) -> None:
        super().__init__(desks)
        self._address = f"{url.rstrip('/')}/webhooks/rest/webhook"
        self._tickets = Tickets(desks.site.store.ledger, desks.state.tally)
        self._opener = build_opener(ProxyHandler({}))

    def _act(self, message: Json, slots: Slots, is_command: bool) -> tuple[Reply, list[Json]]:
        intent = message["intent"]["name"]
        # Rasa obeys a text that starts with a slash, so only the bot may send one: where the words alone
        # do not show the intent.
        words = _LEADING_SLASHES.sub("", message["text"])
        is_decided = is_command or not words or (intent in FOLLOWED_UP and intent == slots["subject"])
        answers = self._post(
            {
                "sender": hashlib.sha256(json.dumps(message["metadata"]["asker"][:2]).encode()).hexdigest(),
                "message": f"/{intent}" if is_decided else words,
                "metadata": {TICKET: self._tickets.issue({"latest_message": message, "slots": slots})},
            }
        )
        for answer in answers:
            if result := answer.get("custom", {}).get(RESULT):
                return Reply.from_message(result["responses"][0]), result["events"]
        # What a site has added to its own Rasa.
        if text := "\n\n".join(answer["text"] for answer in answers if answer.get("text")):
            buttons = [button for answer in answers for button in answer.get("buttons", ())]
            return Reply(text, language_of(message["text"], slots), buttons=buttons), []
        raise NoAnswer("Rasa said nothing, as it does when it cannot reach /webhook. Check its endpoints.yml and log.")

    def _post(self, body: Json) -> list[Json]:
        request = Request(self._address, json.dumps(body).encode(), {"Content-Type": "application/json"})
        with self._opener.open(request, timeout=WAIT_SECONDS) as response:
            return list(json.load(response))
