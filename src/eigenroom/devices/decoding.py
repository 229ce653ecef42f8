"""From a decoder's frame to an upright Picture."""

import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange

from eigenroom.arrays import Pixels
from eigenroom.records import Picture
from eigenroom.records.pictures import check_size

NEARLY_SQUARE = 0.02
MOST_STRETCH = 2.5  # no format has pixels further from square


def picture_of(frame: VideoFrame, pixel_aspect: float = 1.0, mirrored: bool = False) -> Picture:
    """Ordinary 8-bit 4:2:0 video is not even copied; anything else is converted to that, with square pixels.

    `pixel_aspect` is a pixel's width over its height; 0 is unknown.
    """
    stretched = abs(pixel_aspect - 1) > NEARLY_SQUARE and 1 / MOST_STRETCH < pixel_aspect < MOST_STRETCH
    size_px = frame.width, frame.height
    width_px = max(2, 2 * round(frame.width * pixel_aspect / 2)) if stretched else frame.width
    check_size(max(width_px, frame.width), frame.height, "The video")
    quarter_turns, interlaced = round(frame.rotation / 90) % 4, frame.interlaced_frame
    if frame.format.name != "yuv420p" or frame.color_range == ColorRange.JPEG:
        frame = frame.reformat(format="yuv420p", dst_color_range=ColorRange.MPEG, threads=1)
    planes = [_pixels(plane) for plane in frame.planes]
    if interlaced:  # the two fields show different instants, so keep one
        planes = [cv2.resize(plane[::2], plane.shape[::-1]) for plane in planes]
    if stretched:
        planes = [cv2.resize(plane, (width_px // n, len(plane))) for plane, n in zip(planes, (1, 2, 2), strict=True)]
    if mirrored:  # the rotation says only where the x axis goes
        planes = [cv2.flip(plane, 0) for plane in planes]
    if quarter_turns:
        turn = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)[quarter_turns - 1]
        planes = [cv2.rotate(plane, turn) for plane in planes]
    y, u, v = planes
    return Picture(y, u, v, (size_px[::-1] if quarter_turns % 2 else size_px) if stretched else None)


def is_mirrored(frame: VideoFrame) -> bool:
    """Whether its display matrix turns it over."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    return matrix is not None and bool(np.linalg.det(np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2]) < 0)


def _pixels(plane: VideoPlane) -> Pixels:
    return np.asarray(plane, np.uint8).reshape(plane.height, plane.line_size)[:, : plane.width]
