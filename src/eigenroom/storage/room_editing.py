"""Changing some settings of a `room.toml`, and leaving the rest, with its comments and order, as the user wrote it."""

from codecs import BOM_UTF8
from collections.abc import Mapping, MutableMapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Item, Table, Whitespace

from eigenroom.errors import InputError
from eigenroom.room import Room, validate_room
from eigenroom.storage.atomic import replacing
from eigenroom.storage.room_file import MOST_BYTES, settings_in
from eigenroom.storage.text import read_text

Changes = Mapping[str, Mapping[str, Any] | None]
"""New values by section and key. None removes a key, or a whole section."""

HEADING = "# Made by `eigenroom calibrate`, which keeps whatever you add here.\n"
SECTION_ORDER = ("screen", "wide", "active")


@dataclass(frozen=True, slots=True, repr=False)  # its text may hold passwords
class RoomDraft:
    """A room's file, which need not exist yet, and the changes that wait to be saved."""

    path: Path
    text: str
    changes: Changes = field(default_factory=dict)

    @classmethod
    def of(cls, path: Path) -> Self:
        if not path.absolute().parent.is_dir():
            raise InputError(f"The folder {path.parent} does not exist.")
        return cls(path, read_text(path, MOST_BYTES) if path.exists() else HEADING)

    def changed(self, changes: Changes) -> Self:
        merged = dict(self.changes)
        for name, values in changes.items():
            # A section that was removed and is now back must not bring its old keys with it.
            before = (
                dict.fromkeys(self._document({}).get(name, ())) if merged.get(name, {}) is None else merged.get(name)
            )
            merged[name] = None if values is None else {**(before or {}), **values}
        return replace(self, changes=merged)

    @property
    def settings(self) -> dict[str, Any]:
        return self._document(self.changes).unwrap()

    @property
    def unsaved(self) -> bool:
        return self.settings != self._document({}).unwrap()

    def room(self) -> Room:
        return validate_room({"name": self.path.stem, **self.settings}, self.path.absolute().parent, self.path.name)

    def refreshed(self) -> Self:
        """The same changes to the file as it is now. One that only repeated the old file yields to an edit since."""
        return replace(self.of(self.path), changes=_difference(self._document({}).unwrap(), self.settings))

    def saved(self) -> Self:
        """Write the changes, if they leave a valid room. A file that gains a login becomes private to its owner."""
        draft = self.refreshed()
        room, text = draft.room(), tomlkit.dumps(draft._document(draft.changes))
        old = self.path.read_bytes() if self.path.exists() else b""
        sources = [camera.source for camera in (room.wide, room.active) if camera and camera.source]
        urls = [*(source.url for source in sources), room.active.control if room.active else None]
        new_login = any(url and str(url) != url.secret and url.secret not in draft.text for url in urls)
        with replacing(self.path, private=new_login) as file:
            file.write(BOM_UTF8 * old.startswith(BOM_UTF8))
            file.write((text.replace("\n", "\r\n") if b"\r\n" in old else text).encode())
        return type(self)(self.path, text)

    def _document(self, changes: Changes) -> tomlkit.TOMLDocument:
        settings_in(self.text, self.path)  # refuses broken TOML as `run` does, with its hints
        try:
            document = tomlkit.parse(self.text if self.text.endswith("\n") else self.text + "\n")
        except TOMLKitError:
            raise InputError(f"{self.path} has a layout that the set-up cannot edit. Name a new file.") from None
        for name in sorted(changes, key=lambda name: (*SECTION_ORDER, name).index(name)):
            if (values := changes[name]) is None:
                _remove(document, name)
            elif name in document or any(value is not None for value in values.values()):
                if name not in document:
                    document[name] = tomlkit.table()
                if not isinstance(section := document[name], MutableMapping):
                    raise InputError(f"{self.path}: {name} should be a section.")
                _update(section, values)
        return document


def _difference(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    changes: dict[str, Any] = {key: None for key in old if key not in new}
    for key, value in new.items():
        if (before := old.get(key)) != value:
            is_table = isinstance(before, Mapping) and isinstance(value, Mapping)
            changes[key] = _difference(old[key], value) if is_table else value
    return changes


def _cut_tail(section: object) -> list[tuple[None, Item]]:
    """Take off the comments and blank lines after the last key: TOML files them here, but they head what follows."""
    tail: list[tuple[None, Item]] = []
    while isinstance(section, Table) and section.value.body and section.value.body[-1][0] is None:
        tail.insert(0, (None, section.value.body.pop()[1]))
    return tail


def _remove(document: tomlkit.TOMLDocument, name: str) -> None:
    tails = {index: _cut_tail(item) for index, (key, item) in enumerate(document.body) if key and key.key == name}
    document.pop(name, None)
    for index, tail in tails.items():
        document.body[index] = None, Whitespace("".join(item.as_string() for _, item in tail), fixed=True)


def _update(section: MutableMapping[str, Any], values: Mapping[str, Any]) -> None:
    tail = _cut_tail(section)
    for key, value in values.items():
        if value is None:
            section.pop(key, None)
        elif isinstance(value, Mapping):
            if not isinstance(section.get(key), MutableMapping):
                section[key] = tomlkit.inline_table()
            _update(section[key], value)
        elif key not in section or section[key] != value:  # an equal value keeps its spelling
            section[key] = value
    if isinstance(section, Table):
        section.value.body.extend(tail)
