"""Simulated rooms, one for each thing that a tracker must get through. Each takes a seed for its people."""

import math

from eigenroom.simulator.layout import LEFT_DOOR_M, RIGHT_DOOR_M
from eigenroom.simulator.props import Prop
from eigenroom.simulator.scripts import SIT_BACK_M, Script
from eigenroom.simulator.world import WideCamera, World

SMALL = (640, 360)


def world(*scripts, camera=None, **options):
    return World(scripts, WideCamera(**{"size_px": SMALL, **(camera or {})}), active=None, **{"fps": 10, **options})


def visitor(seed, place_m, start_s=0.3):
    """Walks in by the nearer door and turns to the screen."""
    door_m = LEFT_DOOR_M if place_m[1] <= 0 else RIGHT_DOOR_M
    return Script(seed, (door_m[0], 0.85 * door_m[1]), start_s=start_s).enter(place_m, 1.2).turn(0)


def crossing(seed):
    near = visitor(seed, (2.6, -1.0)).until(4).walk((2.6, 1.2)).walk((3.9, -1.0))
    far = visitor(seed + 1, (3.4, 1.0)).until(4).walk((3.3, -1.2)).walk((2.9, 0.3), (2.4, 1.0))
    return world(near, far), 11


def close_together(seed):
    left = visitor(seed, (3.0, -0.27)).until(8).leave()
    right = visitor(seed + 1, (3.1, 0.27)).until(8).leave()
    return world(left, right), 10


def side_by_side(seed):
    """They come in shoulder to shoulder from under the camera, as one region, and never part."""
    pair = [Script(seed + n, (0.5, 0.46 * n - 0.2), start_s=0.3, yaw_deg=180) for n in (0, 1)]
    return world(*(one.walk((3.2, 0.46 * n - 0.2)).turn(0) for n, one in enumerate(pair))), 7


def one_behind_the_other(seed):
    """They come in as one region, the nearer hiding most of the other, and part only when they stop."""
    pair = [Script(seed + n, (2.25 + 0.5 * n, -3.0), start_s=0.3) for n in (0, 1)]
    return world(*(one.walk((2.3 + 0.5 * n, -1.6), (2.9, 0.3 - 0.6 * n)) for n, one in enumerate(pair))), 7


def behind_another(seed):
    front = visitor(seed, (2.6, 0.0))
    back = visitor(seed + 1, (3.3, 0.9)).until(4).walk((3.2, 0.0)).turn(0).stand(4).walk((3.4, -1.2))
    return world(front, back), 12.5


def behind_a_partition(seed):
    walker = visitor(seed, (3.5, -1.3)).walk((3.5, 1.5), m_per_s=0.7)
    return world(walker, props=[Prop("partition", (2.9, 0.0))]), 9


def turning_back_unseen(seed):
    walker = visitor(seed, (3.5, -1.3)).walk((3.5, 0.0)).walk((3.5, -1.5))
    return world(walker, props=[Prop("partition", (2.9, 0.0))]), 8.5


