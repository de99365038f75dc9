"""Who is calling the site's server. It comes from the token, and never from the body."""

import asyncio

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from actions.asker import Asker, Role
from bot.desks import Desks
from bot.message import Message
from bot.people import OWNER, People
from bot.server.allowance import Allowance
from bot.server.guard import bearer, check_local, is_token, unauthorised

ASKER = web.RequestKey("asker", Asker)
DESKS = web.RequestKey("desks", Desks)

_OWNER = Asker(OWNER, OWNER, Role.ADMINISTRATOR)
# These apply the asker's rights themselves. Any other route is for administrators.
_FOR_EVERYONE = (
    "/webhooks/rest/",
    *(f"/api/{name}" for name in ("site", "message", "pushes", "cases/", "graph", "attachments/")),
)
_SEND_ONE = "Send your token, or the server's, in the header 'Authorization: Bearer TOKEN'."
_EXPOSED = (
    "This server takes a chat service's callbacks, so a caller who looks local may be anybody. "
    "Set FAULTBOT_TOKEN, or make a personal token with 'faultbot people token'."
)


def identify(desks: Desks, public: frozenset[str]) -> Middleware:
    """Public routes need no token. Those under /webhooks/ check a chat service's signature, and take any Host."""
    token, allowance = desks.settings.secret_token, Allowance()
    callbacks = {path for path in public if path.startswith("/webhooks/")}

    async def asker_of(request: web.Request) -> Asker:
        given = bearer(request)
        if token and is_token(given, token):
            return _OWNER
        if not given and not token:
            # Callbacks come through a proxy or a tunnel, and many of those leave no trace in a request.
            if callbacks:
                raise unauthorised(f"{_EXPOSED} {_SEND_ONE}")
            return _OWNER
        asker = await asyncio.to_thread(_holder, desks.people, given) if given else None
        if not asker:
            raise unauthorised(_SEND_ONE)
        allowance.spend(asker.person)
        runs_the_site = asker.role >= Role.ADMINISTRATOR and asker.workshops is None
        if not runs_the_site and not request.path.startswith(_FOR_EVERYONE):
            raise web.HTTPForbidden(text="That is for administrators of the whole site.")
        return asker

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not token and request.path not in callbacks:
            check_local(request)
        if request.path not in public:
            request[ASKER], request[DESKS] = await asker_of(request), desks
        return await handler(request)

    return check


def _holder(people: People, token: str) -> Asker | None:
    person = people.holder_of(token)
    asker = people.asker(Message(person, person, "")) if person else None
    return asker if asker and asker.role > Role.OUTSIDER else None
