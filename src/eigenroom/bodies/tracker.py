"""The body tracker: one picture in, the people in it out."""

from collections.abc import Collection, Iterator

import cv2
import numpy as np

from eigenroom.arrays import Pixels
from eigenroom.bodies import ranging
from eigenroom.bodies.arrivals import Arrivals
from eigenroom.bodies.colours import colours_of
from eigenroom.bodies.doubts import is_lifeless, is_only_light, is_piece_of_another
from eigenroom.bodies.glance import Glance
from eigenroom.bodies.in_picture import InPicture, outline_under
from eigenroom.bodies.lifting import cut_out, guess_behind
from eigenroom.bodies.on_floor import OnFloor
from eigenroom.bodies.outline import Outline
from eigenroom.bodies.planes import Window, reduced, whole
from eigenroom.bodies.regions import Region, regions_of
from eigenroom.bodies.restless import Restless
from eigenroom.bodies.roster import Roster
from eigenroom.bodies.scene import Scene
from eigenroom.bodies.sharing import portions
from eigenroom.bodies.track import FACE_LEADS_S, Place, Portion, SeenFace, Track
from eigenroom.bodies.view import View
from eigenroom.records import Picture
from eigenroom.room.values import FloorArea

LESSON_S, CALM_LESSON_S = 0.45, 1.0  # between thorough looks, which also update the background and the colour classes
FIRST_LESSON_S, FIRST_S = 0.1, 2.5  # sooner at first, to clear the ghosts of those who were there
FIRST_CALM_S = 0.29
STUDY_S = 1.0  # between updates of colour classes that are well known
FOLLOWED_AT_ONCE, CHECK_PICTURES = 2, 4
DARK_S = 10.0  # people are held for this long while the picture is blank or missing
LONGEST_STEP_S = 1.0  # after a longer gap nobody's speed says where they are
CLOSE_VIEW_M = 1.4  # a face is close when the picture's height spans less than this at its distance


