"""Records in JSON Lines, streamed. Only the fields that reports use are decoded, which is several times faster."""

import codecs
import logging
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from eigenroom.errors import InputError

MOST_LINE_BYTES = 2**20
BUFFER_BYTES = 2**16  # stays in the processor's cache
RECORD_START = b'{"room":'
WHAT_TO_GIVE = "Give the JSON Lines that `eigenroom run`, `demo` or `track` wrote with -o."
log = logging.getLogger(__name__)

Metres = Annotated[float, Meta(ge=-1e9, le=1e9)]


class StoredLook(Struct, gc=False):
    zone: str | None = None
    screen_m: tuple[Metres, Metres] | None = None
    crossed_to: str | None = None


class StoredPerson(Struct, gc=False):
    id: int
    floor_m: tuple[Metres, Metres] | None = None
    look: StoredLook | None = None
    name: str | None = None


class StoredEvent(Struct, gc=False):
    type: str
    id: int | None = None
    label: str | None = None


class StoredRecord(Struct, gc=False):
    room: str
    frame: int
    time_s: Annotated[float, Meta(ge=-1e10, le=1e10)]
    people: list[StoredPerson]
    utc: datetime | None = None
    events: tuple[StoredEvent, ...] = ()


_decode = msgspec.json.Decoder(StoredRecord, strict=False).decode  # a pass through pandas turns 7 into 7.0


def read_records(path: Path) -> Iterator[StoredRecord]:
    """Every whole record. A line torn by a crash is left out with a warning; any other damage is an error."""
    found = False
    with BufferedReader(path.open("rb", buffering=0), BUFFER_BYTES) as file:
        lines = iter(partial(file.readline, MOST_LINE_BYTES), b"")
        for number, line in enumerate(lines, 1):
            try:
                record: StoredRecord | None = _decode(line)
            except (ValueError, RecursionError):
                record = _salvage(line, f"{path}, line {number}", last=not file.peek(1))
            if record is not None:
                found = True
                yield record
    if not found:
        raise InputError(f"{path} holds no records. {WHAT_TO_GIVE}")


def _salvage(line: bytes, place: str, last: bool) -> StoredRecord | None:
    if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{place} is UTF-16, as PowerShell's > writes. Save it as UTF-8, or write records with -o.")
    if len(line) == MOST_LINE_BYTES:
        raise InputError(f"{place} is over {MOST_LINE_BYTES // 2**20} MB long. Give JSON Lines: one record a line.")
    line = line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\0")  # a power cut can leave NULs
    if not line:
        return None
    start = max(line.rfind(RECORD_START), 0)  # a restarted room adds its first record to the line that was torn
    try:
        if start and not _is_torn(line[:start]):
            start = 0
        record = _decode(line[start:])
    except msgspec.ValidationError as error:
        raise InputError(f"{place} is not a record of `eigenroom run`, `demo` or `track`: {error}.") from None
    except (ValueError, RecursionError) as error:
        if not line.startswith(b"{"):
            raise InputError(f"{place} is not a record. {WHAT_TO_GIVE}") from None
        if not (last and _is_torn(line)):
            raise InputError(f"{place} is not one whole record: {error}. Mend or remove that line.") from None
        record = None
    if start or record is None:
        log.warning("%s was cut off, so one record is left out.", place)
    return record


def _is_torn(text: bytes) -> bool:
    """Whether it is the beginning of one record, without the end."""
    text = text.rstrip(b"\0")
    if not RECORD_START.startswith(text[: len(RECORD_START)]) or text.count(RECORD_START) > 1:
        return False
    try:
        msgspec.json.decode(text.rstrip(b"+-.e"))  # half a number would count as malformed
    except (ValueError, RecursionError) as error:
        return "truncated" in str(error)
    return False
