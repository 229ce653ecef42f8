"""Real photos as tiles. A network trained on renders alone places their boxes and refines their angles.

Pointing'04 records where people were told to look, and they turned their heads only part of the way. ORL has no angles.
"""

from pathlib import Path

import cv2
import numpy as np

from eigenroom.faces.network import NetworkReader
from eigenroom.faces.network.layout import Window
from eigenroom.faces.network.windows import Spot, cut
from eigenroom.geometry.directions import camera_from_room_at
from eigenroom.records import FaceHint
from eigenroom.simulator.skeleton import room_from_body_at
from training.prepare.photos import REAL_PER_LABEL
from training.synthesis.stock import pictures_in
from training.tiles import TILE_FACE_PX, TILE_PX

LABELS = "real_labels.npz"
TILE_WINDOW = Window(TILE_PX, TILE_PX / TILE_FACE_PX)
TOLD_SHARE = 0.8  # of a label; the rest is the network's reading
MOST_DISAGREEMENT_DEG = 35
MESH_TRUSTED_DEG = 35  # MediaPipe's points drift on faces turned further
MIRRORED_POINTS = [1, 0, 2, 4, 3]


def label_photos(pack: Path, reader: NetworkReader) -> None:
    known = dict(np.load(pack / "photos.npz"))
    readings = np.array([_reading(reader, np.split(photo, 2)[0]) for photo in pictures_in(pack / "photos").values()])
    spots, angles_deg, points_px = readings[:, :3], readings[:, 3:6].copy(), readings[:, 6:].reshape(-1, 5, 2)
    was_told = np.isfinite(known["told_deg"][:, 0])
    disagreement_deg = REAL_PER_LABEL * known["told_deg"][was_told] - angles_deg[was_told, :2]
    disagreement_deg[np.abs(disagreement_deg).max(1) > MOST_DISAGREEMENT_DEG] = np.nan
    angles_deg[was_told, :2] += TOLD_SHARE * disagreement_deg
    meshed = np.isfinite(known["points_px"][:, 0, 0]) & (np.hypot(*angles_deg.T[:2]) < MESH_TRUSTED_DEG)
    points = (np.where(meshed[:, None, None], known["points_px"], points_px) - spots[:, None, :2]) / spots[:, None, 2:]
    axes = np.array([camera_from_room_at(0, 0) @ room_from_body_at(*angles) for angles in angles_deg])
    weights = np.c_[np.where(was_told, 1, 0.3), np.where(meshed, 1, 0.3)]
    labels = np.float32(np.c_[axes[..., 0], axes[..., 2], points.reshape(-1, 10), weights])
    used = np.isfinite(labels).all(1)
    np.savez(pack / LABELS, photos=np.flatnonzero(used), spots=spots[used], labels=labels[used])


def real_tiles(pack: Path) -> tuple[np.ndarray, np.ndarray] | None:
    """Each photo with the mask of its person, and its label. None until the photos are labelled."""
    if not (pack / LABELS).exists():
        return None
    photos, tiles, file = list(pictures_in(pack / "photos").values()), [], dict(np.load(pack / LABELS))
    for number, spot in zip(file["photos"], file["spots"], strict=True):
        grey, mask = np.split(photos[number], 2)
        mask = np.uint8((np.float32(mask) * 2.5 - 300).clip(0, 255))
        # A cropped photo has no person to cut out, so its edge is what meets the new background.
        mask = cv2.GaussianBlur(np.pad(mask[4:-4, 4:-4], 4), (0, 0), 2) if mask.all() else mask
        tiles.append([cut(plane, Spot(*spot), TILE_WINDOW) for plane in (grey, mask)])
    return np.array(tiles), file["labels"]


def _reading(reader: NetworkReader, grey: np.ndarray) -> np.ndarray:
    """Spot, angles and points, averaged over the photo and its mirror image; NaN without a face."""
    last_x = grey.shape[1] - 1
    for found in reader.find(grey, least_face_px=48)[:1]:
        spot = Spot.of(found.box)
        mirrored = FaceHint(grey[:, ::-1].copy(), spot._replace(x_px=last_x - spot.x_px).box)
        face, mirror = reader.read([FaceHint(grey, spot.box), mirrored])
        if face and mirror:
            flipped_points = mirror.points_px[MIRRORED_POINTS] * (-1, 1) + (last_x, 0)
            flipped_spot = np.multiply(Spot.of(mirror.box), (-1, 1, 1)) + np.array([last_x, 0, 0])
            first = np.r_[Spot.of(face.box), face.yaw_deg, face.pitch_deg, face.roll_deg, face.points_px.ravel()]
            second = np.r_[flipped_spot, -mirror.yaw_deg, mirror.pitch_deg, -mirror.roll_deg, flipped_points.ravel()]
            return (first + second) / 2
    return np.full(16, np.nan)
