"""Datagrams to one receiver, without ever waiting for it or for a name server."""

import socket
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from math import inf
from typing import Protocol

from eigenroom.errors import InputError
from eigenroom.records import Health, Result
from eigenroom.room import Output

LOOK_UP_EVERY_S = 5.0  # the receiver's address, or our own, may change
FIRST_LOOK_UP_S = 1.0
TROUBLE_SHOWS_S = 3.0
BLIND_S = 5.0  # without a frame for this long, the people last seen are taken off the receiver


class Format(Protocol):
    """Turns results into datagrams."""

    def datagrams(self, result: Result) -> Iterable[bytes]: ...

    def farewell(self) -> Iterable[bytes]:
        """What leaves the receiver with an empty room. Frames may follow, as after an outage."""


class UdpSender:
    def __init__(self, output: Output, usual_port: int, format: Format) -> None:
        assert output.url is not None
        self._name, self._format = str(output), format
        self._place = output.url.parts.hostname or "", output.url.parts.port or usual_port
        try:
            self._place[0].encode("idna")
        except UnicodeError:
            raise InputError(f"[[output]] {output} has no valid host name. Check it for a stray dot.") from None
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()  # held only around calls that do not wait
        self._trouble, self._trouble_at_s, self._dropped = "its address is not known yet", time.monotonic(), 0
        self._sent_at_s = 0.0
        self._frame_at_s = inf  # while the receiver holds no frame of ours
        self._closed, self._tried = threading.Event(), threading.Event()
        threading.Thread(target=self._look_after, name=self._name, daemon=True).start()
        self._tried.wait(FIRST_LOOK_UP_S)

    def send(self, result: Result) -> None:
        with self._lock:
            self._frame_at_s = time.monotonic()
            self._send_all(self._format.datagrams(result))

    def clear(self) -> None:
        with self._lock:
            self._frame_at_s = inf
            self._send_all(self._format.farewell())

    def health(self) -> Health:
        # Only sending shows that trouble is over: opentrack, for one, gets nothing from an empty room.
        ok = self._socket is not None and self._sent_at_s - self._trouble_at_s > TROUBLE_SHOWS_S
        return Health(self._name, ok, "" if ok else self._trouble, self._dropped)

    def close(self) -> None:
        self._closed.set()
        self.clear()
        self._replace_socket(None)

    def _send_all(self, datagrams: Iterable[bytes]) -> None:
        link, now_s = self._socket, time.monotonic()
        for datagram in datagrams:
            self._sent_at_s = now_s
            if link is None:
                self._dropped += 1
                continue
            try:
                try:
                    link.send(datagram)
                except ConnectionRefusedError:  # news of an earlier datagram; the receiver may be back for this one
                    self._note(f"nothing listens on UDP port {self._place[1]}")
                    self._dropped += 1
                    link.send(datagram)
            except OSError as error:
                self._note(error.strerror or str(error))
                self._dropped += 1

    def _note(self, trouble: str) -> None:
        self._trouble, self._trouble_at_s = trouble, time.monotonic()

    def _look_after(self) -> None:
        while not self._closed.is_set():
            if time.monotonic() - self._frame_at_s > BLIND_S:
                self.clear()
            try:
                self._replace_socket(self._connected_socket())
            except OSError as error:
                if self._socket is None:  # else the last address is the best guess
                    self._note(f"{self._place[0]} cannot be reached: {error.strerror}")
            self._tried.set()
            self._closed.wait(LOOK_UP_EVERY_S)

    def _connected_socket(self) -> socket.socket:
        # IPv4 first: "localhost" may also be ::1, where few receivers listen.
        found = socket.getaddrinfo(*self._place, type=socket.SOCK_DGRAM)
        family, kind, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        link = socket.socket(family, kind)
        try:
            link.setblocking(False)
            link.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)
            link.connect(address)
        except OSError:
            link.close()
            raise
        return link

    def _replace_socket(self, new: socket.socket | None) -> None:
        """Keep the old one while both ends' addresses stand: some receivers tell senders apart by their port."""
        with self._lock:
            spare = self._socket
            if new and (self._closed.is_set() or _ends(new) == _ends(spare)):
                spare = new
            else:
                self._socket = new
                self._trouble_at_s = -inf
            if spare:
                spare.close()


def _ends(link: socket.socket | None) -> tuple[str, str] | None:
    with suppress(OSError):
        return (link.getsockname()[0], link.getpeername()[0]) if link else None
    return None
