"""The published method (Darrell, Moghaddam and Pentland, 1996): find by correlation, judge by eigenspaces."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigenroom.arrays import Floats, Pixels
from eigenroom.faces.overlap import distinct
from eigenroom.faces.pose.model import Place, PoseModel
from eigenroom.faces.pose.patches import Window
from eigenroom.faces.pose.search import Templates
from eigenroom.geometry import facing_in_camera
from eigenroom.records import Box, Face, FaceHint
from eigenroom.subspace import Eigenspace

LEAST_FACE_PX = 20.0
LEAST_FACE_SHARE = 1 / 7  # of the picture's shorter side, unless the caller says otherwise
TRIED_NEAR_A_HINT = 3
TRIED_IN_A_PICTURE = 24
FACE_WIDTH = 0.87  # in face heights, as are the next two
EYES_AHEAD, EYES_ABOVE = 0.27, 0.3  # of the face's centre


@dataclass(frozen=True, slots=True)
class FaceTest:
    """A patch is a face if its DFFS is under a threshold.

    A bare edge or blob lies near every eigenspace, a face's too. So DFFS is taken as a share of the patch's DFFS
    from an eigenspace of clutter. The "misfit" is that share, plus what its correlation with a mean lacks of 1.
    """

    clutter: Eigenspace
    near_a_hint: float  # the greatest misfit
    anywhere: float  # stricter, since a search tries far more windows

    def misfits(self, vectors: Floats, face_dffs: Floats, correlations: Floats) -> Floats:
        """(n,) for (n, N) patch vectors; infinite for a flat patch."""
        shares = face_dffs / np.maximum(self.clutter.dffs(vectors), 1e-6)
        return np.where(vectors.any(axis=1), shares + 1 - correlations, np.inf)


class Match(NamedTuple):
    window: Window
    vector: Floats
    misfit: float


class PixelReader:
    """`general` gives the angles where `model` knows its poses only by name."""

    def __init__(self, model: PoseModel, test: FaceTest, general: PoseModel) -> None:
        self._model, self._test, self._general = model, test, general
        self._templates = Templates(model.pose_means(None))

    def find(self, grey: Pixels, least_face_px: float | None = None, known: Sequence[Box] = ()) -> list[Face]:
        least_face_px = max(least_face_px or min(grey.shape) * LEAST_FACE_SHARE, LEAST_FACE_PX)
        coarse = self._templates.everywhere(grey, least_face_px, TRIED_IN_A_PICTURE)
        matches = sorted(self._matches(grey, coarse, self._templates, None), key=lambda match: match.misfit)
        passed = [match for match in matches if match.misfit < self._test.anywhere]
        kept = distinct([match.window.box() for match in passed])
        return [self._face(passed[index], self._test.anywhere, None) for index in kept]

    def read(self, hints: Sequence[FaceHint]) -> list[Face | None]:
        return [self._read(hint) for hint in hints]

    def _read(self, hint: FaceHint) -> Face | None:
        around = Window.on(hint.box)
        if not around.is_in(hint.grey):
            return None
        placed = hint.floor_m is not None and len(self._model.spaces.models) > 1
        templates = Templates(self._model.pose_means(hint.floor_m)) if placed else self._templates
        coarse = templates.near(hint.grey, around, TRIED_NEAR_A_HINT)
        best = min(self._matches(hint.grey, coarse, templates, hint.floor_m), key=lambda m: m.misfit, default=None)
        limit = self._test.near_a_hint
        return self._face(best, limit, hint.floor_m) if best and best.misfit < limit else None

    def _matches(self, grey: Pixels, coarse: list[Window], templates: Templates, floor_m: Place) -> list[Match]:
        if not coarse:
            return []
        windows, patches = zip(*(templates.refine(grey, window) for window in coarse), strict=True)
        vectors = np.array(patches)
        misfits = self._test.misfits(vectors, self._model.dffs(vectors, floor_m), templates.correlations(vectors))
        return list(map(Match, windows, vectors, misfits.tolist()))

    def _face(self, match: Match, limit: float, floor_m: Place) -> Face:
        window, vector, misfit = match
        verdict = self._model.judge(vector, floor_m)
        angles_deg = self._general.judge(vector, None).angles_deg if verdict.angles_deg is None else verdict.angles_deg
        assert angles_deg is not None
        yaw_deg, pitch_deg = angles_deg.tolist()
        right, down, _ = (facing_in_camera(yaw_deg, pitch_deg) * EYES_AHEAD).tolist()
        eyes = window.moved(right, down - EYES_ABOVE)
        return Face(
            window.box(FACE_WIDTH),
            yaw_deg,
            pitch_deg,
            window.roll_deg,
            score=1 / (1 + (misfit / limit) ** 4),  # a half at the limit
            eyes_px=(eyes.x_px, eyes.y_px),
            features=vector,
            label=self._model.names[verdict.pose] if self._model.names else None,
        )
