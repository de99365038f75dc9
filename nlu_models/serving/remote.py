"""The model server's client. While the server is away, predictions are empty, so the rules answer."""

import json
import logging
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ssl import SSLEOFError
from urllib.parse import urlsplit

from nlu_models.serving.prediction import Prediction
from nlu_models.serving.wire import MOST_CHARACTERS, MOST_TEXTS, PREDICT_PATH, from_wire

log = logging.getLogger(__name__)


class _NoAnswer(Exception):
    pass


class RemoteModels:
    def __init__(self, url: str, token: str | None = None, timeout: float = 2.0, retry_every: float = 1.0) -> None:
        self._url = urlsplit(url)
        self._headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
        self._timeout = timeout
        self._retry_every = retry_every
        self._idle: deque[HTTPConnection] = deque()
        # Held from the first failure until the server answers again.
        self._outage = threading.Lock()
        self._closed = threading.Event()

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """Never raises, and is safe to call from several threads. A text too long to send gets an empty prediction."""
        found: dict[str, Prediction] = {}
        for chunk in _chunks(texts):
            if self._outage.locked():
                break
            try:
                found.update(zip(chunk, self._ask(chunk), strict=True))
            except _NoAnswer as reason:
                self._begin_outage(reason)
        return [found.get(text, Prediction()) for text in texts]

    def close(self) -> None:
        self._closed.set()
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _begin_outage(self, reason: _NoAnswer) -> None:
        if self._outage.acquire(blocking=False):
            log.warning(
                "The model server at %s fails (%s). The rules answer until it is back.", self._url.netloc, reason
            )
            threading.Thread(target=self._await_recovery, name="model-server-probe", daemon=True).start()

    def _await_recovery(self) -> None:
        # Not /health, which answers even when the token is wrong or the model fails.
        while not self._closed.wait(self._retry_every):
            with suppress(_NoAnswer):
                self._ask(["probe"])
                log.warning("The model server at %s answers again.", self._url.netloc)
                self._outage.release()
                return

    def _ask(self, texts: list[str]) -> list[Prediction]:
        try:
            status, answer = self._post(json.dumps({"texts": texts}).encode())
            if status != 200:
                raise _NoAnswer(f"status {status}: {answer[:200].decode(errors='replace')!r}")
            return [from_wire(record) for _, record in zip(texts, json.loads(answer)["predictions"], strict=True)]
        except (OSError, HTTPException) as error:
            raise _NoAnswer(repr(error)) from error
        except (ValueError, LookupError, TypeError) as error:
            raise _NoAnswer("its answer is not a list of predictions") from error

    def _post(self, body: bytes) -> tuple[int, bytes]:
        try:
            kept = self._idle.pop()
        except IndexError:
            pass
        else:
            # The server may have closed it since, or been restarted. That is no outage.
            with suppress(ConnectionError, SSLEOFError):
                return self._exchange(kept, body)
        connect = HTTPSConnection if self._url.scheme == "https" else HTTPConnection
        return self._exchange(connect(self._url.netloc, timeout=self._timeout), body)

    def _exchange(self, connection: HTTPConnection, body: bytes) -> tuple[int, bytes]:
        try:
            connection.request("POST", self._url.path.rstrip("/") + PREDICT_PATH, body, self._headers)
            response = connection.getresponse()
            answer = response.read()
        except BaseException:
            connection.close()
            raise
        self._idle.append(connection)
        return response.status, answer


def _chunks(texts: Sequence[str]) -> Iterator[list[str]]:
    """The different texts, in requests that the server accepts."""
    chunk: list[str] = []
    for text in dict.fromkeys(text for text in texts if len(text) <= MOST_CHARACTERS):
        if len(chunk) == MOST_TEXTS or sum(map(len, chunk)) + len(text) > MOST_CHARACTERS:
            yield chunk
            chunk = []
        chunk.append(text)
    if chunk:
        yield chunk