class Tracker:
    """Starts from the first picture. `visible` has the working size, and only pixels set in it are looked at."""

    def __init__(
        self, picture: Picture, visible: Pixels, view: View | None, floor: FloorArea | None, ids: Iterator[int]
    ) -> None:
        self._size_px = visible.shape[1], visible.shape[0]
        planes = reduced(picture, self._size_px)
        self.scene, self.view, self.picture = Scene(planes, visible), view, whole(visible)
        self._glance = Glance(picture.y, visible)
        self.roster = Roster(self.picture, floor, ids)
        self.people: Pixels = np.zeros_like(visible)
        self.unowned: list[Region] = []
        self.turns = 0  # the last step's work, where following one person counts as 1
        self._unchecked: list[Track] = []
        self._lesson_s: float | None = None  # the time that a lesson still to be learnt covers
        self._arrivals, self._restless = Arrivals(view), Restless(planes, view)
        self._age_s = self._unlooked_s = self._unlearnt_s = self._dark_s = 0.0

    @property
    def tracks(self) -> list[Track]:
        return self.roster.tracks

    def step(self, picture: Picture, elapsed_s: float) -> None:
        self.catch_up()
        if elapsed_s > DARK_S:
            self._wait_in_the_dark(elapsed_s)
        elapsed_s = min(elapsed_s, LONGEST_STEP_S)
        self._glance.at(picture.y)
        self.turns = 0
        self._unlooked_s += elapsed_s
        self._unlearnt_s += elapsed_s
        self._age_s += elapsed_s
        self._tell_who_is_still()
        self.roster.advance(elapsed_s)
        # At first there is more to learn: the noise, and who was there already.
        if self._unlearnt_s < min(CALM_LESSON_S, FIRST_CALM_S + self._age_s / 20) and self._is_calm():
            self.scene.rest()
        elif self.scene.look(reduced(picture, self._size_px), self.people, self._is_lesson_due()):
            self._take_in(self._unlooked_s)
            self._unlooked_s = self._dark_s = 0.0
        else:
            self._wait_in_the_dark(self._unlooked_s)
            self._unlooked_s = self._unlearnt_s = 0.0

    def catch_up(self) -> None:
        """Learn from the last picture, if that is due. Nobody's place in that picture depends on it."""
        if self._lesson_s is not None:
            self._learn(self._lesson_s)
            self._lesson_s = None

    def _tell_who_is_still(self) -> None:
        """A head that turns moves no body, and its face says where it is."""
        for track in self.tracks:
            if track.at_rest and track.face_age_s < FACE_LEADS_S and not track.close:
                self._glance.overlook(track.place.outline.head())
        for track in self.tracks:
            track.still = track.at_rest and self._glance.is_calm(track.window())

    def _is_lesson_due(self) -> bool:
        return self._unlearnt_s >= (FIRST_LESSON_S if self._age_s < FIRST_S else LESSON_S)

    def _is_calm(self) -> bool:
        at_rest = all(track.still for track in self.tracks) and not self._arrivals.any_on_the_move()
        return at_rest and not (self._dark_s or self._unchecked) and self._glance.is_calm(self.picture)

    def _take_in(self, elapsed_s: float) -> None:
        scene = self.scene
        if scene.bump:
            self._recover_from_bump()
        if scene.fresh:
            self._restless = Restless(scene.planes, self.view)
        lesson_due = self._is_lesson_due()
        regions = regions_of(scene.solid)
        checked = self._due_for_a_check(lesson_due)
        self._follow(portions(self.tracks, regions, scene, checked), checked)
        self.roster.retire()
        self.unowned = regions_of(cv2.subtract(scene.solid, self.people)) if regions and self.tracks else regions
        blocked = self.people | scene.hidden
        for candidate in self._arrivals.watch(self.unowned, self.tracks, elapsed_s, blocked, scene):
            if candidate.place and (track := self._admit(candidate.place, candidate.region)):
                self.turns += 1
                candidate.region.draw(self.people)
                track.walked_m = candidate.travel_px(self.picture) / candidate.place.px_per_m
        self.turns += sum(candidate.place is not None for candidate in self._arrivals.candidates)
        if lesson_due:
            self._lesson_s, self._unlearnt_s = self._unlearnt_s, 0.0
            self._glance.mark()

    def _due_for_a_check(self, lesson_due: bool) -> list[Track]:
        """Each lesson calls for a thorough look at everyone. Those who are still have theirs over a few pictures."""
        owed = [track for track in self.tracks if lesson_due or track in self._unchecked]
        still = sorted((track for track in owed if track.still), key=lambda track: -track.unfollowed_s)
        moving = sum(not track.still for track in self.tracks)
        if lesson_due and len(self.tracks) > FOLLOWED_AT_ONCE:
            # Nobody waits through two lessons: at a low frame rate there is no picture between them.
            self._unchecked = [track for track in still if track not in self._unchecked]
        else:
            self._unchecked = still[max(FOLLOWED_AT_ONCE - moving, len(self.tracks) // CHECK_PICTURES) :]
        return [track for track in owed if track not in self._unchecked]

    def is_close(self, face: SeenFace) -> bool:
        return self.picture.height < CLOSE_VIEW_M * face.px_per_m

    def owner_of(self, face: SeenFace) -> Track | None:
        """The track whose head this face is on, if any."""

        def off(track: Track) -> float:
            outline, (x, y) = track.place.outline, face.eyes
            size = max(outline.width, 0.5 * face.px_per_m)
            return max(abs(x - outline.x_at(y)) / 0.7, abs(y - outline.top - 0.3 * size)) / size

        track = min(self.tracks, key=off, default=None)
        return track if track is not None and off(track) < 1 else None

    def is_on_a_body(self, face: SeenFace) -> bool:
        """Whether it lies on someone who is seen whole, as a print on a shirt does."""
        spot = Window.around(*face.eyes, *face.eyes)
        return any(
            track.real and not track.close and track.place.outline.window().meet(spot).area for track in self.tracks
        )

    def stands_out(self, face: SeenFace) -> bool:
        """Whether a face differs from the empty room."""
        (x, y), half = face.eyes, 0.06 * face.px_per_m
        window = Window.around(x - half, y - half / 2, x + half, y + 1.5 * half).meet(self.picture)
        return bool(np.count_nonzero(self.scene.solid[window.slices]) > 0.2 * window.area)

    def start_from(self, face: SeenFace, alive: bool) -> Track | None:
        """Begin a track from a face alone. Until it is known to be `alive`, it takes no part of the picture."""
        place = self._place_under(face)
        body = place and self._body_in(place.outline)
        track = self._admit(place, body) if place and body else None
        if track:
            track.portion = Portion()
            track.see(face, self.is_close(face))
            if alive:
                self.bring_to_life(track)
        return track

    def bring_to_life(self, track: Track) -> None:
        """Its face has moved. If the body is part of the background, lift it out."""
        track.alive, outline, scene = True, track.place.outline, self.scene
        body = self._body_in(outline)
        if body and body.area_on(scene.solid) < 0.5 * body.area:
            window = outline.window(0.6 * outline.width, 0.1 * outline.height).meet(self.picture)
            chance = outline.shape(window) * (scene.visible[window.slices] > 0)
            if region := cut_out(scene.planes, window, chance):
                guess_behind(region, scene.planes, scene.background)
                track.portion = Portion(region, None, region.area)
                region.draw(self.people)

    def mask(self) -> Pixels:
        """Everyone who is reported, and moving things that may yet prove to be people."""
        mask = np.zeros_like(self.people)
        regions = [track.region for track in self.tracks if track.inside] + self._arrivals.promising()
        for region in filter(None, regions):
            region.draw(mask)
        return mask

    def _follow(self, shares: dict[Track, Portion], checked: Collection[Track]) -> None:
        """Move each track to its portion, unless that is the one that it has already."""
        self.people = np.zeros_like(self.people)
        for track, portion in shares.items():
            if portion is not track.portion and is_only_light(track, portion, self.scene, track in checked):
                shares[track] = Portion()
            elif portion.region:
                portion.region.draw(self.people)
        if not shares:
            return
        blocked = self.people | self.scene.solid | self.scene.hidden
        for track, portion in shares.items():
            if portion is track.portion:
                continue
            if portion.region:
                portion.region.erase(blocked)
            self.turns += 1
            elapsed_s = track.follow(portion, blocked)
            if track.at_rest:
                self._glance.overlook(track.window())
            track.doubled_s = track.doubled_s + elapsed_s if is_piece_of_another(track) else 0.0
            if portion.region:
                portion.region.draw(blocked)

    def _admit(self, place: Place, region: Region) -> Track | None:
        track = self.roster.admit(place, colours_of(region, place.outline, self.scene.planes, self.scene.palette))
        if track:
            track.portion = Portion(region, None, region.area)
            for other in self.tracks:
                # The newcomer may be that very person, walking out of the ghost that they leave in the background.
                other.real &= not other.window().meet(region.window.padded(region.window.width // 2, 0)).area
        return track

    def _body_in(self, outline: Outline) -> Region | None:
        window = outline.window().meet(self.picture)
        return Region.of(cv2.compare(outline.shape(window), np.array(0.5), cv2.CMP_GT), window) if window.area else None

    def _place_under(self, face: SeenFace) -> Place | None:
        if self.view is None:
            return InPicture(outline_under(face.eyes, face.px_per_m))
        distance, height_m = ranging.by_face(self.view, face.eyes, face.px_per_m, self.is_close(face))
        possible = (0 if self.is_close(face) else 0.8) < height_m < ranging.TALLEST_M
        return OnFloor(self.view, face.eyes, distance, height_m) if possible else None

    def _learn(self, elapsed_s: float) -> None:
        scene, looks = self.scene, {}
        occupied, certain = self.people.copy(), np.zeros_like(self.people)
        bodies = np.zeros_like(certain)
        for track in self.tracks:
            track.lifeless_s = track.lifeless_s + elapsed_s if is_lifeless(track, scene) else 0.0
            core = track.place.outline.window().meet(self.picture).slices
            if track.region:  # clothes that match the wall must not be learnt as wall
                cv2.fillConvexPoly(bodies, cv2.convexHull(track.region.contour()), (255,))
            if track.real and not track.close:
                certain[core] = bodies[core]
            if track.region and track.alone and (track.mixed_with or track.unstudied_s > min(STUDY_S, track.age_s / 4)):
                track.unstudied_s = 0.0
                looks[track] = colours_of(track.region, track.place.outline, scene.planes, scene.palette)
        self.roster.untangle(looks)
        for track, look in looks.items():
            if not track.mixed_with or track.colours.likeness(look) > 0.8:
                track.colours.learn(look)
        for region in self._arrivals.promising():
            region.draw(occupied)
        scene.learn(occupied, bodies, certain, elapsed_s)
        if (found := self._restless.watch(scene, self.people, elapsed_s)) and self._admit(*found):
            found[1].draw(self.people)

    def _wait_in_the_dark(self, elapsed_s: float) -> None:
        self._dark_s += elapsed_s
        self.unowned, self._arrivals.candidates = [], []
        for track in self.tracks:
            track.hold()
        if self._dark_s > DARK_S:
            self.roster.withdraw_ids()

    def _recover_from_bump(self) -> None:
        bump = self.scene.bump
        if bump is None or bump.now_from_before is None:
            return
        if self.view:
            self.view.turn(bump.before_px, bump.now_px)
        for track in self.tracks:
            if isinstance(track.place, InPicture):
                track.place.outline = track.place.outline.moved(*(bump.now_px - bump.before_px).mean(0).tolist())
