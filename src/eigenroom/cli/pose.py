"""`eigenroom pose`."""

from pathlib import Path
from typing import Annotated

import typer

from eigenroom.cli.console import JobsOption, OutputOption, check_not_input, new_app, progress, write_answers
from eigenroom.runner.pose_job import pose_records, sources_in
from eigenroom.storage.photos import is_photo

app = new_app()


@app.command()
def pose(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Photos, videos or folders.")],
    method: Annotated[str | None, typer.Option(help="network (the default) or pixels (the 1996 method).")] = None,
    model: Annotated[Path | None, typer.Option(help="A model made by `eigenroom teach`.")] = None,
    jobs: JobsOption = None,
    output: OutputOption = None,
) -> None:
    """Find faces and read head pose: one JSON record per photo or video frame."""
    sources = sources_in(inputs)
    check_not_input(output, [model, *map(Path, sources)])
    records = pose_records(sources, method, model, jobs or -1)
    total = len(sources) if all(is_photo(Path(source)) for source in sources) else None
    write_answers(progress(records, "Reading faces", total), output)
