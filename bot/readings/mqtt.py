"""Readings from an MQTT broker. A message is acknowledged only after its readings are on disk."""

import asyncio
import json
import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import groupby
from typing import Any

from bot.readings.batch import Batch
from bot.readings.mqtt_connection import Connection, Message, MqttError
from bot.readings.mqtt_session import Session, get_legacy_client_id
from bot.readings.mqtt_topics import build_filter, match_topic
from bot.readings.records import add_records, time_in
from bot.readings.store import Readings, TooManyChannels
from bot.settings import Settings
from bot.state.protocol import Unavailable

log = logging.getLogger(__name__)

MOST_BYTES = 64 * 1024  # of a message
MOST_WAITING = 100_000  # messages, while the disk cannot be written
SAVE_SECONDS = 0.5
RETRY_SECONDS = 1.0
DRAIN_SECONDS = 1.0  # without a message, after which a queue is taken to be empty
_MAX_RETRY_SECONDS = 30.0
_LOG_INTERVAL_SECONDS = 600
_SESSION_SAVE_SECONDS = 30
# A broker may send only about this many messages before it waits for acknowledgements, so they are saved at once.
_MIN_WINDOW = 10
_DEFAULT_QUEUE_SIZE = 1000  # Mosquitto's max_queued_messages
_DROP_COUNTER_TOPIC = "$SYS/broker/publish/messages/dropped"
_DROP_COUNTER_DELAY_SECONDS = 60  # Mosquitto publishes it every 10 s by default
_QUEUE_ADVICE = "Raise the broker's queue limit (max_queued_messages in Mosquitto), and import the gap from a file."


