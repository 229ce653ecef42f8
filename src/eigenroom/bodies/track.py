"""All that is known about one person."""

from dataclasses import dataclass, field, replace
from math import hypot, inf

import numpy as np

from eigenroom.arrays import Pixels
from eigenroom.bodies.colours import Colours
from eigenroom.bodies.crowd import Expectation
from eigenroom.bodies.filters import blend
from eigenroom.bodies.head import Head
from eigenroom.bodies.in_picture import InPicture
from eigenroom.bodies.landmarks import Landmarks, Spot, landmarks_of
from eigenroom.bodies.limbs import limbs_of
from eigenroom.bodies.on_floor import OnFloor
from eigenroom.bodies.outline import Outline
from eigenroom.bodies.planes import Window, whole
from eigenroom.bodies.ranging import EYES_BELOW_CROWN_M, HEAD_WIDTH_M, TALLEST_M
from eigenroom.bodies.regions import Region
from eigenroom.records import Pair

Place = OnFloor | InPicture

LEAST_SHOWING = 0.12  # of the usual silhouette
LEAST_COVER = 0.2  # of the outline's rectangle
RESTING_M_PER_S = 0.12
FACE_LEADS_S, FACE_FRESH_S = 0.7, 0.35
ASTRAY_M = 0.25  # a face further than this from where the crown puts it is false, or under a very tall hat
SIZE_SLACK = {True: 1.7, False: 2.5}  # how far a face may be from the expected size, by whether the body was measured


@dataclass(frozen=True, slots=True)
class SeenFace:
    """In working pixels."""

    eyes: Spot
    px_per_m: float  # at the face, judged by its size
    facing: complex | None = None  # the level direction in the room


@dataclass(frozen=True, slots=True)
class Portion:
    """What one frame's foreground holds for a track."""

    region: Region | None = None
    fitted: Outline | None = None  # set where the region's own shape cannot be relied on
    own_area: int = 0
    company: tuple["Track", ...] = ()


