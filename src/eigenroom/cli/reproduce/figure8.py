"""`eigenroom reproduce figure8`."""

from pathlib import Path
from typing import Annotated

import typer

from eigenroom.cli.console import new_app, progress, say, show
from eigenroom.errors import InputError
from eigenroom.experiments import figure8

DELAYS_MS = (0, 100, 250, 500)
app = new_app()


@app.command()
def reproduce(
    output: Annotated[Path, typer.Option("--output", "-o", help="The plot: PNG, SVG or PDF.")] = Path("figure8.png"),
    delay_ms: Annotated[
        list[int] | None, typer.Option(min=0, max=900, help=f"A picture delay; repeat it. Default: {DELAYS_MS}.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Plot the camera's pan, open loop against closed, for a simulated user who stands and one who walks and sways."""
    if output.suffix.lower() not in (".png", ".svg", ".pdf") or not output.parent.is_dir():
        raise InputError(f"{output} cannot be written. Give a .png, .svg or .pdf file in a folder that exists.")
    trials = list(figure8.trials([ms / 1000 for ms in delay_ms or DELAYS_MS], seed))
    traces = [figure8.run_trial(trial) for trial in progress(trials, "Following", len(trials))]
    show(figure8.table(traces))
    figure8.draw(traces, output)
    say(f"The plot is in {output}.")
