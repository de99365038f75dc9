"""Calls to Slack's Web API. Every failure leaves as Retry or Refused, in words that hold no secret."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from urllib.parse import urlsplit
from urllib.request import proxy_bypass

from aiohttp import ClientError, ClientSession, ClientTimeout
from pydantic import SecretStr
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.channels.proxy import normalize_proxy_url
from bot.delivery.service import Refused, Retry
from bot.settings.slack import SlackSettings

PATIENCE_SECONDS = 30

_PASSING = {"ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"}
_COPY_AGAIN = "Copy the token again from the app's settings at api.slack.com/apps."
_INVITE = "Type /invite @faultbot in that channel."
_CURES = {
    "invalid_auth": f"The token is wrong, or not allowed from this address. {_COPY_AGAIN}",
    "token_revoked": f"The app was removed, or its token withdrawn. Install it again. {_COPY_AGAIN}",
    "account_inactive": f"The app was removed from the workspace. Install it again. {_COPY_AGAIN}",
    "token_expired": "Token rotation is on, which faultbot does not do. Make the app again from its manifest.",
    "missing_scope": "Add the scope {needed} in the app's settings, and install the app again.",
    "not_in_channel": f"The app is not in the channel. {_INVITE}",
    "channel_not_found": f"The channel is gone, or is private and the app is not in it. {_INVITE}",
    "is_archived": "The channel is archived.",
    "user_not_found": "This workspace has nobody with that id.",
    "messages_tab_disabled": "Direct messages are off. Turn on the Messages Tab under App Home in the app's settings.",
}


class Api:
    def __init__(self, settings: SlackSettings) -> None:
        self._settings = settings

    @cached_property
    def session(self) -> ClientSession:
        """Made at first use, as it needs a running loop."""
        return ClientSession(timeout=ClientTimeout(total=PATIENCE_SECONDS))

    @cached_property
    def client(self) -> AsyncWebClient:
        token, url = _revealed(self._settings.bot_token), self._settings.api_url or AsyncWebClient.BASE_URL
        # No retries here: the outbox does them, and the SDK's own can post a message twice.
        client = AsyncWebClient(token, url, session=self.session, retry_handlers=[])
        # The SDK reads HTTPS_PROXY, but not NO_PROXY.
        client.proxy = None if proxy_bypass(urlsplit(url).netloc) else normalize_proxy_url(client.proxy)
        return client

    async def socket_address(self) -> str:
        """Good for one connection, and a secret until then."""
        with explained():
            opened = await self.client.apps_connections_open(app_token=_revealed(self._settings.app_token))
        return str(opened["url"])

    async def close(self) -> None:
        vars(self).pop("client", None)
        if session := vars(self).pop("session", None):
            await session.close()


@contextmanager
def explained() -> Iterator[None]:
    # "from None": the libraries' own errors quote addresses, which hold tickets and proxy passwords.
    try:
        yield
    except SlackApiError as error:
        raise _failure(error.response) from None
    except (SlackClientError, ClientError, OSError) as error:
        raise Retry(f"No answer from Slack ({type(error).__name__}). Check the network and any proxy.") from None


def _revealed(token: SecretStr | None) -> str:
    return token.get_secret_value() if token else ""


def _failure(response: object) -> Retry | Refused:
    if not isinstance(response, AsyncSlackResponse):
        return Retry("Slack's answer could not be read.")
    data = response.data if isinstance(response.data, dict) else {}
    code = data.get("error")
    if not code or code in _PASSING or response.status_code == 429 or response.status_code >= 500:
        wait = response.headers.get("Retry-After", "")
        return Retry(f"Slack answered {code or response.status_code}.", int(wait) if wait.isdecimal() else None)
    cure = _CURES.get(code, "").format(needed=data.get("needed", "that it needs"))
    return Refused(f"Slack answered {code}. {cure}".strip())
