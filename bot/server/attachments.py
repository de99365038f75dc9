"""Charts and spreadsheets as links. Each is drawn when it is fetched, and only for the person whom it answered."""

import asyncio
import hashlib
import json
from collections.abc import Sequence
from pathlib import PurePath
from typing import TypedDict, cast
from urllib.parse import quote

from aiohttp import web

from actions.asker import Asker
from actions.reply import Attachment
from bot.drawing import draw
from bot.memory import memory_in
from bot.server.identity import ASKER, DESKS
from bot.state.protocol import State

_TYPES = {".png": "image/png", ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


class Link(TypedDict):
    name: str
    type: str
    path: str


def attachment_route() -> web.RouteDef:
    return web.get("/api/attachments/{digest:[0-9a-f]{32}}/{name}", _send)


async def links_to(attachments: Sequence[Attachment], request: web.Request) -> list[Link]:
    return [await asyncio.to_thread(_keep, kept, request[DESKS].state, request[ASKER]) for kept in attachments]


def _keep(attachment: Attachment, state: State, asker: Asker) -> Link:
    digest, name = hashlib.sha256(json.dumps(attachment).encode()).hexdigest()[:32], attachment["name"]
    memory_in(state).keep(_key(digest, asker), dict(attachment))  # so that any worker can serve it, for a shift
    return {"name": name, "type": _TYPES[PurePath(name).suffix], "path": f"/api/attachments/{digest}/{quote(name)}"}


async def _send(request: web.Request) -> web.Response:
    key = _key(request.match_info["digest"], request[ASKER])
    kept = await asyncio.to_thread(memory_in(request[DESKS].state).recall, key)
    if kept is None:
        raise web.HTTPServiceUnavailable(text="That file cannot be fetched just now. Try again in a minute.")
    if not kept:
        raise web.HTTPNotFound(text="There is no such file for you, or it has expired. Ask again.")
    return web.Response(
        body=await draw(cast(Attachment, kept)),
        content_type=_TYPES[PurePath(kept["name"]).suffix],
        headers={"Content-Disposition": f'attachment; filename="{quote(kept["name"])}"'},
    )


def _key(digest: str, asker: Asker) -> str:
    """It holds the asker's rights, so that a link dies when they change."""
    return f"attachment {digest} {json.dumps(asker.to_json())}"
