"""Where readings come from, and when to warn."""

import re
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, FiniteFloat, SecretStr, field_validator, model_validator

from bot.settings.fields import Section


class MqttSettings(Section):
    url: str | None = Field(default=None, repr=False)  # people put passwords in addresses
    user: str | None = None
    password: SecretStr | None = None
    client_id: str | None = None  # by default, one that is generated for the site
    ca_file: str | None = None  # for a broker whose certificate the plant signed itself
    topics: tuple[str, ...] = Field(default=("faultbot/{asset}/{channel}", "faultbot/{asset}"), min_length=1)

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        if url and not _is_mqtt_address(url):
            raise ValueError("give an address such as mqtt://127.0.0.1:1883 or mqtts://..., with no user or password")
        return url or None

    @field_validator("topics")
    @classmethod
    def _check_topics(cls, topics: tuple[str, ...]) -> tuple[str, ...]:
        for levels in (topic.split("/") for topic in topics):
            is_sound = all(re.fullmatch(r"\{asset\}|\{channel\}|\+|[^{}+#\0]*", level) for level in levels)
            if levels[0] == "$share" and not re.fullmatch(r"[^{}+]+", "".join(levels[1:2])):
                raise ValueError("write a shared subscription like $share/GROUP/plant/{asset}/{channel}")
            if not is_sound or levels.count("{asset}") != 1 or levels.count("{channel}") > 1:
                raise ValueError(
                    "write each like plant/+/{asset}/{channel}: {asset} once, {channel} at most once, no #"
                )
        return topics


class LimitSettings(Section):
    low: FiniteFloat | None = None
    high: FiniteFloat | None = None

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ValueError("low must be below high")
        return self


class WarningSettings(Section):
    limits: dict[str, dict[str, LimitSettings]] = Field(default_factory=dict)  # by asset, model or "*", then channel
    signals: dict[str, str] = Field(default_factory=dict)  # what a channel, or "asset/channel", measures
    every_seconds: float = Field(default=10, gt=0, le=60)
    late_minutes: float = Field(default=10, ge=0, le=7 * 24 * 60)  # how long readings may take to arrive
    escalate_minutes: float = Field(default=30, gt=0)
    thin_seconds: int = Field(default=1, ge=1, le=86400)  # a channel keeps one reading for each such period
    keep_readings: int = Field(default=100_000, ge=1000, le=1_000_000)  # of each channel
    repeats: int = Field(default=3, ge=2)  # cases with one cause that make a returning fault


def _is_mqtt_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(re.fullmatch(r"mqtts?://[^@\s/?#]+/?", url) and parts.hostname and parts.port != 0)
    except ValueError:
        return False
