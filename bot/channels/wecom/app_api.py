"""The self-built app's calls, with the access token that they need."""

import asyncio
import time
from typing import Any

from bot.channels.wecom.errors import BAD_TOKEN, RATE_LIMITED, Busy, Rejected
from bot.channels.wecom.http import Http
from bot.channels.wecom.media import Media
from bot.delivery.service import Retry
from bot.settings.wecom import WecomAppSettings

# WeCom bans an IP address for an hour if it keeps repeating a wrong secret.
MIN_BACKOFF_SECONDS, MAX_BACKOFF_SECONDS = 60, 15 * 60


class AppApi:
    def __init__(self, settings: WecomAppSettings) -> None:
        self._settings, self._http = settings, Http(settings.api_url)
        self._token, self._expiry = "", 0.0
        self._fetching = asyncio.Lock()
        self._token_error: Rejected | Busy | None = None
        self._backoff_seconds, self._retry_time = 0.0, 0.0

    async def call(self, path: str, body: dict[str, Any] | Media | None = None, **query: str) -> dict[str, Any]:
        token = ""
        for _ in range(2):  # WeCom may end a token early
            token = await self._current_token(lapsed=token)
            try:
                return await self._http.call(path, {"access_token": token, **query}, body)
            except Rejected as error:
                if error.code not in BAD_TOKEN:
                    raise
        raise Retry("WeCom refused an access token that it had just given.")

    async def close(self) -> None:
        await self._http.close()

    async def _current_token(self, lapsed: str) -> str:
        async with self._fetching:
            if self._token == lapsed or time.monotonic() >= self._expiry:
                answer = await self._request_token()
                if not answer.get("access_token"):
                    raise Retry("WeCom gave no access token. Check api_url and any proxy.")
                self._token = answer["access_token"]
                self._expiry = time.monotonic() + 0.95 * answer.get("expires_in", 7200)
            return self._token

    async def _request_token(self) -> dict[str, Any]:
        """After a refusal, repeat its error without calling WeCom until the back-off has elapsed."""
        if self._token_error and time.monotonic() < self._retry_time:
            raise type(self._token_error)(self._token_error.code, str(self._token_error))
        query = {"corpid": self._settings.corp_id, "corpsecret": self._settings.secret.get_secret_value()}
        try:
            answer = await self._http.call("gettoken", query)
        except (Rejected, Busy) as error:
            if isinstance(error, Rejected) or error.code == RATE_LIMITED:
                self._backoff_seconds = min(2 * self._backoff_seconds or MIN_BACKOFF_SECONDS, MAX_BACKOFF_SECONDS)
                self._token_error, self._retry_time = error, time.monotonic() + self._backoff_seconds
            raise
        self._token_error, self._backoff_seconds = None, 0.0
        return answer
