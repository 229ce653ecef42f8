"""One camera's pictures as H.264 in Matroska, which plays up to wherever it was cut off."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from eigenroom.devices.decoding import picture_of
from eigenroom.errors import InputError
from eigenroom.records import Frame, Picture
from eigenroom.records.pictures import check_size
from eigenroom.storage.recording.layout import CameraName, Shot, video_name

MILLISECOND = Fraction(1, 1000)
MUXER = {"cluster_time_limit": "250", "flush_packets": "1"}  # at most a quarter second is held back from the file
ENCODER = {"preset": "ultrafast", "tune": "zerolatency", "g": "150"}  # no frame is held back either
QUALITY, LOSSLESS = {"crf": "18"}, {"qp": "0"}


class VideoWriter:
    def __init__(self, folder: Path, camera: CameraName, lossless: bool) -> None:
        self._folder, self._camera, self._quality = folder, camera, LOSSLESS if lossless else QUALITY
        self._stream: av.VideoStream | None = None
        self._container: av.container.OutputContainer | None = None
        self._part, self._size_px, self._stamp_ms = 0, (0, 0), -1

    def write(self, frame: Frame) -> Shot:
        if frame.picture.size_px != self._size_px:
            self._begin_part(frame.picture.size_px)
        assert self._container is not None and self._stream is not None
        self._stamp_ms = max(self._stamp_ms + 1, round(frame.time_s * 1000))
        coded = _video_frame(frame.picture)
        coded.pts, coded.time_base = self._stamp_ms, MILLISECOND
        self._container.mux(self._stream.encode(coded))
        input_size_px = frame.picture.input_size_px
        return Shot(frame.number, frame.time_s, frame.utc, self._size_px, self._part, self._stamp_ms, input_size_px)

    def close(self) -> None:
        container, self._container = self._container, None
        if container is not None and self._stream is not None:
            with container:
                container.mux(self._stream.encode(None))

    def _begin_part(self, size_px: tuple[int, int]) -> None:
        self.close()
        self._part, self._size_px = self._part + 1, size_px
        path = self._folder / video_name(self._camera, self._part)
        self._container = av.open(f"file:{path}", "w", format="matroska", container_options=MUXER)
        self._stream = stream = self._container.add_stream("libx264", 30, ENCODER | self._quality)
        codec = stream.codec_context
        codec.width, codec.height = (side + side % 2 for side in size_px)
        codec.pix_fmt, codec.time_base, stream.time_base = "yuv420p", MILLISECOND, MILLISECOND


class VideoReader:
    """Gives each shot's picture. Ask in the order of writing."""

    def __init__(self, folder: Path, camera: CameraName) -> None:
        self._folder, self._camera, self._part = folder, camera, 0
        self._container: av.container.InputContainer | None = None
        self._frames: Iterator[av.VideoFrame] = iter(())
        self._next: av.VideoFrame | None = None

    def read(self, shot: Shot) -> Frame | None:
        """None where the video was cut off or is damaged."""
        if shot.part != self._part:
            self._open_part(shot.part)
        while self._next is not None and (self._next.pts or 0) < shot.stamp_ms:
            self._next = next(self._frames, None)
        coded, (width, height) = self._next, shot.size_px
        if coded is None or coded.pts != shot.stamp_ms or coded.is_corrupt:
            return None
        whole = picture_of(coded)
        if whole.size_px != (width + width % 2, height + height % 2):
            return None
        picture = Picture(whole.y[:height, :width], whole.u, whole.v, shot.input_size_px)
        return Frame(shot.number, shot.time_s, picture, shot.utc)

    def close(self) -> None:
        self._frames, self._next = iter(()), None
        if self._container is not None:
            self._container.close()

    def _open_part(self, part: int) -> None:
        self.close()
        self._part, path = part, self._folder / video_name(self._camera, part)
        if not path.is_file():
            raise InputError(f"{path} is missing. Copy a recording's folder whole.")
        with suppress(av.FFmpegError):  # cut off within its header
            self._container = av.open(f"file:{path}", format="matroska")
            self._frames = _decoded(self._container, path)
            self._next = next(self._frames, None)


def _decoded(container: av.container.InputContainer, path: Path) -> Iterator[av.VideoFrame]:
    stream = next(iter(container.streams.video), None)
    if stream is None or stream.codec_context is None:
        return
    check_size(stream.codec_context.width, stream.codec_context.height, str(path))
    stream.codec_context.thread_count = 1
    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            with suppress(av.FFmpegError):
                yield from stream.decode(packet)


def _video_frame(picture: Picture) -> av.VideoFrame:
    half_height, half_width = picture.u.shape
    frame = av.VideoFrame(2 * half_width, 2 * half_height, "yuv420p")
    for plane, pixels in zip(frame.planes, (picture.y, picture.u, picture.v), strict=True):
        rows = np.asarray(plane, np.uint8).reshape(plane.height, plane.line_size)
        height, width = pixels.shape
        rows[:height, :width] = pixels
        rows[:height, width : plane.width] = pixels[:, -1:]  # an odd side repeats its last pixels
        rows[height:] = rows[height - 1]
    return frame
