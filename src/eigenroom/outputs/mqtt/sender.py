"""A room's state, events and records on an MQTT broker."""

import json
import logging
import time
from collections.abc import Callable
from functools import partial
from urllib.parse import unquote

from eigenroom.outputs.mqtt import home_assistant
from eigenroom.outputs.mqtt.link import BrokerLink
from eigenroom.outputs.mqtt.topics import Topics
from eigenroom.records import Event, Health, Record, Result
from eigenroom.records.published import plain
from eigenroom.room import Output, Room

MOST_WAITING = 10_000  # messages kept for a broker that is away
MOST_WAITING_RECORDS = 2_000  # less, so that records never crowd out events
BLIND_S = 30.0  # without a frame for this long, the state is no longer known
log = logging.getLogger(__name__)


def open_sender(output: Output, room: Room) -> "MqttSender":
    return MqttSender(output, room)


class MqttSender:
    def __init__(self, output: Output, room: Room) -> None:
        assert output.url is not None
        self._output, self._dropped = output, 0
        self._topics = topics = Topics(unquote(output.url.parts.path).strip("/") or "eigenroom", room)
        self._looked_at: list[str | None] = []  # by each person present
        self._frame_at_s = time.monotonic()
        self._discovery = home_assistant.discovery(topics, room.name) if output.home_assistant else {}
        owned, refresh_topic = [topics.any_zone], None
        if self._discovery:
            owned.append(home_assistant.discovery_filter(topics))
            refresh_topic = home_assistant.STATUS_TOPIC
        self._link = BrokerLink(output, topics.status, self._retained, owned, refresh_topic)

    def send(self, result: Result) -> None:
        record, before = result.record, self._looked_at
        self._looked_at = [person.look.zone if person.look else None for person in record.people]
        self._frame_at_s = time.monotonic()
        for event in record.events:
            self._post(self._topics.event, partial(self._event_json, record, event), MOST_WAITING)
        if self._output.records:
            self._post(self._topics.record, record.to_json, MOST_WAITING if record.events else MOST_WAITING_RECORDS)
        if self._link.outbox or self._looked_at != before:
            self._link.wake()

    def health(self) -> Health:
        behind = len(self._link.outbox) >= MOST_WAITING_RECORDS
        trouble = self._link.trouble or ("the broker is too slow" if behind else "")
        return Health(str(self._output), not trouble, trouble, self._dropped)

    def close(self) -> None:
        self._looked_at = []
        if lost := self._link.close() + self._dropped:
            log.warning("%s did not get %d message(s): %s.", self._output, lost, self._link.trouble or "it fell behind")

    def _retained(self) -> dict[str, str]:
        status = "online" if time.monotonic() - self._frame_at_s < BLIND_S else "offline"
        return self._discovery | self._topics.state(self._looked_at) | {self._topics.status: status}

    def _post(self, topic: str, make_payload: Callable[[], str], most_waiting: int) -> None:
        if len(self._link.outbox) < most_waiting:
            self._link.outbox.append((topic, make_payload))
        else:
            self._dropped += 1

    def _event_json(self, record: Record, event: Event) -> str:
        when = {"room": record.room, "frame": record.frame, "time_s": plain(record.time_s), "utc": record.utc}
        for_home_assistant = {"event_type": event.type} if self._discovery else {}
        return json.dumps(when | plain(event) | for_home_assistant)
