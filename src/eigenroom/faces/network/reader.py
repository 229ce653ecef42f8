"""Finds and reads heads with three small networks: propose, locate, read."""

from collections.abc import Iterator, Sequence
from math import hypot, isfinite
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenroom.arrays import Floats, Pixels
from eigenroom.faces.network.answers import face_of, mean_with_mirrored
from eigenroom.faces.network.layout import LOCATOR_WINDOW, LOG_SCALE, LOGIT, READER_WINDOW, SHIFT, Window
from eigenroom.faces.network.proposals import LEAST_LOGIT, PLAIN_LOGIT, Proposal, propose
from eigenroom.faces.network.weights import FOLDER, NAMES, Network
from eigenroom.faces.network.windows import Spot, cut
from eigenroom.faces.overlap import SAME_HEAD, distinct, shared, shared_by_both
from eigenroom.faces.reader import ExactHint
from eigenroom.records import Box, Face, FaceHint

LEAST_FACE_PX = 24.0
SMALLEST_SEARCH_PX = 12.0  # nothing smaller can be read
LEAST_HINT_PX = 4.0
BATCH = 32  # windows at a time, which bounds the memory for a crowd

# A search sees thousands of places without a face, so it asks for more than a read near a known head does.
MIRRORED_LOGIT, FOUND_LOGIT, SURE_LOGIT = 1.5, 4.0, 6.0
HINTED_LOGIT, READ_LOGIT = -4.0, 0.0
MOST_TURNED_DEG = 110.0  # beyond this a search sees the back of a head
OFF_CENTRE = 0.15  # in face heights or log scale: a head further off than this is read again
HEAD_FACES = 1.7  # a head's size with its hair and ears, in face heights


class Effort(NamedTuple):
    """One round of a search. Plain faces are found first, so that no time goes on their hair and ears."""

    proposed_logit: float
    located_logit: float
    one_to_a_head: bool = False
    most_reads: int | None = None
    only_if_none_found: bool = False


EFFORTS = (
    Effort(PLAIN_LOGIT, 1.0, one_to_a_head=True),
    Effort(-1.7, -0.7),
    Effort(LEAST_LOGIT, -3.0, most_reads=3, only_if_none_found=True),
)


class NetworkReader:
    """The default `FaceReader`. `folder` holds other weights than the shipped ones."""

    def __init__(self, folder: Path = FOLDER) -> None:
        self._proposer, self._locator, self._reader = (Network(folder / f"{name}.onnx") for name in NAMES)

    def find(self, grey: Pixels, least_face_px: float | None = None, known: Sequence[Box] = ()) -> list[Face]:
        proposals = propose(self._proposer, grey, max(least_face_px or LEAST_FACE_PX, SMALLEST_SEARCH_PX))
        faces: list[Face] = []
        located: list[tuple[float, Spot]] = []
        heads = list(map(_head_around, known))
        for effort in EFFORTS:
            if heads and effort.only_if_none_found:
                break
            due, proposals = _due(proposals, effort, heads)
            located += self._located(due)
            located = sorted((pair for pair in located if _is_clear(pair[1].box, heads)), reverse=True)
            count = sum(logit > effort.located_logit for logit, _ in located)
            spots, located = [spot for _, spot in located[:count]], located[count:]
            # Only the reader can tell which of two nested boxes is the face.
            unlike = distinct([spot.box for spot in spots], shared_by_both)[: effort.most_reads]
            found = self._confirmed(grey, [spots[index] for index in unlike])
            faces += found
            heads += [_head_around(face.box) for face in found]
        faces.sort(key=lambda face: -face.score)
        return [faces[index] for index in distinct([face.box for face in faces])]

    def read(self, hints: Sequence[FaceHint]) -> list[Face | None]:
        usable = {index: (hint.grey, Spot.of(hint.box)) for index, hint in enumerate(hints) if _is_usable(hint)}
        exact = {index: view for index, view in usable.items() if isinstance(hints[index], ExactHint)}
        outputs = _run(self._reader, READER_WINDOW, list(exact.values()))
        faces = {
            index: _face_in(*view, output, FOUND_LOGIT)
            for (index, view), output in zip(exact.items(), outputs, strict=True)
            if _is_centred(output)
        }
        rough = {index: view for index, view in usable.items() if not faces.get(index)}
        outputs = _run(self._locator, LOCATOR_WINDOW, list(rough.values()))
        located = {
            index: (grey, spot.corrected(output.tolist()))
            for (index, (grey, spot)), output in zip(rough.items(), outputs, strict=True)
            if output[LOGIT] > HINTED_LOGIT
        }
        for index, (spot, output) in zip(located, self._centred(list(located.values())), strict=True):
            faces[index] = _face_in(hints[index].grey, spot, output, READ_LOGIT)
        return [faces.get(index) for index in range(len(hints))]

    def _located(self, proposals: list[Proposal]) -> list[tuple[float, Spot]]:
        outputs = _run(self._locator, LOCATOR_WINDOW, [(proposal.level, proposal.spot) for proposal in proposals])
        return [
            (float(output[LOGIT]), proposal.in_picture(proposal.spot.corrected(output.tolist())))
            for proposal, output in zip(proposals, outputs, strict=True)
        ]

    def _confirmed(self, grey: Pixels, spots: list[Spot]) -> list[Face]:
        seen = [
            _face_in(grey, spot, self._with_mirror_image(grey, spot, output), FOUND_LOGIT)
            for spot, output in self._centred([(grey, spot) for spot in spots])
            if output[LOGIT] > MIRRORED_LOGIT
        ]
        return [face for face in seen if face and abs(face.yaw_deg) < MOST_TURNED_DEG]

    def _centred(self, views: list[tuple[Pixels, Spot]]) -> Iterator[tuple[Spot, Floats]]:
        """The reader's output for each view, and the spot where it was last read."""
        for (grey, spot), output in zip(views, _run(self._reader, READER_WINDOW, views), strict=True):
            if output[LOGIT] > HINTED_LOGIT and not _is_centred(output):
                spot = spot.corrected(output.tolist())
                [output] = _run(self._reader, READER_WINDOW, [(grey, spot)])
            yield spot, output

    def _with_mirror_image(self, grey: Pixels, spot: Spot, output: Floats) -> Floats:
        """A second opinion on a doubtful face: clutter seldom passes for one both ways."""
        if output[LOGIT] > SURE_LOGIT:
            return output
        [mirrored] = self._reader(cut(grey, spot, READER_WINDOW)[None, :, ::-1])
        return mean_with_mirrored(output, mirrored)


