"""Tiles of individuals seen from every side."""

from collections.abc import Iterator

import cv2
import numpy as np

from eigenroom.faces.reader import FACE_HEIGHT_M
from eigenroom.geometry import Camera, Lens
from eigenroom.geometry.directions import camera_from_room_at
from eigenroom.simulator.people import generate_person
from eigenroom.simulator.raster import compiled
from eigenroom.simulator.skeleton import room_from_body_at
from training.synthesis import mesh
from training.synthesis.bust import Bust
from training.synthesis.individual import Individual, invented, unchanged
from training.synthesis.shading import lit
from training.synthesis.stock import Stock
from training.tiles import CENTRE_FROM_EYES_M, TILE_M, TILE_PX

RENDER_PX = 240
NECK_M = np.array([-0.09, 0.0, -0.08])
VIEWS_OF_EACH = 7
FIRST_GENERATED_SEED = 1000  # the simulator's demo and tests use smaller ones


def endless_tiles(stock: Stock, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    while True:
        generated = Bust.cut_from(generate_person(int(rng.integers(FIRST_GENERATED_SEED, 10**9))))
        plain = [generated] * 4 + [stock.busts[index] for index in rng.integers(len(stock.busts), size=3)]
        people = [unchanged(bust, rng) for bust in plain] + [invented(stock, rng) for _ in range(20)]
        for person in people * VIEWS_OF_EACH:
            yield tile_of(person, random_angles_deg(rng), rng)


def random_angles_deg(rng: np.random.Generator) -> np.ndarray:
    yaw = rng.choice([rng.normal(0, 28), rng.uniform(-105, 105), rng.uniform(-180, 180)], p=[0.42, 0.44, 0.14])
    pitch = rng.normal(-3, 16) if rng.random() < 0.68 else rng.uniform(-62, 62)
    return np.array([yaw, pitch, rng.normal(0, 6)])


def tile_of(person: Individual, angles_deg: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    camera_from_head = camera_from_room_at(0, 0) @ room_from_body_at(*angles_deg)
    distance_m = 1 / rng.uniform(0.15, 1.9 if rng.random() < 0.4 else 0.8)
    lens = Lens(RENDER_PX, RENDER_PX, (RENDER_PX / TILE_M * distance_m,) * 2, ((RENDER_PX - 1) / 2,) * 2)
    camera = Camera(lens, CENTRE_FROM_EYES_M - distance_m * camera_from_head[2], camera_from_head)
    points = person.part.points.copy()
    _bend_neck(points, np.float32(_random_shoulders(angles_deg, rng)), np.float32(NECK_M))
    light, covered = lit(person, mesh.Part(points, person.part.triangles), camera, rng)
    middle = np.s_[RENDER_PX * 3 // 8 : RENDER_PX * 5 // 8 : 2]
    exposure = 0.6 / np.sqrt(max(np.percentile(light[middle, middle], 90), 0.004))
    tile = [cv2.resize(plane, (TILE_PX,) * 2, interpolation=cv2.INTER_AREA) for plane in (np.sqrt(light), covered)]
    places = (camera.project(person.face_points_m[:5]) - lens.centre_px) * TILE_M / RENDER_PX / FACE_HEIGHT_M
    label = np.r_[camera_from_head[:, 0], camera_from_head[:, 2], places.ravel(), 1, 1]
    return np.uint8(255 * np.stack([np.minimum(tile[0] * exposure, tile[1]), tile[1]]) + 0.5), np.float32(label)


def _random_shoulders(angles_deg: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The rotation of the shoulders in head axes. Often they stay square to the camera while the head turns."""
    yaw_deg, pitch_deg, roll_deg = angles_deg
    twist_deg = np.clip(yaw_deg * rng.uniform(0.6, 1.05), -80, 80) * (rng.random() < 0.45 and abs(yaw_deg) < 110)
    body = room_from_body_at(
        yaw_deg - twist_deg + rng.normal(0, 18),
        pitch_deg - np.clip(pitch_deg * rng.uniform(-0.3, 1.3) + rng.normal(0, 8), -45, 45),
        roll_deg + rng.normal(0, 7),
    )
    return room_from_body_at(*angles_deg).T @ body


@compiled
def _bend_neck(points: np.ndarray, turn: np.ndarray, pivot_m: np.ndarray) -> None:
    for index in range(len(points)):
        share = points[index, mesh.BODY]
        if share > 0:
            for first, lever in ((0, 1), (3, 0)):  # the place turns about the pivot, the normal about nothing
                x = points[index, first] - lever * pivot_m[0]
                y = points[index, first + 1] - lever * pivot_m[1]
                z = points[index, first + 2] - lever * pivot_m[2]
                for axis in range(3):
                    turned = turn[axis, 0] * x + turn[axis, 1] * y + turn[axis, 2] * z + lever * pivot_m[axis]
                    points[index, first + axis] += share * (turned - points[index, first + axis])
