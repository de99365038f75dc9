"""Puts the server together."""

from collections.abc import AsyncIterator

from aiohttp import web

from bot.channels.rest import RestChannel
from bot.channels.services import configured_services
from bot.channels.web import WebChannel, Welcome
from bot.conversations import Conversations
from bot.delivery.courier import Courier
from bot.desks import Desks
from bot.limits import MOST_BODY_BYTES
from bot.monitoring.serving import serve_metrics
from bot.rasa.webhook import webhook_routes
from bot.server.errors import errors_as_json
from bot.server.health import HealthCheck
from bot.server.identity import identify
from bot.server.page import page_routes
from bot.turns.inbox import Inbox
from bot.watch.serving import watch_sensors


def build_app(desks: Desks, welcome: Welcome) -> web.Application:
    settings = desks.settings
    inbox = Inbox(Conversations(desks), settings)
    # A made-up plant must not answer the site's real chats.
    services = [] if welcome.made_up else configured_services(settings)
    courier = Courier(desks.state, services, inbox.reply, settings.language, desks.people.may_receive)
    health = HealthCheck(desks)

    async def lifetime(app: web.Application) -> AsyncIterator[None]:
        async with courier.running():
            yield
        await inbox.close()
        health.close()

    public = [web.get("/health", health.handle_request), *page_routes(), *webhook_routes(desks), *courier.routes()]
    app = web.Application(
        middlewares=[errors_as_json, identify(desks, frozenset(route.path for route in public))],
        client_max_size=MOST_BODY_BYTES,
    )
    app.add_routes([*RestChannel(inbox).routes(), *WebChannel(inbox, desks, welcome).routes(), *public])
    app.cleanup_ctx.append(lifetime)
    watch_sensors(app, desks)
    serve_metrics(app, desks)
    return app
