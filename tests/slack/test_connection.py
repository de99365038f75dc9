"""The socket stays up, and `check` says why it cannot."""

import asyncio
import logging
import socket
from contextlib import suppress

import pytest

from bot.channels.slack import slack_services, socket_mode
from bot.channels.slack.checking import SCOPES
from bot.settings import Settings
from nlu_models.errors import UserError
from tests.slack.stand_in import until
from tests.slack.web_api import MANIFEST


@pytest.mark.parametrize("how", ["clean", "error", "cut", "refresh", "silence"])
async def test_it_reconnects_after_every_kind_of_close(slack, start, monkeypatch, how):
    if how == "silence":
        monkeypatch.setattr(socket_mode, "PING_SECONDS", 0.3)
    bot = await start()
    for _ in range(2):
        await slack.drop(how)
        assert await slack.deliver(slack.message("UANN", "pump noisy"))
    assert len(dict(bot.received)) == 2


async def test_a_connection_that_is_being_replaced_is_still_heard(slack, start):
    bot = await start()
    old = dict(slack.sockets)
    await slack.drop("refresh")
    await until(lambda: slack.sockets)
    new, slack.sockets = slack.sockets, old
    assert await slack.deliver(slack.message("UANN", "pump noisy"))
    assert len(dict(bot.received)) == 1
    slack.sockets |= new


async def test_it_gets_through_failures_with_a_new_ticket_each_time_and_logs_no_secret(slack, start, caplog):
    caplog.set_level(logging.INFO)
    caplog.set_level(logging.WARNING, "aiohttp.access")  # the stand-in's own log
    caplog.handler.setLevel(logging.INFO)
    for how in (500, "invalid_auth"):
        slack.fail(how, method="apps.connections.open")
    slack.refused_handshakes = 2
    await start()
    assert await slack.deliver(slack.message("UANN", "pump noisy"))
    assert slack.calls["apps.connections.open"] == 5
    assert "Copy the token again" in caplog.text
    assert "secret" not in caplog.text


async def test_it_runs_again_after_it_was_cancelled_and_closed(slack, start):
    bot = await start(listening=False)
    for _ in range(2):
        running = asyncio.create_task(bot.service.run(bot.receive))
        assert await slack.deliver(slack.message("UANN", "pump noisy"))
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running
        await bot.service.close()
        await until(lambda: not slack.sockets)


async def test_a_second_server_on_the_same_app_is_warned_of(slack, start, caplog):
    await start()
    await start()
    await until(lambda: "give each site an app of its own" in caplog.text)


def test_the_manifest_asks_for_what_is_used_and_lets_people_write():
    assert MANIFEST["oauth_config"]["scopes"]["bot"] == list(SCOPES)
    assert MANIFEST["features"]["app_home"] == {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False}


async def test_check_passes_and_disturbs_nobody(slack, start):
    found = await (await start(listening=False)).service.check()
    assert [result.ok for result in found] == [True, True]
    assert (slack.connections, slack.posted) == (0, [])


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({}, "lacks the scope files:write, which it needs to send charts"),
        ({"bot_token": "xoxb-wrong-secret"}, "bot_token: Slack answered invalid_auth. The token is wrong"),
        ({"app_token": "xapp-wrong-secret"}, "app_token: Slack answered invalid_auth. The token is wrong"),
    ],
)
async def test_check_gives_the_cause_and_the_cure(slack, start, settings, problem):
    if not settings:
        slack.scopes.remove("files:write")
    [failed] = [result for result in await (await start(listening=False, **settings)).service.check() if not result.ok]
    assert problem in failed.text
    assert "secret" not in failed.text


@pytest.mark.parametrize(
    ("section", "problem"),
    [
        ({"bot_token": "xapp-secret", "app_token": "xoxb-secret"}, "bot_token starts with xoxb-"),
        ({"bot_token": "xoxb-secret", "app_token": "xoxb-secret"}, "app_token starts with xapp-"),
        ({"bot_token": "xoxb-secret"}, "with it app_token"),
        ({"app_token": "xapp-secret"}, "set bot_token"),
    ],
)
def test_muddled_settings_are_explained(tmp_path, section, problem):
    with pytest.raises(UserError, match=problem) as raised:
        Settings(home=tmp_path, slack=section)
    assert "-secret" not in str(raised.value)


async def test_it_is_off_until_it_is_set(slack, tmp_path):
    assert slack_services(Settings(home=tmp_path)) == []
    assert [service.name for service in slack_services(Settings(home=tmp_path, slack=slack.settings()))] == ["slack"]


@pytest.mark.parametrize("scheme", ["", "http://"])
async def test_the_proxy_is_used_with_or_without_a_scheme(slack, start, monkeypatch, scheme):
    """The stand-in is its own proxy, since it serves requests that have an absolute URL."""
    monkeypatch.setenv("HTTPS_PROXY", scheme + slack.url.removeprefix("http://"))
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    with socket.socket() as unreachable:  # bound but not listening, so only the proxy can answer
        unreachable.bind(("127.0.0.1", 0))
        bot = await start(api_url=f"http://127.0.0.1:{unreachable.getsockname()[1]}/api/")
        assert await slack.deliver(slack.message("UANN", "pump noisy"))
    assert len(bot.messages) == 1
