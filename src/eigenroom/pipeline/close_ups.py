"""The virtual pan-tilt camera: a level, narrow view cut from the wide picture."""

from math import atan, degrees, dist, hypot

import cv2
import numpy as np
from numpy.typing import ArrayLike

from eigenroom.arrays import Pixels
from eigenroom.geometry import Camera, Lens, bearing_deg

MID_GREY = 128


def view_of(wide: Camera, target_m: ArrayLike, width_m: float, size_px: int | tuple[int, int]) -> Camera:
    """The view from the wide camera's place that centres `target_m` and is `width_m` wide there."""
    sight_m = np.asarray(target_m, float) - wide.position_m
    hfov_deg = 2 * degrees(atan(width_m / 2 / max(hypot(*sight_m.tolist()), width_m / 2)))
    size = (size_px, size_px) if isinstance(size_px, int) else size_px
    return Camera.aimed(Lens.from_hfov(hfov_deg, *size), wide.position_m, *bearing_deg(sight_m))


def cut(plane: Pixels, wide: Camera, view: Camera) -> Pixels:
    """What `view` sees of one plane of the wide picture, which may be a half-size colour plane."""
    width, height = view.lens.width_px, view.lens.height_px
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
    # Over so narrow a view, even a distorting lens is a homography.
    seen = wide.project(wide.position_m + view.rays(corners))
    seen = (seen + 0.5) * (plane.shape[1] / wide.lens.width_px) - 0.5
    # Warping only samples, so a large head is drawn large and then averaged down.
    times = int(min(max(dist(*seen[:2].tolist()) / width + 0.5, 1), 4))
    plane_from_view = cv2.getPerspectiveTransform((corners + 0.5) * times - 0.5, seen.astype(np.float32))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    large = cv2.warpPerspective(
        plane, plane_from_view, (width * times, height * times), flags=flags, borderValue=(MID_GREY,)
    )
    return large if times == 1 else cv2.resize(large, (width, height), interpolation=cv2.INTER_AREA)
