"""What the bot tells its own action server by way of Rasa, which anyone near it can talk to: signed, and good once."""

import hmac
import json
import math
import secrets
import time
from collections.abc import Callable
from typing import Any

from bot.state.protocol import Tally
from graph.store.ledger import Ledger

GOOD_SECONDS = 120  # longer than Rasa is waited for, with room for two machines' clocks to differ

_KEY = "secret", "rasa"


class Tickets:
    """The key lies in the ledger, so all workers share it and Rasa never has it."""

    def __init__(self, ledger: Ledger, tally: Tally, clock: Callable[[], float] = time.time) -> None:
        self._ledger, self._tally, self._clock = ledger, tally, clock

    def issue(self, content: dict[str, Any]) -> str:
        kept = self._ledger.update(*_KEY, lambda old: old or {"key": secrets.token_hex(32)}) or {}
        body = json.dumps({"id": secrets.token_hex(16), "until": self._clock() + GOOD_SECONDS, "content": content})
        return f"{_signature(kept['key'], body)} {body}"

    def redeem(self, ticket: str) -> dict[str, Any] | None:
        """None if it is forged, late or used."""
        signature, _, body = ticket.partition(" ")
        kept = self._ledger.get(*_KEY)
        if not kept or not ticket.isascii() or not hmac.compare_digest(signature, _signature(kept["key"], body)):
            return None
        signed = json.loads(body)
        if self._clock() > signed["until"]:
            return None
        name = f"ticket {signed['id']}"
        self._tally.mark(name, 2 * GOOD_SECONDS)
        return dict(signed["content"]) if self._tally.age(name, 2) == math.inf else None


def _signature(key: str, body: str) -> str:
    return hmac.new(key.encode(), body.encode(), "sha256").hexdigest()
