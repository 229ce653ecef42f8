"""`eigenroom replay`."""

from pathlib import Path
from typing import Annotated

import typer

from eigenroom.cli.console import OutputOption, check_not_input, new_app
from eigenroom.cli.running import LOOPBACK, HeadlessOption, HostOption, PortOption, run_to_end
from eigenroom.errors import InputError
from eigenroom.runner.replay_rig import ReplayRig
from eigenroom.storage.recording.layout import ROOM
from eigenroom.storage.recording.reader import Recording
from eigenroom.storage.room_file import read_room

app = new_app()


@app.command()
def replay(
    folder: Annotated[Path, typer.Argument(help="What `eigenroom record` wrote.", show_default=False)],
    room_file: Annotated[Path | None, typer.Option("--room", help="Settings in place of the recorded ones.")] = None,
    send: Annotated[bool, typer.Option("--send", help="Send to the room's outputs, at the recorded pace.")] = False,
    headless: HeadlessOption = False,
    host: HostOption = LOOPBACK,
    port: PortOption = None,
    output: OutputOption = None,
) -> None:
    """Run a recording through the pipeline. No camera moves, and no output hears of it unless asked."""
    recording = Recording(folder)
    check_not_input(output, [room_file, *recording.files()])
    room = read_room(room_file) if room_file else recording.room()
    if send and not room.output:
        settings = room_file or folder / ROOM
        raise InputError(f"{settings} has no [[output]] to send to. Add one there, or give other settings with --room.")
    if not send:
        room = room.model_copy(update={"output": ()})
    rig = ReplayRig(recording, room, paced=send or not headless)
    run_to_end(room, rig, output=output, headless=headless, host=host, port=port, frame_count=recording.step_count())
