"""The report as CSV. Each table is tidy: no row is a total of others."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from eigenroom.experiments.report.summary import RoomSummary
from eigenroom.experiments.report.visits import FLOOR_CELL_M, SCREEN_CELL_M, UNKNOWN
from eigenroom.outputs.table import cell
from eigenroom.room import AWAY
from eigenroom.storage.atomic import replacing

Rows = Iterator[tuple[float | str | None, ...]]


def _visitors(room: RoomSummary) -> Rows:
    for one in room.whole.attendances:
        visit, (first_s, first_zone) = one.visit, one.first_look or (None, None)
        times_s = one.present_s, one.on_screen_s, one.time_s.get(AWAY, 0.0), one.time_s.get(UNKNOWN, 0.0)
        entry = visit.entered_s, _utc(visit.entered_epoch_s)
        yield visit.run, visit.id, visit.name, *entry, *times_s, one.screen_looks, first_s, first_zone


def _visitor_zones(room: RoomSummary) -> Rows:
    for summary in room.by_marker:
        for stay, one in zip(summary.parts[0].stays, summary.attendances, strict=True):
            who = summary.label, one.visit.run, one.visit.id, one.visit.name, stay.began_s
            for zone in room.zones:
                yield *who, zone, one.time_s.get(zone, 0.0), one.looks.get(zone, 0), one.first_look_s.get(zone)


def _zones(room: RoomSummary) -> Rows:
    for summary in room.by_marker:
        for one in summary.zones:
            yield summary.label, one.zone, one.time_s, one.share, one.looks, one.visitors, one.median_first_look_s


def _moves(room: RoomSummary) -> Rows:
    for summary in room.by_marker:
        yield from ((summary.label, *move, count) for move, count in sorted(summary.moves.items()))


def _timeline(room: RoomSummary) -> Rows:
    timeline = room.tally.timeline
    origin_s = min(timeline.buckets) * timeline.width_s if timeline.dated else 0
    for index, bucket in sorted(timeline.buckets.items()):
        start_s = index * timeline.width_s
        when = start_s - origin_s, _utc(start_s if timeline.dated else None), timeline.width_s
        yield *when, bucket.observed_s, bucket.mean_people, bucket.most_people, bucket.arrivals


def _floor(room: RoomSummary) -> Rows:
    for part in room.whole.parts:
        for x, y, time_s in sorted(part.floor_cells()):
            yield part.label, (x + 0.5) * FLOOR_CELL_M, (y + 0.5) * FLOOR_CELL_M, time_s


def _screen(room: RoomSummary) -> Rows:
    for part in room.whole.parts:
        for zone, y, z, time_s in sorted(part.screen_cells()):
            yield part.label, zone, (y + 0.5) * SCREEN_CELL_M, (z + 0.5) * SCREEN_CELL_M, time_s


TABLES: dict[str, tuple[str, Callable[[RoomSummary], Rows]]] = {
    "visitors": (
        "run id name entered_s entered_utc present_s on_screen_s away_s unknown_s looks first_look_s first_zone",
        _visitors,
    ),
    "visitor-zones": ("marker run id name began_s zone time_s looks first_look_s", _visitor_zones),
    "zones": ("marker zone time_s share looks visitors median_first_look_s", _zones),
    "moves": ("marker from to count", _moves),
    "timeline": ("start_s start_utc length_s observed_s mean_people most_people arrivals", _timeline),
    "floor": ("marker x_m y_m time_s", _floor),
    "screen": ("marker zone y_m z_m time_s", _screen),
}


def table_paths(page: Path) -> dict[str, Path]:
    return {name: page.with_name(f"{page.stem}-{name}.csv") for name in TABLES}


def write_tables(page: Path, rooms: Sequence[RoomSummary]) -> None:
    """Write each table beside the page. The byte order mark tells Excel that they are UTF-8."""
    for name, path in table_paths(page).items():
        columns, rows = TABLES[name]
        with replacing(path) as file:
            text = io.TextIOWrapper(file, "utf-8-sig", newline="")
            writer = csv.writer(text)
            writer.writerow(["room", *columns.split()])
            for room in rooms:
                writer.writerows(map(cell, (room.tally.name, *row)) for row in rows(room))
            text.detach()


def _utc(epoch_s: float | None) -> str | None:
    return None if epoch_s is None else datetime.fromtimestamp(epoch_s, UTC).isoformat(timespec="milliseconds")
