"""A model taught at places, or taught to name zones, holds only while the cameras and the screen stay put."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from eigenroom.faces.pose.model import Layout

if TYPE_CHECKING:
    from eigenroom.room import Room

TOLERANCE_M = 0.1


def layout_of(room: "Room") -> Layout:
    """Where the cameras that see faces stand, and where the screen and its zones are.

    Close-ups are always level and centred on the head, so a camera's aim and lens do not matter.
    """
    layout: dict[str, tuple[float, ...]] = {}
    if room.wide:
        layout["the wide camera"] = room.wide.position_m or ()
    if room.active and room.active.source:
        layout["the active camera"] = room.active.position_m or ()
    if room.screen:
        layout["the screen"] = (*room.screen.y_m, *room.screen.z_m)
        layout |= {f'zone "{zone.name}"': (*zone.y_m, *zone.z_m) for zone in room.screen.rectangles}
    return layout


def difference(taught: Layout, present: Layout) -> str | None:
    """The first way in which a room differs from the one that a model was taught in."""
    for part, then_m in taught.items():
        if part not in present:
            return f"{part} is gone"
        if len(then_m) != len(present[part]) or not np.allclose(then_m, present[part], rtol=0, atol=TOLERANCE_M):
            return f"{part} was at {_rounded(then_m)} m and is now at {_rounded(present[part])} m"
    if taught and "the active camera" in present and "the active camera" not in taught:
        return "it had no pictures from an active camera"
    return None


def warn_of_idle_names(names: Sequence[str], layout: Layout) -> None:
    """A pose called "Left" or "center" reads well and changes nothing in a room."""
    if "the screen" not in layout:
        return
    from eigenroom.room import AWAY

    zones = [*(part[len('zone "') : -1] for part in layout if part.startswith('zone "')), AWAY]
    if idle := [name for name in names if name not in zones]:
        logging.getLogger(__name__).warning(
            "These taught poses decide no zone: %s. To do so, a pose must be named one of: %s.",
            *(", ".join(idle), ", ".join(zones)),
        )


def _rounded(lengths_m: tuple[float, ...]) -> list[float]:
    return [round(length_m, 2) for length_m in lengths_m]
