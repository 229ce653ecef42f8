"""Heat maps as small pictures, with their axes in metres."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor

import cv2
import numpy as np

from eigenroom.arrays import Floats
from eigenroom.experiments.report.charts import Ticks, round_step
from eigenroom.experiments.report.summary import RoomSummary
from eigenroom.experiments.report.visits import FLOOR_CELL_M, NO_ZONE, SCREEN_CELL_M, Part

MOST_CELLS = 120  # along a side
STRAY_SHARE = 0.002  # of the time may fall outside each edge, so that one wild point does not shrink the map
FLATTEST = 0.6  # the least ratio of a map's sides, where we choose them
COLOURS = ("#fbf8f1", "#fde4a6", "#f9a857", "#e55c4a", "#a8256a", "#3f1160")


@dataclass(frozen=True, slots=True)
class View:
    """The metres at a map's edges. `top_m` may be above or below `bottom_m`."""

    left_m: float
    right_m: float
    top_m: float
    bottom_m: float

    @property
    def aspect(self) -> float:
        return (self.right_m - self.left_m) / abs(self.top_m - self.bottom_m)

    def place(self, across_m: float, down_m: float) -> tuple[float, float]:
        """From the top left, 0 to 1."""
        width_m, height_m = self.right_m - self.left_m, self.bottom_m - self.top_m
        return (across_m - self.left_m) / width_m, (down_m - self.top_m) / height_m


@dataclass(frozen=True, slots=True)
class HeatMap:
    picture: str  # a data URL
    view: View
    across: Ticks
    up: Ticks
    labels: list[tuple[float, float, str]]
    outlines: list[tuple[float, float, float, float]]  # left, top, right, bottom


class HeatMaps:
    """All of a room's maps share its views, so that markers can be compared."""

    def __init__(self, room: RoomSummary) -> None:
        self._room, screen = room, room.screen
        self._floor_view = _view(_floor_cells(room.whole.parts), margin_m=0.5, downward=True)
        self._screen_view = _view(_screen_cells(room.whole.parts), margin_m=0.2, downward=False)
        if screen:
            self._screen_view = View(*screen.y_m, *reversed(screen.z_m))

    def floor(self, parts: Sequence[Part]) -> HeatMap | None:
        """From above, with the screen's wall at the top."""
        view, screen = self._floor_view, self._room.screen
        if view is None:
            return None
        bar = [(*view.place(screen.y_m[0], 0), *view.place(screen.y_m[1], 0.03))] if screen else []
        return _heat_map(_floor_cells(parts), FLOOR_CELL_M, view, [], bar)

    def screen(self, parts: Sequence[Part]) -> HeatMap | None:
        """As a visitor sees it."""
        view, screen = self._screen_view, self._room.screen
        if view is None:
            return None
        zones, height_m = screen.rectangles if screen else (), view.top_m - view.bottom_m
        places_m = {  # clear of the hottest spot
            zone: (y_m, min(z_m + 0.16 * height_m, view.top_m - 0.06 * height_m))
            for zone, (y_m, z_m) in self._room.zone_centres_m.items()
            if zone != NO_ZONE
        }
        places_m |= {zone.name: (sum(zone.y_m) / 2, zone.z_m[1] - 0.06 * height_m) for zone in zones}
        labels = [(*view.place(*place_m), zone) for zone, place_m in places_m.items()]
        outlines = [(*view.place(z.y_m[0], z.z_m[1]), *view.place(z.y_m[1], z.z_m[0])) for z in zones]
        return _heat_map(_screen_cells(parts), SCREEN_CELL_M, view, labels, outlines)


def _floor_cells(parts: Sequence[Part]) -> Floats:
    """(n, 3): metres across, metres down, seconds."""
    cells = np.array([(y, x, time_s) for part in parts for x, y, time_s in part.floor_cells()]).reshape(-1, 3)
    return _in_metres(cells, FLOOR_CELL_M)


def _screen_cells(parts: Sequence[Part]) -> Floats:
    """(n, 3): metres across, metres up, seconds."""
    cells = np.array([(y, z, time_s) for part in parts for _, y, z, time_s in part.screen_cells()]).reshape(-1, 3)
    return _in_metres(cells, SCREEN_CELL_M)


def _in_metres(cells: Floats, cell_m: float) -> Floats:
    return np.column_stack([(cells[:, :2] + 0.5) * cell_m, cells[:, 2]])


def _view(cells: Floats, margin_m: float, downward: bool) -> View | None:
    if not cells[:, 2].sum():
        return None
    shares = STRAY_SHARE, 1 - STRAY_SHARE
    low, high = np.quantile(cells[:, :2], shares, axis=0, weights=cells[:, 2], method="inverted_cdf")
    low, high = low - margin_m, high + margin_m
    if downward and 0 < low[1] < 2 * (high[1] - low[1]) + 2:  # show the screen's wall, unless it is far off
        low[1] = 0
    padding = np.maximum(FLATTEST * (high - low).max() - (high - low), 0)
    before = padding * (0.5, 0.0 if downward else 0.5)
    (left_m, near_m), (right_m, far_m) = np.round([low - before, high + padding - before], 1).tolist()
    return View(left_m, right_m, near_m, far_m) if downward else View(left_m, right_m, far_m, near_m)


def _heat_map(
    cells: Floats,
    cell_m: float,
    view: View,
    labels: list[tuple[float, float, str]],
    outlines: list[tuple[float, float, float, float]],
) -> HeatMap:
    labels = [label for label in labels if 0 <= label[0] <= 1 and 0 <= label[1] <= 1]
    across, up = _ticks(view.left_m, view.right_m), _ticks(view.bottom_m, view.top_m)
    return HeatMap(_picture(cells, cell_m, view), view, across, up, labels, outlines)


def _picture(cells: Floats, cell_m: float, view: View) -> str:
    spans_m = np.array([abs(view.top_m - view.bottom_m), view.right_m - view.left_m])
    pixel_m = cell_m * ceil(spans_m.max() / cell_m / MOST_CELLS)
    shape = np.maximum(np.round(spans_m / pixel_m), 1).astype(int).tolist()
    down = (cells[:, 1] - view.top_m) / (view.bottom_m - view.top_m)
    across = (cells[:, 0] - view.left_m) / (view.right_m - view.left_m)
    time_s = np.histogram2d(down.clip(-1, 2), across, shape, [(0, 1), (0, 1)], weights=cells[:, 2])[0]
    smooth = cv2.GaussianBlur(cv2.resize(time_s, None, fx=3, fy=3), (0, 0), 2.5)
    level = np.sqrt(smooth / max(smooth.max(), 1e-9))  # the root keeps paths visible beside places to stand
    stops = np.array([list(bytes.fromhex(colour[1:]))[::-1] for colour in COLOURS])
    steps = np.round(level * 63) / 63  # few colours, small file
    picture = np.dstack([np.interp(steps, np.linspace(0, 1, len(stops)), channel) for channel in stops.T])
    encoded = cv2.imencode(".png", picture.astype(np.uint8), [cv2.IMWRITE_PNG_COMPRESSION, 6])[1]
    return f"data:image/png;base64,{b64encode(encoded.tobytes()).decode()}"


def _ticks(start_m: float, end_m: float) -> Ticks:
    step_m, (low_m, high_m) = round_step(abs(end_m - start_m), 7), sorted((start_m, end_m))
    ticks_m = [index * step_m for index in range(ceil(low_m / step_m), floor(high_m / step_m) + 1)]
    return [((tick_m - start_m) / (end_m - start_m), f"{tick_m:g}") for tick_m in ticks_m]
