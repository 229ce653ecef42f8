"""Faces and head pose in arrays, photos, folders and videos."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from eigenroom.errors import InputError
from eigenroom.faces.reader import FaceReader
from eigenroom.records import Face
from eigenroom.records.published import plain
from eigenroom.runner.batches import in_order
from eigenroom.runner.readers import load_reader
from eigenroom.runner.thread_pool import opencv_on_one_thread
from eigenroom.storage.photos import PHOTO_SUFFIXES, Photo, each_of, files_in, grey_photo, is_photo, read_grey

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".avi", ".dv", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv"}
    | {".ts", ".webm", ".wmv", ".y4m"}
)
PHOTOS_PER_TASK = 32  # a photo alone is too little work to hand to another core
PoseRecord = dict[str, Any]


def read_pose(image: Photo, method: str | None = None, model: str | Path | None = None) -> list[Face]:
    """The faces in an 8-bit RGB or grey array, a Pillow image or a file, best first."""
    return _reader(method, model).find(grey_photo(image))


def pose_records(
    inputs: str | Path | Iterable[str | Path],
    method: str | None = None,
    model: str | Path | None = None,
    jobs: int = -1,
) -> Iterator[PoseRecord]:
    """One record per photo or video frame, in input order. One that cannot be read has an "error"."""
    _reader(method, model)  # a bad model fails here, once
    tasks: list[Sequence[str]] = []
    for photos, run in groupby(sources_in(each_of(inputs)), lambda source: is_photo(Path(source))):
        sources, size = list(run), PHOTOS_PER_TASK if photos else 1
        tasks += [sources[start : start + size] for start in range(0, len(sources), size)]
    return in_order(partial(_records, method, model), tasks, jobs)


def sources_in(inputs: Iterable[str | Path]) -> list[str]:
    """The inputs as given, with each folder replaced by its photos and videos; an empty one stays, to be reported."""
    sources = []
    for given in inputs:
        inside = files_in(Path(given), PHOTO_SUFFIXES | VIDEO_SUFFIXES) if Path(given).is_dir() else ()
        sources += list(map(str, inside)) or [str(given)]
    return sources


def _reader(method: str | None, model: str | Path | None) -> FaceReader:
    return _cached_reader(method, Path(model), Path(model).stat().st_mtime_ns) if model else _cached_reader(method)


@lru_cache(maxsize=4)
def _cached_reader(method: str | None, model: Path | None = None, _changed_at_ns: int = 0) -> FaceReader:
    return load_reader(method, model)


def _records(method: str | None, model: str | Path | None, sources: Sequence[str]) -> Iterator[PoseRecord]:
    reader = _reader(method, model)
    for source in sources:
        frame = 0
        try:
            for faces in _faces_by_frame(reader, Path(source)):
                yield {"source": source, "frame": frame, "faces": [_published(face) for face in faces]}
                frame += 1
        except InputError as error:
            yield {"source": source, "frame": frame, "faces": [], "error": str(error)}


def _faces_by_frame(reader: FaceReader, path: Path) -> Iterator[Sequence[Face]]:
    if is_photo(path):
        yield reader.find(read_grey(path))
        return
    if path.is_dir():
        raise InputError(f"{path} holds no photos or videos.")
    from eigenroom.devices.video_file import VideoFile
    from eigenroom.faces.following import FaceFollower

    follower = FaceFollower(reader)
    with opencv_on_one_thread(), VideoFile(path) as video:
        for frame in video.in_runs():
            yield frame.picture.all_in_input(follower.step(frame.picture.y, frame.time_s))


def _published(face: Face) -> dict[str, Any]:
    fields = ("box", "yaw_deg", "pitch_deg", "roll_deg", "score", *(["label"] if face.label else []))
    return {name: plain(getattr(face, name)) for name in fields}
