"""A connection to a broker that mends itself. One thread owns the client, so nothing here needs a lock."""

import ssl
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from secrets import token_hex
from typing import Any
from urllib.parse import unquote

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.reasoncodes import ReasonCode

from eigenroom.errors import InputError
from eigenroom.room import Output

KEEP_ALIVE_S = 10  # the broker sends the will after one and a half times this
RETRY_S = 1.0
REFUSED_RETRY_S = 10.0
IDLE_S = 0.5
CLOSE_S = 3.0
IN_FLIGHT = 20  # messages sent and not yet acknowledged; the client library's own limit


class BrokerLink:
    """Keeps `retained()` true on the broker, and delivers what is put in `outbox` in order, at least once.

    Args:
        status_topic: one of the retained topics. It turns "offline" on exit or a crash.
        retained: gives the payload that each retained topic should have now, in the order to publish them.
        owned_filters: retained topics that match one, but are not in `retained()`, are removed.
        refresh_topic: "online" there asks for all retained topics again.
    """

    def __init__(
        self,
        output: Output,
        status_topic: str,
        retained: Callable[[], dict[str, str]],
        owned_filters: Sequence[str],
        refresh_topic: str | None,
    ) -> None:
        assert output.url is not None
        self.outbox: deque[tuple[str, Callable[[], str]]] = deque()  # payloads are made off the caller's thread
        self.trouble = ""
        self._status_topic, self._retained, self._refresh_topic = status_topic, retained, refresh_topic
        self._filters = [topic for topic in (status_topic, refresh_topic, *owned_filters) if topic]
        secure = output.url.scheme == "mqtts"
        self._place = output.url.parts.hostname or "", output.url.parts.port or (8883 if secure else 1883)
        self._on_broker: dict[str, str] = {}
        self._unacknowledged: set[int] = set()
        self._acknowledged, self._refused, self._heard = 0, False, False
        self._wake, self._closing, self._abandoned = threading.Event(), threading.Event(), False
        self._client = _new_client(output, secure)
        self._client.will_set(status_topic, "offline", qos=1, retain=True)
        self._client.on_connect, self._client.on_message = self._on_connect, self._on_message
        self._client.on_publish = self._on_publish
        self._thread = threading.Thread(target=self._run, name=str(output), daemon=True)
        self._thread.start()

    def wake(self) -> None:
        """Call after a change to `outbox` or to what `retained` gives."""
        self._wake.set()

    def close(self) -> int:
        """Deliver what waits for as long as the broker keeps taking it. Returns the number left undelivered."""
        self._closing.set()
        self._wake.set()
        acknowledged = None
        while self._thread.is_alive() and acknowledged != (acknowledged := self._acknowledged):
            self._thread.join(CLOSE_S)
        self._abandoned = True
        return len(self.outbox) + len(self._unacknowledged)

    def _run(self) -> None:
        while not self._abandoned:
            last_try, self._refused = self._closing.is_set(), False
            try:
                self._client.connect(*self._place, keepalive=KEEP_ALIVE_S)
                if self._serve():
                    break
                if not self._refused:
                    self.trouble = "the broker hung up or does not answer; check the port, and mqtt:// or mqtts://"
            except ssl.SSLCertVerificationError as error:
                self.trouble = f"the broker's certificate is not trusted ({error.verify_message}); check ca_file"
            except (OSError, ValueError) as error:  # ValueError: a malformed host name
                self.trouble = f"the broker cannot be reached: {getattr(error, 'strerror', None) or error}"
            if last_try:
                break
            self._closing.wait(REFUSED_RETRY_S if self._refused else RETRY_S)
        self._client.disconnect()
        del self._client  # which closes its sockets

    def _serve(self) -> bool:
        """Returns True once all is said and done, False if the connection ends first."""
        while not self._abandoned:
            self._wake.clear()
            connected, closing = self._client.is_connected(), self._closing.is_set()
            if connected:
                self._publish()
            busy = not connected or bool(self._unacknowledged) or self._client.want_write()
            if closing and not busy:
                return self._sign_off()
            if not (busy or self._heard):  # a turn of the loop reads one message, and more may follow it
                self._wake.wait(IDLE_S)
            self._heard = False
            if self._client.loop(timeout=0.05 if busy else 0.0) != MQTTErrorCode.MQTT_ERR_SUCCESS:
                return False
        return False

    def _publish(self) -> None:
        # State goes out unacknowledged: the library would send old acknowledged messages again after newer state.
        if not self._client.want_write():
            wanted = self._retained()
            for topic, payload in wanted.items():
                if self._on_broker.get(topic) != payload:
                    self._client.publish(topic, payload, retain=True)
            self._on_broker = wanted
        while self.outbox and len(self._unacknowledged) < IN_FLIGHT:
            topic, make_payload = self.outbox.popleft()
            self._unacknowledged.add(self._client.publish(topic, make_payload(), qos=1).mid)

    def _sign_off(self) -> bool:
        """A clean disconnect discards the will, so say it ourselves."""
        self._client.on_message = None
        farewell = self._client.publish(self._status_topic, "offline", qos=1, retain=True)
        deadline_s = time.monotonic() + CLOSE_S
        while self._client.is_connected() and not farewell.rc and not farewell.is_published():
            if time.monotonic() > deadline_s or self._client.loop(timeout=0.05):
                break
        return True

    def _on_connect(self, client: Client, _: Any, __: Any, reason: ReasonCode, ___: Any) -> None:
        self._refused = reason.is_failure
        self.trouble = f"the broker refused us ({reason}); check the login in the url" if self._refused else ""
        if not self._refused:
            self._on_broker = {}
            client.subscribe([(topic, 0) for topic in self._filters])

    def _on_message(self, client: Client, _: Any, message: MQTTMessage) -> None:
        self._heard = True
        if message.topic == self._status_topic:
            # The late will of a dead connection, or the end of a replay that has written over all our topics.
            if message.payload != b"online" and not message.retain and self._on_broker.get(message.topic) == "online":
                self._on_broker = {}
        elif message.topic == self._refresh_topic:
            if message.payload == b"online":
                self._on_broker = {}
        elif message.retain and message.payload and message.topic not in self._retained():
            client.publish(message.topic, "", retain=True)

    def _on_publish(self, _: Client, __: Any, mid: int, *___: Any) -> None:
        if mid in self._unacknowledged:
            self._unacknowledged.remove(mid)
            self._acknowledged += 1


def _new_client(output: Output, secure: bool) -> Client:
    assert output.url is not None
    client_id = f"eigenroom{token_hex(7)}"  # a broker need only accept 1 to 23 letters and digits
    client, parts = Client(CallbackAPIVersion.VERSION2, client_id, reconnect_on_failure=False), output.url.parts
    if parts.username:
        client.username_pw_set(unquote(parts.username), parts.password and unquote(parts.password))
    if secure:
        try:
            client.tls_set_context(ssl.create_default_context(cafile=output.ca_file))
        except OSError as error:
            cause = "it holds no certificate in PEM form" if isinstance(error, ssl.SSLError) else error.strerror
            raise InputError(f"ca_file {output.ca_file} cannot be used: {cause}.") from None
    return client
