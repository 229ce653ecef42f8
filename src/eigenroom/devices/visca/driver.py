"""Steers a VISCA camera by absolute moves alone. They end by themselves, even if this program is killed."""

import threading
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from time import monotonic
from typing import Any

from eigenroom.devices.driver import Busy, LinkLost, Refused
from eigenroom.devices.mounting import Mounting
from eigenroom.devices.visca import messages
from eigenroom.devices.visca.connection import Address
from eigenroom.devices.visca.link import Link
from eigenroom.devices.visca.messages import Error, Kind, Reply
from eigenroom.devices.visca.motor import Motor
from eigenroom.errors import InputError
from eigenroom.records import AimReading, Move
from eigenroom.room.active import Active

POSITION_LENGTHS = (8, 9, 10)
SLACK_S = 1.0  # for a move to start, speed up and slow down
FULL_ZOOM_S = 5.0
STILL_ZOOM_POLL_S = 0.5
HELD_UP_S = 0.5
REFUSALS = 3
REFUSED_FOR_S = 3.0
REASONS: dict[int, str] = {
    Error.NOT_EXECUTABLE: "it cannot do that now. Check that it is not in standby or showing its menu",
    Error.BUFFER_FULL: "it stays busy. Check whether another controller is driving it",
}


class ViscaDriver:
    """See `Driver`."""

    def __init__(self, active: Active) -> None:
        self._mounting = Mounting.of(active)
        self._profile = self._mounting.profile
        if self._profile.units_per_deg is None:
            raise InputError(
                '[active.profile] needs units_per_deg for VISCA, or a start such as like = "sony-srg-300h".'
            )
        if 0 < self._profile.zoom[-1][0] <= 1:
            raise InputError(
                "[active.profile] zoom counts from 0 to 1, as ONVIF does. VISCA needs the camera's own positions, "
                "such as [[0, 1], [0x4000, 20]]."
            )
        self._units_per_deg = self._profile.units_per_deg
        self._address = Address.of(active)
        self._link: Link | None = None
        self._overtaken = threading.Event()
        self._pan_tilt, self._zoom = Motor(), Motor()
        self._zoom_due_s = self._move_due_s = self._refused_since_s = 0.0
        self._held_up_since_s = inf
        self._refusals = self._dropped_before = 0
        self.limits = self._mounting.limits
        self.summary = str(self._address)

    @property
    def moving(self) -> bool:
        motors = (self._pan_tilt, self._zoom)
        return any(motor.under_way or (motor.goal and self._link and self._link.busy) for motor in motors)

    @property
    def dropped(self) -> int:
        link = self._link
        return self._dropped_before + (link.dropped if link else 0)

    def connect(self) -> None:
        self._pan_tilt, self._zoom, self._zoom_due_s = Motor(), Motor(), 0.0
        with self._named_failures():
            self._link = self._address.open()
            self._address.greet(self._link)

    def move(self, move: Move) -> None:
        if monotonic() < self._move_due_s:
            raise Busy
        own_deg = self._mounting.own_deg(move.aim)
        goal = tuple(round(angle * units) for angle, units in zip(own_deg, self._units_per_deg, strict=True))
        speeds, takes_s = self._pace(goal, (abs(move.pan_deg_per_s), abs(move.tilt_deg_per_s)))
        self._turn(goal, messages.move_to(goal, speeds, self._profile.digits), takes_s)
        if len(self._profile.zoom) > 1:
            zoom = round(self._profile.zoom_for(move.aim.hfov_deg))
            self._drive(self._zoom, (zoom,), messages.zoom_to(zoom), FULL_ZOOM_S, "zoom")

    def stop(self) -> None:
        self._overtaken.clear()
        self._pan_tilt.goal = self._zoom.goal = ()
        self._held_up_since_s = inf
        try:
            self._insist(messages.STOP_PAN_TILT)
            if self._link and self._link.doubtful:
                self._insist(messages.STOP_PAN_TILT)
        finally:
            if len(self._profile.zoom) > 1:
                self._insist(messages.STOP_ZOOM)

    def read(self) -> AimReading:
        zooms = len(self._profile.zoom) > 1
        if zooms and (self._zoom.changing or self._zoom.under_way or monotonic() >= self._zoom_due_s):
            self._zoom.see((messages.from_nibbles(self._ask(messages.ASK_ZOOM, [4], "zoom"), signed=False),))
            self._zoom_due_s = monotonic() + STILL_ZOOM_POLL_S
        nibbles = self._ask(messages.ASK_POSITION, POSITION_LENGTHS, "position")
        assert self._link
        time_s = (self._link.asked_s + monotonic()) / 2
        self._pan_tilt.see(self._position(nibbles))
        pan_deg, tilt_deg = (
            raw / units for raw, units in zip(self._pan_tilt.position, self._units_per_deg, strict=True)
        )
        hfov_deg = self._profile.hfov_at(self._zoom.position[0]) if zooms else self._profile.hfov_deg
        return AimReading(time_s, self._mounting.aim(pan_deg, tilt_deg, hfov_deg))

    def tend(self) -> None:
        """An absolute move needs nothing more."""

    def interrupt(self) -> None:
        self._overtaken.set()

    def disconnect(self) -> None:
        if link := self._link:
            self._link, self._dropped_before = None, self.dropped
            link.close()

    close = disconnect

    def _pace(self, goal: tuple[int, ...], asked_deg_per_s: tuple[float, float]) -> tuple[tuple[int, int], float]:
        """The pan and tilt speed codes, and how long the move will take."""
        tables = self._profile.speeds_deg_per_s
        if self._profile.one_speed:
            tables, asked_deg_per_s = (tables[0], tables[0]), (max(asked_deg_per_s),) * 2
        pan, tilt = map(_nearest_code, tables, asked_deg_per_s)
        axes = zip(goal, self._pan_tilt.position, self._units_per_deg, tables, (pan, tilt), strict=False)
        takes_s = max((abs((to - at) / units) / table[code - 1] for to, at, units, table, code in axes), default=0.0)
        return (pan, 0 if self._profile.one_speed else tilt), takes_s + SLACK_S

    def _turn(self, goal: tuple[int, ...], order: bytes, takes_s: float) -> None:
        """Some cameras take no second move while they make the first. A long first one is then cut short."""
        held_up_since_s, self._held_up_since_s = self._held_up_since_s, inf
        if self._pan_tilt.under_way and monotonic() > held_up_since_s + HELD_UP_S:
            self._insist(messages.STOP_PAN_TILT)
            self._pan_tilt.goal, held_up_since_s = (), inf
        try:
            self._drive(self._pan_tilt, goal, order, takes_s, "move")
        except Busy:
            self._held_up_since_s = min(held_up_since_s, monotonic())
            raise

    def _drive(self, motor: Motor, goal: tuple[int, ...], order: bytes, takes_s: float, name: str) -> None:
        if not motor.needs(goal, order):
            return
        was_moving, before = self.moving, (motor.goal, motor.order, motor.due_s)
        motor.goal, motor.order, motor.due_s = goal, order, monotonic() + takes_s
        reply = self._exchange(order, takes_s=takes_s, overtaken=self._overtaken)
        if motor is self._pan_tilt:
            self._move_due_s = monotonic() + self._profile.move_gap_s
        if reply.kind is not Kind.ERROR:
            self._refusals = 0
            return
        motor.goal, motor.order, motor.due_s = before
        if reply.data[0] in REASONS and (was_moving or self._still_patient(reply)):
            raise Busy
        self._refusals = 0
        raise self._refusal(f"the absolute {name}", order, reply)

    def _still_patient(self, reply: Reply) -> bool:
        self._refusals += 1
        if self._refusals == 1:
            self._refused_since_s = monotonic()
        if reply.data[0] == Error.BUFFER_FULL:
            return monotonic() < self._refused_since_s + REFUSED_FOR_S
        return self._refusals < REFUSALS

    def _insist(self, stop: bytes) -> None:
        """A camera with both sockets taken refuses even a stop. Clearing them also drops any queued move."""
        if self._exchange(stop).kind is Kind.ERROR:
            self._exchange(messages.CLEAR)
            if (reply := self._exchange(stop)).kind is Kind.ERROR:
                raise self._refusal("the stop", stop, reply)

    def _ask(self, inquiry: bytes, lengths: Container[int], name: str) -> bytes:
        reply = self._exchange(inquiry, lengths=lengths, overtaken=self._overtaken)
        if reply.kind is Kind.ERROR:  # on a raw link, it may be a late error of a command
            reply = self._exchange(inquiry, lengths=lengths, overtaken=self._overtaken)
        if reply.kind is Kind.ERROR:
            raise self._refusal(f"the {name} inquiry", inquiry, reply)
        return reply.data

    def _position(self, nibbles: bytes) -> tuple[int, int]:
        pan_digits, tilt_digits = self._profile.digits
        if len(nibbles) == pan_digits + tilt_digits:
            return messages.from_nibbles(nibbles[:pan_digits]), messages.from_nibbles(nibbles[pan_digits:])
        if self._pan_tilt.position:
            raise LinkLost(f"The camera ({self._address}) sent a damaged position.")
        raise InputError(
            f"The camera ({self._address}) gives positions of {len(nibbles)} digits, but the profile has "
            f"{pan_digits}+{tilt_digits}. Set [active] profile to this camera's model."
        )

    def _exchange(self, message: bytes, **options: Any) -> Reply:
        assert self._link
        with self._named_failures():
            return self._link.exchange(message, **options)

    def _refusal(self, name: str, message: bytes, reply: Reply) -> Refused:
        reason = REASONS.get(reply.data[0], "it does not know the command. Check [active] profile")
        return Refused(f"The camera ({self._address}) refused {name} ({message.hex(' ').upper()}): {reason}.")

    @contextmanager
    def _named_failures(self) -> Iterator[None]:
        try:
            yield
        except (LinkLost, OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise LinkLost(f"No link to the camera ({self._address}): {cause}. {self._address.remedy}") from None


def _nearest_code(table_deg_per_s: Sequence[float], asked_deg_per_s: float) -> int:
    """Codes count from 1."""
    asked_deg_per_s = min(asked_deg_per_s, max(table_deg_per_s))
    return 1 + min(range(len(table_deg_per_s)), key=lambda index: abs(table_deg_per_s[index] - asked_deg_per_s))


open_driver = ViscaDriver
