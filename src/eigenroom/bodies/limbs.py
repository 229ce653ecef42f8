"""Hands and feet: the tips of the contour, laid on the upright plane through the shoulders."""

from cmath import phase, rect
from math import atan2, copysign, dist, hypot, radians, sqrt

import cv2
import numpy as np

from eigenroom.arrays import Floats, Pixels
from eigenroom.bodies.on_floor import OnFloor
from eigenroom.bodies.planes import Window
from eigenroom.bodies.ranging import toe_m
from eigenroom.bodies.regions import Region
from eigenroom.records import Pair, Point

LEAST_PX_PER_M = 40  # below this a forearm is under three pixels wide
SHOULDER_M, SHOULDER_DROP_M = 0.18, 0.32  # from the axis, and from the crown
TRUNK_M = 0.2  # from the axis: a hand nearer than this cannot be told from the body
LONGEST_ARM_M = 0.92
ARM_SHARE = 0.35  # of the height, from the shoulder to the middle of the hand
FINGERS_M = 0.08  # from the tip to the middle of the hand
HANDS_AHEAD_M = 0.06
MOST_OBLIQUE = radians(55)
FOOT_LENGTH_M = 0.3
SHORT_SHARE = 0.85  # of its length: an arm that lies in the plane looks no shorter
HANGING, HELD_OUT = radians(25), radians(35)  # from straight down, as the arm is seen
SWING_M = 0.25  # how far off the plane a hanging hand can be


class _Plane:
    """The plane of the shoulders, turned towards the camera as far as is needed to see it."""

    def __init__(self, place: OnFloor) -> None:
        self.view = place.view
        turn = phase(place.facing / -place.away)
        towards = abs(turn) <= np.pi / 2
        oblique = turn if towards else turn - copysign(np.pi, turn)
        self.side_on = abs(oblique) > MOST_OBLIQUE
        self.ahead = rect(1 if towards else -1, max(-MOST_OBLIQUE, min(MOST_OBLIQUE, oblique))) * -place.away
        self.left = 1j * self.ahead
        self.origin_m = place.floor_m - place.seat_m + HANDS_AHEAD_M * self.ahead
        corners = [(side, place.height_m - drop) for side in (-0.5, 0.5) for drop in (0, 1)]
        pixels = [self.view.project(*self.point(*corner))[:2] for corner in corners]
        self._from_pixels = cv2.getPerspectiveTransform(np.array(pixels, np.float32), np.array(corners, np.float32))

    def point(self, left_m: float, up_m: float) -> Point:
        at = self.origin_m + left_m * self.left
        return at.real, at.imag, up_m

    def laid(self, contour: Pixels) -> Floats:
        """The (2, n) metres to the person's left and up."""
        return np.asarray(cv2.perspectiveTransform(contour[None].astype(np.float32), self._from_pixels)[0].T)


def limbs_of(region: Region, place: OnFloor, blocked: Pixels) -> tuple[Pair, Pair]:
    """The hands and the feet. `blocked` is set on other people and where the picture is not looked at."""
    if place.px_per_m < LEAST_PX_PER_M:
        return Pair(), Pair()
    plane, contour = _Plane(place), region.contour()
    left_m, up_m = plane.laid(contour)

    def is_free(index: int) -> bool:
        """Whether the contour ends here because the body does."""
        x, y = contour[index].tolist()
        inside = 0 < x < blocked.shape[1] - 1 and 0 < y < blocked.shape[0] - 1
        return inside and not blocked[y - 1 : y + 2, x - 1 : x + 2].any()

    hands: list[Point | None] = []
    for side in (1, -1):
        tip = _fingertip(side * left_m, up_m, place, plane.side_on)
        hand = plane.point(side * tip[1], tip[2]) if tip and is_free(tip[0]) else None
        shoulder_m = plane.point(side * SHOULDER_M, place.height_m - SHOULDER_DROP_M)
        hands.append(_stretched(hand, shoulder_m, region, place) if hand and _is_slender(region, place, hand) else None)
    toes = [int(np.where(side * left_m > 0.03, up_m, 9).argmin()) for side in (1, -1)] if place.feet_seen else []
    feet = [_ankle(place, *contour[toe].tolist()) for toe in toes if up_m[toe] < 0.3 and is_free(toe)]
    return Pair(*hands), _by_side([foot for foot in feet if foot is not None], place, plane.side_on)


