"""One blocking connection to an MQTT broker. A message is acknowledged only when the caller says so."""

import selectors
import ssl
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

from paho.mqtt.client import Client, MQTTMessage, MQTTv5, MQTTv311
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from bot.settings.sensors import MqttSettings
from nlu_models.errors import UserError

RESPONSE_TIMEOUT_SECONDS = 10.0
_SESSION_EXPIRY_SECONDS = 30 * 86400
_RECEIVE_MAXIMUM = 65_535  # unacknowledged messages; with fewer, a burst would overflow the broker's queue


class MqttError(UserError):
    pass


class _ProtocolRefusedError(MqttError):
    pass


class Message(NamedTuple):
    time: float  # of arrival
    topic: str
    payload: bytes
    retained: bool
    packet_id: int
    qos: int


class Connection:
    """Use it from one thread. Received messages collect in `messages` until they are acknowledged."""

    def __init__(self, mqtt: MqttSettings, client_id: str, clean_session: bool, is_v5: bool) -> None:
        self.messages: list[Message] = []
        self.is_v5, self.session_present = is_v5, False
        self._responses: dict[int, Sequence[ReasonCode]] = {}  # by packet id; 0 for CONNACK
        self._client = client = Client(
            CallbackAPIVersion.VERSION2,
            client_id,
            clean_session=None if is_v5 else clean_session,
            protocol=MQTTv5 if is_v5 else MQTTv311,
            reconnect_on_failure=False,
            manual_ack=True,
        )
        client.on_connect, client.on_message = self._on_connect, self._on_message
        client.on_subscribe = client.on_unsubscribe = lambda _, __, mid, codes, ___: self._responses.update(
            {mid: codes}
        )
        client.on_publish = lambda _, __, mid, code, ___: self._responses.update({mid: [code]})
        client.username_pw_set(mqtt.user, mqtt.password.get_secret_value() if mqtt.password else None)
        self._selector = selectors.DefaultSelector()  # the library's own loop fails on descriptors above 1023
        try:
            self._connect(mqtt, clean_session)
        except BaseException:
            self.close()
            raise

    @classmethod
    def open(cls, mqtt: MqttSettings, client_id: str = "", clean_session: bool = True) -> Self:
        """Connect with MQTT 5, or with 3.1.1 to a broker that refuses it."""
        try:
            return cls(mqtt, client_id, clean_session, is_v5=True)
        except _ProtocolRefusedError:
            return cls(mqtt, client_id, clean_session, is_v5=False)

    def poll(self, timeout: float) -> bool:
        """Handle the next packet, and return False if none came within `timeout` seconds."""
        socket = self._client.socket()
        is_buffered = isinstance(socket, ssl.SSLSocket) and socket.pending() > 0
        is_readable = is_buffered or bool(self._selector.select(timeout))
        if (is_readable and self._client.loop_read()) or self._client.loop_write() or self._client.loop_misc():
            raise MqttError("the broker closed the connection")
        return is_readable

    def wait_until(self, is_done: Callable[[], object], timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        while not is_done() and time.monotonic() < deadline:
            self.poll(0.05)
        return bool(is_done())

    def subscribe(self, filters: Iterable[str], qos: int = 1) -> list[str]:
        """Return those of `filters` that the broker refuses."""
        filters = list(filters)
        codes = self._wait_for_response(self._client.subscribe([(each, qos) for each in filters])[1])
        return [each for each, code in zip(filters, codes, strict=True) if code.is_failure]

    def unsubscribe(self, filters: Iterable[str]) -> None:
        if filters := list(filters):
            self._wait_for_response(self._client.unsubscribe(filters)[1])

    def publish_empty(self, topic: str) -> bool:
        """Return whether the broker confirms that the user may publish. MQTT 3.1.1 has no way to say."""
        [code] = self._wait_for_response(self._client.publish(topic, b"", qos=1).mid)
        return self.is_v5 and not code.is_failure

    def acknowledge_all(self) -> None:
        for message in self.messages:
            self._client.ack(message.packet_id, message.qos)
        self.messages = []

    def close(self) -> None:
        self._client.disconnect()
        if socket := self._client.socket():
            socket.close()
        self._selector.close()

    def _connect(self, mqtt: MqttSettings, clean_session: bool) -> None:
        address = urlsplit(mqtt.url or "")
        host, port = address.hostname or "", address.port or (8883 if address.scheme == "mqtts" else 1883)
        if address.scheme == "mqtts":
            self._client.tls_set_context(_create_tls_context(mqtt.ca_file))
        options: dict[str, Any] = {}
        if self.is_v5:
            properties = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
            properties.SessionExpiryInterval = 0 if clean_session else _SESSION_EXPIRY_SECONDS
            properties.ReceiveMaximum = _RECEIVE_MAXIMUM
            options = {"clean_start": clean_session, "properties": properties}
        try:
            self._client.connect(host, port, **options)
        except ssl.SSLCertVerificationError as error:
            raise MqttError(
                f"its certificate was rejected: {error.verify_message.rstrip('.')}. mqtt.ca_file must hold the CA that "
                "signed it, and mqtt.url must have the host name that is in it"
            ) from None
        except OSError as error:
            raise MqttError(error.strerror or str(error)) from None
        self._selector.register(self._client.socket(), selectors.EVENT_READ)  # type: ignore[arg-type]
        with suppress(MqttError):  # a refusal closes the connection too
            self.wait_until(lambda: 0 in self._responses, RESPONSE_TIMEOUT_SECONDS)
        codes = self._responses.pop(0, None)
        if not codes or codes[0] == "Unsupported protocol version":
            raise _ProtocolRefusedError("the broker does not answer in MQTT")
        if codes[0].is_failure:
            raise MqttError(f"the broker refused the connection: {codes[0]}")

    def _wait_for_response(self, packet_id: int | None) -> Sequence[ReasonCode]:
        if packet_id is None or not self.wait_until(lambda: packet_id in self._responses, RESPONSE_TIMEOUT_SECONDS):
            raise MqttError(f"no response from the broker within {RESPONSE_TIMEOUT_SECONDS:g} s")
        return self._responses.pop(packet_id)

    def _on_connect(self, client: Client, userdata: object, flags: Any, code: ReasonCode, properties: object) -> None:
        self.session_present, self._responses[0] = flags.session_present, [code]

    def _on_message(self, client: Client, userdata: object, message: MQTTMessage) -> None:
        self.messages.append(
            Message(time.time(), message.topic, bytes(message.payload), bool(message.retain), message.mid, message.qos)
        )


def _create_tls_context(ca_file: str | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise MqttError(f"mqtt.ca_file {ca_file} cannot be read as PEM certificates: {error.strerror}") from None
    # The recipe of mosquitto-tls(7) omits extensions that strict mode demands. Chain and host are still verified.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
