"""When a head is read again."""

import numpy as np
import pytest

from eigenroom.attention.audience import UNREAD_S
from eigenroom.geometry import Camera, Lens
from eigenroom.pipeline.heads import HeadReader
from eigenroom.pipeline.stillness import Likeness
from eigenroom.pipeline.workload import TURNS_PER_STEP, SearchDelay
from eigenroom.records import Body
from eigenroom.simulator.people import generate_person
from eigenroom.simulator.portraits import portrait

WIDE = Camera.aimed(Lens.from_hfov(60, 1280, 720), (0, 0, 1.6), 0, 0)
TEXTURE = np.random.default_rng(0).integers(0, 255, (720, 1280), np.uint8)


class Counter:
    def __init__(self):
        self.batches = []

    def read(self, hints):
        self.batches.append(len(hints))
        return [None] * len(hints)

    def find(self, grey, least_face_px=None, known=()):
        return []


def standing(id, y_m=0.0):
    head_m = (3.0, y_m, 1.6)
    return Body(id, (0, 0, 1, 1), tuple(WIDE.project(head_m)), head_m=head_m)


@pytest.mark.parametrize("seed", range(4))
def test_a_small_turn_is_a_stir_and_noise_is_not(seed):
    def shot(yaw_deg, grain):
        return portrait(generate_person(seed), yaw_deg, noise=2, seed=grain).grey

    likeness = Likeness(shot(10, 0), (80, 80), 60)
    assert likeness.is_unchanged(shot(10, 1))
    assert not likeness.is_unchanged(shot(14, 1))


def test_a_still_head_is_read_three_times_a_second_and_reported_in_every_frame():
    reader = HeadReader(counter := Counter())
    steps = [reader.step(number / 15, TEXTURE, WIDE, [standing(1)]) for number in range(30)]
    assert [len(close_ups) for close_ups in steps] == [1] * 30
    assert sum(counter.batches) == 6


def test_a_stirring_crowd_takes_turns():
    reader, bodies = HeadReader(counter := Counter()), [standing(id, id / 4 - 1.2) for id in range(8)]
    steps = [reader.step(number / 15, np.roll(TEXTURE, 9 * number), WIDE, bodies) for number in range(4)]
    assert counter.batches == [4] * 4
    assert [{close_up.id for close_up in close_ups} for close_ups in steps] == [{0, 1, 2, 3}, {4, 5, 6, 7}] * 2


def test_heads_that_would_hold_up_a_result_are_read_after_it():
    reader, bodies = HeadReader(Counter()), [standing(id, id / 4 - 1.2) for id in range(3)]
    prompt = reader.step(0, TEXTURE, WIDE, bodies, prompt_turns=1)
    assert [[close_up.id for close_up in part] for part in (prompt, reader.catch_up(), reader.catch_up())] == [
        [0],
        [1, 2],
        [],
    ]


def test_a_busy_step_reads_one_stirring_head_and_lets_no_look_lapse():
    reader, bodies = HeadReader(counter := Counter()), [standing(id, id / 4 - 1.2) for id in range(10)]
    read_at_s = {body.id: [] for body in bodies}
    for number in range(45):
        for close_up in reader.step(number / 15, np.roll(TEXTURE, 9 * number), WIDE, bodies, turns=0):
            read_at_s[close_up.id].append(number / 15)
    assert counter.batches[:7] == [1] * 7
    assert max(np.diff(times_s).max() for times_s in read_at_s.values()) < UNREAD_S


def test_a_still_head_waits_for_a_step_with_time_and_is_reported_meanwhile():
    reader = HeadReader(counter := Counter())
    steps = [reader.step(number / 15, TEXTURE, WIDE, [standing(1)], turns=0) for number in range(30)]
    assert [len(close_ups) for close_ups in steps] == [1] * 30
    assert sum(counter.batches) == 3


def test_a_head_that_the_active_camera_holds_is_read_five_times_a_second():
    reader = HeadReader(counter := Counter())
    for number in range(30):
        reader.step(number / 15, np.roll(TEXTURE, 9 * number), WIDE, [standing(1)], read_elsewhere=1)
    assert sum(counter.batches) == 10


def test_a_search_waits_for_a_step_with_time_but_not_for_ever():
    delay = SearchDelay()
    assert [delay.is_over(number / 4, turns_left=0) for number in range(8)] == [False, False, False, True] * 2
    assert delay.is_over(2.0, turns_left=TURNS_PER_STEP)


def test_a_newcomer_is_read_even_if_every_step_is_swamped():
    reader = HeadReader(Counter())
    steps = [reader.step(n / 15, np.roll(TEXTURE, 9 * n), WIDE, [standing(1)], turns=-9) for n in range(30)]
    read_at_s = [number / 15 for number, close_ups in enumerate(steps) if close_ups]
    assert np.diff([0, *read_at_s, 2]).max() < UNREAD_S
