"""Checks a room's sources and camera, and says in plain words what to change."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from time import monotonic, sleep

import numpy as np

from eigenroom.devices.heads import open_head
from eigenroom.devices.live import open_live
from eigenroom.devices.seams import LiveSource, PanTiltHead
from eigenroom.devices.supervisor import WATCHDOG_S
from eigenroom.devices.video_file import VideoFile
from eigenroom.errors import EigenroomError
from eigenroom.records import Aim, Picture
from eigenroom.room import Active, Room, Source
from eigenroom.runner.doctor.findings import Finding, Level
from eigenroom.runner.doctor.moves import try_moves
from eigenroom.runner.plausibility import checked_camera_for

FIRST_PICTURE_S = 6.0
OPENING_BURST_S = 0.4  # a stream may open with stored frames, faster than it runs
LEAST_FPS = 8.0
LEAST_CONTRAST = 4.0  # grey levels
LEAST_READINGS_PER_S = 4.0
RANGE_SLACK_DEG = 3.0


def examine(room: Room, *, move: bool = False, seconds: float = 3.0) -> Iterator[Finding]:
    """Each source is watched for `seconds`. The camera is moved only with `move`, and then put back."""
    with ExitStack() as opened:
        if room.wide:
            with closing(_Watch("wide camera", room.wide.source)) as wide:
                yield from wide.findings(seconds)
                yield from _lens_findings(room, wide.picture)
        if room.active is None:
            return
        video = None
        if room.active.source:
            active = opened.enter_context(closing(_Watch("active camera", room.active.source)))
            yield from active.findings(seconds)
            video = active.live if active.picture else None
        try:
            head = opened.enter_context(closing(open_head(room.active)))
        except EigenroomError as error:
            yield Finding("problem", f"camera control: {error}")
        else:
            yield from _head_findings(room.active, head, video, move)


class _Watch:
    """One source under examination."""

    def __init__(self, name: str, source: Source) -> None:
        self._name, self._source = name, source
        self.live: LiveSource | None = None
        self.picture: Picture | None = None

    def findings(self, seconds: float) -> Iterator[Finding]:
        try:
            yield from self._live_findings(seconds) if self._source.live else self._file_findings()
        except EigenroomError as error:
            yield self._finding("problem", str(error))
        if self.picture and self.picture.y.std() < LEAST_CONTRAST:
            yield self._finding("problem", "the picture is blank. Check the lens cap, the light and any privacy mode.")

    def close(self) -> None:
        if self.live:
            self.live.close()

    def _file_findings(self) -> Iterator[Finding]:
        assert self._source.path
        with VideoFile(self._source.path) as video:
            self.picture = next(iter(video)).picture
            yield self._works(video.fps)

    def _live_findings(self, seconds: float) -> Iterator[Finding]:
        self.live = open_live(self._source, self._name)
        first = self.live.newest(FIRST_PICTURE_S)
        if first is None:
            raise EigenroomError(self.live.health().detail)
        sleep(OPENING_BURST_S)
        self.picture, frames, end_s = first.picture, [], monotonic() + seconds
        while (left_s := end_s - monotonic()) > 0:
            if frame := self.live.newest(left_s):
                self.picture = frame.picture
                frames.append((frame.number, frame.time_s))
        if len(frames) < 2:
            raise EigenroomError(f"{self._source} sent a picture and then hardly any more. Check the network.")
        numbers, times_s = np.array(frames).T
        fps = float(np.ptp(numbers) / np.ptp(times_s))
        yield self._works(fps)
        if fps < LEAST_FPS:
            yield self._finding("problem", "that is too slow. Set 15 frames a second or more, or a smaller picture.")
        elif (gap_s := np.diff([*times_s, end_s]).max()) > WATCHDOG_S:
            yield self._finding("note", f"it paused for {gap_s:.1f} s. Use a wired network or a lower bit rate.")

    def _works(self, fps: float) -> Finding:
        assert self.picture
        width, height = self.picture.size_px
        return self._finding("ok", f"{self._source}, {width}x{height}, {fps:.1f} frames a second.")

    def _finding(self, level: Level, text: str) -> Finding:
        return Finding(level, f"{self._name}: {text}")


def _lens_findings(room: Room, picture: Picture | None) -> Iterator[Finding]:
    try:
        camera_for = checked_camera_for(room)
        if camera_for and picture:
            camera_for(*picture.size_px)
    except (EigenroomError, OSError) as error:
        yield Finding("problem", f"wide camera: {error}")


def _head_findings(active: Active, head: PanTiltHead, video: LiveSource | None, move: bool) -> Iterator[Finding]:
    sleep(1.0)
    readings, health = head.readings(), head.health()
    if not health.ok or not readings:
        yield Finding("problem", f"camera control: {health.detail}")
        return
    aim, span_s = readings[-1].aim, readings[-1].time_s - readings[0].time_s
    per_s = (len(readings) - 1) / span_s if span_s else 1.0
    place = f"pan {aim.pan_deg:.1f}, tilt {aim.tilt_deg:.1f}, field of view {aim.hfov_deg:.1f} degrees"
    yield Finding("ok", f"camera control: {health.detail}; {place}; {per_s:.0f} readings a second.")
    if per_s < LEAST_READINGS_PER_S:
        yield Finding("note", "camera control: it answers slowly, so following will lag. Check the network.")
    if active.profile and active.profile.unconfirmed:
        yield Finding("note", f"profile: not confirmed for this model: {active.profile.unconfirmed}.")
    if active.profile and abs(sum(active.profile.pan_deg)) > 180:  # such as a data sheet's "0 to 360"
        half_deg = np.ptp(active.profile.pan_deg) / 2
        advice = f"Count from the middle: write pan_deg = [{-half_deg:g}, {half_deg:g}] in [active.profile]."
        yield Finding("problem", f"profile: following turns at most 180 degrees each way from zero. {advice}")
    if _beyond_range(aim, head):
        advice = "Check [active] profile; a camera on the ceiling with its picture flipped needs flip = true."
        yield Finding("problem", f"profile: the camera points outside the profile's range. {advice}")
    elif move:
        yield from try_moves(active, head, video, aim)
    else:
        yield Finding(
            "note", "Directions, scale and delay are not checked. Add --move to let the camera move a little."
        )


def _beyond_range(aim: Aim, head: PanTiltHead) -> bool:
    assert head.limits
    axes = ((aim.pan_deg, head.limits.pan_deg), (aim.tilt_deg, head.limits.tilt_deg))
    return any(not least - RANGE_SLACK_DEG <= angle <= greatest + RANGE_SLACK_DEG for angle, (least, greatest) in axes)
