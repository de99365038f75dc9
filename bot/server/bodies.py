"""JSON in and out. Past this point a message is typed and of a sane size."""

import json

from aiohttp import web
from pydantic_core import to_json

from bot.limits import MOST_BODY_BYTES, MOST_SENDER_CHARACTERS
from bot.message import Message

_EXAMPLE = 'Send a JSON object in UTF-8, such as {"sender": "ann", "message": "the pump is leaking"}.'


async def read_json(request: web.Request, example: str) -> object:
    try:
        return json.loads(await request.read())
    except web.HTTPRequestEntityTooLarge as error:
        error.text = f"The request is too large: the limit is {MOST_BODY_BYTES:,} bytes."
        raise
    except ValueError, RecursionError, web.RequestPayloadError, ConnectionError:
        raise web.HTTPBadRequest(text=f"The body is not JSON. {example}") from None


async def read_message(request: web.Request, person: str) -> Message:
    body = await read_json(request, _EXAMPLE)
    if not isinstance(body, dict) or not isinstance(body.get("message"), str):
        raise web.HTTPBadRequest(text=f'"message" must be a string. {_EXAMPLE}')
    sender = body.get("sender", "default")  # as in Rasa
    if not isinstance(sender, str | int) or len(str(sender)) > MOST_SENDER_CHARACTERS:
        raise web.HTTPBadRequest(text=f'"sender" must be a string of at most {MOST_SENDER_CHARACTERS} characters.')
    language = body.get("language")
    language = language if language in ("en", "zh") else None
    # The sender only names a conversation. Who is asking comes from the token.
    return Message(person, person, _whole(body["message"]), language, window=_whole(str(sender)))


def json_response(content: object, status: int = 200) -> web.Response:
    return web.Response(body=to_json(content), status=status, content_type="application/json", charset="utf-8")


def _whole(text: str) -> str:
    """JSON can hold half of a surrogate pair, as when a client cuts an emoji in two. Nothing downstream can."""
    return text.encode(errors="replace").decode()
