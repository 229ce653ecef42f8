"""`room.toml`."""

import re
import tomllib
from pathlib import Path
from typing import Any

from eigenroom.errors import InputError
from eigenroom.room import Room, validate_room
from eigenroom.storage.text import read_text

MOST_BYTES = 2**20
# What web pages and word processors put in, and what TOML's own errors would leave one to hunt for.
PASTED = {
    "\N{NO-BREAK SPACE}": "a no-break space. Type an ordinary one",
    "[“”]|\N{LEFT SINGLE QUOTATION MARK}": "curly quotes. Type straight ones",
    "[−–]\\d": "a long dash. Type - for a minus",
    "^```": "the ``` of a pasted example. Remove it",
}


def read_room(path: str | Path) -> Room:
    """Read and validate a room. Relative paths in it start from its folder."""
    path = Path(path)
    settings = settings_in(read_text(path, MOST_BYTES), path)
    return validate_room({"name": path.stem, **settings}, path.absolute().parent, str(path))


def settings_in(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.{_remedy(str(error), text)}") from None


def _remedy(problem: str, text: str) -> str:
    if "\\" in problem or "hex value" in problem:
        return " Write a Windows path with / or in 'single quotes'."
    place = re.search(r"at line (\d+)", problem)
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    return next((f" That line holds {cause}." for pattern, cause in PASTED.items() if re.search(pattern, line)), "")
