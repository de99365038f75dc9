"""The app and the group webhook, against the HTTP API's stand-in."""

import asyncio
import traceback
from functools import partial
from types import SimpleNamespace

import pytest

from actions.reply import Reply
from bot.channels.wecom.app import App
from bot.channels.wecom.http import proxy_for
from bot.channels.wecom.webhook import Webhook
from bot.delivery.service import Refused, Retry
from bot.settings.wecom import WecomAppSettings, WecomWebhookSettings
from tests.wecom.api_standin import KEYS, SECRET, ApiStandIn
from tests.wecom.samples import FILES, LONG, MORE, attached, deliver

ANN, LINE = "wecom-app:ann", "wecom-webhook:line1"
HELLO = Reply("hello", "en")


@pytest.fixture(params=[ANN, LINE])
def route(request, app, webhook):
    return (app if request.param == ANN else webhook), request.param


async def test_one_token_serves_until_it_ends_early(app, api):
    await asyncio.gather(*(deliver(app, ANN, HELLO) for _ in range(4)))
    api.end_tokens()
    await asyncio.gather(*(deliver(app, ANN, HELLO) for _ in range(4)))
    assert (len(api.tokens), api.texts()) == (2, ["hello"] * 8)


async def test_a_token_is_renewed_when_its_time_is_up(app, api):
    api.token_seconds = 0
    for _ in range(2):
        await deliver(app, ANN, HELLO)
    assert len(api.tokens) == 2


async def test_a_wrong_secret_is_tried_once_until_the_back_off_elapses(app, api):
    api.secret = "reset in the console"
    errors = await asyncio.gather(*(deliver(app, ANN, HELLO) for _ in range(40)), return_exceptions=True)
    assert all(isinstance(error, Refused) and "wecom_app.secret" in str(error) for error in errors)
    assert api.token_request_count == 1


async def test_the_token_back_off_doubles_and_ends_with_a_success(app, api, monkeypatch):
    api.secret, clock, request_counts = "reset in the console", SimpleNamespace(), []
    monkeypatch.setattr("bot.channels.wecom.app_api.time", clock)
    for now in (0, 59, 60, 179, 180):
        clock.monotonic = partial(float, now)
        with pytest.raises(Refused):
            await deliver(app, ANN, HELLO)
        request_counts.append(api.token_request_count)
    api.secret, clock.monotonic = SECRET, partial(float, 420)
    await deliver(app, ANN, HELLO)
    assert (request_counts, api.texts()) == ([1, 1, 2, 2, 3], ["hello"])


async def test_a_banned_address_waits_and_keeps_its_messages(app, api):
    api.wrong_secret_count = 100
    for _ in range(3):
        with pytest.raises(Retry, match="45009"):
            await deliver(app, ANN, HELLO)
    assert api.token_request_count == 1


async def test_a_wechat_user_sees_every_choice_in_the_text(app, api):
    api.wechat_users.add("ann")
    buttons = [{"title": "Yes", "payload": "yes"}, {"title": "Pump A", "payload": "1"}, *MORE.buttons]
    await deliver(app, ANN, Reply('Is it hot? Type "more" for 2 more.', "en", buttons=buttons))
    [shown] = api.shown
    assert shown.text == 'Is it hot? Type "more" for 2 more.\n\nYes: type "yes"\nPump A: type "1"'


async def test_the_app_uploads_a_chart_once_for_all_recipients(app, api, sample_files):
    await asyncio.gather(*(deliver(app, f"wecom-app:user{index}", attached("chart.png")) for index in range(5)))
    assert ([shown.file for shown in api.shown], len(api.media)) == ([FILES["chart.png"]] * 5, 1)


async def test_an_upload_survives_a_lapsed_token(app, api, sample_files):
    await app.check()
    api.end_tokens()
    await deliver(app, ANN, attached("cases.xlsx"))
    assert api.shown[0].file == FILES["cases.xlsx"]


async def test_parts_sent_twice_are_shown_once_but_a_second_answer_is_shown(app, api):
    for part in await deliver(app, ANN, MORE):
        await app.send(ANN, part)
    await deliver(app, ANN, MORE)
    assert [shown.kind for shown in api.shown] == ["text", "template_card"] * 2


