"""WeCom's error codes, as causes and cures. Its own messages and aiohttp's may quote a secret."""

import os
import re
import socket
from collections.abc import Iterable, Mapping
from typing import Any

import aiohttp

from bot.delivery.service import Refused, Retry

BAD_TOKEN = (40001, 40014, 42001)
INVALID_MEDIA_ID = 40007
CARD_EXISTS = 42014
RATE_LIMITED = 45009
PUSH_UNSUPPORTED = 600039
NOT_SUBSCRIBED = 846609

_PASSING = {
    -1: "WeCom is busy.",
    6000: "Two changes to one message crossed.",
    RATE_LIMITED: "Too many calls; the limit lifts by itself.",
    45033: "Too many calls at once.",
    846607: "Too many messages to this chat; the limit lifts by itself.",
    NOT_SUBSCRIBED: "WeCom has forgotten the robot's connection.",
}
_WRONG_AGENT = "wecom_app.agent_id is not the AgentId of the app whose secret is set. Copy both from the same app."
_LASTING = {
    40001: "wecom_app.secret is wrong, was reset, or the app is switched off. Copy the app's own Secret again.",
    40013: "wecom_app.corp_id is wrong. Copy it from My Company (我的企业), at the foot of the page.",
    40056: _WRONG_AGENT,
    301002: _WRONG_AGENT,
    48002: "This secret may not send messages. Use the Secret of a self-built app.",
    60020: "This server's public IP address is not trusted. Add it to the app's Trusted IPs (企业可信IP).",
    81013: "The person does not exist, or is outside the app's visible range (可见范围).",
    93000: "The webhook's key is wrong, or it was removed from its group. Copy its address again.",
    93001: "This group does not allow pushes.",
    93004: "The webhook is switched off.",
    93008: "The webhook or robot is no longer in this group.",
    PUSH_UNSUPPORTED: "WeCom takes no push from the robot to this chat. Use a group webhook for its warnings.",
    853000: "wecom_robot.bot_id or secret is wrong. Copy both from the robot's API mode, set to long connection.",
}


class Busy(Retry):
    def __init__(self, code: int, text: str) -> None:
        super().__init__(text)
        self.code = code


class Rejected(Refused):
    def __init__(self, code: int, text: str) -> None:
        super().__init__(text)
        self.code = code


def raise_for_code(answer: Mapping[str, Any], secrets: Iterable[str]) -> None:
    if not (code := answer.get("errcode", 0)):
        return
    if not isinstance(code, int):
        raise Retry("The answer is not WeCom's. Check the address and any proxy.")
    if code in _PASSING:
        raise Busy(code, f"WeCom error {code}: {_PASSING[code]}")
    said = str(answer.get("errmsg", ""))
    for secret in filter(None, secrets):
        said = said.replace(secret, "…")
    text = _LASTING.get(code) or repr(said.partition(", hint:")[0][:200])
    if code == 60020 and (address := re.search(r"from ip: ([0-9a-fA-F.:]+)", said)):
        text += f" WeCom sees it as {address[1]}."
    raise Rejected(code, f"WeCom error {code}: {text}")


def unreachable(error: Exception) -> Retry:
    """Raise it `from None`."""
    if isinstance(error, aiohttp.ClientResponseError):
        wait = error.headers.get("Retry-After", "") if error.headers else ""
        seconds = min(float(wait), 3600) if wait.isdecimal() else None
        return Retry(f"WeCom, or a proxy on the way, answered HTTP {error.status}.", seconds)
    return Retry(f"Cannot reach WeCom: {_cause(error)}. Check the network, the firewall and HTTPS_PROXY.")


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "no answer in time"
    if isinstance(error, aiohttp.ClientSSLError):
        return "its certificate is not trusted (SSL_CERT_FILE can name your own authority)"
    if isinstance(getattr(error, "os_error", None), socket.gaierror):
        return "its name was not found"
    return os.strerror(error.errno) if isinstance(error, OSError) and error.errno else type(error).__name__