def _fingertip(out_m: Floats, up_m: Floats, place: OnFloor, side_on: bool) -> tuple[int, float, float] | None:
    """The contour's index at one side's fingertips, and how far out and up the hand is."""
    shoulder_up_m = place.height_m - SHOULDER_DROP_M
    reach_m = np.hypot(out_m - SHOULDER_M, up_m - shoulder_up_m)
    beside = (out_m > TRUNK_M) & (up_m > (shoulder_up_m if side_on else max(0.35, shoulder_up_m - 0.85)))
    overhead = (out_m > 0) & (up_m > place.height_m + 0.1)
    # A tip is further from the shoulder than the contour on both sides of it.
    span = min(round(0.12 * place.px_per_m), len(reach_m))
    around = np.concatenate([reach_m[-span:], reach_m, reach_m[:span]])
    tips = (beside | overhead) & (reach_m - np.maximum(around[: -2 * span], around[2 * span :]) > 0.04)
    index = int((reach_m * (tips & (reach_m < LONGEST_ARM_M))).argmax())
    out, up = float(out_m[index]) - SHOULDER_M, float(up_m[index]) - shoulder_up_m
    length_m = hypot(out, up)
    if not tips[index] or not (0.33 if up > 0 else 0.4) < length_m < LONGEST_ARM_M:
        return None  # an elbow, perhaps
    keep = 1 - FINGERS_M / length_m
    return index, SHOULDER_M + out * keep, shoulder_up_m + up * keep


def _is_slender(region: Region, place: OnFloor, hand_m: Point) -> bool:
    """A hand on its forearm covers under half of a 20 cm square. A head or a shoulder covers more."""
    x, y, depth_m = place.view.project(*hand_m)
    # From above, the plane of someone side-on lays their head much nearer than it is, which would make it slender.
    head_depth_m = place.view.project(place.floor_m.real, place.floor_m.imag, place.height_m - SHOULDER_DROP_M)[2]
    half = 0.1 * place.view.focal_px / max(depth_m, head_depth_m)
    square = Window.around(x - half, y - half, x + half, y + half)
    return region.area_in(square) < 0.55 * square.area


def _stretched(hand_m: Point, shoulder_m: Point, region: Region, place: OnFloor) -> Point:
    """A straight arm that looks too short is pointing ahead: slide the hand along its ray to arm's length."""
    view, arm_m = place.view, ARM_SHARE * place.height_m
    if dist(hand_m, shoulder_m) > SHORT_SHARE * arm_m - _lost_by_hanging_m(hand_m, shoulder_m, place):
        return hand_m
    hand, shoulder = np.array(hand_m), np.array(shoulder_m)
    x, y, _ = view.project(*((hand + shoulder) / 2).tolist())
    if not region.area_in(Window.around(x - 0.5, y - 0.5, x + 0.5, y + 0.5)):
        return hand_m  # bent at the elbow
    ray = hand - view.camera.position_m
    ray *= copysign(1 / np.linalg.norm(ray), (place.facing / place.away).real)
    along_m = (hand - shoulder) @ ray
    x, y, z = (hand + ray * (sqrt(along_m**2 + arm_m**2 - dist(hand_m, shoulder_m) ** 2) - along_m)).tolist()
    return x, y, z


def _lost_by_hanging_m(hand_m: Point, shoulder_m: Point, place: OnFloor) -> float:
    """How much shorter a hanging arm can look: a sloping ray lays a hand that is off the plane higher than it is."""
    from_down = atan2(dist(hand_m[:2], shoulder_m[:2]), shoulder_m[2] - hand_m[2])
    hanging = min(max((HELD_OUT - from_down) / (HELD_OUT - HANGING), 0.0), 1.0)
    x, y, z = (hand_m - place.view.camera.position_m).tolist()
    return float(hanging * SWING_M * abs(z) / max(hypot(x, y), 1e-6))


def _ankle(place: OnFloor, x: float, y: float) -> complex | None:
    sight = place.view.sight(x, y)
    range_m = place.view.range_at(sight, 0.0)
    if range_m is None:
        return None
    at = complex(*place.view.point(sight, range_m + toe_m(place.facing / place.away))[:2])
    return at if abs(at - place.floor_m) < 0.6 else None


def _by_side(feet: list[complex], place: OnFloor, side_on: bool) -> Pair:
    left = 1j * place.facing
    if side_on and len(feet) == 2 and abs(feet[0] - feet[1]) < FOOT_LENGTH_M:
        near = sum(feet) / 2  # the heel and toe of one foot, which hides the other
        point = near.real, near.imag, 0.0
        return Pair(point, None) if (left / place.away).real < 0 else Pair(None, point)
    leftness = [((foot - place.floor_m) * left.conjugate()).real for foot in feet]
    points = [(foot.real, foot.imag, 0.0) for foot in feet]
    if len(feet) == 2:
        return Pair(*points) if leftness[0] >= leftness[1] else Pair(*points[::-1])
    return Pair() if not feet else Pair(points[0], None) if leftness[0] > 0 else Pair(None, points[0])
