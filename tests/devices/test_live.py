"""Live sources: RTSP from MediaMTX and ffmpeg, and HTTP from small servers of the tests' own."""

import logging
import signal
import ssl
import subprocess
import threading
import time
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise, takewhile
from pathlib import Path
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from eigenroom.devices import live, webcams
from eigenroom.devices.live import open_live
from eigenroom.devices.webcams import Opening, webcam_openings
from eigenroom.errors import EigenroomError, InputError
from eigenroom.room import Source, validate_room
from eigenroom.runner.device_rig import DeviceRig
from tests.devices.rig import PASSWORD, Camera, move
from tests.devices.rtsp import RtspCamera
from tests.loopback import PATIENCE_S, free_port, self_signed, until


def source(text):
    return Source.parse(text, Path())


def next_frame(video):
    return until(lambda: video.newest(0.5))


@pytest.fixture
def rtsp(program, opened, tmp_path):
    return opened(RtspCamera(program, tmp_path))


def test_an_rtsp_stream_that_starts_late_ends_and_stalls_is_picked_up_each_time(rtsp, opened, monkeypatch, capfd):
    monkeypatch.setattr(live, "READ_S", 2.0)
    video = opened(open_live(source(rtsp.url()), "wide"))
    until(lambda: "no stream at that path" in video.health().detail)
    rtsp.publish()
    first = next_frame(video)
    assert first.picture.size_px == (320, 180)
    assert first.picture.to_rgb()[90, 160] == pytest.approx([255, 0, 0], abs=4)
    assert abs(datetime.fromisoformat(first.utc) - datetime.now(UTC)).total_seconds() < PATIENCE_S

    rtsp.quit()
    until(lambda: not video.health().ok)
    rtsp.publish("160x90")
    second = until(lambda: (frame := next_frame(video)).picture.size_px == (160, 90) and frame)
    assert second.number > first.number
    assert second.time_s > first.time_s

    rtsp.server.send_signal(signal.SIGSTOP)
    until(lambda: not (stalled := video.health()).ok and PASSWORD not in repr(stalled))
    time.sleep(1.0)  # past the read's time-out
    video.newest(0)
    rtsp.server.send_signal(signal.SIGCONT)
    assert next_frame(video).number > second.number
    assert PASSWORD not in "".join(capfd.readouterr())


def test_a_wrong_password_is_a_clear_error_that_does_not_show_it(rtsp, opened, caplog):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(InputError, match="refused the login") as raised:
        next_frame(opened(open_live(source(rtsp.url(PASSWORD)), "wide")))
    shown = traceback.TracebackException.from_exception(raised.value, capture_locals=True)
    assert PASSWORD not in "".join(shown.format()) + caplog.text


class HttpCamera(ThreadingHTTPServer):
    """Sends every viewer the chunks that `chunks()` gives."""

    def __init__(self, chunks, content_type="multipart/x-mixed-replace; boundary=b", tls=None):
        self.paths = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.server.paths.append(self.path)
                with suppress(OSError):
                    self.send_response(200)
                    self.send_header("Content-Type", content_type)
                    self.end_headers()
                    for chunk in chunks():
                        self.wfile.write(chunk)
                        time.sleep(0.01)

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.socket = tls.wrap_socket(self.socket, server_side=True) if tls else self.socket
        self.source = source(
            f"HTTP{'S' if tls else ''}://admin:{PASSWORD}@127.0.0.1:{self.server_port}/video?pwd={PASSWORD}"
        )
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


def jpeg(level):
    return cv2.imencode(".jpg", np.full((48, 64), level, np.uint8))[1].tobytes()


def part(body):
    return b"--b\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(body), body)


