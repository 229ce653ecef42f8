"""CSV with a row for each person in each frame."""

import csv
import logging
import threading
from collections import deque
from contextlib import suppress
from functools import lru_cache
from io import StringIO
from pathlib import Path
from typing import BinaryIO, TextIO

from eigenroom.errors import InputError
from eigenroom.records import Health, Pair, Person, Record, Result
from eigenroom.records.published import DECIMALS
from eigenroom.room import Output, Room

POINTS = ("head", "left_hand", "right_hand", "left_foot", "right_foot")
COLUMNS = (
    *("room", "frame", "time_s", "utc", "marker", "id", "name"),
    *("box_x_px", "box_y_px", "box_width_px", "box_height_px", "floor_x_m", "floor_y_m"),
    *(f"{point}_{axis}_m" for point in POINTS for axis in "xyz"),
    *("zone", "screen_y_m", "screen_z_m", "yaw_deg", "pitch_deg", "confidence", "events"),
)
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
TWO, THREE, FOUR = (",".join([f"%.{DECIMALS}f"] * count) for count in (2, 3, 4))
UNSEEN = Pair()
MOST_WAITING, MOST_IN_BATCH = 20_000, 200  # records
BATCH_S = 1.0  # waking for every frame would cost more than the writing
CLOSE_S = 5.0
log = logging.getLogger(__name__)


def cell(value: float | str | None) -> float | str | None:
    """Round a number; keep a spreadsheet from running text as a formula."""
    if isinstance(value, float):
        return round(float(value), DECIMALS)
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS) else value


class CsvTable:
    """Unknown values are empty cells. `marker` is the label of the latest marker."""

    def __init__(self, file: TextIO, *, header: bool = True) -> None:
        self._file, self._marker = file, ""
        if header:
            file.write(",".join(COLUMNS) + "\n")

    def write(self, record: Record) -> None:
        happened: dict[int | None, str] = {}
        for event in record.events:
            happened[event.id] = f"{happened.get(event.id, '')} {event.type}".lstrip()
            if event.type == "marker":
                self._marker = event.label or ""
        when = f"{_text(record.room)},{record.frame},{record.time_s:.3f},{record.utc or ''},{_text(self._marker)}"
        self._file.write("".join([_row(when, person, happened.get(person.id, "")) for person in record.people]))


def _row(when: str, person: Person, events: str) -> str:
    """Formatted in groups, which takes a quarter of the time of a `csv` writer."""
    hands, feet, look = person.hands_m or UNSEEN, person.feet_m or UNSEEN, person.look
    looking = ",,,,,"
    if look:
        angles = THREE % (look.yaw_deg, look.pitch_deg, look.confidence)
        looking = f"{_text(look.zone)},{TWO % look.screen_m if look.screen_m else ','},{angles}"
    floor = TWO % person.floor_m if person.floor_m else ","
    points_m = person.head_m, hands.left, hands.right, feet.left, feet.right
    points = ",".join([THREE % point_m if point_m else ",," for point_m in points_m])
    return f"{when},{person.id},{_text(person.name)},{FOUR % person.box},{floor},{points},{looking},{events}\n"


@lru_cache(maxsize=1024)
def _text(text: str | None) -> str:
    row = StringIO(newline="")
    csv.writer(row).writerow([cell(text), None])  # alone in a row, an empty cell would be quoted
    return row.getvalue().removesuffix(",\r\n")


def open_sender(output: Output, room: Room) -> "CsvSender":
    assert output.file is not None
    return CsvSender(output.file)


class CsvSender:
    """Adds to a file from a thread of its own, so that a slow disk never delays the loop."""

    def __init__(self, path: Path) -> None:
        self._name, self._file = str(path), _open_to_add(path)
        self._waiting: deque[Record] = deque()
        self._trouble, self._dropped, self._closing = "", 0, threading.Event()
        self._thread = threading.Thread(target=self._write_all, name=self._name, daemon=True)
        self._thread.start()

    def send(self, result: Result) -> None:
        if len(self._waiting) >= MOST_WAITING:
            self._dropped += 1
        elif result.record.people or result.record.events:
            self._waiting.append(result.record)

    def health(self) -> Health:
        trouble = self._trouble or ("the disk is too slow" if len(self._waiting) >= MOST_WAITING else "")
        return Health(self._name, not trouble, trouble, self._dropped)

    def close(self) -> None:
        self._closing.set()
        waiting = None
        while self._thread.is_alive() and waiting != (waiting := len(self._waiting)):
            self._thread.join(CLOSE_S)
        if lost := self._dropped + len(self._waiting):
            log.warning("%s lacks %d frame(s): %s.", self._name, lost, self._trouble or "the disk did not take them")

    def _write_all(self) -> None:
        rows, closing = StringIO(), False
        table = CsvTable(rows, header=False)
        with self._file:
            while not closing:
                closing = self._closing.wait(BATCH_S)
                while count := min(len(self._waiting), MOST_IN_BATCH):
                    for _ in range(count):
                        table.write(self._waiting.popleft())
                    self._add(rows.getvalue().encode(errors="replace"), count)
                    rows.seek(0)
                    rows.truncate()

    def _add(self, rows: bytes, frames: int) -> None:
        """All of the rows or none, so that the table stays sound through a full disk."""
        written = 0
        try:
            while written < len(rows):
                written += self._file.write(rows[written:])
            self._trouble = ""
        except OSError as error:
            self._trouble, self._dropped = f"it cannot be written ({error.strerror})", self._dropped + frames
            with suppress(OSError):
                self._file.truncate(self._file.seek(0, 2) - written)


def _open_to_add(path: Path) -> BinaryIO:
    """An earlier run's rows are kept. The byte order mark tells Excel that the file is UTF-8."""
    header = ",".join(COLUMNS).encode("utf-8-sig")
    file = path.open("a+b", buffering=0)
    if file.seek(0, 2) == 0:
        file.write(header + b"\n")
        return file
    file.seek(0)
    if file.readline(len(header) + 2).rstrip().removeprefix(header[:3]) != header[3:]:
        file.close()
        raise InputError(f"{path} holds something other than this table. Give [[output]] another file, or move it.")
    file.seek(-1, 2)
    if file.read(1) != b"\n":  # a power cut tore the last row
        file.write(b"\n")
    return file
