"""Video as people have it, made by ffmpeg from one clean clip."""

import subprocess

import cv2
import numpy as np
import pytest

from eigenroom.devices.video_file import VideoFile
from eigenroom.errors import InputError


@pytest.fixture(scope="module")
def ffmpeg(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")

    def make(name, *options):
        subprocess.run([program("ffmpeg"), "-v", "error", "-y", *map(str, options), folder / name], check=True)
        return folder / name

    return make


@pytest.fixture(scope="module")
def clean(ffmpeg):
    return ffmpeg(
        "clean.mp4", "-f", "lavfi", "-i", "testsrc2=320x180:r=10:d=2,gblur=3", "-pix_fmt", "yuv420p", "-crf", 5
    )


def frames(path, fps=None):
    with VideoFile(path, fps) as video:
        return list(video)


def assert_same_scene(path, clean, colour=True):
    for frame, expected in zip(frames(path), frames(clean), strict=True):
        for name in "yuv" if colour else "y":
            plane, wanted = getattr(frame.picture, name), getattr(expected.picture, name)
            assert cv2.absdiff(cv2.resize(plane, wanted.shape[::-1]), wanted).mean() < 2.5
        assert frame.time_s == pytest.approx(expected.time_s)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ten bit.mkv", "-pix_fmt yuv420p10le"),
        ("full.mp4", "-vf scale=out_range=full -color_range pc"),
        ("full.webm", "-vf scale=out_range=full -color_range pc -deadline realtime -crf 5"),
        ("mjpeg.avi", "-c:v mjpeg -q:v 2 -pix_fmt yuvj422p"),
        ("odd.mkv", "-vf scale=321:181 -c:v ffv1"),
        ("rgb.mov", "-c:v png"),
        ("grey.mkv", "-pix_fmt gray -c:v ffv1"),
        ("interlaced.ts", "-vf setfield=tff -flags +ilme+ildct -c:v libx264 -crf 5"),
        ("Zoë 12:30.mp4", "-c copy"),
    ],
)
def test_each_encoding_gives_the_same_pictures(ffmpeg, clean, name, options):
    assert_same_scene(ffmpeg(name, "-i", clean, *options.split()), clean, colour="grey" not in name)


@pytest.mark.parametrize(
    ("name", "options", "stored_px"),
    [
        ("hdv.ts", "-vf scale=240:180 -c:v libx264 -crf 5", (240, 180)),
        ("thin.mkv", "-vf scale=361:180 -c:v ffv1", (361, 180)),
        ("container.mkv", "-vf scale=240:180,setsar=1 -crf 5", (240, 180)),
    ],
)
def test_pixels_are_made_square(ffmpeg, clean, name, options, stored_px):
    path = ffmpeg(name, "-i", clean, *options.split())
    if name == "container.mkv":  # says 16:9, where the codec says 4:3
        path = ffmpeg("corrected.mkv", "-i", path, "-c", "copy", "-aspect", "16:9")
    picture = frames(path)[0].picture
    assert (picture.size_px, picture.u.shape) == ((320, 180), (90, 160))
    assert picture.in_input((160, 90, 160, 90)) == pytest.approx([side / 2 for side in stored_px * 2])
    assert_same_scene(path, clean)


def test_the_shape_of_pixels_may_change_midway(ffmpeg, clean, tmp_path):
    parts = [ffmpeg(f"{width}.ts", "-i", clean, "-vf", f"scale={width}:180", "-c:v", "libx264") for width in (240, 320)]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert [frame.picture.size_px for frame in frames(tmp_path / "joined.ts")] == [(320, 180)] * 40


@pytest.mark.parametrize(("degrees", "mirror"), [(90, 1), (180, 1), (270, 1), (0, -1), (90, -1), (180, -1), (270, -1)])
def test_a_phone_clip_is_turned_as_ffmpeg_turns_it(ffmpeg, clean, degrees, mirror):
    tagged = ffmpeg("tagged.mp4", "-i", clean, "-c", "copy")
    data = bytearray(tagged.read_bytes())
    cosine, sine = (round(f(np.radians(degrees))) << 16 for f in (np.cos, np.sin))
    matrix_at = data.index(b"tkhd") + 44
    data[matrix_at : matrix_at + 20] = np.array([cosine, sine, 0, -sine * mirror, cosine * mirror], ">i4").tobytes()
    tagged.write_bytes(data)
    upright = ffmpeg("upright.mp4", "-i", tagged, "-crf", 5)
    assert frames(tagged)[0].picture.size_px == ((320, 180) if degrees % 180 == 0 else (180, 320))
    assert_same_scene(tagged, upright)