class MqttIntake:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._session = settings, Session()
        self._filters = list(dict.fromkeys(map(build_filter, settings.mqtt.topics)))
        self._stopping = threading.Event()
        self._next_log_times: dict[str, float] = {}
        self._reads_drop_counter = True
        self._connected_at = self._backlog_at = self._session_saved_at = 0.0

    async def run(self) -> None:
        """Until it is cancelled."""
        with ThreadPoolExecutor(1, "mqtt") as executor:
            worker = asyncio.get_running_loop().run_in_executor(executor, self._stay_connected)
            try:
                await asyncio.shield(worker)
            finally:
                self._stopping.set()
                await asyncio.wait([worker])

    def _stay_connected(self) -> None:
        settings, delay = self._settings, RETRY_SECONDS
        while not self._stopping.is_set():
            try:
                if not (session := Session.load(settings.home)):
                    session = Session(has_legacy_session=Readings(settings.home).path.exists())
                    session.save(settings.home)
                self._session = session
                with closing(Connection.open(settings.mqtt, session.get_client_id(settings), False)) as connection:
                    try:
                        self._start_session(connection)
                        delay = RETRY_SECONDS
                        self._receive(connection)
                    finally:
                        self._save_messages(connection)
            except Exception as error:  # whatever it was, giving up would leave the plant unwatched
                self._log_warning(f"No connection to {settings.mqtt.url} ({error}). It will be tried again.")
            self._stopping.wait(delay)
            delay = min(2 * delay, _MAX_RETRY_SECONDS)

    def _start_session(self, connection: Connection) -> None:
        session, self._connected_at = self._session, time.time()
        identity = f"{self._settings.mqtt.url} {session.get_client_id(self._settings)}"
        if session.subscribed_as != identity:
            session.filters, session.dropped_count = [], None
        elif not connection.session_present:
            self._report_loss(
                "The broker had lost faultbot's session, and with it whatever was published while faultbot was not "
                "connected. In Mosquitto, set persistence true."
            )
        if refused := connection.subscribe(self._filters):
            self._log_warning(f"The broker refuses the subscription to {', '.join(refused)}. Check its ACL.")
        self._check_backlog(connection)
        connection.unsubscribe(set(session.filters) - set(self._filters))
        session.subscribed_as, session.filters = identity, self._filters
        self._save_session()
        if session.has_legacy_session:
            self._drain_legacy_session()
        if self._reads_drop_counter:
            self._reads_drop_counter = False  # stays so if the broker disconnects clients that ask for $SYS
            connection.subscribe([_DROP_COUNTER_TOPIC], qos=0)
            self._reads_drop_counter = True

    def _check_backlog(self, connection: Connection) -> None:
        """Queued messages arrive before the SUBACK. A count at the default limit shows a loss even without $SYS."""
        count = sum(not message.retained for message in connection.messages)
        if _DEFAULT_QUEUE_SIZE <= count <= _DEFAULT_QUEUE_SIZE + 2 * _MIN_WINDOW:
            self._report_loss(
                f"The broker's queue held {count:,} messages, so later ones were probably dropped. {_QUEUE_ADVICE}"
            )

    def _drain_legacy_session(self) -> None:
        """Store what was queued for the client id of an earlier version, then delete that session."""
        mqtt, client_id = self._settings.mqtt, get_legacy_client_id(self._settings)
        # A broker may restrict client ids, and that must not stop the new session.
        try:
            with closing(Connection.open(mqtt, client_id, clean_session=False)) as connection:
                connection.unsubscribe(self._filters)
                self._check_backlog(connection)
                while connection.wait_until(lambda: connection.messages, DRAIN_SECONDS):
                    while connection.poll(0.01):
                        continue
                    if not self._save_messages(connection):
                        return
            Connection.open(mqtt, client_id, clean_session=True).close()
        except MqttError as error:
            self._log_warning(f"Cannot read the queue of the earlier client id {client_id} ({error}).")
            return
        self._session.has_legacy_session = False
        self._save_session()

    def _receive(self, connection: Connection) -> None:
        retry_at = 0.0
        while not self._stopping.is_set():
            is_idle = not connection.poll(0.01 if connection.messages else 0.2)
            messages, now = connection.messages, time.time()
            is_due = messages and (now - messages[0].time >= SAVE_SECONDS or (is_idle and len(messages) >= _MIN_WINDOW))
            if is_due and now >= retry_at and not self._save_messages(connection):
                retry_at = now + RETRY_SECONDS
            if len(connection.messages) > MOST_WAITING and connection.messages[-1].qos == 0:
                connection.messages.pop()
                self._log_warning("Messages at QoS 0 are dropped, as they cannot be stored.")

    def _save_messages(self, connection: Connection) -> bool:
        """Return False if the disk cannot be written. The messages then stay unacknowledged."""
        messages, now = connection.messages, time.time()
        try:
            self._store(messages)
        except Unavailable as error:
            self._log_warning(str(error))
            return False
        connection.acknowledge_all()
        may_be_queued = not connection.is_v5 or now - self._connected_at < _DROP_COUNTER_DELAY_SECONDS
        if sum(message.qos for message in messages) >= (_MIN_WINDOW if may_be_queued else _DEFAULT_QUEUE_SIZE):
            self._backlog_at = now
        for message in messages:
            if message.topic == _DROP_COUNTER_TOPIC and message.payload.isdigit():
                self._check_drop_counter(int(message.payload))
        if now - self._session_saved_at > _SESSION_SAVE_SECONDS:
            self._save_session()
        return True

    def _check_drop_counter(self, count: int) -> None:
        """The counter covers all of the broker's clients, so a rise counts only just after a backlog of ours."""
        previous, self._session.dropped_count = self._session.dropped_count, count
        if previous is not None and count != previous:
            increase = count - previous if count > previous else count  # a restart of the broker resets it
            if increase and time.time() - self._backlog_at < _DROP_COUNTER_DELAY_SECONDS:
                self._report_loss(
                    f"The broker dropped {increase:,} messages, over all its clients, while faultbot was behind. "
                    + _QUEUE_ADVICE
                )
        self._save_session()

    def _store(self, messages: list[Message]) -> None:
        batch = Batch(self._settings, time.time())
        for second, group in groupby(messages, lambda message: int(message.time)):
            add_records(batch, (record for message in group for record in self._parse_message(message)), second)
        for reason in batch.refused:
            self._log_warning(f"Readings were refused: {reason}.")
        try:
            batch.save()
        except TooManyChannels as error:
            self._log_warning(str(error))
            known = {(source.asset, source.name) for source in Readings(self._settings.home).sources()}
            batch.points = {names: points for names, points in batch.points.items() if names in known}
            batch.save()

    def _parse_message(self, message: Message) -> Iterator[object]:
        if not message.payload or message.topic == _DROP_COUNTER_TOPIC:
            return
        if not (match := match_topic(message.topic, self._settings.mqtt.topics)):
            self._log_warning("Messages were dropped, as their topic matches no pattern of mqtt.topics.")
            return
        pattern, names = match
        self._session.received_at[pattern] = message.time
        if len(message.payload) > MOST_BYTES:
            self._log_warning(f"A message of over {MOST_BYTES:,} bytes was dropped.")
            return
        content: Any
        try:
            content = json.loads(message.payload)
        except ValueError, RecursionError:
            content = message.payload.decode(errors="replace")
        for each in content if isinstance(content, list) else [content]:
            record = each if isinstance(each, dict) else {"value": each}
            # A retained message may be months old, so it counts only if it says when it was read.
            if not message.retained or time_in(record) is not None:
                yield record | names

    def _report_loss(self, text: str) -> None:
        self._session.loss, self._session.loss_at = text, time.time()
        log.warning("MQTT: %s", text)
        self._save_session()

    def _save_session(self) -> None:
        self._session_saved_at = time.time()
        with suppress(OSError):  # storing the readings reports a full disk
            self._session.save(self._settings.home)

    def _log_warning(self, text: str) -> None:
        if time.monotonic() >= self._next_log_times.get(text, 0):
            self._next_log_times[text] = time.monotonic() + _LOG_INTERVAL_SECONDS
            log.warning("MQTT: %s", text)
