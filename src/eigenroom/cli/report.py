"""`eigenroom report`."""

from pathlib import Path
from typing import Annotated

import typer

from eigenroom.cli.console import new_app, say
from eigenroom.errors import InputError

app = new_app()


@app.command()
def report(
    records: Annotated[list[Path], typer.Argument(help="JSON Lines from run, demo, track or replay, oldest first.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The page. CSV tables go beside it.")] = Path(
        "report.html"
    ),
    room: Annotated[
        list[Path] | None, typer.Option(help="A room.toml, to draw its screen and zones. May be repeated.")
    ] = None,
) -> None:
    """Write the attention report: one self-contained page, and CSV tables."""
    from eigenroom.experiments.report.page import write_page
    from eigenroom.experiments.report.summary import RoomSummary
    from eigenroom.experiments.report.tables import write_tables
    from eigenroom.experiments.report.tally import tally_rooms
    from eigenroom.room import Screen
    from eigenroom.storage.records_file import read_records
    from eigenroom.storage.room_file import read_room

    _check_paths(records, output)
    screens: dict[str, Screen | None] = {}
    for settings in map(read_room, room or ()):
        if screens.setdefault(settings.name, settings.screen) != settings.screen:
            raise InputError(f'Two rooms are named "{settings.name}", so their records cannot be told apart.')
    once_each = {path.resolve(): path for path in records}.values()
    tallies = tally_rooms(map(read_records, once_each))
    if strangers := sorted(screens.keys() - {tally.name for tally in tallies}):
        raise InputError(f'No record is of the room "{strangers[0]}". Give --room the file that the records came from.')
    rooms = [RoomSummary(tally, screens.get(tally.name)) for tally in tallies]
    write_page(output, rooms)
    write_tables(output, rooms)
    say(f"Wrote {output}, with its tables as {output.stem}-*.csv.")


def _check_paths(records: list[Path], output: Path) -> None:
    """Before the long read, and before `-o *.jsonl` can overwrite the first of the records."""
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"-o names the page, so {output} should end in .html.")
    for path in (*records, output.parent):
        path.stat()
