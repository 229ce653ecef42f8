"""A video file, frame by frame."""

import logging
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Self, cast

import av
from av.format import Flags

from eigenroom.devices.decoding import is_mirrored, picture_of
from eigenroom.errors import InputError
from eigenroom.records import Frame, Picture
from eigenroom.records.pictures import check_size

USUAL_FPS = 25.0
LONGEST_GAP_S = 60.0  # in formats whose stamps may jump, such as MPEG-TS
LONGEST_PAUSE_S = 7 * 24 * 3600.0  # in the others, as when a camera records only motion
FINE_PIXELS = 1280 * 720  # from this size on, a coded block's edge is much smaller than anything that is looked at
LONGEST_RUN, RUN_PIXELS = 8, 20_000_000
log = logging.getLogger(__name__)


class VideoFile:
    """Iterate it for every frame in order. Times are the file's own, from 0, unless `fps` overrides them."""

    def __init__(self, path: Path, fps: float | None = None) -> None:
        if fps is not None and not 0 < fps < 1e4:
            raise InputError(f"The frame rate must be above 0 and below 10000, not {fps}.")
        self.path, self._even = path, fps is not None
        try:
            # "file:" keeps a name with a colon from being taken for a protocol.
            self._container = av.open(f"file:{path}")
        except av.FFmpegError as error:
            cause = error.strerror if isinstance(error, OSError) else "it is not a video, or it is damaged"
            raise InputError(f"{path} cannot be read: {cause}.") from None
        try:
            self._stream = self._video_stream()
        except InputError:
            self.close()
            raise
        self.fps = fps or float(self._stream.guessed_rate or USUAL_FPS)
        self.frame_count: int | None = self._stream.frames or None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        number, time_s, last_stamp_s = -1, 0.0, None
        may_jump = self._container.format.flags & Flags.ts_discont.value
        longest_gap_s = LONGEST_GAP_S if may_jump else LONGEST_PAUSE_S
        for number, (frame, picture) in enumerate(self._as_shown()):
            stamp_s = None if self._even or frame.pts is None else frame.time
            gap_s = 0.0 if stamp_s is None or last_stamp_s is None else stamp_s - last_stamp_s
            if number:
                time_s += gap_s if 0 < gap_s < longest_gap_s else 1 / self.fps
            last_stamp_s = stamp_s
            yield Frame(number, round(time_s, 9), picture)
        if number < 0:
            raise InputError(f"{self.path} holds no frame that can be decoded.")

    def in_runs(self) -> Iterator[Frame]:
        """The same frames, decoded a few at a time, so that the decoder and its caller each find their caches warm."""
        frames, longest = iter(self), LONGEST_RUN if self.path.is_file() else 1  # a pipe may be live
        for first in frames:
            run = deque([first])
            try:
                run.extend(islice(frames, min(RUN_PIXELS // first.picture.y.size, longest - 1)))
            finally:  # the frames before a fault still count
                while run:
                    yield run.popleft()

    def _video_stream(self) -> av.VideoStream:
        stream = cast("av.VideoStream | None", self._container.streams.best("video"))  # the first may be a thumbnail
        if stream is None or stream.codec_context is None or stream.codec_context.name == "ansi":  # text files
            raise InputError(f"{self.path} holds no video that can be decoded.")
        decoder = stream.codec_context
        check_size(decoder.width, decoder.height, str(self.path))
        decoder.thread_count = 1  # more threads cost more CPU in all
        if decoder.name == "h264" and decoder.width * decoder.height >= FINE_PIXELS:
            # Saves a tenth. No frame is predicted from those that go unsmoothed, so the error cannot build up.
            decoder.options = {"skip_loop_filter": "noref"}
        return stream

    def _as_shown(self) -> Iterator[tuple[av.VideoFrame, Picture]]:
        """The container may correct the codec's shape of a pixel, but knows nothing of a change midway."""
        decoder, aspect = self._stream.codec_context, self._stream.sample_aspect_ratio
        coded, mirrored = None, False
        for frame in self._decoded():
            if coded is None:
                coded, mirrored = decoder.sample_aspect_ratio, is_mirrored(frame)
            # The decoder can be a few frames ahead.
            if coded != decoder.sample_aspect_ratio and (frame.width, frame.height) == (decoder.width, decoder.height):
                coded = aspect = decoder.sample_aspect_ratio
            yield frame, picture_of(frame, float(aspect or 0), mirrored)

    def _decoded(self) -> Iterator[av.VideoFrame]:
        """Skips corrupt packets, and gives what there is of a file that was cut off."""
        damaged = False
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from self._stream.decode(packet)
                except av.FFmpegError:
                    damaged = True
        except av.FFmpegError:
            damaged = True
            yield from self._stream.decode(None)
        if damaged:
            log.warning("%s is damaged or cut off; the frames that could be read were used.", self.path)
