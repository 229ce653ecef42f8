"""People in videos, with no room around them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from eigenroom.attention import Audience
from eigenroom.devices.video_file import VideoFile
from eigenroom.errors import InputError
from eigenroom.pipeline.people import PeopleTracker
from eigenroom.records import Event, Frame, Record
from eigenroom.records.pictures import Picture
from eigenroom.room import Attention, Tracking
from eigenroom.runner.batches import in_order
from eigenroom.runner.cameras import calibrated_camera_for
from eigenroom.runner.readers import load_reader
from eigenroom.runner.thread_pool import opencv_on_one_thread
from eigenroom.storage.masks import write_mask
from eigenroom.storage.photos import each_of, is_photo, read_grey


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Stands among the records for an input that could not be read."""

    error: InputError


def track(
    video: str | Path, camera: str | Path | None = None, fps: float | None = None, masks: str | Path | None = None
) -> Iterator[Record]:
    """One record per frame, with the video's name as its `room`.

    Args:
        camera: a calibration file with `rvec` and `tvec`; without it the metres are None.
        fps: the true frame rate, where the file's is wrong.
        masks: a folder for one PNG a frame, in which 255 is a person.
    """
    camera_for = calibrated_camera_for(Path(camera)) if camera else None
    tracker = PeopleTracker(Tracking(), camera_for, cache(lambda: load_reader(None, None)))
    name = str(video).encode(errors="replace").decode()  # a file name need not be text, and a room's must
    audience = Audience(None, Attention())
    for frame in _frames(Path(video), fps):
        people, events = audience.step(frame.time_s, tracker.step(frame), {}, {})
        events += [Event("warning", message=text) for text in tracker.warnings]
        picture = frame.picture
        if masks:
            write_mask(Path(masks), frame.number, tracker.mask(picture.input_size_px or picture.size_px))
        yield Record(name, frame.number, frame.time_s, None, picture.all_in_input(people), None, tuple(events))


def track_many(
    videos: str | Path | Iterable[str | Path],
    camera: str | Path | None = None,
    fps: float | None = None,
    jobs: int = -1,
) -> Iterator[Record | Unreadable]:
    """`track` for each video, side by side, with the records in input order."""
    return in_order(partial(_track_or_report, camera=camera, fps=fps), list(each_of(videos)), jobs)


def _track_or_report(video: str | Path, camera: str | Path | None, fps: float | None) -> Iterator[Record | Unreadable]:
    try:
        yield from track(video, camera, fps)
    except InputError as error:
        yield Unreadable(error)


def _frames(path: Path, fps: float | None) -> Iterator[Frame]:
    if is_photo(path) and path.suffix.lower() != ".gif":
        yield Frame(0, 0.0, Picture.from_array(read_grey(path)))
        return
    with opencv_on_one_thread(), VideoFile(path, fps) as video:
        yield from video.in_runs()
