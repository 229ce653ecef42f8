"""The pinhole lens with OpenCV's distortion model."""

from dataclasses import dataclass, replace
from math import atan, degrees, log, radians, tan
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eigenroom.arrays import Floats
from eigenroom.errors import InputError

UNDISTORT_ROUNDS = 12
ASPECT_TOLERANCE = 0.02


@dataclass(frozen=True, slots=True)
class Lens:
    """Maps between directions in camera axes and pixels."""

    width_px: int
    height_px: int
    focal_px: tuple[float, float]
    centre_px: tuple[float, float]
    distortion: tuple[float, ...] = ()  # k1 k2 p1 p2 [k3 [k4 k5 k6]]

    @classmethod
    def from_hfov(cls, hfov_deg: float, width_px: int, height_px: int) -> Self:
        """An ideal lens with square pixels."""
        focal_px = width_px / 2 / tan(radians(hfov_deg / 2))
        return cls(width_px, height_px, (focal_px, focal_px), ((width_px - 1) / 2, (height_px - 1) / 2))

    @property
    def hfov_deg(self) -> float:
        return 2 * degrees(atan(self.width_px / 2 / self.focal_px[0]))

    @property
    def matrix(self) -> Floats:
        """The (3, 3) camera matrix."""
        (fx, fy), (cx, cy) = self.focal_px, self.centre_px
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    def resized(self, width_px: int, height_px: int) -> Self:
        """The same lens for the same view at another resolution, or stretched so that its pixels are squarer."""
        across, down = width_px / self.width_px, height_px / self.height_px
        (fx, fy), (cx, cy) = self.focal_px, self.centre_px
        squarer = abs(log(fx * across / (fy * down))) < abs(log(fx / fy))
        if abs(across / down - 1) > ASPECT_TOLERANCE and not squarer:
            raise InputError(
                f"The calibration is for {self.width_px}x{self.height_px} pictures, but these are "
                f"{width_px}x{height_px}, another shape. Calibrate the camera at the size that it sends."
            )
        centre_px = ((cx + 0.5) * across - 0.5, (cy + 0.5) * down - 0.5)
        return replace(
            self, width_px=width_px, height_px=height_px, focal_px=(fx * across, fy * down), centre_px=centre_px
        )

    def project(self, points_camera: Floats) -> Floats:
        """The (..., 2) pixels of (..., 3) points in front of the lens."""
        plane = points_camera[..., :2] / np.maximum(points_camera[..., 2:], 1e-6)
        if any(self.distortion):
            gain, shift = self._bend(plane)
            plane = plane * gain + shift
        return np.asarray(plane * self.focal_px + self.centre_px)

    def rays(self, pixels: ArrayLike) -> Floats:
        """The (..., 3) directions, with z = 1, seen at (..., 2) pixels."""
        plane = seen = (np.asarray(pixels, float) - self.centre_px) / self.focal_px
        for _ in range(UNDISTORT_ROUNDS if any(self.distortion) else 0):
            gain, shift = self._bend(plane)
            plane = (seen - shift) / gain
        rays = np.empty((*plane.shape[:-1], 3))
        rays[..., :2], rays[..., 2] = plane, 1
        return rays

    def _bend(self, plane: Floats) -> tuple[Floats, Floats | float]:
        """The radial gain and the tangential shift at (..., 2) ideal image-plane points."""
        k1, k2, p1, p2, k3, k4, k5, k6 = self.distortion + (0.0,) * (8 - len(self.distortion))
        a, b = plane[..., :1], plane[..., 1:]
        r2 = a * a + b * b
        gain = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
        if k4 or k5 or k6:
            gain = gain / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        if not (p1 or p2):
            return gain, 0.0
        return gain, 2 * (p1 * b + p2 * a) * plane + r2 * (p2, p1)
