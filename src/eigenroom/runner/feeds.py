"""A camera's frames on the run's clock, from a file or from a live source."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from eigenroom.devices.video_file import VideoFile
from eigenroom.records import Frame, Health
from eigenroom.room import Source

LATE_S = 0.25  # a paced file drops frames rather than fall further behind, as a live camera would
WAIT_S = 0.25


class FileFeed:
    def __init__(self, name: str, path: Path, paced: bool) -> None:
        self._name, self._paced, self._video = name, paced, VideoFile(path)
        self._frames, self._dropped = iter(self._video) if paced else self._video.in_runs(), 0
        self._next = next(self._frames, None)
        self.frame_count = self._video.frame_count

    def lead(self, start_s: float) -> Iterator[Frame | None]:
        """Every frame, or if paced, each at its own time after `start_s`."""
        shown_s = 0.0
        while frame := self._next:
            early_s = start_s + frame.time_s - time.monotonic() if self._paced else 0.0
            if early_s > -LATE_S or frame.time_s - shown_s > LATE_S:
                if early_s > 0:
                    time.sleep(early_s)
                shown_s = frame.time_s
                yield frame
            else:
                self._dropped += 1
            self._next = next(self._frames, None)

    def newest(self, start_s: float, now_s: float) -> Frame | None:
        newest = None
        while self._next and self._next.time_s <= now_s:
            newest, self._next = self._next, next(self._frames, None)
        return newest

    def health(self) -> Health:
        return Health(self._name, True, "playing a file", self._dropped)

    def close(self) -> None:
        self._video.close()


class LiveFeed:
    frame_count = None

    def __init__(self, name: str, source: Source, delay_s: float) -> None:
        from eigenroom.devices.live import open_live

        self._source = open_live(source, name, delay_s)
        self._closed = False

    def lead(self, start_s: float) -> Iterator[Frame | None]:
        """Frames as they come, until closed; None now and then while the source is silent."""
        while not self._closed:
            yield self._since(start_s, self._source.newest(WAIT_S))

    def newest(self, start_s: float, now_s: float) -> Frame | None:
        return self._since(start_s, self._source.newest(0))

    def health(self) -> Health:
        return self._source.health()

    def close(self) -> None:
        self._closed = True
        self._source.close()

    def _since(self, start_s: float, frame: Frame | None) -> Frame | None:
        if frame is None or (time_s := frame.time_s - start_s) < 0:
            return None
        return replace(frame, time_s=time_s)


def open_feed(name: str, source: Source, paced: bool, delay_s: float = 0.0) -> FileFeed | LiveFeed:
    return FileFeed(name, source.path, paced) if source.path else LiveFeed(name, source, delay_s)
