"""`eigenroom faces enroll`."""

from pathlib import Path
from typing import Annotated

import typer

from eigenroom.cli.console import new_app, progress, say
from eigenroom.cli.faces.options import ComponentsOption, CroppedOption, GalleryArgument, MethodOption, counted
from eigenroom.errors import InputError
from eigenroom.runner.gallery import Gallery
from eigenroom.storage.face_list import labelled_photos
from eigenroom.storage.photos import is_photo

app = new_app()
MOST_NAMES_SHOWN = 10


@app.command()
def enroll(
    path: GalleryArgument,
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", help="A folder per person, a path;label list, or photos.")
    ],
    name: Annotated[str | None, typer.Option(help="Whose photos these all are.")] = None,
    cropped: CroppedOption = False,
    method: MethodOption = None,
    components: ComponentsOption = None,
) -> None:
    """Add people to a gallery, or start one. A photo without exactly one face is named and skipped."""
    if is_photo(path):
        raise InputError(f"{path} is a photo's name. Give the gallery first: faces enroll GALLERY INPUT...")
    gallery = Gallery.open(path, create=True)
    own = gallery.roster
    if method not in (None, own.method) or components not in (None, own.components):
        gallery.use(method, components)  # only on a change, since it clears the gallery's threshold
    photos = labelled_photos(inputs, name)
    report = gallery.enroll_many(progress(photos, "Enrolling", len(photos)), cropped=cropped)
    if kept := [person for person, count in report.kept.items() if count]:
        gallery.save()
        say(
            f"Enrolled {counted(sum(report.kept.values()), 'photo', 'photos')} of {_listed(kept)}. "
            f"{path} holds {counted(len(gallery.names), 'person', 'people')}."
        )
        for one, other in [pair for pair in gallery.doubles() if set(pair) & set(kept)][:MOST_NAMES_SHOWN]:
            say(
                f"eigenroom: {one} and {other} look like one person, which makes everyone harder to recognise. "
                "If they are, forget one name and enrol its photos under the other."
            )
    if left_out := [person for person, count in report.kept.items() if not count]:
        remedy = "Give sharp, frontal photos of one face each" + ("." if cropped else ", or --cropped for bare faces.")
        raise InputError(f"No photo of {_listed(left_out)} could be used. {remedy}")
    raise typer.Exit(InputError.exit_status if report.unreadable else 0)


def _listed(names: list[str]) -> str:
    more = len(names) - MOST_NAMES_SHOWN
    return ", ".join(names[:MOST_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
