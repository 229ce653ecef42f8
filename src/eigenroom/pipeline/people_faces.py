"""Faces for the body tracker: they start the tracks that no silhouette would, and lead those close to the camera."""

from collections.abc import Callable, Sequence
from math import hypot, inf

import cv2

from eigenroom.arrays import Pixels
from eigenroom.bodies.report import Scale, input_px, working_px
from eigenroom.bodies.track import SeenFace, Track
from eigenroom.bodies.tracker import CLOSE_VIEW_M, Tracker
from eigenroom.bodies.view import View
from eigenroom.faces.reader import FACE_HEIGHT_M, FaceReader, face_box
from eigenroom.pipeline.people_portraits import Portrait
from eigenroom.pipeline.workload import TURNS_PER_STEP, SearchDelay
from eigenroom.records import Face, FaceHint, Frame, HeadSighting

LEAST_FACE_PX = 20
LEAST_FACE_SHARE = 1 / 36  # of the picture's height, in the search of a new background
DESK_FACE_SHARE = 0.13
LEAST_SCORE, SURE_SCORE = 0.8, 0.95
SEARCH_EVERY_S = 1.0
REREAD_S = 0.06
STILL_FACE_S = 0.3  # between takings of the same face, from someone who does not move
WATCH_EVERY_S, WATCH_POSTERS_EVERY_S = 0.2, 1.5
TRUSTED_S = 10.0  # a close face that has never moved counts as a visitor for this long
MOST_PORTRAITS = 40
TALLEST_EYES_M = 1.9


