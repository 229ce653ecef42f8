"""One room being set up: its unsaved settings and its open cameras."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from eigenroom.calibration.wide_fit import placement_of
from eigenroom.errors import EigenroomError, InputError
from eigenroom.geometry import Camera, Lens
from eigenroom.records import Observation
from eigenroom.room import Room, Screen
from eigenroom.runner.cameras import CameraFor, wide_camera_for
from eigenroom.runner.device_rig import DeviceRig
from eigenroom.runner.plausibility import checked_camera_for
from eigenroom.runner.readers import load_reader
from eigenroom.runner.rig import Rig
from eigenroom.runner.setup.addresses import meant
from eigenroom.runner.setup.data_sheet import DataSheet, profile_table
from eigenroom.runner.setup.files import lens_in
from eigenroom.runner.setup.watch import Watch
from eigenroom.storage.calibration_file import write_calibration
from eigenroom.storage.room_editing import Changes, RoomDraft

# Stands in until the wide camera is placed, so that all the other settings can be validated meanwhile.
SOMEWHERE = {"position_m": [0, 0, 2.5], "tilt_deg": -30, "hfov_deg": 75}


class Session:
    """Nothing is written until `save`. Callers take turns: it is not for several threads at once."""

    def __init__(self, path: Path, open_rig: Callable[[Room], Rig] = lambda room: DeviceRig(room, paced=True)) -> None:
        self.draft, self._open_rig = RoomDraft.of(path), open_rig
        self.room = _provisional(self.draft)
        self.watch: Watch | None = None
        self.show: Callable[[Observation], None] = lambda _: None
        self.lens: Lens | None = None  # for the next placing of the wide camera
        self.camera_for: CameraFor | None = None  # None until it is placed
        self._unsaved_lens: tuple[Path, Lens] | None = None
        self._file_lens: Lens | None = None
        if (wide := self.room.wide) and wide.calibration:
            with suppress(InputError, FileNotFoundError):  # a lost calibration is a reason to be here
                self.lens = self._file_lens = lens_in(wide.calibration)
        if wide and _is_placed(self.draft):
            with suppress(InputError, FileNotFoundError):
                self.camera_for = wide_camera_for(wide)

    @property
    def folder(self) -> Path:
        return self.draft.path.absolute().parent

    @property
    def watching(self) -> Watch:
        if self.watch is None:
            raise InputError("Connect the cameras first.")
        return self.watch

    @property
    def size_px(self) -> tuple[int, int]:
        if (size_px := self.watching.size_px) is None:
            raise InputError("There is no picture from the wide camera yet.")
        return size_px

    @property
    def screen(self) -> Screen:
        if self.room.screen is None:
            raise InputError("This needs the screen's size. Enter it first.")
        return self.room.screen

    @property
    def camera(self) -> Camera:
        if self.camera_for is None:
            raise InputError("Place the wide camera first.")
        return self.camera_for(*self.size_px)

    @property
    def lens_changed(self) -> bool:
        """Whether the wide camera was placed with another lens, which is then still the one that would be saved."""
        return self.lens != (self._unsaved_lens[1] if self._unsaved_lens else self._file_lens)

    def change(self, changes: Changes) -> None:
        """All of the changes, or if they leave the room invalid, none."""
        draft = self.draft.changed(changes)
        self.room, self.draft = _provisional(draft), draft

    def connect(
        self, wide: str, control: str = "", active: str = "", profile: str = "", data_sheet: DataSheet | None = None
    ) -> None:
        """Take the addresses as the page sends them, and open the cameras. No camera moves."""
        settings = self.draft.settings
        old_wide, old_active = settings.get("wide", {}), settings.get("active", {})
        if not wide.strip():
            raise InputError("Give the wide camera's source: webcam, an address or a video file.")
        if active.strip() and not control.strip():
            raise InputError("The active camera needs its control address too.")
        head: dict[str, Any] = {
            "control": meant(control, old_active.get("control"), self.folder),
            "source": meant(active, old_active.get("source"), self.folder),
        }
        if data_sheet and not profile:
            head["profile"] = profile_table(data_sheet, old_active.get("profile"))
        elif profile or not isinstance(old_active.get("profile"), dict):  # a table of the user's own stays
            head["profile"] = profile or None
        source = meant(wide, old_wide.get("source"), self.folder)
        self.change({"wide": {"source": source}, "active": head if head["control"] else None})
        self.open_cameras()

    def open_cameras(self) -> None:
        self.close()
        room = self.room
        self.watch = Watch(lambda: self._open_rig(room), self.show)

    def place_wide(self, camera: Camera, lens: Lens | None) -> None:
        """`lens` is the calibration that the camera was solved with, if any."""
        keys = placement_of(camera) | {"hfov_deg": None if lens else round(camera.lens.hfov_deg, 2)}
        unsaved = (self.free_path("lens", ".yml"), lens) if lens and lens != self._file_lens else None
        if unsaved or not lens:
            keys["calibration"], self._file_lens = unsaved[0].name if unsaved else None, None
        self.change({"wide": keys})
        self.camera_for, self._unsaved_lens = camera.resized, unsaved

    def free_path(self, kind: str, suffix: str) -> Path:
        """Beside the room's file. An older file may be another room's too, so none is written over."""
        names = (f"{self.draft.path.stem}-{kind}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
        return next(self.folder / name for name in names if not (self.folder / name).exists())

    def save(self) -> list[str]:
        """Returns what the user should know about it."""
        if self.camera_for is None:
            raise InputError("Place the wide camera first.")
        self.draft = self.draft.refreshed()
        self.room, notes = self.draft.room(), []
        if model := self.room.pose.model:
            try:
                load_reader(self.room.pose.method, model, self.room)
            except (EigenroomError, FileNotFoundError):
                self.change({"pose": {"model": None}})
                notes.append(f"{model.name} does not fit this room, so the room no longer uses it. Teach it again.")
        if self._unsaved_lens:
            write_calibration(*self._unsaved_lens)
            self._file_lens, self._unsaved_lens = self._unsaved_lens[1], None
        camera_for = checked_camera_for(self.room)
        if camera_for and self.watch and (size_px := self.watch.size_px):
            camera_for(*size_px)  # refuses a room that would not run
        self.draft, self.camera_for = self.draft.saved(), camera_for
        return notes

    def close(self) -> None:
        watch, self.watch = self.watch, None
        if watch:
            watch.close()


def _is_placed(draft: RoomDraft) -> bool:
    wide = draft.settings.get("wide")
    return isinstance(wide, dict) and ("calibration" in wide or {"position_m", "hfov_deg"} <= wide.keys())


def _provisional(draft: RoomDraft) -> Room:
    wide = draft.settings.get("wide")
    source = {} if isinstance(wide, dict) and "source" in wide else {"source": "webcam"}
    return draft.changed({"wide": source | ({} if _is_placed(draft) else SOMEWHERE)}).room()
