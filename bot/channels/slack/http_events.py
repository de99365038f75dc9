"""Events over HTTP, for a server that Slack can reach."""

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.async_app import AsyncApp
from slack_sdk.signature import SignatureVerifier

PATH = "/webhooks/slack"
MOST_BYTES = 1 << 20  # Slack sends a text twice, escaped, and it may have 40,000 characters


def event_route(app: AsyncApp, signing_secret: str) -> web.RouteDef:
    verifier = SignatureVerifier(signing_secret)

    async def take(request: web.Request) -> web.Response:
        request = request.clone(client_max_size=MOST_BYTES)
        # Checked here, as Bolt would parse a stranger's body first.
        if not verifier.is_valid_request(await request.read(), request.headers):
            raise web.HTTPUnauthorized(text="The signature is wrong, or its time is over five minutes from ours.")
        return await to_aiohttp_response(await app.async_dispatch(await to_bolt_request(request)))

    return web.post(PATH, take)
