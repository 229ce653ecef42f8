"""A gallery of enrolled people, as users hold it in Python."""

import difflib
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, get_args

import numpy as np

from eigenroom.errors import InputError
from eigenroom.faces import network
from eigenroom.faces.names.classic import Imported
from eigenroom.faces.names.identification import Identity, identify_crops, identify_faces
from eigenroom.faces.names.method import Method
from eigenroom.faces.names.recogniser import Recogniser
from eigenroom.faces.names.roster import Roster, clean_name
from eigenroom.faces.names.whitened import Whitened
from eigenroom.runner.gallery_photos import Enrolment, face_reader, portraits_of
from eigenroom.storage.gallery import StoredGallery, read_gallery, sole_writer, write_gallery
from eigenroom.storage.opencv_model import read_opencv_model
from eigenroom.storage.photos import File, Photo, each_of, grey_photo

if TYPE_CHECKING:
    from eigenroom.pipeline.naming import Namer
    from eigenroom.room import Room

MOST_COMPARED = 2000  # people: the pairs grow as the square, and a double hardly moves a large gallery's threshold
Change = Callable[[Roster], Roster]  # never a lambda, so that a gallery can be pickled for another process


class Gallery:
    """People to recognise. Changes stay in memory until `save`."""

    def __init__(self) -> None:
        self._path: Path | None = None
        self._changes: list[Change] = []
        self._adopt(StoredGallery(Roster()))

    @classmethod
    def open(cls, path: File, *, create: bool = False) -> Self:
        """With `create`, a file that does not exist yet gives an empty gallery, which `save` will write there."""
        gallery = cls()
        gallery._path = Path(path)
        if gallery._path.exists() or not create:
            gallery._adopt(read_gallery(gallery._path))
        return gallery

    @classmethod
    def from_opencv(cls, model: File, width_px: int, height_px: int) -> Self:
        """A gallery with the answers of a saved OpenCV Eigen or Fisher model, whose pictures had this size."""
        gallery = cls()
        gallery._adopt(StoredGallery(Roster(), read_opencv_model(Path(model), width_px, height_px)))
        return gallery

    @property
    def names(self) -> list[str]:
        return list(self._imported.names if self._imported else self.roster.photo_counts)

    @property
    def roster(self) -> Roster:
        """The portraits and the settings."""
        return self._stored.roster

    def enroll(self, name: str, photos: Photo | Iterable[Photo], *, cropped: bool = False) -> Enrolment:
        """Add photos of one person. `cropped` says that each picture is already just a face."""
        return self.enroll_many(((name, photo) for photo in each_of(photos)), cropped=cropped)

    def enroll_many(self, labelled: Iterable[tuple[str, Photo]], *, cropped: bool = False) -> Enrolment:
        """Add (name, photo) pairs. A photo without exactly one usable face is skipped with a warning."""
        self._refuse_if_imported()
        entries, report = portraits_of(labelled, cropped)
        self._change(partial(Roster.adding, entries=entries))
        return report

    def forget(self, name: str) -> None:
        """Remove a person's portraits, and with them all that was learnt from them."""
        self._refuse_if_imported()
        name = clean_name(name)
        if name not in self.names:
            hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, self.names, 1))
            raise InputError(f"Nobody called {name} is enrolled.{hint}")
        self._change(partial(Roster.without, name=name))

    def use(self, method: Method | None = None, components: int | None = None, threshold: float | None = None) -> None:
        """Choose the method, the number of eigenfaces, or a distance threshold in place of the fitted one.

        Giving a method also clears the other two, since distances differ from method to method.
        """
        if method not in (None, *get_args(Method)):
            raise InputError(f"There is no method called {method}. Choose from {', '.join(get_args(Method))}.")
        if (components is not None and components < 1) or (threshold is not None and not 0 < threshold < np.inf):
            raise InputError("The number of components and the threshold must be above 0.")
        if components and (method or self.roster.method) == "features":
            raise InputError("The default method has no number of components. Choose pixels, fisher or mixture.")
        components, threshold = components and int(components), threshold and float(threshold)  # JSON takes no NumPy
        if self._imported and threshold and not (method or components):
            self._adopt(replace(self._stored, recogniser=replace(self._imported, threshold=threshold)))
        elif method:
            self._change(partial(replace, method=method, components=components, threshold=threshold))
        elif components:
            self._change(partial(replace, components=components, threshold=threshold))
        elif threshold:
            self._change(partial(replace, threshold=threshold))

    def identify(self, photo: Photo, *, cropped: bool = False) -> list[Identity]:
        """Each face in a photo. With `cropped` there is always one."""
        grey = grey_photo(photo)
        if cropped or (self._imported and grey.shape == self._imported.view_shape):
            return self.identify_crops([grey])
        return identify_faces(self.recogniser(), grey, face_reader().find(grey))

    def identify_crops(self, photos: Photo | Iterable[Photo]) -> list[Identity]:
        """One answer for each picture that is already just a face. Many at once cost less each."""
        return identify_crops(self.recogniser(cropped=True), list(map(grey_photo, each_of(photos))), face_reader)

    def doubles(self) -> list[tuple[str, str]]:
        """Pairs of names that seem to be one person's. Only the default method tells, for up to 2,000 people."""
        if self._imported or self.roster.method != "features" or not 2 <= len(self.names) <= MOST_COMPARED:
            return []
        fitted = self.recogniser(cropped=True)
        assert isinstance(fitted.model, Whitened)
        return [(fitted.names[one], fitted.names[other]) for one, other in fitted.model.doubles()]

    def recogniser(self, *, cropped: bool = False) -> Recogniser:
        """The fitted model. Pictures are compared as they were framed only if `Roster.is_as_framed`."""
        aligned = not (cropped and self.roster.is_as_framed)
        if self._imported:
            return self._imported
        if aligned not in self._fitted:
            if aligned:
                self._locate_portraits()
            self._fitted[aligned] = self.roster.fit(aligned)
        return self._fitted[aligned]

    def save(self, path: File | None = None) -> None:
        """Write the file. What other programs changed in it meanwhile is kept; another file is never overwritten."""
        target = Path(path) if path else self._path
        if target is None:
            raise InputError("This gallery has no file yet. Give `save` a path.")
        with sole_writer(target):
            if target.exists():
                if self._path is None or target.resolve() != self._path.resolve():
                    raise InputError(f"{target} exists already. Open it to add to it, or choose another name.")
                self._replay_changes_on(read_gallery(target))
            enough = len(self.names) >= (1 if self.roster.method == "features" else 2)
            recogniser = self._imported or (self.recogniser(cropped=True) if enough else None)
            write_gallery(target, replace(self._stored, recogniser=recogniser))
        self._path, self._changes = target, []

    @property
    def _imported(self) -> Recogniser | None:
        recogniser = self._stored.recogniser
        return recogniser if recogniser and isinstance(recogniser.model, Imported) else None

    def _refuse_if_imported(self) -> None:
        if self._imported:
            raise InputError(
                "This gallery is an imported OpenCV model, without the photos to rebuild it from. "
                "Delete it and enrol the photos in a new gallery."
            )

    def _adopt(self, stored: StoredGallery) -> None:
        self._stored, fitted = stored, stored.recogniser
        current = fitted and (not fitted.aligned or stored.finder == network.VERSION)
        self._fitted = {fitted.aligned: fitted} if fitted and current else {}

    def _change(self, change: Change) -> None:
        self._refuse_if_imported()
        finder = self._stored.finder if self.roster.entries else network.VERSION
        self._adopt(StoredGallery(change(self.roster), None, finder))
        self._changes.append(change)

    def _replay_changes_on(self, stored: StoredGallery) -> None:
        if self._imported and not stored.roster.entries:
            return
        other = Gallery()
        other._adopt(stored)
        for change in self._changes:
            other._change(change)
        self._stored, self._fitted = other._stored, other._fitted

    def _locate_portraits(self) -> None:
        """A new finder puts its points a little elsewhere, and probes will be aligned by those."""
        stale = self._stored.finder != network.VERSION
        roster = self.roster.located(face_reader, lambda portrait: stale or portrait.points_px is None)
        self._stored = StoredGallery(roster, None, network.VERSION)


def load_namer(room: "Room") -> "Namer | None":
    """What names the people in a room, if its settings give a gallery."""
    if room.names is None:
        return None
    from eigenroom.runner.gallery_watch import WatchingNamer

    return WatchingNamer(room.names)
