"""`eigenroom faces identify`."""

from pathlib import Path
from typing import Annotated

import typer

from eigenroom.cli.console import JobsOption, OutputOption, check_not_input, new_app, progress, write_answers
from eigenroom.cli.faces.options import (
    ComponentsOption,
    CroppedOption,
    GalleryArgument,
    MethodOption,
    ThresholdOption,
)
from eigenroom.runner.gallery import Gallery
from eigenroom.runner.gallery_job import identity_records
from eigenroom.runner.pose_job import sources_in
from eigenroom.storage.photos import is_photo

app = new_app()


@app.command()
def identify(
    path: GalleryArgument,
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Photos, videos or folders.")],
    cropped: CroppedOption = False,
    method: MethodOption = None,
    components: ComponentsOption = None,
    threshold: ThresholdOption = None,
    jobs: JobsOption = None,
    output: OutputOption = None,
) -> None:
    """Name the faces: one JSON record per photo or video frame. A stranger's name is null."""
    gallery = Gallery.open(path)
    gallery.use(method, components, threshold)
    sources = sources_in(inputs)
    if output:
        check_not_input(output, [path, *map(Path, sources)])
    total = len(sources) if cropped or all(is_photo(Path(source)) for source in sources) else None
    records = identity_records(gallery, sources, cropped, jobs or -1)
    write_answers(progress(records, "Identifying", total), output)
