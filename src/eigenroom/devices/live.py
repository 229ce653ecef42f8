"""RTSP and HTTP streams and webcams: decoded on a thread, newest frame only, and reopened when they fail."""

import threading
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from time import monotonic, sleep

import av
from av.container import InputContainer

from eigenroom.devices.decoding import picture_of
from eigenroom.devices.retries import retry_pause_s
from eigenroom.devices.seams import LiveSource
from eigenroom.devices.webcams import Opening, webcam_openings
from eigenroom.errors import EigenroomError, InputError
from eigenroom.records import Frame, Health
from eigenroom.records.pictures import MAX_PIXELS
from eigenroom.room.values import Source

OPEN_S = 5.0
READ_S = 3.0
STALE_S = 1.5
UNDECODABLE_S = 20.0  # longer than any usual gap between key frames
FIRST_TRY_S = 3.0
LEAST_GAP_S = 1e-4
FETCH_EVERY_S = 1 / 15  # for an address that gives one picture at a time

# FFmpeg would otherwise study seconds of video before giving any. Its "nobuffer" flag is no help: it throws the first
# key frame away. An empty proxy keeps cameras, and their passwords, off the web proxy.
RTSP_OPTIONS = {"rtsp_transport": "tcp", "allowed_media_types": "video", "probesize": "32", "fpsprobesize": "0"}
HTTP_OPTIONS = {"analyzeduration": "100000", "fpsprobesize": "0", "http_proxy": ""}


def open_live(source: Source, name: str, delay_s: float = 0.0) -> LiveSource:
    """Start reading. A source that is silent is retried, and meanwhile `health` says so.

    Frames are stamped `delay_s` before their arrival.

    Raises:
        InputError: if the camera refuses the login. If it is slow to, `newest` raises this instead.
    """
    return LiveVideo(source, name, delay_s)


