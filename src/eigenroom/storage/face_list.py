"""The ways in which users say whose photos are whose: a folder per person, a `path;label` list, or a name."""

import logging
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from eigenroom.errors import InputError
from eigenroom.faces.names.roster import check_photo_count, clean_name
from eigenroom.storage.photos import files_in, is_photo
from eigenroom.storage.tables import TABLE_IN_FOLDER, read_rows

NAME_HEADINGS = ("name", "person", "label", "subject", "identity")  # the likeliest first
VAGUE_HEADINGS = ("class", "id")  # beside another column these may be a school class, or the row's number
Labelled = tuple[str, Path]
log = logging.getLogger(__name__)


def labelled_photos(inputs: Iterable[Path], name: str | None = None) -> list[Labelled]:
    """Each photo with its person's name. With `name`, all the photos in the inputs are that person's."""
    found: list[Labelled] = []
    for path in inputs:
        if not path.exists() and not (name and is_photo(path)):  # a missing photo is reported among the unreadable
            raise InputError(f"{path} does not exist.")
        found += _of_one_person(path, name) if name is not None else _by_own_labels(path)
        check_photo_count(len(found))
    return found


def read_face_list(path: Path) -> list[Labelled]:
    """The rows of an OpenCV-style list, or of any table with one column of photos and one of names."""
    rows = read_rows(path)
    first = next((index for index, (_, cells) in enumerate(rows) if _photo_columns(cells)), None)
    if first is None:
        raise InputError(f"{path} lists no photos. Each line should read like `faces/anna/1.jpg;anna`.")
    check_photo_count(len(rows) - first)
    photo_column = _photo_columns(rows[first][1])[0]
    if first and re.search(r"[/\\].*\.", (rows[first - 1][1] + [""] * photo_column + [""])[photo_column]):
        raise InputError(f"{path}, line {rows[first - 1][0]}: this file's name does not end as a photo's does.")
    headings = [cell.casefold() for cell in rows[first - 1][1]] if first else []
    name_column = _name_column(path, headings, rows[first:], photo_column)
    width = max(len(headings), name_column + 1, photo_column + 1)
    found = []
    for line, cells in rows[first:]:
        if [cell.casefold() for cell in cells] == headings:
            continue  # lists that were joined repeat their header
        padded = cells + [""] * width
        photo, name = padded[photo_column], padded[name_column]
        try:
            if not (is_photo(Path(photo)) and name) or any(cells[width:]):
                raise InputError(f"expected a photo and a name, but found {';'.join(cells)[:100]!r}.")
            found.append((clean_name(name), listed_photo(photo, path.parent)))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    return found


def _of_one_person(path: Path, name: str) -> list[Labelled]:
    photos = list(files_in(path)) if path.is_dir() else [path]
    if not photos:
        raise InputError(f"{path} holds no photos.")
    return [(clean_name(name), photo) for photo in photos]


def _by_own_labels(path: Path) -> Iterable[Labelled]:
    if path.is_dir():
        return _by_folder(path)
    if is_photo(path):
        raise InputError(f"Whose photo is {path}? Give --name, or a folder per person.")
    return read_face_list(path)


def _by_folder(folder: Path) -> Iterator[Labelled]:
    """A folder of people's folders, or one person's own."""
    photos = [(photo.relative_to(folder).parts, photo) for photo in files_in(folder)]
    loose = [photo for parts, photo in photos if len(parts) == 1]
    people = {parts[0] for parts, _ in photos if len(parts) > 1}
    if loose and not people and (folder / TABLE_IN_FOLDER).is_file():
        raise InputError(f"{folder} holds {TABLE_IN_FOLDER}. Give that file, or --name if all photos show one person.")
    if not people:
        yield from _of_one_person(folder, folder.resolve().name if folder.name in ("", "..") else folder.name)
        return
    if len(loose) >= len(people):
        raise InputError(f"{folder} holds photos and also folders of photos. Give --name if all show one person.")
    inner = {parts[1] for parts, _ in photos if len(parts) > 2}
    if len(people) == 1 and len(inner) > 1 and all(len(parts) > 2 for parts, _ in photos):  # as unzipping leaves it
        raise InputError(
            f"{folder / min(people)} holds several folders. Give it as the input if each is a person's, "
            "or add --name if all show one person."
        )
    for photo in loose:
        log.warning("%s is in nobody's folder, so it was skipped.", photo)
    for path in sorted(folder.iterdir()):
        if path.is_dir() and path.name not in people and not path.name.startswith((".", "__")):
            log.warning("%s holds no photos, so it was skipped.", path)
    yield from ((clean_name(parts[0]), photo) for parts, photo in photos if len(parts) > 1)


def _photo_columns(cells: list[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if is_photo(Path(cell))]


def _name_column(path: Path, headings: list[str], rows: list[tuple[int, list[str]]], photo_column: int) -> int:
    for heading in NAME_HEADINGS:
        if heading in headings and headings.index(heading) != photo_column:
            return headings.index(heading)
    line, cells = rows[0]
    others = [column for column, cell in enumerate(cells) if cell and column != photo_column]
    if len(others) > 1:
        raise InputError(f"{path}, line {line}: several columns could hold the name. Head the right one `name`.")
    heading = headings[others[0]] if others and others[0] < len(headings) else ""
    if heading and heading not in VAGUE_HEADINGS and cells[others[0]].isdigit():
        raise InputError(f"{path} has no column of names. If {heading!r} holds them, head it `name`.")
    return others[0] if others else photo_column + 1


def listed_photo(written: str, folder: Path) -> Path:
    """Relative to the list or else, as OpenCV's samples have it, to the working folder."""
    spellings = [written, written.replace("\\", "/")]
    spellings += [unicodedata.normalize(form, spellings[1]) for form in ("NFC", "NFD")]
    candidates = (Path(base, os.path.expanduser(spelling)) for base in (folder, "") for spelling in spellings)  # noqa: PTH111
    return next((path for path in candidates if os.path.isfile(path)), folder / written)  # noqa: PTH113
