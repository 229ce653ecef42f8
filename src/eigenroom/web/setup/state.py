"""All that the page shows of a session. No password is in it."""

import shlex
import subprocess
import sys
from functools import lru_cache
from typing import Any

import numpy as np

from eigenroom.calibration.grid import grid_crossings_m, grid_lines
from eigenroom.calibration.wide_fit import raised
from eigenroom.errors import InputError
from eigenroom.geometry import Camera
from eigenroom.records.published import plain
from eigenroom.room.profile import built_in_profiles
from eigenroom.runner.cameras import CameraFor
from eigenroom.runner.setup.addresses import shown
from eigenroom.runner.setup.data_sheet import data_sheet_of
from eigenroom.runner.setup.reports import camera_report
from eigenroom.runner.setup.session import Session

MOST_LABELS = 12
NUMBERS = ("position_m", "pan_deg", "tilt_deg")


def settings_of(session: Session) -> dict[str, Any]:
    """The part that changes only with an action."""
    draft, room, settings = session.draft, session.room, session.draft.settings
    wide, active, screen = settings.get("wide", {}), settings.get("active", {}), room.screen
    profile = active.get("profile", "")
    onvif = room.active if room.active and room.active.control.scheme == "onvif" else None
    described = onvif.profile if onvif and isinstance(profile, dict) else None
    return {
        "file": str(draft.path.absolute()),
        "command": run_command(session),
        "saved": draft.path.exists() and not draft.unsaved,
        "cameras": {
            "wide": shown(wide.get("source")),
            "control": shown(active.get("control")),
            "active": shown(active.get("source")),
            "profile": profile.strip().lower() if isinstance(profile, str) else "",
            "data_sheet": described and data_sheet_of(described),
        },
        "own_profile": isinstance(profile, dict),
        "profiles": list(built_in_profiles()),
        "screen": screen and screen.model_dump(),
        "lens_hfov_deg": session.lens and round(session.lens.hfov_deg, 1),
        "lens_changed": session.lens_changed,
        "active": room.active and room.active.model_dump(include=set(NUMBERS)),
        "active_placed": any(key in active for key in NUMBERS),
        "model": room.pose.model and room.pose.model.name,
    }


def live_of(session: Session) -> dict[str, Any]:
    """The part that follows the cameras."""
    if (watch := session.watch) is None:
        return {"health": [], "size_px": None, "wide": None, "routine": None, "trouble": ""}
    wide, trouble = None, watch.trouble
    if session.camera_for and watch.size_px:
        try:
            wide = _wide(session.camera_for, watch.size_px)
        except InputError as error:
            trouble = trouble or str(error)
    health = plain(watch.health())
    return {"health": health, "size_px": watch.size_px, "wide": wide, "routine": watch.progress, "trouble": trouble}


def run_command(session: Session) -> str:
    words = ["eigenroom", "run", str(session.draft.path)]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


@lru_cache(maxsize=1)
def _wide(camera_for: CameraFor, size_px: tuple[int, int]) -> dict[str, Any]:
    camera = camera_for(*size_px)
    lines = [line.pixels[np.r_[0 : len(line.pixels) : 2, -1]].round(1).tolist() for line in grid_lines(camera)]
    return camera_report(camera) | {"grid_px": lines, "labels": _labels(camera)}


def _labels(camera: Camera) -> list[dict[str, Any]]:
    floor_m = grid_crossings_m(camera)[:MOST_LABELS]
    pixels = camera.project(raised(floor_m)).round().tolist()
    return [{"floor_m": place_m, "px": pixel} for place_m, pixel in zip(floor_m.tolist(), pixels, strict=True)]
