"""The loop: observe, step, command, publish."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Self

from eigenroom.outputs import open_outputs
from eigenroom.pipeline.whole import Pipeline
from eigenroom.records import Health, Request, Result
from eigenroom.room import Room
from eigenroom.runner.plausibility import checked_camera_for
from eigenroom.runner.readers import load_reader
from eigenroom.runner.rig import Rig
from eigenroom.runner.trouble import reporting_trouble

MOST_WAITING_REQUESTS = 1000
log = logging.getLogger(__name__)


def pipeline_for(room: Room) -> Pipeline:
    """A pipeline with the files that the room names: its calibration, taught model and gallery."""
    namer = None
    if room.names:
        from eigenroom.runner.gallery import load_namer

        namer = load_namer(room)
    camera_for = checked_camera_for(room)
    return Pipeline(room, load_reader(room.pose.method, room.pose.model, room), camera_for, namer)


class RoomRun:
    """A room running on a rig, which it takes over. Enter it, then iterate its results."""

    def __init__(self, room: Room, rig: Rig) -> None:
        self._room, self._rig = room, rig
        self._requests: deque[Request] = deque(maxlen=MOST_WAITING_REQUESTS)

    def __enter__(self) -> Self:
        with ExitStack() as opened:
            others = opened.enter_context(ExitStack())
            opened.callback(self._rig.close)  # runs first, as this is what stops the camera
            self._pipeline = pipeline_for(self._room)
            self._outputs = others.enter_context(closing(open_outputs(self._room)))
            opened.enter_context(reporting_trouble(self.health))
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def __iter__(self) -> Iterator[Result]:
        for observation in self._rig.observations():
            if requests := tuple(self._requests.popleft() for _ in range(len(self._requests))):
                observation = replace(observation, requests=observation.requests + requests)
            began_s = time.perf_counter()
            result = replace(self._pipeline.step(observation), took_s=time.perf_counter() - began_s)
            self._rig.send(result.command)
            self._outputs.send(result)
            for event in result.record.events:
                if event.type == "warning":
                    log.warning("%s", event.message)
            yield result
            self._pipeline.catch_up()  # while the next frame is on its way

    def request(self, request: Request) -> None:
        """Takes effect in the next step. May be called from any thread."""
        self._requests.append(request)

    def health(self) -> list[Health]:
        return [*self._rig.health(), *self._outputs.health()]
