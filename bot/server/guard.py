"""Who may call the server: whoever has the token, or else only this machine's own programs and pages."""

import hmac
import ipaddress
import re
from functools import lru_cache

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from nlu_models.errors import UserError

_FORWARDING = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via")
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-fA-F:.]+)\]|(?P<name>[^:]+))(?::\d+)?")


def check_address(host: str, token: str | None, variable: str = "FAULTBOT_TOKEN") -> None:
    if not token and not _is_loopback(host):
        raise UserError(
            f"Serving on {host!r} would open this site's data to the network. "
            f"Set {variable} to a long random secret first, or leave out --host."
        )


def guard(token: str | None, public: frozenset[str]) -> Middleware:
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not token:
            check_local(request)
        elif request.path not in public and not is_token(bearer(request), token):
            raise unauthorised("Send the server's token in the header 'Authorization: Bearer TOKEN'.")
        return await handler(request)

    return check


def bearer(request: web.Request) -> str:
    """The token that was sent, if any."""
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    return given.strip() if scheme.lower() == "bearer" else ""


def is_token(given: str, token: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), token.encode())


def unauthorised(text: str) -> web.HTTPUnauthorized:
    return web.HTTPUnauthorized(text=text, headers={"WWW-Authenticate": "Bearer"})


def check_local(request: web.Request) -> None:
    # Any web page can make a browser call loopback: under its own name (DNS rebinding), or from its own origin.
    host = request.headers.get("Host", "")
    parts = _HOST.fullmatch(host)
    if not parts or not _is_loopback(parts["v6"] or parts["name"]):
        raise web.HTTPForbidden(text="Without a token, this server answers only as localhost or a loopback address.")
    if request.headers.get("Origin") not in (None, f"http://{host}"):
        raise web.HTTPForbidden(text="Without a token, this server answers only its own page.")
    if any(name in request.headers for name in _FORWARDING):
        raise web.HTTPForbidden(text="Without a token, this server answers nobody through a proxy.")


@lru_cache(maxsize=16)
def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