async def test_a_long_reply_is_split_and_arrives_whole(route, api):
    await deliver(*route, LONG)
    assert "\n\n".join(api.texts()) == LONG.text


async def test_charts_and_files(route, api, sample_files):
    await deliver(*route, attached("chart.png", "large.png", "cases.xlsx"))
    assert [shown.kind for shown in api.shown] == ["image", "file", "file"]
    assert [shown.file for shown in api.shown] == list(FILES.values())[:3]
    for name, reason in [("huge.xlsx", "Ask for less"), ("unknown.png", "Cannot draw")]:
        with pytest.raises(Refused, match=reason):
            await deliver(*route, attached(name))


@pytest.mark.parametrize(("code", "kind"), [(45009, Retry), (-1, Retry), (429, Retry), (503, Retry), (12345, Refused)])
async def test_failures_say_whether_to_retry_and_hold_no_secret(route, api, code, kind):
    api.fail_next(code)
    with pytest.raises(kind, match=str(code)) as failure:
        await deliver(*route, HELLO)
    told = "".join(traceback.format_exception(failure.value)) + str(route[0].render(MORE, {}))
    assert [secret for secret in [SECRET, *api.tokens, *KEYS.values()] if secret in told] == []
    assert getattr(failure.value, "after_seconds", None) == (1 if code == 429 else None)


async def test_an_unreachable_service_is_retried():
    async with ApiStandIn() as gone:
        app = App(WecomAppSettings(**gone.settings()))
    with pytest.raises(Retry, match="Cannot reach WeCom: Connection refused") as failure:
        await deliver(app, ANN, HELLO)
    await app.close()
    assert SECRET not in "".join(traceback.format_exception(failure.value))


async def test_an_untrusted_address_is_explained_by_the_check_and_by_each_failure(app, api):
    api.is_trusted = False
    with pytest.raises(Refused, match=r"60020.*Trusted IPs.*203\.0\.113\.7"):
        await deliver(app, ANN, HELLO)
    (found,) = await app.check()
    assert not found.ok and "203.0.113.7" in found.text


@pytest.mark.parametrize(("name", "value"), [("secret", "old"), ("corp_id", "wwother"), ("agent_id", 9)])
async def test_the_check_names_the_wrong_setting(api, name, value):
    app = App(WecomAppSettings(**api.settings() | {name: value}))
    (found,) = await app.check()
    await app.close()
    assert not found.ok and f"wecom_app.{name}" in found.text


async def test_checks_disturb_nobody(app, api):
    keys = KEYS | {"old": "revoked"}
    webhook = Webhook(WecomWebhookSettings(groups=keys, api_url=f"http://{api.address}/cgi-bin/"))
    found = [*await app.check(), *await webhook.check()]
    await webhook.close()
    assert [each.ok for each in found] == [True, True, True, False]
    assert "old: WeCom error 93000" in found[-1].text
    assert not api.shown


@pytest.mark.parametrize("user", ["@all", "ann|bob", "wwpartner/bob", "", "left"])
async def test_the_app_writes_only_to_one_visible_colleague(app, api, user):
    api.invisible = {"left"}
    with pytest.raises(Refused):
        await deliver(app, f"wecom-app:{user}", HELLO)
    assert not api.shown


async def test_a_push_goes_to_the_named_group_with_its_choices_typed(webhook, api):
    await deliver(webhook, "wecom-webhook:Line2", MORE)
    assert api.texts("line2") == ['Bearing worn\n\nMore: send the bot "more"']
    with pytest.raises(Refused, match="line1, line2"):
        await deliver(webhook, "wecom-webhook:line3", HELLO)


async def test_the_stated_rate_is_within_the_services(route, api):
    service, chat = route
    for _ in range(service.rates[0].parts):
        await deliver(service, chat, HELLO)
    assert (api.over_rate, service.rates[0].seconds) == (0, 60)


def test_the_socket_uses_the_https_proxy(monkeypatch):
    monkeypatch.setenv("https_proxy", "proxy.example:3128")
    monkeypatch.setenv("no_proxy", "near.example")
    urls = ["wss://far.example", "https://far.example", "https://near.example", "http://far.example"]
    assert [proxy_for(url) for url in urls] == ["http://proxy.example:3128"] * 2 + [None] * 2
