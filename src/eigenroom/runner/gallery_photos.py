"""The photos that users hand to a gallery, as arrays or files, and the portraits in them."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from os import PathLike
from pathlib import Path

from eigenroom.errors import InputError
from eigenroom.faces.names.identification import sole_portrait
from eigenroom.faces.names.portraits import Portrait
from eigenroom.faces.names.roster import Entry, clean_name
from eigenroom.faces.network import NetworkReader
from eigenroom.faces.reader import FaceReader
from eigenroom.runner.batches import in_order
from eigenroom.storage.photos import File, Photo, grey_photo, read_grey

PHOTOS_AT_ONCE, LEAST_TO_SHARE = 128, 16
Outcome = tuple[str, str, Portrait | str | InputError]  # a name, a photo, and its portrait or why there is none
log = logging.getLogger(__name__)


@dataclass(slots=True)
class Enrolment:
    """What became of the photos. The messages name each photo and say why it was left out."""

    kept: dict[str, int] = field(default_factory=dict)  # by name; 0 if none of that person's could be used
    skipped: list[str] = field(default_factory=list)  # without a single usable face
    unreadable: list[str] = field(default_factory=list)


def portraits_of(labelled: Iterable[tuple[str, Photo]], cropped: bool) -> tuple[list[Entry], Enrolment]:
    """The portrait in each (name, photo) pair that has one. The others get a warning."""
    entries, report = [], Enrolment()
    for name, source, outcome in _outcomes(labelled, cropped):
        report.kept[name] = report.kept.get(name, 0) + isinstance(outcome, Portrait)
        if isinstance(outcome, Portrait):
            entries.append((name, outcome))
        elif isinstance(outcome, InputError):
            report.unreadable.append(str(outcome))
            log.warning("%s", outcome)
        else:
            report.skipped.append(f"{source} was skipped: {outcome}.")
            log.warning("%s", report.skipped[-1])
    return entries, report


@cache
def face_reader() -> FaceReader:
    """Loaded on first use: cropped pictures seldom need it."""
    return NetworkReader()


def _outcomes(labelled: Iterable[tuple[str, Photo]], cropped: bool) -> Iterator[Outcome]:
    """Whole photos in files are shared among the cores. An array is done at once, since its owner may reuse it."""
    waiting: list[tuple[str, File]] = []

    def of_waiting() -> Iterator[Outcome]:
        jobs = 1 if cropped or len(waiting) < LEAST_TO_SHARE else -1
        yield from in_order(partial(_of_file, cropped), waiting, jobs)
        waiting.clear()

    for number, (name, photo) in enumerate(labelled):
        if isinstance(photo, str | PathLike):
            waiting.append((clean_name(name), photo))
        else:
            yield clean_name(name), f"Picture {number}", sole_portrait(grey_photo(photo), cropped, face_reader)
        if len(waiting) == PHOTOS_AT_ONCE:
            yield from of_waiting()
    yield from of_waiting()


def _of_file(cropped: bool, labelled: tuple[str, File]) -> Iterator[Outcome]:
    name, file = labelled
    try:
        yield name, str(file), sole_portrait(read_grey(Path(file)), cropped, face_reader)
    except InputError as error:
        yield name, str(file), error