def test_large_video_keeps_to_what_ffmpeg_decodes_however_long_since_a_key_frame(ffmpeg):
    scene = "testsrc2=1280x720:r=25:d=2,gblur=2"
    coded = ffmpeg("large.mp4", "-f", "lavfi", "-i", scene, "-pix_fmt", "yuv420p", "-preset", "veryfast", "-crf", 28)
    pairs = zip(frames(coded), frames(ffmpeg("large.y4m", "-i", coded)), strict=True)
    errors = [cv2.absdiff(frame.picture.y, exact.picture.y).mean() for frame, exact in pairs]
    assert max(errors) < 0.1
    assert 0 in errors[-4:]


def test_runs_give_the_same_frames_also_up_to_a_fault(clean, monkeypatch):
    expected, seen = frames(clean), []
    pictures = [frame.picture for frame in expected[:11]]

    def picture_of(*_):
        if not pictures:
            raise InputError("too large")
        return pictures.pop(0)

    with VideoFile(clean) as video:
        pairs = zip(video.in_runs(), expected, strict=True)
        assert all(one.time_s == other.time_s and (one.picture.y == other.picture.y).all() for one, other in pairs)
    monkeypatch.setattr("eigenroom.devices.video_file.picture_of", picture_of)
    with VideoFile(clean) as video, pytest.raises(InputError, match="too large"):
        seen.extend(frame.number for frame in video.in_runs())
    assert seen == list(range(11))


def test_a_variable_rate_keeps_its_times_unless_overridden(ffmpeg, clean):
    uneven = ffmpeg("uneven.mkv", "-i", clean, "-vf", "select='not(between(n,2,5))'", "-vsync", "vfr")
    assert [frame.time_s for frame in frames(uneven)[:4]] == pytest.approx([0, 0.1, 0.6, 0.7])
    assert [frame.time_s for frame in frames(uneven, fps=5)[:3]] == pytest.approx([0, 0.2, 0.4])


def test_a_long_pause_counts(ffmpeg, clean):
    paused = ffmpeg("paused.mkv", "-i", clean, "-vf", "setpts='PTS+gte(N,2)*300/TB'", "-vsync", "vfr")
    assert [frame.time_s for frame in frames(paused)[:4]] == pytest.approx([0, 0.1, 300.2, 300.3])


def test_the_shape_of_pixels_may_change_at_one_size(ffmpeg, clean, tmp_path):
    parts = [ffmpeg(f"{n}.ts", "-i", clean, "-vf", f"setsar={n}", "-c:v", "libx264", "-bf", 0) for n in (1, 2)]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert [frame.picture.size_px[0] for frame in frames(tmp_path / "joined.ts")] == [320] * 20 + [640] * 20


def test_a_thumbnail_before_the_video_is_passed_over(ffmpeg, clean):
    cover = ffmpeg("cover.jpg", "-i", clean, "-frames:v", 1, "-s", "64x36")
    options = "-map 0 -map 1 -c copy -disposition:v:0 0 -disposition:v:1 default"
    assert_same_scene(ffmpeg("covered.mkv", "-i", cover, "-i", clean, *options.split()), clean)


def test_a_size_change_and_restarting_timestamps_midway(ffmpeg, clean, tmp_path):
    parts = [ffmpeg(f"{width}.ts", "-i", clean, "-vf", f"scale={width}:-2", "-c:v", "libx264") for width in (320, 160)]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    joined = frames(tmp_path / "joined.ts")
    assert [frame.picture.size_px[0] for frame in joined] == [320] * 20 + [160] * 20
    assert (np.diff([frame.time_s for frame in joined]) > 0).all()


def test_a_cut_off_file_gives_what_it_has(ffmpeg, clean):
    cut = ffmpeg("cut.mp4", "-i", clean, "-movflags", "faststart")
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size * 3 // 4])
    assert 5 < len(frames(cut)) < 20


@pytest.mark.parametrize("name", ["missing.mp4", "junk.mp4", "notes.txt", "."])
def test_what_is_no_video_is_named(tmp_path, name):
    (tmp_path / "junk.mp4").write_bytes(b"junk" * 999)
    (tmp_path / "notes.txt").write_text("Some notes.\n" * 999)
    with pytest.raises(InputError, match=name):
        frames(tmp_path / name)
