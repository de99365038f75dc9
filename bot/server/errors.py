"""Every error leaves the server as JSON, and none shows a traceback."""

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.failure_log import FailureLog
from bot.server.bodies import json_response

_KEPT_HEADERS = ("Allow", "Retry-After", "WWW-Authenticate")
_failures = FailureLog()


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        response = await handler(request)
    except web.HTTPError as error:
        response = json_response({"error": error.text}, error.status)
        response.headers.update({name: error.headers[name] for name in _KEPT_HEADERS if name in error.headers})
    except Exception as error:
        _failures.note(f"Could not serve {_route(request)}", error)
        response = json_response({"error": "The server could not do that just now. Its log says why."}, 503)
        response.headers["Retry-After"] = "5"
    response.headers.update({"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"})
    return response


def _route(request: web.Request) -> str:
    """Not the path, which callers can vary without end."""
    resource = request.match_info.route.resource
    return resource.canonical if resource else "a request"