class LiveVideo:
    """A `LiveSource`. Frames are stamped as they arrive, because a camera's own stamps may jump or be missing."""

    def __init__(self, source: Source, name: str, delay_s: float) -> None:
        self._source, self._name, self._delay_s = source, name, delay_s
        self._changed = threading.Condition()
        self._newest: tuple[int, float, datetime, av.VideoFrame] | None = None
        self._pixel_aspect = 1.0
        self._count = self._dropped = 0
        self._arrived_s = monotonic()
        self._trouble = f"No picture from {source} yet."
        self._size = ""
        self._wrong_login = False
        self._tried, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()
        self._tried.wait(FIRST_TRY_S)
        self._check_login()

    def newest(self, timeout_s: float) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest, timeout_s)
            taken, self._newest = self._newest, None
        if taken is None:
            self._check_login()
            return None
        number, time_s, utc, frame = taken
        return Frame(number, time_s, picture_of(frame, self._pixel_aspect), utc.isoformat(timespec="milliseconds"))

    def health(self) -> Health:
        trouble = self._trouble
        if not trouble and monotonic() - self._arrived_s > STALE_S:
            trouble = f"{self._source} has stopped sending pictures. Check the camera and the network."
        return Health(self._name, not trouble, trouble or f"{self._source}, {self._size}", self._dropped)

    def close(self) -> None:
        self._closing.set()
        self._thread.join(1.0)  # a stalled read cannot be cut short; its time-out ends the thread

    def _check_login(self) -> None:
        if self._wrong_login:
            raise InputError(self._trouble)

    def _run(self) -> None:
        failures = 0
        while not self._closing.is_set() and not self._wrong_login:
            count, refused, began_s = self._count, False, monotonic()
            try:
                with self._open() as container:
                    self._tried.set()
                    for frame, arrived_s in self._decoded(container):
                        self._publish(frame, arrived_s)
                cause = "the stream ended"
            except Exception as error:  # its text and its file name hold the password, so neither is kept
                refused = isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError)
                cause = _cause(error, self._source)
            failures = 0 if self._count > count else failures + 1
            if failures:
                self._trouble = f"No picture from {self._source}: {cause}."
            self._wrong_login = refused and not self._count  # one that has worked before may work again
            self._tried.set()
            if not self._wrong_login:
                next_fetch_s = began_s + FETCH_EVERY_S - monotonic()
                self._closing.wait(retry_pause_s(failures, refused=refused) if failures else next_fetch_s)

    def _open(self) -> InputContainer:
        if url := self._source.url:
            whole = url.scheme + url.secret[len(url.scheme) :]  # FFmpeg knows "rtsp" but not "RTSP"
            # FFmpeg reads a name that ends so as a pattern of files, without our options. A fragment is never sent.
            whole += "#" * (url.scheme.startswith("http") and whole.lower().endswith((".jpg", ".jpeg", ".png")))
            return _opened(Opening(whole, None, RTSP_OPTIONS if url.scheme.startswith("rtsp") else HTTP_OPTIONS))
        *better, last = webcam_openings(self._source.webcam or "0")
        for opening in better:
            try:
                return _opened(opening)
            except av.FFmpegError:
                continue
        return _opened(last)

    def _decoded(self, container: InputContainer) -> Iterator[tuple[av.VideoFrame, float]]:
        stream = next(iter(container.streams.video), None)
        if stream is None or stream.codec_context is None:
            raise EigenroomError("it holds no video that can be decoded")
        stream.codec_context.thread_count = 1  # each further thread holds a frame back
        stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
        decoded_s = monotonic()
        for packet in self._packets(container, stream):
            arrived_s = monotonic()
            try:
                frames = stream.decode(packet)
            except av.FFmpegError:
                self._dropped += 1
                frames = []
            for frame in frames:
                decoded_s, self._pixel_aspect = arrived_s, float(stream.codec_context.sample_aspect_ratio or 0)
                yield frame, arrived_s
            if arrived_s - decoded_s > STALE_S:
                advice = "If this lasts, set its key frame interval to 2 s or less."
                self._trouble = f"{self._source} sends video, but no picture that can be decoded. {advice}"
            if arrived_s - decoded_s > UNDECODABLE_S:
                raise EigenroomError("what it sends cannot be decoded")

    def _packets(self, container: InputContainer, stream: av.VideoStream) -> Iterator["av.Packet[av.VideoStream]"]:
        while not self._closing.is_set():
            try:
                for packet in container.demux(stream):
                    if self._closing.is_set():
                        return
                    yield packet
                return
            except av.BlockingIOError:  # how macOS says that the next frame is not ready
                sleep(0.005)

    def _publish(self, frame: av.VideoFrame, arrived_s: float) -> None:
        with self._changed:
            self._dropped += self._newest is not None
            self._arrived_s = max(arrived_s, self._arrived_s + LEAST_GAP_S)
            exposed_s = self._arrived_s - self._delay_s
            utc = datetime.now(UTC) - timedelta(seconds=monotonic() - exposed_s)
            self._newest = (self._count, exposed_s, utc, frame)
            self._count += 1
            self._trouble, self._size = "", f"{frame.width}x{frame.height}"
            self._changed.notify_all()


def _opened(opening: Opening) -> InputContainer:
    return av.open(opening.target, format=opening.format, container_options=opening.options, timeout=(OPEN_S, READ_S))


def _cause(error: Exception, source: Source) -> str:
    """In words of ours or FFmpeg's fixed ones, never the error's whole text."""
    match error:
        case EigenroomError():
            return str(error)
        case av.HTTPUnauthorizedError() | av.HTTPForbiddenError():
            return "it refused the login. Check the user name and password in its address"
        case av.HTTPNotFoundError():
            return "it has no stream at that path. Check the part of the address after the port"
        case PermissionError():
            return "permission was denied. Allow this user and program to use the camera"
        case av.FFmpegError() if source.url is None:
            return f"{error.strerror}. Check that it is plugged in and that no other program is using it"
        case ConnectionError():
            return f"{error.strerror}. Check its power, address and port"
        case av.FFmpegError() if source.url and source.url.scheme in ("https", "rtsps"):
            return (
                "it does not answer, or its certificate is not trusted. If that is self-signed, use rtsp:// or http://"
            )
        case av.FFmpegError():
            return "it does not answer, or not with video. Check its power, address and port"
    return f"reading it failed with {type(error).__name__}"
