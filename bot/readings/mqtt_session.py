"""What a site remembers of its session with the MQTT broker. It is not backed up, so a restored copy gets its own."""

import hashlib
import secrets
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from bot.settings import Settings

_FILE_NAME = "mqtt-session.json"


class Session(BaseModel):
    site_key: str = Field(default_factory=lambda: secrets.token_hex(16))
    has_legacy_session: bool = False  # the broker may still hold a queue under the client id of an earlier version
    subscribed_as: str = ""  # the broker's URL and the client id for which `filters` and `dropped_count` hold
    filters: list[str] = []
    dropped_count: int | None = None  # the broker's own counter, as last seen
    received_at: dict[str, float] = {}  # the time of the last message, by topic pattern
    loss: str = ""  # the last loss that was noticed
    loss_at: float = 0

    @classmethod
    def load(cls, home: Path) -> Self | None:
        try:
            return cls.model_validate_json((home / _FILE_NAME).read_bytes())
        except FileNotFoundError, ValidationError:
            return None

    def save(self, home: Path) -> None:
        temporary_path = home / f"{_FILE_NAME}.tmp"
        temporary_path.write_text(self.model_dump_json(), encoding="utf-8")
        temporary_path.replace(home / _FILE_NAME)

    def get_client_id(self, settings: Settings) -> str:
        """The path is part of it, so that a copy of the data directory does not take over the session."""
        return settings.mqtt.client_id or _hash_client_id(self.site_key, str(settings.home.resolve()))


def get_legacy_client_id(settings: Settings) -> str:
    return _hash_client_id(settings.home, settings.mqtt.topics)


def _hash_client_id(*parts: object) -> str:
    """23 characters, which every broker must accept."""
    return "faultbot-" + hashlib.sha256(ascii(parts).encode()).hexdigest()[:14]
