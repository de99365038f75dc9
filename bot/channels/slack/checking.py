"""Tries the tokens, and posts nothing."""

from bot.channels.slack.api import Api, explained
from bot.channels.slack.http_events import PATH
from bot.delivery.service import Diagnostic, Refused, Retry
from bot.settings.slack import SlackSettings

SCOPES = {
    "app_mentions:read": "to hear mentions",
    "channels:read": "to tell whether a channel is shared",
    "chat:write": "to answer",
    "files:write": "to send charts and spreadsheets",
    "groups:read": "to tell whether a private channel is shared",
    "im:history": "to hear direct messages",
    "im:write": "to start a direct chat",
    "mpim:read": "to tell whether a group chat is shared",
    "users:read": "to tell colleagues from outsiders",
}


async def check(api: Api, settings: SlackSettings) -> list[Diagnostic]:
    found = await _check_bot_token(api)
    if settings.app_token:
        try:
            await api.socket_address()  # not opened: it would take messages from the running server
            found.append(Diagnostic(True, "app_token can open a Socket Mode connection."))
        except (Retry, Refused) as error:
            found.append(Diagnostic(False, f"app_token: {error}"))
    if settings.signing_secret:
        found.append(Diagnostic(True, f"signing_secret is set. Slack tries it when you save {PATH} as Request URL."))
    return found


async def _check_bot_token(api: Api) -> list[Diagnostic]:
    try:
        with explained():
            installed = await api.client.auth_test()
    except (Retry, Refused) as error:
        return [Diagnostic(False, f"bot_token: {error}")]
    granted = installed.headers.get("x-oauth-scopes", "").replace(",", " ").split()
    cure = "Add it under OAuth & Permissions, and install the app again."
    return [
        Diagnostic(True, f"bot_token is that of @{installed['user']} in {installed['team']}."),
        *(
            Diagnostic(False, f"The app lacks the scope {scope}, which it needs {use}. {cure}")
            for scope, use in SCOPES.items()
            if scope not in granted
        ),
    ]
