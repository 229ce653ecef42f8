"""The room as the camera sees it: turns each picture into foreground, and learns from what is not a person."""

import cv2
import numpy as np

from eigenroom.arrays import Pixels
from eigenroom.bodies.background import Background
from eigenroom.bodies.bump import Bump, bump_between
from eigenroom.bodies.colours import Palette, shares_of
from eigenroom.bodies.foreground import Foreground, foreground_of, presence, shows_through
from eigenroom.bodies.lighting import BLANK_LEVELS, Lighting, relight
from eigenroom.bodies.planes import SQUARE, above, grown, whole
from eigenroom.bodies.regions import Region, regions_of

UPHEAVAL = 0.2  # the share of the room that must change at once for the background to be given up
SHAKEN = 0.2  # the share of the room's edges that must change at once for a bump to be looked for
GHOST, FAINT = -0.1, 0.3  # of presence
LIGHT_JUMP = 0.04
GHOST_STILL_S = 0.2
SETTLED_S = 2.0
THINGS_ON_PEOPLE, MOST_THINGS = 3, 8  # after so many regions that are no ghosts, the rest wait for the next lesson


class Scene:
    def __init__(self, planes: Pixels, visible: Pixels) -> None:
        self.planes, self.visible = planes, visible
        self.background = Background(planes)
        self.palette = Palette()
        self.solid: Pixels = np.zeros_like(visible)
        self.changed: Pixels = np.zeros_like(visible)
        self.bump: Bump | None = None  # in this frame
        self.fresh = True  # the background was taken from this frame, with whoever is in it and not yet tracked
        self._lighting = Lighting((visible.shape[1], visible.shape[0]))
        self.hidden = ~visible
        self._judged: Pixels = np.zeros_like(visible)  # brighter, the more lately it was found to be no ghost
        self._changed_share, self._jumped = 0.0, False

    def rest(self) -> None:
        """Let a picture pass that is just like the last."""
        self.bump, self.fresh = None, False

    def look(self, planes: Pixels, people: Pixels, thorough: bool) -> bool:
        """Find the foreground; `people` is where they were. False if the picture is blank, as with the lights off."""
        self.bump, self.fresh = None, False
        if self._lighting.is_blank(planes, self.background):
            return False
        self.planes = planes
        exposure, solid_before, room_before = self._lighting.exposure, self.solid, self.background.expected[0]
        self._lighting.follow(planes, self.background, (people, self.solid, self.hidden), thorough)
        self.palette.expose(self._lighting.exposure)
        found = foreground_of(planes, self.background, self.visible)
        share = cv2.countNonZero(cv2.subtract(found.changed, people)) / people.size
        self.solid, changed_before, self.changed = found.solid, self.changed, found.changed
        if share - self._changed_share > 0.01 and self._starts_over(share, found, changed_before, room_before, people):
            found, share, self.fresh = foreground_of(planes, self.background, self.visible), 0.0, True
            self.solid, self.changed = found.solid, found.changed
        jumped = abs(self._lighting.exposure / exposure - 1) > LIGHT_JUMP
        if jumped and not self._jumped:
            self._absorb_newcomers(solid_before)
        self._changed_share, self._jumped = share, jumped
        return True

    def presence(self, region: Region) -> float:
        return presence(region, self.planes, self.background, self.solid)

    def absorb(self, region: Region, keep: Pixels | None = None) -> None:
        self.background.absorb(self.planes, region, keep)
        region.erase(self.solid)

    def learn(self, occupied: Pixels, hulls: Pixels, certain: Pixels, elapsed_s: float) -> None:
        """Follow slow change and take in what has been put down, but not where people are or may be.

        Ghosts are dissolved even there, except on those who are `certain` to be real.
        """
        self.background.watch(self.planes[0], self.solid, elapsed_s)
        if self.background.wants_a_lesson:
            self.background.learn(self.planes, self.solid, grown(occupied | hulls, 2))
        if not cv2.countNonZero(self.solid):
            return
        for region in regions_of(cv2.subtract(self.background.still_for(SETTLED_S), occupied)):
            self.absorb(region, occupied)
        self._dissolve_ghosts(hulls, certain)

    def _dissolve_ghosts(self, hulls: Pixels, certain: Pixels) -> None:
        """A standing crowd shows as many still regions, so these take turns, the longest unjudged first."""
        still = cv2.subtract(self.background.still_for(GHOST_STILL_S), certain)
        regions = regions_of(cv2.morphologyEx(still, cv2.MORPH_OPEN, SQUARE))
        self._judged = cv2.convertScaleAbs(cv2.bitwise_and(self._judged, self.solid), alpha=0.8)
        regions.sort(key=lambda region: cv2.mean(self._judged[region.window.slices], region.mask)[0])
        things = 0
        for region in regions:
            if things >= (THINGS_ON_PEOPLE if region.area_on(hulls) > region.area / 2 else MOST_THINGS):
                continue
            if self._is_nothing(region):
                self.absorb(region, certain | (self.background.stirred & self.solid))
            else:
                region.draw(self._judged)
                things += 1

    def _absorb_newcomers(self, solid_before: Pixels) -> None:
        """What appears just as the light jumps is a surface that caught more or less of it than the rest."""
        for region in regions_of(self.solid):
            if not region.area_on(solid_before):
                self.absorb(region)

    def _is_nothing(self, region: Region) -> bool:
        """Whether still foreground is a ghost or a patch of light."""
        presence = self.presence(region)
        if presence > FAINT:
            return False
        return shows_through(region, self.planes, self.background) or (presence < GHOST and self._blends_in(region))

    def _blends_in(self, region: Region) -> bool:
        """Whether a region has more of its surroundings' colours now than it has in the background.

        Edges cannot tell the ghost behind a slow walker from the walker's own front half; colours can.
        """
        margin = max(6, region.window.height // 3)
        window = region.window.padded(margin, margin // 2).meet(whole(self.solid))
        now, before = (self.palette.bins(planes, window) for planes in (self.planes, self.background.expected))
        # The gap between a ghost and its walker is not foreground, but it is not the room either.
        gaps = np.ones((1, margin * 2 + 1), np.uint8)
        around = shares_of(now, cv2.bitwise_not(cv2.morphologyEx(self.solid[window.slices], cv2.MORPH_CLOSE, gaps)))
        mask = region.over(window)
        return bool(
            np.sqrt(shares_of(now, mask) * around).sum() > np.sqrt(shares_of(before, mask) * around).sum() + 0.05
        )

    def _starts_over(
        self, share: float, found: Foreground, changed_before: Pixels, room_before: Pixels, people: Pixels
    ) -> bool:
        """Take a new background if the camera has moved, or the light has changed too unevenly to be followed."""
        background, room = self.background, cv2.subtract(self.visible, grown(people, 6))
        lines = above(background.edges, 20) & room
        shaken = cv2.countNonZero(cv2.subtract(found.changed, changed_before) & lines) > SHAKEN * cv2.countNonZero(
            lines
        )
        upheaval = share - self._changed_share > UPHEAVAL
        # A dark room's only edges are noise, which the picture loses when the lights come on.
        if (shaken or upheaval) and self._lighting.contrast(room_before) >= BLANK_LEVELS:
            self.bump = bump_between(background.expected[0], self.planes[0], room)
        if self.bump is None:
            if not upheaval or any(self.presence(region) > 0.5 for region in regions_of(found.solid & room)[:1]):
                return False  # the sharp new border is someone stepping in close to the camera
        else:
            people = self.bump.carried(people)
            background.mean[:] = [self.bump.carried(plane) for plane in background.mean]
        relight(self.planes, background, grown(people, 6))
        return True
