"""A server's log, as text or as JSON lines. It holds no secret and, unless asked to, nothing that a user typed."""

import logging
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel, SecretStr

from bot.cli.terminal import json_line, printable
from bot.settings import Settings

_OURS = ("bot", "actions", "graph", "forecast", "nlu_models")
_SHORTEST_HIDDEN = 4  # to hide a shorter secret would garble every line, and so give it away


def start_log(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(LineFormatter(settings))
    # Libraries stay at warnings: below that, some log whole requests.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for package in _OURS:
        logging.getLogger(package).setLevel(settings.log.level.upper())


class LineFormatter(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings.log
        secrets = set(_secrets_in(settings))
        if settings.redis.url and (password := urlsplit(settings.redis.url.get_secret_value()).password):
            secrets |= {password, unquote(password)}
        self._secrets = sorted((each for each in secrets if len(each) >= _SHORTEST_HIDDEN), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        message, fields = self._hidden(record.getMessage()), dict(getattr(record, "fields", {}))
        if self._settings.user_text and hasattr(record, "user_text"):
            fields["text"] = self._hidden(record.user_text)
        error = record.exc_info and record.exc_info[1]
        trace = self._hidden(self._trace(error)) if error else ""
        if self._settings.format == "json":
            time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
            head = {"time": time, "level": record.levelname.lower(), "logger": record.name, "message": message}
            return json_line(head | fields | ({"error": trace} if trace else {}))
        details = "".join(f" {name}={value!r}" for name, value in fields.items())
        return printable(f"{self.formatTime(record)} {record.levelname} {message}{details}\n{trace}".rstrip())

    def _trace(self, error: BaseException) -> str:
        """Python's and libraries' errors quote the value that they failed on, which may be a user's words."""
        if self._settings.user_text:
            return "".join(traceback.format_exception(error)).rstrip()
        chain: list[BaseException] = []
        link: BaseException | None = error
        while link and link not in chain:
            chain.append(link)
            link = link.__cause__ if link.__suppress_context__ else link.__context__
        return "\n".join("".join(traceback.format_tb(each.__traceback__)) + _named(each) for each in reversed(chain))

    def _hidden(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def _named(error: BaseException) -> str:
    kind = type(error)
    is_safe = isinstance(error, OSError) or kind.__module__.partition(".")[0] in _OURS
    return f"{kind.__name__}: {error}" if is_safe else kind.__name__


def _secrets_in(value: Any) -> Iterator[str]:
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
    elif isinstance(value, BaseModel | dict):
        for inner in dict(value).values():
            yield from _secrets_in(inner)
