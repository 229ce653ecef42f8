"""`eigenroom reproduce eigenfaces`."""

from pathlib import Path
from typing import Annotated

import typer

from eigenroom.cli.console import check_not_input, new_app, progress, say, show
from eigenroom.cli.faces.options import PictureOption
from eigenroom.experiments.eigenfaces import comparison, plot, protocol, sittings
from eigenroom.runner.gallery_figures import picture_format, save_figure

app = new_app()


@app.command()
def reproduce(
    data: Annotated[
        Path | None, typer.Argument(help="A folder per person, or a path;label list. Default: simulated people.")
    ] = None,
    cropped: Annotated[
        bool | None, typer.Option(help="Whether each picture is just a face. Default: if they are small and upright.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the simulated people and the split.")] = 0,
    output: PictureOption = Path("eigenfaces-1991.png"),
) -> None:
    """Repeat the 1991 experiment beside its published table, and compare eigenfaces with its relatives."""
    picture_format(output)
    if data is None or (str(data) == "simulator" and not data.exists()):
        seeds = range(seed * sittings.PEOPLE, (seed + 1) * sittings.PEOPLE)
        people = [sittings.simulated(each) for each in progress(seeds, "Rendering", len(seeds))]
        source, cropped = f"{len(people)} simulated people", True
    else:
        photos = sittings.first_people(data)
        check_not_input(output, [data, *(photo for _, photo in photos)])
        cropped = sittings.look_cropped(photos) if cropped is None else cropped
        people = sittings.photographed(progress(photos, "Reading", len(photos)), cropped)
        framing = "as cropped" if cropped else "found and aligned"
        source = f"{len(people)} people, {framing}; light, angle and size are altered digitally"
    outcomes = protocol.outcomes(people)
    show(f"Eigenfaces on {source}.\n\n{protocol.table(outcomes)}\n")
    accuracies = comparison.accuracies(people, seed, aligned=not cropped)
    show(comparison.table(accuracies))
    save_figure(plot.figure_of(outcomes, accuracies, source), output)
    say(f"The plot is in {output}.")