class FaceScout:
    def __init__(self, tracker: Tracker, reader: Callable[[], FaceReader]) -> None:
        self._tracker, self._reader = tracker, reader
        self._portraits: dict[Portrait, Track | None] = {}  # faces that have not moved yet, with their tracks
        self._searched_at_s = self._watched_at_s = self._read_at_s = -inf
        self._delay = SearchDelay()
        self._sighted_at_s: dict[int, float] = {}
        self._sightings: Sequence[HeadSighting] = ()
        self._scale: Scale = (1.0, 1.0)
        self._nearest_m = 0.0 if tracker.view is None else _nearest_face_m(tracker.view)

    def take(self, sightings: Sequence[HeadSighting], time_s: float) -> None:
        """Faces that were read elsewhere, in the frame that the tracker has just followed."""
        tracks = {track.id: track for track in self._tracker.tracks}
        self._sighted_at_s = {id: at_s for id, at_s in self._sighted_at_s.items() if id in tracks}
        repeats, self._sightings = self._sightings, sightings
        for sighting in sightings:
            if sighting.id is not None and (track := tracks.get(sighting.id)):
                if sighting in repeats and track.still and track.face_age_s < STILL_FACE_S and not track.close:
                    continue
                level = complex(*sighting.facing_room[:2]) if sighting.facing_room else 0j
                facing = level / abs(level) if abs(level) > 0.1 else None
                self._show(track, self._seen(sighting.eyes_px, sighting.face_height_px, facing))
                self._sighted_at_s[sighting.id] = time_s

    def look(self, frame: Frame) -> None:
        """After the tracker's step: search, watch and read as much as is due."""
        tracker, grey, time_s = self._tracker, frame.picture.y, frame.time_s
        self._scale = grey.shape[1] / tracker.picture.width, grey.shape[0] / tracker.picture.height
        if time_s - self._read_at_s >= REREAD_S:
            self._reread(grey, time_s)
        if time_s - self._searched_at_s >= SEARCH_EVERY_S:
            if tracker.scene.fresh:
                self._search(grey, time_s, LEAST_FACE_SHARE * len(grey))
            elif self._someone_may_be_close() and self._delay.is_over(time_s, TURNS_PER_STEP - tracker.turns):
                self._search(grey, time_s, FACE_HEIGHT_M / CLOSE_VIEW_M * len(grey))
        is_new = any(time_s - portrait.found_at_s < TRUSTED_S for portrait in self._portraits)
        if time_s - self._watched_at_s >= (WATCH_EVERY_S if is_new else WATCH_POSTERS_EVERY_S):
            self._watch(grey, time_s)

    def _seen(self, eyes_px: tuple[float, float], height_px: float, facing: complex | None = None) -> SeenFace:
        return SeenFace(working_px(eyes_px, self._scale), height_px / self._scale[1] / FACE_HEIGHT_M, facing)

    def _someone_may_be_close(self) -> bool:
        """Whether something large moves that no face accounts for."""
        tracker = self._tracker
        large_px = 0.01 * tracker.picture.area
        shoulders_px = 0.3 * tracker.picture.height / CLOSE_VIEW_M
        faceless = [track for track in tracker.tracks if track.face_age_s > SEARCH_EVERY_S and track.seen]
        return sum(region.area for region in tracker.unowned) > large_px or any(
            track.place.outline.width > shoulders_px and not (track.marks and track.marks.bottom_clear)
            for track in faceless
        )

    def _search(self, grey: Pixels, time_s: float, least_px: float) -> None:
        tracker, least_px = self._tracker, max(least_px, LEAST_FACE_PX)
        if tracker.view and least_px * self._nearest_m > tracker.view.focal_px * self._scale[0] * FACE_HEIGHT_M:
            return  # no face can come near enough to this camera
        self._searched_at_s = time_s
        if tracker.scene.bump:
            self._portraits = {}
        for found in self._reader().find(grey, least_px):
            face = self._seen(found.eyes_px, found.box[3])
            if found.score < LEAST_SCORE or not self._in_sight(face):
                continue
            if any(portrait.holds(found.eyes_px) for portrait in self._portraits):
                continue
            if not (tracker.scene.fresh or tracker.stands_out(face)):
                continue
            if owner := tracker.owner_of(face):
                owner.see(face, tracker.is_close(face))
            elif len(self._portraits) < MOST_PORTRAITS and not tracker.is_on_a_body(face):
                # A false face must not make a visitor, so only the plainest is believed before it has moved.
                plain = found.score > SURE_SCORE and found.box[3] > DESK_FACE_SHARE * len(grey)
                at_a_desk = plain and tracker.scene.fresh and not self._nearest_m
                portrait = Portrait(grey, found, time_s)
                believed = at_a_desk and self._is_still_a_face(portrait, grey)
                self._portraits[portrait] = tracker.start_from(face, alive=False) if believed else None

    def _in_sight(self, face: SeenFace) -> bool:
        (x, y), visible = map(round, face.eyes), self._tracker.scene.visible
        reach = round(0.05 * face.px_per_m) + 1
        around = visible[max(0, y - reach) : max(0, y + reach), max(0, x - reach) : max(0, x + reach)]
        return around.size > 0 and cv2.countNonZero(around) == around.size

    def _watch(self, grey: Pixels, time_s: float) -> None:
        """A face that moves is a person. One that never does is a poster."""
        tracker, self._watched_at_s = self._tracker, time_s
        for portrait, track in list(self._portraits.items()):
            if portrait.has_moved(grey) and self._is_still_a_face(portrait, grey):
                del self._portraits[portrait]
                face = self._seen(portrait.face.eyes_px, portrait.face.box[3])
                if track := track if track in tracker.tracks else tracker.owner_of(face):
                    tracker.bring_to_life(track)
                elif not tracker.is_on_a_body(face):
                    tracker.start_from(face, alive=True)
            elif portrait.is_gone(time_s):
                del self._portraits[portrait]
            elif track and time_s - portrait.found_at_s > TRUSTED_S:
                tracker.roster.forget(track)
                self._portraits[portrait] = None

    def _is_still_a_face(self, portrait: Portrait, grey: Pixels) -> bool:
        [found] = self._reader().read([FaceHint(grey, portrait.face.box)])
        return found is not None and found.score > LEAST_SCORE and portrait.holds(found.eyes_px)

    def _reread(self, grey: Pixels, time_s: float) -> None:
        """Follow the faces of close people, unless they are being read elsewhere."""
        due = [
            (track, track.face)
            for track in self._tracker.tracks
            if track.close and track.face and time_s - self._sighted_at_s.get(track.id or 0, -inf) > 0.25
            if track.face_age_s < 2 * SEARCH_EVERY_S
        ]
        if not due:
            return
        self._read_at_s = time_s
        boxes = [face_box(input_px(f.eyes, self._scale), f.px_per_m * self._scale[1] * FACE_HEIGHT_M) for _, f in due]
        found: list[Face | None] = self._reader().read([FaceHint(grey, box) for box in boxes])
        for (track, _), one in zip(due, found, strict=True):
            if one is not None and one.score > LEAST_SCORE:
                self._show(track, self._seen(one.eyes_px, one.box[3]))

    def _show(self, track: Track, face: SeenFace) -> None:
        """When someone has gone, a pattern in the room behind them must not pass for their face."""
        if not track.alive or self._tracker.stands_out(face):
            track.see(face, self._tracker.is_close(face))


def _nearest_face_m(view: View) -> float:
    """How near to the camera a face in its picture can be."""
    width, height = view.size_px
    slope = min(view.sight(x, height - 1).slope for x in (0, width / 2, width - 1))
    drop_m = view.height_m - TALLEST_EYES_M
    return drop_m * hypot(1, slope) / -slope if drop_m > 0 and slope < 0 else 0.0
