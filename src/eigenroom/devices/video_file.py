"""A video file, frame by frame."""

import logging
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Self

import av

from eigenroom.devices.decoding import picture_of
from eigenroom.errors import InputError
from eigenroom.records import Frame
from eigenroom.records.pictures import check_size

USUAL_FPS = 25.0
LONGEST_GAP_S = 60.0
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
        decoder, declared = self._stream.codec_context, self._stream.sample_aspect_ratio
        first_size_px = decoder.width, decoder.height
        for number, frame in enumerate(self._decoded()):
            # The container may correct the shape of the pixels, but knows nothing of a change of size.
            aspect = declared if (frame.width, frame.height) == first_size_px else decoder.sample_aspect_ratio
            stamp_s = None if self._even or frame.pts is None else frame.time
            gap_s = 0.0 if stamp_s is None or last_stamp_s is None else stamp_s - last_stamp_s
            if number:
                time_s += gap_s if 0 < gap_s < LONGEST_GAP_S else 1 / self.fps
            last_stamp_s = stamp_s
            yield Frame(number, round(time_s, 9), picture_of(frame, float(aspect or 0)))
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
        stream = next(iter(self._container.streams.video), None)
        if stream is None or stream.codec_context is None or stream.codec_context.name == "ansi":  # text files
            raise InputError(f"{self.path} holds no video that can be decoded.")
        decoder = stream.codec_context
        check_size(decoder.width, decoder.height, str(self.path))
        decoder.thread_count = 1  # more threads cost more CPU in all
        if decoder.name == "h264" and decoder.width * decoder.height >= FINE_PIXELS:
            # Saves a tenth. No frame is predicted from those that go unsmoothed, so the error cannot build up.
            decoder.options = {"skip_loop_filter": "noref"}
        return stream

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
