"""Where a room's records go. A new output is one module and one line of `SENDERS`."""

import logging
import re
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from ipaddress import IPv4Address
from typing import Protocol

from eigenroom.errors import InputError
from eigenroom.records import Health, Result
from eigenroom.room import Output, Room
from eigenroom.room.values import Url

# Each module has `open_sender(output, room) -> Sender`, and is imported only when a room asks for it.
SENDERS = {
    "augmenta": "eigenroom.outputs.augmenta",
    "tuio": "eigenroom.outputs.tuio",
    "osc": "eigenroom.outputs.osc",
    "opentrack": "eigenroom.outputs.opentrack",
    "mqtt": "eigenroom.outputs.mqtt.sender",
    "mqtts": "eigenroom.outputs.mqtt.sender",
}
FILE_SENDER = "eigenroom.outputs.table"
SCHEMES_BY_KEY = {"floor": ("augmenta", "tuio"), "records": ("mqtt", "mqtts")}
log = logging.getLogger(__name__)


class Sender(Protocol):
    """Only `close` may wait for the receiver, and not for long. Trouble shows in `health`, never as an error."""

    def send(self, result: Result) -> None: ...

    def health(self) -> Health: ...

    def close(self) -> None: ...


class Outputs:
    """All of a room's outputs. Names are taken out here, so that no sender can leak one."""

    def __init__(self, room: Room) -> None:
        self._senders: list[tuple[Sender, bool]] = []
        with ExitStack() as opened:
            for output in room.output:
                sender = _open_sender(output, room)
                opened.callback(sender.close)
                self._senders.append((sender, output.with_names))
            self._opened = opened.pop_all()

    def send(self, result: Result) -> None:
        if self._senders:
            nameless = _without_names(result)
            for sender, with_names in self._senders:
                sender.send(result if with_names else nameless)

    def health(self) -> list[Health]:
        return [sender.health() for sender, _ in self._senders]

    def close(self) -> None:
        """Tell every receiver that the room is empty, and let go."""
        self._opened.close()


def open_outputs(room: Room) -> Outputs:
    """A receiver that is not there yet is no error: it gets data once it is."""
    return Outputs(room)


def _open_sender(output: Output, room: Room) -> Sender:
    module = SENDERS.get(output.url.scheme) if output.url else FILE_SENDER
    if module is None:
        choices = ", ".join(f"{scheme}://" for scheme in SENDERS)
        raise InputError(f'[[output]] {output} must start with one of {choices}. For CSV, write file = "people.csv".')
    if output.url:
        _check_host(output.url)
    for key, schemes in SCHEMES_BY_KEY.items():
        if getattr(output, key) and not (output.url and output.url.scheme in schemes):
            log.warning("[[output]] %s ignores `%s`, which is for %s.", output, key, " and ".join(schemes))
    sender: Sender = import_module(module).open_sender(output, room)
    return sender


def _check_host(url: Url) -> None:
    """The system would read "9000" as 0.0.35.40, and "192.168.1.020" as 192.168.1.16."""
    host, remedy = url.parts.hostname, f"Write {url.scheme}://host:port"
    if not host:
        raise InputError(f"[[output]] {url} names no receiver. {remedy}.")
    if re.fullmatch(r"[\d.]+", host):
        try:
            IPv4Address(host)
        except ValueError:
            example = "with a host such as 127.0.0.1, without leading zeros"
            raise InputError(f"[[output]] {url}: {host} is no IP address. {remedy}, {example}.") from None


def _without_names(result: Result) -> Result:
    record = result.record
    if not [person for person in record.people if person.name] and not any(event.name for event in record.events):
        return result
    events = tuple(replace(event, name=None) for event in record.events if event.type != "name")
    people = tuple(person if person.name is None else replace(person, name=None) for person in record.people)
    return replace(result, record=replace(record, people=people, events=events))
