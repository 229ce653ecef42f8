"""One pass over records, of any number of rooms and runs, interleaved or one after another."""

from collections.abc import Iterable
from datetime import UTC

from eigenroom.errors import InputError
from eigenroom.experiments.report.timeline import Timeline
from eigenroom.experiments.report.visits import Part, Visit
from eigenroom.storage.records_file import StoredRecord

LONGEST_FRAME_S = 5.0  # a longer gap is an outage, unless such gaps are the rule, as in a time-lapse
LONGEST_REPEAT_S = 2.0  # a broker may deliver the last few records again
MOST_ROOMS = 1000
MOST_MIXED_RESTARTS = 20  # in a row


class RoomTally:
    """A record's state is taken to last until the next record."""

    def __init__(self, first: StoredRecord, file: int) -> None:
        self.name, self.runs, self.records = first.room, 0, 0
        self.visits: list[Visit] = []
        self.parts: dict[str, Part] = {}  # by label; "" is before any marker
        self.timeline = Timeline(dated=_epoch_s(first) is not None)
        self._last, self._file = first, file
        self._step_s = self._gap_s = 0.0  # the last frame's length, and the last gap, which may have been an outage
        self._mixed_restarts = 0
        self._begin_run(first)

    def add(self, record: StoredRecord, file: int) -> None:
        gap_s = record.time_s - self._last.time_s
        if (gap_s < 0 or file != self._file) and self._is_restart(record, gap_s, file):
            if file == self._file:
                self._refuse_if_mixed(record)
            self.finish()
            self._begin_run(record)
        elif gap_s > 0 or record.frame > self._last.frame or (gap_s == 0 and record != self._last):
            if 0 < gap_s <= LONGEST_FRAME_S or 0 < gap_s <= 1.5 * self._gap_s:
                self._step_s = gap_s
            self._gap_s = gap_s
            self._count(self._last, self._step_s if gap_s > 0 else 0.0)
        else:
            return  # a repeat
        self._last, self._file = record, file

    def finish(self) -> None:
        """Count a run's last record, as lasting as long as the one before it."""
        self._count(self._last, self._step_s)

    def _is_restart(self, record: StoredRecord, gap_s: float, file: int) -> bool:
        """Ids and times start again when a room does. A file that carries on where another ended is the same run."""
        if file != self._file:
            return not (0 < gap_s <= LONGEST_FRAME_S and record.frame > self._last.frame)
        return gap_s < -LONGEST_REPEAT_S or (gap_s < 0 and record.frame <= self._first_frame)

    def _refuse_if_mixed(self, record: StoredRecord) -> None:
        """A room that restarts counts its frames anew. Two of one name seem to restart at ever later frames."""
        self._mixed_restarts = self._mixed_restarts + 1 if record.frame > self._first_frame else 0
        if self._mixed_restarts > MOST_MIXED_RESTARTS:
            raise InputError(f'The records mix several rooms named "{self.name}". Give each a name of its own.')

    def _begin_run(self, first: StoredRecord) -> None:
        self.runs += 1
        self._first_frame, self._step_s, self._gap_s = first.frame, 0.0, 0.0
        self._present: dict[int, Visit] = {}
        self._part = self.parts.setdefault("", Part(""))
        epoch_s = _epoch_s(first)
        if self.timeline.dated and epoch_s is not None:
            self._timeline_offset_s = epoch_s - first.time_s
        else:
            self._timeline_offset_s = self.timeline.end_s - first.time_s if self.runs > 1 else 0.0

    def _count(self, record: StoredRecord, lasting_s: float) -> None:
        present, time_s, visits_before = self._present, record.time_s, len(self.visits)
        for event in record.events:
            if event.type == "marker":
                self._mark(event.label or "")
            elif event.type == "enter" and event.id is not None:
                present.pop(event.id, None)
        part = self._part
        for person in record.people:
            visit = present.get(person.id) or self._begin_visit(person.id, record)
            visit.add(person, part, time_s, lasting_s)
        for event in record.events:
            if event.type == "leave" and event.id is not None:
                present.pop(event.id, None)
        self.records += 1
        part.observed_s += lasting_s
        arrivals = len(self.visits) - visits_before
        self.timeline.add(time_s + self._timeline_offset_s, lasting_s, len(record.people), arrivals)

    def _mark(self, label: str) -> None:
        self._part = self.parts.setdefault(label, Part(label))
        for visit in self._present.values():
            visit.end_stay()

    def _begin_visit(self, id: int, record: StoredRecord) -> Visit:
        self._present[id] = visit = Visit(self.runs, id, record.time_s, _epoch_s(record))
        self.visits.append(visit)
        return visit


def tally_rooms(files: Iterable[Iterable[StoredRecord]]) -> list[RoomTally]:
    """The rooms in the records, by name."""
    rooms: dict[str, RoomTally] = {}
    for file, records in enumerate(files):
        for record in records:
            if record.room in rooms:
                rooms[record.room].add(record, file)
            elif len(rooms) < MOST_ROOMS:
                rooms[record.room] = RoomTally(record, file)
            else:
                raise InputError(f"The records are of over {MOST_ROOMS} rooms. Report on fewer at a time.")
    for room in rooms.values():
        room.finish()
    return [rooms[name] for name in sorted(rooms)]


def _epoch_s(record: StoredRecord) -> float | None:
    utc = record.utc
    if utc is None or not 1971 <= utc.year < 3000:  # a clock that was never set is as good as none
        return None
    return utc.replace(tzinfo=utc.tzinfo or UTC).timestamp()
