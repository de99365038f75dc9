"""The JSON behind the chat page."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from aiohttp import web

from actions.case import case_fields
from actions.reply import Reply
from actions.wording import Language, wording
from bot.desks import Desks
from bot.graph_piece import graph_piece
from bot.knowledge import SiteKnowledge
from bot.server.attachments import attachment_route, links_to
from bot.server.bodies import json_response, read_message
from bot.server.identity import ASKER
from bot.turns.inbox import Inbox


@dataclass(frozen=True, slots=True)
class Welcome:
    made_up: bool = False
    questions: Sequence[str] = ()


class WebChannel:
    def __init__(self, inbox: Inbox, desks: Desks, welcome: Welcome) -> None:
        self._inbox = inbox
        self._desks = desks
        self._welcome = welcome

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/site", self._about),
            web.post("/api/message", self._message),
            web.get("/api/pushes", self._pushes),
            web.get("/api/cases/{number:[0-9]{1,18}}", self._case),
            web.get("/api/graph", self._graph),
            attachment_route(),
        ]

    async def _about(self, request: web.Request) -> web.Response:
        count, welcome = await self._look_up(request, SiteKnowledge.case_count), self._welcome
        shown = count if request[ASKER].workshops is None else None  # theirs is only a count of solved cases
        return json_response({"cases": shown, "made_up": welcome.made_up, "questions": welcome.questions})

    async def _message(self, request: web.Request) -> web.Response:
        message = await read_message(request, request[ASKER].person)
        reply = await self._inbox.reply(replace(message, window=f"page {message.window}"))
        return json_response(await _shown(reply, request))

    async def _pushes(self, request: web.Request) -> web.Response:
        after = request.query.get("after", "0")
        if not re.fullmatch(r"[0-9]{1,18}", after):
            raise web.HTTPBadRequest(text='"after" must be the number of the last push that you have.')
        pushed = await asyncio.to_thread(self._desks.post.pushed, request[ASKER].chat, int(after))
        return json_response([{"number": number, **await _shown(reply, request)} for number, reply in pushed])

    async def _case(self, request: web.Request) -> web.Response:
        number, words = int(request.match_info["number"]), wording(_language(request))

        def read(knowledge: SiteKnowledge) -> dict[str, object]:
            for stored in knowledge.cases([number]):
                return {"label": stored.case.label, "fields": case_fields(stored, words, knowledge)}
            raise web.HTTPNotFound(text="There is no such case. Its import may have been undone.")

        return json_response(await self._look_up(request, read))

    async def _graph(self, request: web.Request) -> web.Response:
        key, store = request.query.get("cause", ""), self._desks.site.store
        piece = await self._look_up(request, lambda knowledge: graph_piece(knowledge, store, key, _language(request)))
        if not piece:
            raise web.HTTPNotFound(text="There is no such cause. The graph may have been rebuilt; ask again.")
        return json_response(piece)

    async def _look_up[T](self, request: web.Request, read: Callable[[SiteKnowledge], T]) -> T:
        """Off the event loop, and only in what the caller may see."""
        desk = self._desks.open(request[ASKER], self._desks.now())

        def read_unless_stale() -> T:
            restore_id = request.query.get("restore_id")
            if restore_id is not None and restore_id != self._desks.site.get_restore_id():
                raise web.HTTPNotFound(text="That is no longer available: a backup has been restored. Ask again.")
            return read(desk.knowledge)

        return await asyncio.to_thread(read_unless_stale)


async def _shown(reply: Reply, request: web.Request) -> dict[str, object]:
    return {
        "language": reply.language,
        "text": reply.lead if reply.cards else reply.text,
        "cards": reply.cards,
        "closing": reply.closing if reply.cards else "",
        "attachments": await links_to(reply.attachments, request),
        "buttons": reply.buttons,
        "restore_id": reply.restore_id,
    }


def _language(request: web.Request) -> Language:
    return "zh" if request.query.get("language") == "zh" else "en"