def crowd(seed, count=20):
    """They come in by both doors, a step apart, and fill four rows."""
    places_m = [(4.2 - 0.65 * (n // 5), (0, -0.8, 0.8, -1.6, 1.6)[n % 5] + 0.25 * (n // 5 % 2)) for n in range(count)]
    scripts = [visitor(seed + n, place_m, 0.3 + 0.8 * n) for n, place_m in enumerate(places_m)]
    return world(*scripts, camera={"position_m": (0.1, 0, 2.9), "tilt_deg": -33, "hfov_deg": 95}), 0.8 * count + 5


def sitting(seed):
    sitter = visitor(seed, (2.9, -0.3)).stand(1).sit().stand(3).stand_up()
    return world(sitter, props=[Prop("chair", (2.9 + SIT_BACK_M, -0.3))]), 11


def behind_a_table(seed):
    walker = visitor(seed, (3.4, -1.4)).walk((3.3, 0.0)).turn(0).stand(2).walk((3.4, 1.4))
    return world(walker, props=[Prop("table", (2.7, 0.0))]), 10.5


def behind_a_lectern(seed):
    speaker = visitor(seed, (3.2, -1.2)).walk((3.1, 0.0)).turn(0)
    return world(speaker, props=[Prop("lectern", (2.65, 0.0))]), 8


def feet_out_of_the_picture(seed):
    return world(visitor(seed, (2.8, -0.5)).walk((1.35, 0.0)).turn(0)), 8


def hands(seed):
    person = visitor(seed, (3.0, -0.5)).stand(1).raise_hand("left", 1).raise_hand("right", 1)
    return world(person), 9.5


def there_from_the_start(seed):
    stays, goes = Script(seed, (3.0, -0.8)), Script(seed + 1, (3.2, 0.8)).stand(1).walk((2.3, 1.2)).leave()
    return world(stays, goes), 9


def walking_out_of_a_ghost(person, stay_s):
    """There from the start, and then to where the feet are below the picture."""
    script = Script(person, (2.4, 0.0)).stand(stay_s).walk((1.75, -1.0)).turn(0)
    return world(script, camera={"size_px": (1280, 720)}), 6


def back_turned_from_the_start(seed):
    return world(Script(seed, (3.0, -0.4), yaw_deg=180).sway(2, 3).until(6).leave()), 11


def walking_from_the_start(seed):
    return world(Script(seed, (3.0, -0.8), start_s=-1).walk((3.2, 1.0)).turn(0)), 5


def furniture(seed):
    chair = Prop("chair", (2.6, -1.0), moves=[(1, (3.0, 0.0), 40)], move_s=1.5)
    door = Prop("door", (4.5, 0.8), 180, moves=[(3, (4.5, 0.8), 100), (7, (4.5, 0.8), 180)])
    return world(props=[chair, door], seed=seed), 10


def pushing_a_chair(seed):
    pusher = visitor(seed, (3.0, -1.2)).until(4).walk((3.0, 0.0), m_per_s=0.8).walk((2.6, -1.2)).leave()
    return world(pusher, props=[Prop("chair", (3.0, -0.7), 90, moves=[(4.2, (3.0, 0.5), 90)], move_s=1.6)]), 13


def _switching(time_s):
    return 0.35 if 4.5 < time_s < 7.5 else 1.0


def lights(seed):
    return world(visitor(seed, (3.0, -0.4)).until(9).leave(), light_over_time=_switching), 14


def lights_in_an_empty_room(seed):
    return world(light_over_time=lambda time_s: _switching(3 * time_s), seed=seed), 4


def blackout(seed):
    return world(visitor(seed, (3.0, -0.4)), light_over_time=lambda time_s: 0.01 if 4.5 < time_s < 6 else 1), 8


def _flicker(time_s):
    return 1.5 * abs(math.sin(40 * math.floor(3 * time_s)))


def flicker(seed):
    return world(visitor(seed, (2.6, -0.4), 3).until(9).leave(), screen_glow=_flicker), 14


def bumped(seed):
    return world(visitor(seed, (3.0, -0.4)).until(7).walk((3.2, 0.8)), camera={"bumps": [(5.0, 3.0, -1.5)]}), 9


def desk(seed):
    user = Script(seed, (0.75, 0.0)).look(20, seconds=1).sway(3, 3).look(-20, seconds=2)
    return world(user, camera={"position_m": (0.05, 0, 1.5), "tilt_deg": 0, "hfov_deg": 65}), 5


def coming_to_a_desk(seed):
    user = Script(seed, (1.2, -1.8), start_s=0.5).walk((0.8, 0.0), facing_deg=0).turn(0).stand(2).walk((1.2, 1.8))
    return world(user, camera={"position_m": (0.05, 0, 1.5), "tilt_deg": 0, "hfov_deg": 65}), 9


def low_camera(seed):
    walker = visitor(seed, (3.8, -0.6)).stand(1).walk((2.9, 0.6)).turn(0)
    return world(walker, camera={"position_m": (0.1, 0, 1.6), "tilt_deg": -12}), 9


def corner_camera(seed):
    scripts = crossing(seed)[0].scripts
    return world(*scripts, camera={"position_m": (0.3, 2.0, 2.8), "pan_deg": 35, "tilt_deg": -32, "hfov_deg": 90}), 11


def stopping_in_a_corner(seed):
    """Their shadow and the picture's corner must not add up to a second person."""
    walker = visitor(seed, (2.6, -0.8)).walk((1.9, -1.2)).stand(2).walk((2.4, 0.0), (1.9, 1.2)).stand(2)
    return world(walker.walk((3.0, 0.0))), 15