@dataclass(slots=True, eq=False)
class Track:
    place: Place
    colours: Colours
    id: int | None = None  # given on first setting foot in the floor area
    inside: bool = False
    head: Head | None = field(init=False)
    portion: Portion = field(default_factory=Portion)
    marks: Landmarks | None = None
    hands: Pair = field(default_factory=Pair)
    feet: Pair = field(default_factory=Pair)
    usual_fill: float = 1.0  # the silhouette's area, as a share of a typical one in this outline
    last_area: int = 0
    recent_area: float = 0.0  # the most pixels that it has had of late
    seen: bool = True
    still: bool = False  # it is at rest, and nothing about it has moved since the last thorough look
    at_side: bool = False  # the picture's side cut it off when it was last seen
    alive: bool = False  # it has walked, or its face has moved
    real: bool = False  # it has also shown an outline all round, so no ghost clings to it
    age_s: float = 0.0
    unfollowed_s: float = 0.0
    unstudied_s: float = 0.0  # since its colours were learnt
    walked_m: float = 0.0
    unseen_s: float = 0.0
    covered_s: float = 0.0  # the part of `unseen_s` spent behind someone
    lifeless_s: float = 0.0  # for how long it has had neither a person's shape nor any movement
    doubled_s: float = 0.0  # for how long it has seemed a piece of someone else
    face: SeenFace | None = None
    face_age_s: float = inf
    close: bool = False  # so near the camera that the face says more than the silhouette
    mixed_with: set["Track"] = field(default_factory=set)  # shared foreground with, and not yet told apart from

    def __post_init__(self) -> None:
        self.head = Head(self.place) if isinstance(self.place, OnFloor) else None

    @property
    def region(self) -> Region | None:
        return self.portion.region

    @property
    def alone(self) -> bool:
        """Whether its region is this person, all of them and nothing else."""
        return self.seen and self.region is not None and self.portion.fitted is None

    @property
    def at_rest(self) -> bool:
        return self.place.speed_m_per_s < RESTING_M_PER_S and self.age_s > 0.5

    @property
    def led_by_face(self) -> bool:
        return self.close and self.face_age_s < FACE_LEADS_S

    @property
    def mere_face(self) -> bool:
        """Whether nothing but a face that has never moved speaks for it."""
        return self.close and not self.alive and self.region is None

    @property
    def shows_feet(self) -> bool:
        return self.marks is not None and self.marks.bottom_clear and not self.marks.cut_off

    def is_unsized(self, region: Region, picture: Window) -> bool:
        """Whether the outline's size is only a guess, since the feet have never been in the picture."""
        if not isinstance(self.place, OnFloor):
            return True
        return not self.place.height_is_known and region.window.bottom == picture.bottom

    def window(self) -> Window:
        """Where it is, with any limb that it holds out."""
        window = self.place.outline.window()
        return window.join(self.region.window) if self.region else window

    def expectation(self, fixed: bool) -> Expectation:
        return Expectation(self.place.outline, self.place.doubt_px, self.colours, fixed)

    def advance(self, elapsed_s: float) -> None:
        hemmed_in = self.at_rest and bool(self.portion.company)
        if self.still or (hemmed_in and not self.seen):
            self.place.rest(elapsed_s)
        else:
            self.place.advance(elapsed_s, self.seen, hemmed_in)
        self.age_s += elapsed_s
        self.face_age_s += elapsed_s
        self.unseen_s += elapsed_s
        self.unfollowed_s += elapsed_s
        self.unstudied_s += elapsed_s
        if self.head:
            self.head.face_age_s += elapsed_s
        if self.seen and self.place.speed_m_per_s > 0.1:
            self.walked_m += self.place.speed_m_per_s * elapsed_s
        self.alive |= self.walked_m > 0.25

    def hold(self) -> None:
        """Nothing can be seen, so this time does not count against it."""
        self.seen, self.portion, self.hands, self.feet = False, Portion(), Pair(), Pair()
        self.unseen_s = self.covered_s = self.unfollowed_s = 0.0
        self.place.halt()

    def follow(self, portion: Portion, blocked: Pixels) -> float:
        """`blocked` is set on other people and where the picture is not looked at. Returns the time since last."""
        elapsed_s, self.unfollowed_s = self.unfollowed_s, 0.0
        place, region, outline = self.place, portion.region, portion.fitted or self.place.outline
        showing = portion.own_area / (outline.area * self.usual_fill)
        self.portion, self.marks, self.hands, self.feet = portion, None, Pair(), Pair()
        self.seen = self.led_by_face or (region is not None and showing > LEAST_SHOWING)
        self.mixed_with.update(portion.company)
        if self.seen:
            self.unseen_s = self.covered_s = 0.0
        elif portion.company and self._is_covered(blocked):
            self.covered_s += elapsed_s
            place.correct(None, portion.fitted, 0.25, elapsed_s)
        if region is not None and self.seen and not self.led_by_face:
            self.marks = landmarks_of(region, outline, blocked, not self.is_unsized(region, whole(blocked)))
            if self.face and self.face_age_s < FACE_FRESH_S and self.marks.top[1] > self.face.eyes[1]:
                self.marks = replace(self.marks, top_clear=False)  # the head matches what is behind it
            place.correct(self.marks, portion.fitted, min(1.0, showing + 0.2), elapsed_s)
            if self.alive and self.shows_feet and self.marks.headed:
                self.close = False  # they have walked away
            self.last_area, self.at_side = region.area, not self.marks.sides_clear
            self.recent_area = max(region.area, self.recent_area * (1 - blend(elapsed_s, 3.0)))
            if self.alone:
                self.usual_fill += blend(elapsed_s, 1.0) * (region.area / place.outline.area - self.usual_fill)
                self.usual_fill = min(1.4, max(0.4, self.usual_fill))
            if isinstance(place, OnFloor) and showing > 0.5 and self.marks.sides_clear:
                self.hands, self.feet = limbs_of(region, place, blocked)
        if self.head:
            self.head.follow(self.marks if showing > 0.5 else None, elapsed_s)
        return elapsed_s

    def see(self, face: SeenFace, close: bool) -> None:
        """Take in this person's face, seen in the frame that was last followed, unless it cannot be theirs."""
        measured = isinstance(self.place, OnFloor) and self.place.height_is_known and not self.close
        slack = SIZE_SLACK[measured or self.led_by_face]
        if not 1 / slack < face.px_per_m / self.place.px_per_m < slack or self._contradicts(face):
            return
        close = close and (self.close or not self.shows_feet)
        self.close = close = close and not self._is_ranged_by_crown(measured)
        self.place.see(face.eyes, face.px_per_m, face.facing, min(self.face_age_s, 0.5), close)
        if self.head:
            self.head.see(face.eyes, face.facing)
        self.face, self.face_age_s, self.lifeless_s = face, 0.0, 0.0

    def _is_ranged_by_crown(self, measured: bool) -> bool:
        """From above, a known height gives a better range than any face. From overhead, so does a likely one."""
        if not isinstance(self.place, OnFloor) or self.close:
            return False
        overhead = self.place.view.height_m > TALLEST_M and self.region is not None
        return overhead or (measured and self.place.seen_from_above)

    def _is_covered(self, blocked: Pixels) -> bool:
        """Whether there is enough at its place to hide it. Others who are missing too hide nobody."""
        window = self.place.outline.window().meet(whole(blocked))
        return bool(np.count_nonzero(blocked[window.slices]) > LEAST_COVER * window.area)

    def _contradicts(self, face: SeenFace) -> bool:
        """Whether the body has its back turned, or plainly has its head elsewhere, or one of another size."""
        if isinstance(self.place, OnFloor) and self.place.walks_away and not self.close:
            return True
        marks = self.marks
        if marks is None or self.close or not (marks.headed and marks.top_clear and self.real):
            return False
        aside_m, below_m = ((eyes - top) / self.place.px_per_m for eyes, top in zip(face.eyes, marks.top, strict=True))
        too_large = face.px_per_m * HEAD_WIDTH_M > SIZE_SLACK[True] * marks.head_width
        return too_large or hypot(aside_m, below_m - EYES_BELOW_CROWN_M) > ASTRAY_M
