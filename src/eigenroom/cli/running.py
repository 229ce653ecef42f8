"""What `run`, `demo`, `record` and `replay` share: the options, the page and the printing."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from eigenroom.cli.console import progress, record_lines, say
from eigenroom.errors import InputError
from eigenroom.records import Record, Result
from eigenroom.room import Room
from eigenroom.runner.rig import Rig
from eigenroom.runner.room_run import RoomRun

LOOPBACK = "127.0.0.1"
RoomArgument = Annotated[Path, typer.Argument(metavar="ROOM.toml", show_default=False)]
HeadlessOption = Annotated[bool, typer.Option("--headless", help="Serve no page.")]
HostOption = Annotated[str, typer.Option(help="Where the page listens. Any other address gets a token.")]
PortOption = Annotated[int | None, typer.Option(min=0, max=65535, help="The page's port.")]


def run_to_end(
    room: Room,
    rig: Rig,
    *,
    output: Path | None = None,
    headless: bool = True,
    host: str = LOOPBACK,
    port: int | None = None,
    open_browser: bool = False,
    frame_count: int | None = None,
    each: Callable[[Result], None] | None = None,
) -> None:
    """Run until the rig ends or the user stops it. `each` sees every result."""
    with ExitStack() as opened:
        run = opened.enter_context(RoomRun(room, rig))
        if output and any(table.file and table.file.resolve() == output.resolve() for table in room.output):
            raise InputError(f"{output} is the room's own [[output]] file. Give -o another.")
        listeners = [each] if each else []
        if not headless:
            listeners.append(_serve_page(opened, room, run, host, port, open_browser))
        status_line = not headless and sys.stdout.isatty()
        if output or not status_line:
            write = opened.enter_context(record_lines(output))
            listeners.insert(0, lambda result: write(result.record.to_json()))
        for result in _with_status(run) if status_line else progress(run, room.name, frame_count):
            for listener in listeners:
                listener(result)


def open_in_browser(url: str) -> None:
    """Only where there is a display: over SSH, a text browser would take the terminal."""
    if sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ:
        typer.launch(url)


def _serve_page(
    opened: ExitStack, room: Room, run: RoomRun, host: str, port: int | None, open_browser: bool
) -> Callable[[Result], None]:
    from eigenroom.web.live import LivePage

    page = opened.enter_context(LivePage(room, run.request, run.health, host, port))
    say(f"The room is at {page.url}  (Ctrl-C ends it)")
    if open_browser:
        open_in_browser(page.url)
    return page.publish


def _with_status(results: Iterable[Result]) -> Iterator[Result]:
    from rich.live import Live
    from rich.text import Text

    with Live(transient=True, refresh_per_second=4) as line:
        for result in results:
            line.update(Text(_status(result.record), no_wrap=True, overflow="ellipsis"))
            yield result


def _status(record: Record) -> str:
    people = [f"{one.name or one.id}: {(one.look and one.look.zone) or 'here'}" for one in record.people]
    camera = [f"camera {record.camera.loop}"] if record.camera else []
    return " | ".join([f"{record.time_s:.0f} s", *camera, *(people or ["nobody"])])
