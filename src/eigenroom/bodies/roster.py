"""Who is here: giving ids, letting people go, and knowing them again."""

from collections.abc import Iterator
from math import hypot

from eigenroom.arrays import Floats
from eigenroom.bodies.colours import Colours
from eigenroom.bodies.doubts import has_proved_lifeless
from eigenroom.bodies.on_floor import WALKING_M_PER_S, OnFloor
from eigenroom.bodies.planes import Window
from eigenroom.bodies.track import Place, Track
from eigenroom.room.values import FloorArea

MOST_PEOPLE = 40
HIDDEN_S = 1.2  # someone out of sight is still reported for this long
COVERED_WALKING_S, COVERED_STANDING_S = 3.0, 15.0  # and behind another person, for this long
REMEMBERED_S = 5.0  # after that they get their id back for this long
REMEMBERED_OUTSIDE_S = 1.6  # but someone who comes in at the edge soon after is more likely the next visitor
DOUBLED_S = 0.8
FLOOR_MARGIN_M = 0.15  # so that someone who stands on the floor area's border does not flicker


class Roster:
    def __init__(self, picture: Window, floor: FloorArea | None, ids: Iterator[int]) -> None:
        self.tracks: list[Track] = []
        self._lost: dict[Track, float] = {}  # with the seconds for which each is still remembered
        self._picture, self._floor, self._ids = picture, floor, ids

    def reported(self) -> list[Track]:
        """Those in the floor area, oldest first."""
        for track in self.tracks:
            place, track.inside = track.place, track.inside or self._floor is None
            if self._floor is not None:
                at = (place.floor_m.real, place.floor_m.imag) if isinstance(place, OnFloor) else None
                track.inside = at is None or self._floor.holds(at, FLOOR_MARGIN_M * track.inside)
            if track.inside and track.seen and track.id is None:
                track.id = next(self._ids)
        return sorted((track for track in self.tracks if track.inside and track.id), key=lambda track: track.id or 0)

    def withdraw_ids(self) -> None:
        """Anyone may have come and gone. The tracks are kept, so that whoever is in those places is found at once."""
        self._lost = {}
        for track in self.tracks:
            track.id = None

    def advance(self, elapsed_s: float) -> None:
        self._lost = {track: left_s - elapsed_s for track, left_s in self._lost.items() if left_s > elapsed_s}
        for track in [*self.tracks, *self._lost]:
            track.advance(elapsed_s)

    def admit(self, place: Place, colours: Floats) -> Track | None:
        """A track for someone who has just come into sight, with their old id if they have been missing."""
        missing = [*self._lost, *(track for track in self.tracks if not track.seen)]
        before = min(missing, key=lambda track: _strangeness(track, place, colours), default=None)
        if before is not None and _strangeness(before, place, colours) < 1.5:
            self.forget(before)
            track = Track(place, before.colours, before.id, before.inside, alive=before.alive, age_s=before.age_s)
            place.inherit(before.place)
        elif len(self.tracks) < MOST_PEOPLE:
            track = Track(place, Colours(colours))
        else:
            return None
        self.tracks.append(track)
        return track

    def forget(self, track: Track) -> None:
        self._lost.pop(track, None)
        self.tracks = [other for other in self.tracks if other is not track]
        for other in [*self.tracks, *self._lost]:
            other.mixed_with.discard(track)

    def retire(self) -> None:
        for track in self.tracks:
            doubled = track.doubled_s > DOUBLED_S
            if has_proved_lifeless(track) or (doubled and not track.place.to_scale):
                self.forget(track)
            elif doubled or (not track.seen and self._given_up(track)):
                self.forget(track)
                self._lost[track] = REMEMBERED_OUTSIDE_S if self._leaving(track) else REMEMBERED_S

    def untangle(self, looks: dict[Track, Floats]) -> None:
        """Swap back the identities of two who have parted, if their colours show that they changed places."""
        for one, look in looks.items():
            for other in one.mixed_with & looks.keys():
                kept = one.colours.likeness(look) + other.colours.likeness(looks[other])
                swapped = one.colours.likeness(looks[other]) + other.colours.likeness(look)
                if swapped > kept + 0.12:
                    one.id, other.id, one.colours, other.colours = other.id, one.id, other.colours, one.colours
                other.mixed_with.discard(one)
            one.mixed_with -= looks.keys()

    def _given_up(self, track: Track) -> bool:
        walking = track.place.speed_m_per_s > WALKING_M_PER_S
        if track.covered_s > (COVERED_WALKING_S if walking else COVERED_STANDING_S):
            return True
        return track.unseen_s - track.covered_s > (1e-6 if self._leaving(track) else HIDDEN_S)

    def _leaving(self, track: Track) -> bool:
        if track.at_side:
            return True
        if track.place.to_scale:
            return track.place.outline.share_in(self._picture) < 0.75
        window = track.place.outline.window()
        window = window.padded(window.width // 4 + 2, 2)
        dwindled = track.last_area < 0.6 * track.recent_area or track.place.speed_m_per_s > WALKING_M_PER_S
        return dwindled and window.meet(self._picture) != window


def _strangeness(track: Track, place: Place, colours: Floats) -> float:
    """How unlike a missing person a newcomer is, in place and colours."""
    before, now = track.place.outline, place.outline
    apart_m = hypot(before.x - now.x, before.top - now.top) / max(place.px_per_m, track.place.px_per_m)
    if isinstance(place, OnFloor) and isinstance(track.place, OnFloor):
        apart_m = max(apart_m, 0.6 * abs(place.floor_m - track.place.floor_m))
    # Whoever is behind someone else has not gone far.
    return apart_m / (1.0 + min(track.unseen_s - track.covered_s, 3.0)) + 2.5 * (1 - track.colours.likeness(colours))
