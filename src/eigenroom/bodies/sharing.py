"""Giving each region of foreground to the people who are expected there."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from eigenroom.bodies.appraisal import is_one_person
from eigenroom.bodies.crowd import share_out
from eigenroom.bodies.landmarks import cut_at_side, landmarks_of
from eigenroom.bodies.on_floor import OnFloor
from eigenroom.bodies.parting import parted
from eigenroom.bodies.planes import Window, whole
from eigenroom.bodies.regions import Region, joined
from eigenroom.bodies.scene import Scene
from eigenroom.bodies.track import Portion, Track

TOO_LARGE, TOO_SMALL = 1.45, 0.5  # times the usual area
ABOVE_THE_KNEES = 0.7  # of the height, from the top


def portions(
    tracks: Sequence[Track], regions: Sequence[Region], scene: Scene, checked: Collection[Track]
) -> dict[Track, Portion]:
    """People who are still keep the portions that they have, unless they are to be `checked` thoroughly."""
    result, picture = dict.fromkeys(tracks, Portion()), whole(scene.solid)
    for group, touched in _groups([track for track in tracks if not track.mere_face], regions, picture):
        kept = {track: track.portion for track in group if track.still and track not in checked}
        result |= kept
        if len(kept) == len(group):
            continue
        if len(group) == 1:
            own = _own_part(group[0], _one_body(group[0], touched), picture, group[0] in checked)
            region = _with_pale_clothes(own, scene)
            if group[0].led_by_face or _ordinary(group[0], region, scene):
                result[group[0]] = Portion(region, None, region.area)
                continue
        group.sort(key=lambda track: -track.place.nearness)
        expected = [track.expectation(track in kept) for track in group]
        for track, share in zip(group, share_out(expected, joined(touched), scene), strict=True):
            if share:
                company = tuple(other for other in group if other is not track)
                result[track] = Portion(share.region, share.outline, share.own_area, company)
    return result


def _groups(
    tracks: Sequence[Track], regions: Sequence[Region], picture: Window
) -> list[tuple[list[Track], list[Region]]]:
    """Tracks that touch the same regions, with those regions."""
    groups: list[tuple[list[Track], list[Region]]] = []
    for track in tracks:
        members, touched = [track], _touched(track, regions, picture)
        if not touched:
            continue
        for group in [group for group in groups if any(region in touched for region in group[1])]:
            groups.remove(group)
            members += group[0]
            touched += [region for region in group[1] if region not in touched]
        groups.append((members, touched))
    return groups


def _touched(track: Track, regions: Sequence[Region], picture: Window) -> list[Region]:
    outline = track.place.outline
    near = outline.window(min(track.place.doubt_px[0], outline.width) * 0.5, 0.04 * outline.height).meet(picture)
    least_px, (left, top, right, bottom) = 0.08 * outline.area, near
    return [
        region
        for region in regions
        if (window := region.window).left < right
        and window.right > left
        and window.top < bottom
        and window.bottom > top
        and region.area_in(near) > min(0.4 * region.area, least_px)
    ]


def _one_body(track: Track, regions: list[Region]) -> Region:
    """The main region and the pieces that belong with it, leaving out anything sizeable that stands beside it."""
    if len(regions) == 1 or track.close:
        return joined(regions)
    window = track.place.outline.window()
    main = max(regions, key=lambda region: region.area_in(window))

    def belongs(region: Region) -> bool:
        shared = -region.window.columns_apart(main.window)
        return region.area < 0.25 * main.area or shared > 0.3 * min(region.window.width, main.window.width)

    return joined([region for region in regions if belongs(region)])


def _own_part(track: Track, region: Region, picture: Window, thorough: bool) -> Region:
    """Leaves out a companion who has no track yet."""
    outline = track.place.outline
    most_px = 1.2 * outline.area * outline.share_in(picture) if track.place.to_scale else 0.24 * outline.height**2
    if track.close or region.area < most_px:
        return region
    if not thorough and region.area < 1.2 * track.last_area:
        return region
    window = outline.window()
    return max(parted(region, outline.lean), key=lambda part: part.area_in(window))


def _with_pale_clothes(region: Region, scene: Scene) -> Region:
    """Grow a body into the changed pixels between its parts: they passed for shadow, but shadows lie lower."""
    rows = round(ABOVE_THE_KNEES * region.window.height)
    doubtful = cv2.subtract(scene.changed[region.window.slices][:rows], scene.solid[region.window.slices][:rows])
    if doubtful is None or cv2.countNonZero(doubtful) < 0.03 * region.area:
        return region
    hull = np.zeros_like(region.mask)
    corner = region.window.left, region.window.top
    cv2.fillConvexPoly(hull, cv2.convexHull(region.contour() - np.array(corner, np.int32)), (255,))
    mask = region.mask.copy()
    mask[:rows] |= doubtful & hull[:rows]
    return Region(region.window, mask, cv2.countNonZero(mask))


def _ordinary(track: Track, region: Region, scene: Scene) -> bool:
    """Whether a region is about the size of this person, so that it can be measured as it is."""
    place, outline, picture = track.place, track.place.outline, whole(scene.solid)
    at_side = cut_at_side(region, picture.width)
    if not isinstance(place, OnFloor):
        # What shows of a person can grow at any rate upwards or downwards, but a second body adds width.
        return at_side or region.area < TOO_LARGE * track.recent_area or region.window.width < 2 * outline.width
    if track.is_unsized(region, picture):
        return True
    usual_px = outline.area * track.usual_fill
    if at_side or region.area < TOO_SMALL * usual_px * outline.share_in(picture):
        return False
    if region.area < (TOO_LARGE * usual_px if place.height_is_known else outline.area):
        return True
    marks = landmarks_of(region, outline, scene.hidden, to_scale=True)
    return is_one_person(place.view, marks) and not (place.height_is_known and region.area > 2 * usual_px)
