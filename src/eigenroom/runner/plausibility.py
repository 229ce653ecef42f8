"""Settings that are valid, but whose room would report nobody or wrong looks: mostly wrong units and axes."""

import logging
from math import pi

import numpy as np

from eigenroom.arrays import Floats
from eigenroom.errors import InputError
from eigenroom.geometry import Camera, bearing_deg
from eigenroom.room import Room
from eigenroom.runner.cameras import FARTHEST_FLOOR_M, CameraFor, wide_camera_for

WIDEST_SCREEN_M, TALLEST_SCREEN_M, HIGHEST_CAMERA_M = 100.0, 25.0, 100.0
HIPS_M, CROWN_M = 0.8, 2.0
RAYS = 33  # along each side of the picture
STEEPEST_TILT_DEG = -65.0
log = logging.getLogger(__name__)


def checked_camera_for(room: Room) -> CameraFor | None:
    """The room's wide camera, if it has one. What depends on the picture's shape is checked once that is known."""
    _check_units(room)
    if room.wide is None:
        return None
    camera_for = wide_camera_for(room.wide)
    return lambda width_px, height_px: _seeing_visitors(camera_for(width_px, height_px), room)


def _check_units(room: Room) -> None:
    lengths_m: dict[str, tuple[float, float]] = {}
    if screen := room.screen:
        lengths_m["screen.width_m"] = screen.width_m, WIDEST_SCREEN_M
        lengths_m["screen.height_m"] = screen.height_m, TALLEST_SCREEN_M
        lengths_m["screen.bottom_m"] = screen.bottom_m, TALLEST_SCREEN_M
    if room.wide and room.wide.position_m:
        lengths_m["The height in wide.position_m"] = room.wide.position_m[2], HIGHEST_CAMERA_M
    for name, (length_m, most_m) in lengths_m.items():
        if length_m > most_m:
            raise InputError(f"{name} is {length_m:g}, over {most_m:g}. Give metres, not centimetres.")
    if room.wide and room.wide.hfov_deg and room.wide.hfov_deg < pi:
        raise InputError(f"wide.hfov_deg is only {room.wide.hfov_deg:g}. Give degrees, not radians.")


def _seeing_visitors(camera: Camera, room: Room) -> Camera:
    shares = np.linspace(0, 1, RAYS)
    pixels = np.stack(np.meshgrid(shares * camera.lens.width_px, shares * camera.lens.height_px), -1).reshape(-1, 2)
    beside_m = [camera.position_m] if HIPS_M <= camera.position_m[2] <= CROWN_M else []
    points_m = np.vstack([camera.at_height(pixels, HIPS_M), camera.at_height(pixels, CROWN_M), *beside_m])
    x_m, y_m, _ = points_m[np.linalg.norm(points_m - camera.position_m, axis=1) < FARTHEST_FLOOR_M].T
    if not x_m.size:
        raise InputError(
            "The wide camera sees nobody above the hips. Check its tilt_deg, and that its height is the third number "
            "of position_m."
        )
    if room.screen and x_m.max() <= 0:
        raise InputError("The wide camera sees only what is behind the screen. At pan_deg = 0 it looks into the room.")
    floor = room.tracking.floor
    if floor and not (_overlap(x_m, floor.x_m) and _overlap(y_m, floor.y_m)):
        raise InputError("The wide camera sees nothing of [tracking] floor. Give that in metres, in the room's axes.")
    if bearing_deg(camera.camera_from_room[2])[1] < STEEPEST_TILT_DEG:
        log.warning("The wide camera looks too steeply down to see people's shape. Tilt it by no more than 60°.")
    return camera


def _overlap(seen_m: Floats, span_m: tuple[float, float]) -> bool:
    return bool(seen_m.min() < span_m[1] and seen_m.max() > span_m[0])
