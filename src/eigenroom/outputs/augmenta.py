"""Augmenta's OSC protocol, version 2."""

from eigenroom.outputs.floor_plan import Dot, FloorPlan
from eigenroom.outputs.osc_bytes import Packer, int32, packer
from eigenroom.outputs.udp import UdpSender
from eigenroom.records import Result
from eigenroom.room import Output, Room

PORT = 12000
FOOTPRINT_M = 0.5
SCENE = packer("/scene", "iiff")
ENTER, UPDATE, LEAVE = (packer(f"/object/{change}", "iiiffffffffffff") for change in ("enter", "update", "leave"))


def open_sender(output: Output, room: Room) -> UdpSender:
    return UdpSender(output, PORT, Augmenta(FloorPlan(output, room)))


class Augmenta:
    """Unbundled, as the vendor's simulator sends them. People who stand still are updated too, or they time out."""

    def __init__(self, plan: FloorPlan) -> None:
        self._plan, self._frame = plan, 0

    def datagrams(self, result: Result) -> list[bytes]:
        before = self._plan.dots
        self._plan.update(result)
        self._frame = int32(result.record.frame)
        return self._changes(before, self._plan.dots)

    def farewell(self) -> list[bytes]:
        before, self._plan.dots = self._plan.dots, {}
        return self._changes(before, {})

    def _changes(self, before: dict[int, Dot], now: dict[int, Dot]) -> list[bytes]:
        frame, (width_m, depth_m) = self._frame, self._plan.size_m
        box_width, box_depth = FOOTPRINT_M / width_m, FOOTPRINT_M / depth_m
        datagrams = [SCENE(frame, len(now), width_m, depth_m)]
        if before is not now:
            datagrams += [
                _object(LEAVE, frame, rank, dot, box_width, box_depth)
                for rank, (id, dot) in enumerate(before.items())
                if id not in now
            ]
        for rank, (id, dot) in enumerate(now.items()):
            datagrams.append(_object(UPDATE if id in before else ENTER, frame, rank, dot, box_width, box_depth))
        return datagrams


def _object(pack: Packer, frame: int, rank: int, dot: Dot, box_width: float, box_depth: float) -> bytes:
    return pack(
        frame, dot.id, rank, dot.time_s - dot.arrived_s,
        dot.x, dot.y, dot.x_per_s, dot.y_per_s, dot.heading_deg,
        dot.x, dot.y, box_width, box_depth, 0.0, dot.height_m,
    )  # fmt: skip
