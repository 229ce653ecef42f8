"""Between angles and unit vectors, for cameras (pan, tilt) and for heads (yaw, pitch)."""

from math import atan2, cos, degrees, hypot, radians, sin

import numpy as np

from eigenroom.arrays import Floats


def wrapped_deg(angle_deg: float) -> float:
    """The same angle in [-180, 180)."""
    return (angle_deg + 180) % 360 - 180


def heading(pan_deg: float, tilt_deg: float) -> Floats:
    """The (3,) room direction of a camera. Pan 0 looks along +x; pan + is its right (-y), tilt + is up."""
    pan, tilt = radians(pan_deg), radians(tilt_deg)
    return np.array([cos(tilt) * cos(pan), -cos(tilt) * sin(pan), sin(tilt)])


def bearing_deg(direction_room: Floats) -> tuple[float, float]:
    """The pan and tilt that look along a (3,) room direction of any length."""
    x, y, z = direction_room.tolist()
    return degrees(atan2(-y, x)), degrees(atan2(z, hypot(x, y)))


def camera_from_room_at(pan_deg: float, tilt_deg: float, roll_deg: float = 0.0) -> Floats:
    """The (3, 3) rotation into a camera's axes. Roll + turns the camera clockwise, seen from behind it."""
    pan, tilt = radians(pan_deg), radians(tilt_deg)
    x, y, level, up = cos(pan), -sin(pan), cos(tilt), sin(tilt)
    unrolled = np.array([(y, -x, 0.0), (up * x, up * y, -level), (level * x, level * y, up)])
    if not roll_deg:
        return unrolled
    cosine, sine = cos(radians(roll_deg)), sin(radians(roll_deg))
    return np.asarray(np.array([(cosine, sine, 0), (-sine, cosine, 0), (0, 0, 1)]) @ unrolled)


def facing_in_room(yaw_deg: float, pitch_deg: float) -> Floats:
    """The (3,) room direction of a head. 0, 0 is level and square to the screen; yaw + is its own right."""
    return heading(yaw_deg + 180, pitch_deg)


def head_angles_in_room_deg(facing_room: Floats) -> tuple[float, float]:
    """Yaw and pitch of a (3,) room direction: the inverse of `facing_in_room`."""
    pan_deg, tilt_deg = bearing_deg(facing_room)
    return wrapped_deg(pan_deg - 180), tilt_deg


def facing_in_camera(yaw_deg: float, pitch_deg: float) -> Floats:
    """The (3,) direction of a head in camera axes. 0, 0 faces the lens; yaw + is towards the picture's left."""
    x, y, z = facing_in_room(yaw_deg, pitch_deg).tolist()
    return np.array([-y, -z, x])


def head_angles_in_camera_deg(facing_camera: Floats) -> tuple[float, float]:
    """Yaw and pitch of a (3,) direction in camera axes: the inverse of `facing_in_camera`."""
    right, down, forward = facing_camera
    return head_angles_in_room_deg(np.array([forward, -right, -down]))
