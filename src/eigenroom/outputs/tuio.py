"""TUIO 1.1: each person is a cursor."""

import time
from collections.abc import Collection

from eigenroom.outputs.floor_plan import Dot, FloorPlan
from eigenroom.outputs.osc_bytes import bundles, element, element_packer, int32
from eigenroom.outputs.udp import UdpSender
from eigenroom.records import Result
from eigenroom.room import Output, Room

PORT = 3333
ADDRESS = "/tuio/2Dcur"
OUT_OF_SEQUENCE = -1  # a frame number that every client accepts
SET, FRAME = element_packer(ADDRESS, "sifffff", "set"), element_packer(ADDRESS, "si", "fseq")


def open_sender(output: Output, room: Room) -> UdpSender:
    tuio = Tuio(FloorPlan(output, room), source=f"eigenroom-{room.name}".replace("@", "-"))  # @ precedes an address
    sender = UdpSender(output, PORT, tuio)
    sender.clear()  # clients have no time-out, so clear what a crashed run left
    return sender


class Tuio:
    def __init__(self, plan: FloorPlan, source: str) -> None:
        self._plan, self._source = plan, element(ADDRESS, "ss", "source", source)
        # The reference client drops a frame numbered up to 100 below the last, as 1 would be after a short run.
        self._frame = time.time_ns() // 10**6 % 2**30

    def datagrams(self, result: Result) -> list[bytes]:
        self._plan.update(result)
        self._frame = int32(self._frame + 1)
        return self._bundles(self._plan.dots.values(), self._frame)

    def farewell(self) -> list[bytes]:
        self._plan.dots = {}
        return self._bundles((), OUT_OF_SEQUENCE)

    def _bundles(self, dots: Collection[Dot], frame: int) -> list[bytes]:
        alive = element_packer(ADDRESS, "s" + "i" * len(dots), "alive")(*[dot.id for dot in dots])
        cursors = [SET(dot.id, dot.x, dot.y, dot.x_per_s, dot.y_per_s, dot.acceleration) for dot in dots]
        return bundles(cursors, self._source + alive, FRAME(frame))
