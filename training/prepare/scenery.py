"""Pictures without people: backgrounds, cloth, occluders and "no face" examples."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

import cv2
import numpy as np
import skimage.data

from eigenroom.storage.photos import files_in, read_grey

PACKAGES = (
    *("mate-backgrounds", "lomiri-wallpapers-16.04", "lomiri-wallpapers-20.04", "ukui-wallpapers"),
    *("plasma-workspace-wallpapers", "palapeli-data", "tuxpaint-data", "tuxpaint-stamps-default"),
    "sweethome3d-furniture",
)
PHOTO_FOLDERS = ("backgrounds", "wallpapers", "palapeli", "tuxpaint/templates")
STAMP_KINDS = ("animals", "town", "food", "plants", "vehicles", "household", "clothes", "hobbies", "sports", "space")
SAMPLES = (
    *("brick.png", "chelsea.png", "coffee.png", "coins.png", "grass.png", "gravel.png", "ihc.png", "moon.png"),
    *("motorcycle_left.png", "page.png", "rocket.jpg", "text.png", "hubble_deep_field.jpg", "chessboard_GRAY.png"),
)
EMPTY_OFFICE_FRAME = 20
SIDE_PX, THING_PX = 640, 160


def unpacked_packages(folder: Path) -> Path:
    """Fetch Debian's picture packages and unpack them, without installing anything."""
    folder.mkdir(exist_ok=True)
    subprocess.run(["apt-get", "download", *PACKAGES], cwd=folder, check=True)
    for package in folder.glob("*.deb"):
        subprocess.run(["dpkg", "-x", package, folder], check=True)
    return folder


def _photos(data: Path, share: Path) -> Iterator[np.ndarray]:
    for folder in PHOTO_FOLDERS:
        paths = [path for path in files_in(share / folder) if not path.is_symlink() and "screenshot" not in path.name]
        # A Plasma wallpaper comes in many sizes, all in one folder.
        yield from map(read_grey, {p.parent if folder == "wallpapers" else p: p for p in paths}.values())
    yield from (read_grey(Path(skimage.data.data_dir, name)) for name in SAMPLES)
    video = cv2.VideoCapture(str(data / "office" / "video.mp4"))
    video.set(cv2.CAP_PROP_POS_FRAMES, EMPTY_OFFICE_FRAME)
    yield cv2.cvtColor(video.read()[1], cv2.COLOR_BGR2GRAY)


def _thing_files(share: Path) -> Iterator[bytes]:
    for kind in STAMP_KINDS:
        yield from (path.read_bytes() for path in files_in(share / "tuxpaint" / "stamps" / kind))
    for path in sorted(share.glob("sweethome3d/furniture/*.sh3f")):
        with ZipFile(path) as library:
            catalogue = library.read("PluginFurnitureCatalog.properties").decode("latin-1")
            people = re.findall(r"^category#(\d+)=Characters", catalogue, re.MULTILINE)
            icons = re.findall(r"^icon#(\d+)=/(\S+)", catalogue, re.MULTILINE)
            yield from (library.read(name) for number, name in icons if number not in people)


def prepare_scenery(data: Path, unpacked: Path, pack: Path) -> None:
    share = unpacked / "usr" / "share"
    for name in ("scenery", "things"):
        (pack / name).mkdir(exist_ok=True)
    for number, photo in enumerate(_photos(data, share)):
        small = cv2.resize(photo, (SIDE_PX * 3 // 2, SIDE_PX), interpolation=cv2.INTER_AREA)
        if cv2.Laplacian(small, cv2.CV_32F).std() > 4:  # plain gradients teach nothing
            cv2.imwrite(str(pack / "scenery" / f"{number:03}.webp"), small, [cv2.IMWRITE_WEBP_QUALITY, 70])
    for number, file in enumerate(_thing_files(share)):
        stamp = cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_UNCHANGED)
        if stamp.ndim == 3 and stamp.shape[2] == 4 and stamp.dtype == np.uint8:
            scale = THING_PX / np.sqrt(stamp.shape[0] * stamp.shape[1])
            small = cv2.resize(stamp, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            cv2.imwrite(str(pack / "things" / f"{number:03}.webp"), small, [cv2.IMWRITE_WEBP_QUALITY, 70])
