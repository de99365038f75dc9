"""Calls to WeCom's HTTP API. Their addresses hold secrets, so no error of aiohttp's gets past here."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

from bot.channels.proxy import normalize_proxy_url
from bot.channels.wecom.errors import raise_for_code, unreachable
from bot.channels.wecom.media import Media
from bot.delivery.service import Retry
from bot.settings.wecom import API_URL

to_json = partial(json.dumps, ensure_ascii=False)
_SECRET_PARAMETERS = ("corpsecret", "access_token", "key")


def proxy_for(url: str) -> str | None:
    """aiohttp's own reading of the environment ignores HTTPS_PROXY for a WebSocket."""
    address = urlsplit(url)
    if address.scheme not in ("https", "wss") or proxy_bypass(address.netloc):
        return None
    return normalize_proxy_url(getproxies().get("https"))


class Http:
    def __init__(self, url: str | None) -> None:
        self._base = (url or API_URL).rstrip("/").removesuffix("/cgi-bin") + "/cgi-bin/"
        self._session: aiohttp.ClientSession | None = None

    async def call(
        self, path: str, query: Mapping[str, str], body: dict[str, Any] | Media | None = None
    ) -> dict[str, Any]:
        """Raises Retry or Refused."""
        self._session = self._session or aiohttp.ClientSession(proxy=proxy_for(self._base), json_serialize=to_json)
        is_upload = isinstance(body, Media)
        try:
            async with self._session.request(
                "GET" if body is None else "POST",
                self._base + path,
                params=query,
                json=None if is_upload else body,
                data=_form(body) if isinstance(body, Media) else None,
                timeout=aiohttp.ClientTimeout(total=60 if is_upload else 15),
                allow_redirects=False,
                raise_for_status=True,
            ) as response:
                answer = json.loads(await response.read())
        except (aiohttp.ClientError, OSError) as error:
            raise unreachable(error) from None
        except ValueError:
            answer = None
        if not isinstance(answer, dict):
            raise Retry("The answer is not WeCom's. Check api_url and any proxy.")
        raise_for_code(answer, [query.get(name, "") for name in _SECRET_PARAMETERS])
        return answer

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()


def _form(media: Media) -> aiohttp.MultipartWriter:
    form = aiohttp.MultipartWriter("form-data")
    content_type = "image/png" if media.kind == "image" else "application/octet-stream"
    field = form.append(media.content, {"Content-Type": content_type})
    field.set_content_disposition("form-data", name="media", filename=media.name, filelength=str(len(media.content)))
    return form
