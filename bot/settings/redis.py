"""Redis, for short-lived state that workers share."""

import re
from urllib.parse import urlsplit

from pydantic import SecretStr, field_validator

from bot.settings.fields import Section


class RedisSettings(Section):
    url: SecretStr | None = None  # it may hold a password
    prefix: str = "faultbot"  # of every key, so that sites can share a server

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not _is_redis_address(url.get_secret_value()):
            raise ValueError(
                "give an address such as redis://:PASSWORD@127.0.0.1:6379/0, rediss://... or unix:///PATH; "
                "in a password, write / as %2F, ? as %3F and # as %23"
            )
        return url or None

    @field_validator("prefix")
    @classmethod
    def _check_prefix(cls, prefix: str) -> str:
        if not re.fullmatch(r"[\w.-]+", prefix):
            raise ValueError("use only letters, digits and . _ -")
        return prefix


def _is_redis_address(url: str) -> bool:
    """Strict, since a password that was misread as the host would be quoted in errors."""
    try:
        parts = urlsplit(url)
        if parts.fragment or "@" in parts.query or not url.startswith(f"{parts.scheme}://"):
            return False
        if parts.scheme == "unix":
            return bool(parts.path)
        is_sound = parts.hostname and parts.port != 0 and re.fullmatch(r"(/\d*)?", parts.path)
        return parts.scheme in ("redis", "rediss") and bool(is_sound)
    except ValueError:
        return False