def _run(network: Network, window: Window, views: list[tuple[Pixels, Spot]]) -> list[Floats]:
    batches = (views[start : start + BATCH] for start in range(0, len(views), BATCH))
    return [row for batch in batches for row in network(np.array([cut(*view, window) for view in batch]))]


def _due(proposals: list[Proposal], effort: Effort, heads: list[Box]) -> tuple[list[Proposal], list[Proposal]]:
    """Those to look at in this round, and those that wait. Any that lie on these heads are dropped."""
    count = sum(proposal.logit > effort.proposed_logit for proposal in proposals)
    likely = [proposal for proposal in proposals[:count] if _is_clear(proposal.box, heads)]
    chosen = set(distinct([proposal.box for proposal in likely]) if effort.one_to_a_head else range(count))
    passed_over = [proposal for index, proposal in enumerate(likely) if index not in chosen]
    return [proposal for index, proposal in enumerate(likely) if index in chosen], passed_over + proposals[count:]


def _head_around(face: Box) -> Box:
    return Spot.of(face)._replace(size_px=HEAD_FACES * face[3]).box


def _is_clear(box: Box, heads: list[Box]) -> bool:
    return all(shared(box, head) < SAME_HEAD for head in heads)


def _is_centred(output: Floats) -> bool:
    values = output[: LOG_SCALE + 1].tolist()
    return bool(max(hypot(*values[SHIFT]), abs(values[LOG_SCALE])) <= OFF_CENTRE)


def _is_usable(hint: FaceHint) -> bool:
    spot = Spot.of(hint.box)
    if not (hint.grey.size and isfinite(sum(spot)) and LEAST_HINT_PX <= spot.size_px <= 4 * max(hint.grey.shape)):
        return False
    return _is_inside(spot, hint.grey, margin=0.7)


def _is_inside(spot: Spot, grey: Pixels, margin: float = 0.1) -> bool:
    margin_px = margin * spot.size_px
    height, width = grey.shape
    return bool(-margin_px <= spot.x_px <= width + margin_px and -margin_px <= spot.y_px <= height + margin_px)


def _face_in(grey: Pixels, spot: Spot, output: Floats, least_logit: float) -> Face | None:
    face = face_of(spot, output) if output[LOGIT] > least_logit else None
    return face if face and _is_inside(Spot.of(face.box), grey) else None
