"""The work that follows a result."""

from contextlib import closing
from dataclasses import replace
from math import dist

import pytest

from benchmarks.clips import milling
from eigenroom.runner.room_run import RoomRun, pipeline_for
from eigenroom.simulator.rig import SimulatedRig
from eigenroom.simulator.world import ActiveCamera

SECONDS = 8


@pytest.fixture(scope="module")
def busy_room():
    world = replace(milling(5, (960, 540), SECONDS), active=ActiveCamera((640, 360)), fps=10)
    with closing(SimulatedRig(world, SECONDS)) as rig, RoomRun(world.room, rig) as run:
        return world, list(run)


def test_a_caller_who_never_catches_up_gets_the_same_records_and_commands(busy_room):
    world, results = busy_room
    pipeline = pipeline_for(world.room)
    again = [pipeline.step(result.observation) for result in results]
    assert [(one.record, one.command) for one in again] == [(one.record, one.command) for one in results]


def test_a_room_too_busy_to_read_heads_at_once_still_has_looks_and_a_closed_loop(busy_room):
    records = [result.record for result in busy_room[1][-30:]]
    people = [person for record in records for person in record.people]
    assert len(people) > 4 * len(records)
    assert sum(person.look is not None for person in people) > 0.6 * len(people)
    assert any(record.camera.loop == "closed" for record in records)


def test_no_close_up_from_before_a_gap_in_the_streams_is_given_after_it(busy_room):
    world, results = busy_room
    pipeline, carried = pipeline_for(world.room), 0
    for number, result in enumerate(results):
        seen, lost_s = result.observation, 20 * max(number // 5 - 8, 0)
        wide, active = (replace(frame, time_s=frame.time_s + lost_s) for frame in (seen.wide, seen.active))
        readings = tuple(replace(reading, time_s=reading.time_s + lost_s) for reading in seen.readings)
        stepped = pipeline.step(replace(seen, now_s=seen.now_s + lost_s, wide=wide, active=active, readings=readings))
        heads_m = {body.id: body.head_m for body in stepped.bodies}
        # A fresh view is centred on the head as this step has it.
        old = [
            one
            for one in stepped.close_ups
            if (
                one.grey is not active.picture.y
                if one.active
                else dist(one.camera.project(heads_m[one.id]), one.camera.lens.centre_px) > 0.01
            )
        ]
        assert not (old and lost_s and number % 5 == 0)
        carried += len(old)
    assert carried > 10
