"""The MQTT check of `faultbot doctor`. A broker can grant a subscription and deliver nothing, so it tests delivery."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime

from bot.delivery.service import Diagnostic
from bot.readings.mqtt_connection import Connection, MqttError
from bot.readings.mqtt_session import Session
from bot.readings.mqtt_topics import build_filter, match_topic, strip_share_prefix
from bot.settings import Settings

LISTEN_SECONDS = 5.0
_PROBE_LEVEL = "faultbot-doctor"
_LOSS_REPORT_SECONDS = 86400
_MIN_RECENT_SECONDS = 120


def check_broker(settings: Settings) -> Iterator[Diagnostic]:
    if not settings.mqtt.url:
        return
    session = Session.load(settings.home) or Session()
    try:
        with closing(Connection.open(settings.mqtt)) as connection:
            yield from _check_delivery(connection, settings, session)
    except MqttError as error:
        yield Diagnostic(False, f"No connection to {settings.mqtt.url} ({error}). Check the settings under mqtt.")
    if time.time() - session.loss_at < _LOSS_REPORT_SECONDS:
        yield Diagnostic(
            False, f"At {datetime.fromtimestamp(session.loss_at, settings.zone):%Y-%m-%d %H:%M}: {session.loss}"
        )


def _check_delivery(connection: Connection, settings: Settings, session: Session) -> Iterator[Diagnostic]:
    url, patterns = settings.mqtt.url, settings.mqtt.topics
    # As a member of a shared subscription, this client would take readings away from the server.
    filters = {pattern: build_filter(strip_share_prefix(pattern)) for pattern in patterns}
    if refused := connection.subscribe(filters.values(), qos=0):
        yield Diagnostic(
            False, f"{url} refuses the subscription to {', '.join(refused)}. Allow it in the broker's ACL."
        )
        return
    since = time.time() - max(60 * settings.warnings.late_minutes, _MIN_RECENT_SECONDS)
    delivered = {pattern for pattern in patterns if session.received_at.get(pattern, 0) > since}

    def update_delivered() -> set[str]:
        while connection.messages:
            topic = connection.messages.pop().topic
            delivered.update(pattern for pattern in patterns if match_topic(topic, [pattern]))
        return delivered

    probed = set()
    with suppress(MqttError):  # some brokers disconnect a client that publishes without permission
        if not connection.wait_until(update_delivered, LISTEN_SECONDS / 5):
            probed = {each for each in patterns if connection.publish_empty(filters[each].replace("+", _PROBE_LEVEL))}
            connection.wait_until(lambda: update_delivered() and probed <= delivered, LISTEN_SECONDS)
    if denied := sorted(probed - update_delivered()):
        text = f"{url} took a test message on {', '.join(denied)} but did not deliver it."
        yield Diagnostic(False, f"{text} Give mqtt.user read access in the broker's ACL.")
    elif not delivered:
        text = f"{url} has delivered nothing on {', '.join(patterns)} lately."
        yield Diagnostic(False, f"{text} Either nothing publishes there, or its ACL gives mqtt.user no read access.")
    else:
        others = ", ".join(pattern for pattern in patterns if pattern not in delivered)
        text = f"{url} delivers messages on {', '.join(pattern for pattern in patterns if pattern in delivered)}."
        yield Diagnostic(True, text + (f" None was seen on {others}." if others else ""))