def test_a_slow_reader_gets_the_newest_frame_and_the_rest_are_counted(opened, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")  # cameras are not reached through it
    ended = threading.Event()

    def chunks():
        yield from (part(jpeg(5 * number)) for number in range(41))
        ended.wait(PATIENCE_S)

    video = opened(open_live(opened(HttpCamera(chunks)).source, "wide"))
    until(lambda: video.health().dropped >= 40)
    frame = video.newest(0)
    ended.set()
    assert frame.picture.to_rgb().mean() == pytest.approx(200, abs=2)
    assert frame.number == 40


def test_corrupt_frames_are_skipped(opened):
    def chunks():
        for number in range(1000):
            yield part(jpeg(100) if number < 10 or number % 2 else b"\xff\xd8" + b"spoilt" * 20)

    video = opened(open_live(opened(HttpCamera(chunks)).source, "wide"))
    frames = [next_frame(video) for _ in range(20)]
    assert all(frame.picture.to_rgb().mean() == pytest.approx(100, abs=2) for frame in frames)
    assert video.health().dropped >= 5


def test_time_runs_forwards_when_the_streams_own_stamps_jump_back(opened, program):
    command = "-v error -f lavfi -i testsrc=size=64x48:rate=25:duration=0.4 -c:v libx264 -g 5 -bf 0 -f mpegts -"
    clip = subprocess.run([program("ffmpeg"), *command.split()], capture_output=True, check=True).stdout
    looped = clip * 200
    camera = opened(HttpCamera(lambda: (looped[at : at + 752] for at in range(0, len(looped), 752)), "video/mp2t"))
    video = opened(open_live(camera.source, "wide"))
    frames = [next_frame(video) for _ in range(35)]
    assert all(b.time_s > a.time_s and b.number > a.number for a, b in pairwise(frames))


def test_a_streams_pixels_are_made_square(opened, program):
    command = "-v error -f lavfi -i testsrc=size=48x48:rate=25:duration=0.4,setsar=4/3 -c:v libx264 -f mpegts -"
    clip = subprocess.run([program("ffmpeg"), *command.split()], capture_output=True, check=True).stdout
    camera = opened(HttpCamera(lambda: [clip] * 200, "video/mp2t"))
    picture = next_frame(opened(open_live(camera.source, "wide"))).picture
    assert (picture.size_px, picture.input_size_px) == ((64, 48), (48, 48))


def test_an_address_that_gives_single_pictures_is_asked_again_and_again(opened):
    camera, began_s = opened(HttpCamera(lambda: [jpeg(60)], "image/jpeg")), time.monotonic()
    video = opened(open_live(camera.source, "wide"))
    assert [next_frame(video) for _ in range(6)][-1].number >= 5
    until(lambda: abs(next_frame(video).time_s - next_frame(video).time_s) < 0.1)  # fast enough for `doctor`
    assert len(camera.paths) <= 1 + 15 * (time.monotonic() - began_s)


def test_a_jpg_address_is_no_pattern_of_file_names(opened, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    camera = opened(HttpCamera(lambda: [jpeg(60)], "image/jpeg"))
    for password in ("plain", "st*r", "p%40dmin"):
        address = source(f"http://admin:{password}@127.0.0.1:{camera.server_port}/now.JPG")
        assert opened(open_live(address, "wide")).newest(10)
    assert set(camera.paths) == {"/now.JPG"}


def test_video_that_gives_no_picture_is_named(opened, monkeypatch):
    monkeypatch.setattr(live, "STALE_S", 0.2)
    camera = opened(HttpCamera(lambda: [part(jpeg(100))] * 10 + [part(b"\xff\xd8" + b"spoilt" * 20)] * 1000))
    video = opened(open_live(camera.source, "wide"))
    until(lambda: "key frame" in video.health().detail)


def test_a_web_page_or_a_closed_port_is_reported_without_the_password(opened):
    page = opened(HttpCamera(lambda: [b"<html>Log in</html>"], "text/html")).source
    closed = source(f"rtsp://admin:{PASSWORD}@127.0.0.1:{free_port()}/cam")
    for address, words in ((page, "not with video"), (closed, "refused")):
        video = opened(open_live(address, "wide"))
        until(lambda: words in video.health().detail)  # noqa: B023
        assert video.newest(0) is None
        assert PASSWORD not in repr(vars(video)) + repr(video.health())


def test_a_self_signed_certificate_is_refused_and_named(opened, program, tmp_path):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*self_signed(program("openssl"), tmp_path))
    video = opened(open_live(opened(HttpCamera(lambda: [jpeg(60)], "image/jpeg", tls)).source, "wide"))
    until(lambda: "certificate" in video.health().detail)
    assert video.newest(0) is None


def test_a_known_delay_moves_both_stamps_back_to_the_exposure(opened):
    camera = opened(HttpCamera(lambda: [jpeg(60)], "image/jpeg"))
    frame = next_frame(opened(open_live(camera.source, "wide", delay_s=1000)))
    ages_s = time.monotonic() - frame.time_s, time.time() - datetime.fromisoformat(frame.utc).timestamp()
    assert ages_s == pytest.approx((1000, 1000), abs=PATIENCE_S)


@pytest.mark.parametrize("start", ["", "rtsp:/", "rtsp//", "rtsp:"])
def test_a_mistyped_address_is_not_shown_as_a_missing_file(start):
    settings = {"source": f"{start}admin:{PASSWORD}@127.0.0.1/cam", "position_m": [0, 0, 2], "hfov_deg": 80}
    with pytest.raises(InputError, match="rtsp://") as raised:
        validate_room({"wide": settings})
    assert PASSWORD not in str(raised.value)
    assert source("C:/clips/me@home.mp4").path


def test_a_stalled_stream_stops_the_head(opened):
    flowing, ended = threading.Event(), threading.Event()
    flowing.set()
    video = opened(HttpCamera(lambda: (part(jpeg(90)) for _ in range(10_000) if flowing.wait(PATIENCE_S))))
    camera = opened(Camera())
    rig = opened(DeviceRig(validate_room({"active": camera.settings(source=video.source)})))

    def follow():
        for _ in takewhile(lambda _: not ended.is_set(), rig.observations()):
            rig.send(move(170, deg_per_s=1))

    loop = threading.Thread(target=follow, daemon=True)
    loop.start()
    until(lambda: camera.aim.pan_deg > 0)
    flowing.clear()
    until(lambda: camera.resting and "stopped sending" in rig.health()[0].detail)
    assert camera.aim.pan_deg < 100
    ended.set()
    flowing.set()
    loop.join(PATIENCE_S)


@pytest.fixture
def two_webcams(monkeypatch):
    found = [
        SimpleNamespace(name="@mic", description="Microphone (C920)", media_types=["audio"]),
        SimpleNamespace(name="@first", description="Integrated Camera", media_types=["video"]),
        SimpleNamespace(name="@second", description="HD Pro Webcam C920", media_types=["video"]),
    ]
    monkeypatch.setattr(webcams.av, "enumerate_input_devices", lambda _: found)


@pytest.mark.usefixtures("two_webcams")
@pytest.mark.parametrize(
    ("platform", "webcam", "target", "demuxer"),
    [
        ("linux", "2", "/dev/video2", "v4l2"),
        ("linux", "/dev/v4l/by-id/usb-cam@640x480", "/dev/v4l/by-id/usb-cam", "v4l2"),
        ("darwin", "0", "0:none", "avfoundation"),
        ("darwin", "FaceTime HD Camera", "FaceTime HD Camera:none", "avfoundation"),
        ("win32", "0", "video=@first", "dshow"),
        ("win32", "c920@640x480", "video=@second", "dshow"),
    ],
)
def test_each_system_names_its_webcams_in_its_own_way(platform, webcam, target, demuxer):
    openings = webcam_openings(webcam, platform)
    assert {(each.target, each.format) for each in openings} == {(target, demuxer)}
    assert openings[-1].options.get("video_size") == ("640x480" if "@" in webcam else None)


@pytest.mark.usefixtures("two_webcams")
def test_an_unknown_webcam_lists_the_known_ones():
    with pytest.raises(EigenroomError, match='"Integrated Camera", "HD Pro Webcam C920"'):
        webcam_openings("Brio", "win32")


@pytest.mark.skipif("lavfi" not in av.formats_available, reason="FFmpeg's test device stands in for a webcam")
def test_a_webcam_falls_back_to_a_mode_that_it_has(opened, monkeypatch):
    openings = [Opening(each, "lavfi", {}) for each in ("no_such_mode", "testsrc=size=64x48,format=yuyv422,realtime")]
    monkeypatch.setattr(live, "webcam_openings", lambda _: openings)
    assert next_frame(opened(open_live(source("webcam"), "wide"))).picture.size_px == (64, 48)
