"""Signs that a track is no longer on a person."""

from eigenroom.bodies.arrivals import CLEAR_PRESENCE
from eigenroom.bodies.foreground import shows_through
from eigenroom.bodies.on_floor import OnFloor
from eigenroom.bodies.scene import Scene
from eigenroom.bodies.track import Portion, Track

LEAST_PRESENCE = 0.08
TALLEST_FURNITURE_M = 1.15
SAME_SPOT_M = 0.3
FLAT_TOP = 0.9  # of the width
LIFELESS_S, TALL_LIFELESS_S = 8.0, 60.0  # what is tall may be someone whose head matches the wall


def is_only_light(track: Track, portion: Portion, scene: Scene, thorough: bool) -> bool:
    """Whether a portion is the shadow or the ghost that its person left. Looking costs, so it needs a reason."""
    region = portion.region
    if region is None or portion.company or track.led_by_face:
        return False
    if track.seen and region.area > 0.5 * track.recent_area and (track.real or not thorough):
        return False
    presence = scene.presence(region)
    track.real |= presence > CLEAR_PRESENCE and track.alive
    return presence < LEAST_PRESENCE or (not track.real and shows_through(region, scene.planes, scene.background))


def is_lifeless(track: Track, scene: Scene) -> bool:
    """Whether it is quite still, and either never was seen to move or is headless, as a chair or a lectern is."""
    region, marks = track.region, track.marks
    if region is None or marks is None:
        return False
    boxy = marks.head_width > FLAT_TOP * marks.width and not track.portion.company
    if track.alive and (marks.headed or not marks.top_clear or not (boxy or _is_low(track))):
        return False
    return region.area_on(scene.background.stirred) < 0.003 * region.area


def has_proved_lifeless(track: Track) -> bool:
    return track.lifeless_s > LIFELESS_S and (not track.alive or _is_low(track) or track.lifeless_s > TALL_LIFELESS_S)


def _is_low(track: Track) -> bool:
    if isinstance(track.place, OnFloor):
        return track.place.height_m < TALLEST_FURNITURE_M
    region, marks = track.region, track.marks
    return bool(region and marks and marks.bottom_clear and region.window.height < 1.8 * marks.width)


def is_piece_of_another(track: Track) -> bool:
    return not track.led_by_face and any(_doubles(track, other) for other in track.portion.company)


def _doubles(track: Track, other: Track) -> bool:
    """Two cannot stand on one spot. Without a camera, what begins under another's head has none of its own."""
    if isinstance(track.place, OnFloor) and isinstance(other.place, OnFloor):
        # Two that fit one body equally well leave each other no pixels of their own.
        tied = not track.seen and track.place.nearness < other.place.nearness
        weaker = track.portion.own_area < 0.6 * other.portion.own_area if other.seen else tied
        return weaker and abs(track.place.floor_m - other.place.floor_m) < SAME_SPOT_M
    mine, theirs = track.place.outline, other.place.outline
    stacked = abs(mine.x - theirs.x) < 0.45 * max(mine.width, theirs.width)
    return stacked and other.seen and other.age_s > track.age_s and track.age_s < 3 + track.doubled_s
