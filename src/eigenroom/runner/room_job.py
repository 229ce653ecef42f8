"""Running a room from Python."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from eigenroom.arrays import Pixels
from eigenroom.errors import InputError
from eigenroom.records import Command, Frame, Health, Observation, Picture, Record
from eigenroom.room import Room
from eigenroom.runner.device_rig import DeviceRig
from eigenroom.runner.room_run import RoomRun
from eigenroom.runner.thread_pool import opencv_on_one_thread
from eigenroom.storage.photos import is_one_photo
from eigenroom.storage.room_file import read_room


def run_room(room: Room | str | Path, images: Iterable[Pixels] | None = None, fps: float = 30.0) -> Iterator[Record]:
    """One record a frame, until the source ends or the iterator is closed.

    Args:
        room: the settings, or the path of their `room.toml`.
        images: 8-bit RGB or grey pictures, `fps` a second, in place of the wide source. No camera is then steered.
    """
    room = room if isinstance(room, Room) else read_room(room)
    if images is not None:
        if room.wide is None or not fps > 0:
            raise InputError("Images need a room with a [wide] camera, and a frame rate above 0.")
        if is_one_photo(images):
            raise InputError("`images` takes a sequence of arrays, one for each frame.")
        room = room.model_copy(update={"active": None})
    with opencv_on_one_thread(), RoomRun(room, DeviceRig(room) if images is None else _ArrayRig(images, fps)) as run:
        for result in run:
            yield result.record


class _ArrayRig:
    def __init__(self, images: Iterable[Pixels], fps: float) -> None:
        self._images, self._fps = images, fps

    def observations(self) -> Iterator[Observation]:
        for number, image in enumerate(self._images):
            yield Observation(number / self._fps, Frame(number, number / self._fps, Picture.from_array(image)))

    def send(self, command: Command | None) -> None:
        """There is no camera to steer."""

    def health(self) -> list[Health]:
        return []

    def close(self) -> None:
        """The images are the caller's."""
