"""`eigenroom reproduce table1`."""

from pathlib import Path
from typing import Annotated

import typer

from eigenroom.cli.console import new_app, progress, say, show
from eigenroom.cli.faces.options import PictureOption
from eigenroom.experiments.table1 import plot, pointing04, protocol, tables
from eigenroom.runner.gallery_figures import picture_format, save_figure

app = new_app()


@app.command()
def reproduce(
    data: Annotated[
        Path | None, typer.Argument(metavar="[POINTING04]", help="A copy of Pointing'04, for a figure on real photos.")
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=100, help="How many simulated users.")] = 5,
    seed: Annotated[int, typer.Option(min=0, help="The first user's.")] = 0,
    output: PictureOption = Path("table1-eigenfaces.png"),
) -> None:
    """Repeat the 1996 pose experiment in the simulator, beside its published table, and draw the eigenfaces."""
    picture_format(output)
    photos = pointing04.photos_in(data) if data else []
    outcomes = [protocol.run_seed(each) for each in progress(range(seed, seed + seeds), "Simulating users", seeds)]
    show(f"SIMULATED: {seeds} generated user(s) in a rendered room. Only the published column is of a real person.\n")
    show(f"{tables.matrices(outcomes)}\n\n{tables.comparison(outcomes)}")
    save_figure(plot.eigenfaces_figure(outcomes[0].published_model), output)
    if photos:
        answers = progress(
            pointing04.answers(photos, protocol.METHODS), "Reading photos", len(photos) * len(protocol.METHODS)
        )
        show(f"\n{tables.real(list(answers))}")
    else:
        say("\nFor a figure on real photos, name a folder that holds Pointing'04: eigenroom reproduce table1 FOLDER")
    say(f"The eigenfaces are in {output}.")
