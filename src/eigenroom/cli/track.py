"""`eigenroom track`."""

import sys
from collections.abc import Callable
from enum import StrEnum
from io import StringIO
from pathlib import Path
from typing import Annotated

import typer

from eigenroom.cli.console import JobsOption, OutputOption, check_not_input, new_app, progress, record_lines, say
from eigenroom.devices.video_file import VideoFile
from eigenroom.errors import InputError
from eigenroom.outputs.mot import mot_lines
from eigenroom.outputs.table import CsvTable
from eigenroom.records import Record
from eigenroom.runner import track_job

app = new_app()


class Format(StrEnum):
    json = "json"
    csv = "csv"
    mot = "mot"


@app.command()
def track(
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...")],
    camera: Annotated[Path | None, typer.Option(help="A calibration with rvec and tvec, for metres.")] = None,
    fps: Annotated[float | None, typer.Option(help="The true frame rate, where the file's is wrong.")] = None,
    masks: Annotated[Path | None, typer.Option(help="A folder for one PNG a frame; 255 is a person.")] = None,
    format: Annotated[Format, typer.Option(help="JSON Lines, a table, or MOTChallenge text.")] = Format.json,
    jobs: JobsOption = None,
    output: OutputOption = None,
) -> None:
    """Track the people in videos: one record a frame."""
    if len(videos) > 1 and (masks or format is Format.mot):
        raise InputError("--masks and --format mot take one video at a time.")
    check_not_input(output, [camera, *videos])
    many = len(videos) > 1
    records = (
        track_job.track_many(videos, camera, fps, jobs or -1)
        if many
        else track_job.track(videos[0], camera, fps, masks)
    )
    failed = False
    with record_lines(output, as_table=format is not Format.json) as write:
        emit = _emitter(format, write)
        for record in progress(records, "Tracking", None if many else _frame_count(videos[0])):
            if isinstance(record, Record):
                emit(record)
            else:
                say(f"eigenroom: {record.error}")
                failed = True
        if failed:
            raise typer.Exit(InputError.exit_status)


def _frame_count(video: Path) -> int | None:
    if not sys.stderr.isatty():
        return None
    with VideoFile(video) as file:
        return file.frame_count


def _emitter(format: Format, write: Callable[[str], None]) -> Callable[[Record], None]:
    if format is Format.json:
        return lambda record: write(record.to_json())
    if format is Format.mot:
        return lambda record: write("\n".join(lines)) if (lines := mot_lines(record)) else None
    rows = StringIO()
    table = CsvTable(rows)

    def emit(record: Record) -> None:
        table.write(record)
        if text := rows.getvalue():
            write(text.removesuffix("\n"))
            rows.truncate(rows.seek(0))

    return emit
