"""Serves the chat page's files. They hold nothing of the site's, so they need no token."""

from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

FOLDER = Path(__file__).parent.parent / "page"
# Not left to the mimetypes module: on Windows it can call .js text/plain, and browsers then refuse the script.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)


def page_routes() -> list[web.RouteDef]:
    files = [path for path in sorted(FOLDER.iterdir()) if path.suffix in _TYPES]
    return [web.get("/" if path.name == "index.html" else f"/page/{path.name}", _sender(path)) for path in files]


def _sender(path: Path) -> Handler:
    content = path.read_bytes()
    headers = {"Content-Security-Policy": _POLICY, "Referrer-Policy": "no-referrer"}

    async def send(request: web.Request) -> web.Response:
        return web.Response(body=content, content_type=_TYPES[path.suffix], charset="utf-8", headers=headers)

    return send
