"""The expected figures were worked out on paper from each story."""

import codecs
import json
import re
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.cli.report import report
from eigenroom.errors import InputError
from eigenroom.experiments.report.summary import RoomSummary
from eigenroom.experiments.report.tables import table_paths
from eigenroom.experiments.report.tally import tally_rooms
from eigenroom.records import Event, Look, Person, Record
from eigenroom.storage.records_file import read_records
from tests.conftest import ROOT
from tests.outputs.crowd import crowd_records
from tests.outputs.scenes import person, result

SCREEN_M = {"left": (-1.0, 1.5), "centre": (0.0, 1.5), "right": (1.0, 1.5)}


def story(*spells, room="lab", markers=None, name=None):
    """Ten records a second. A spell is its seconds, and the zone of each person present, by id."""
    scenes = [zones for seconds, zones in spells for _ in range(round(10 * seconds))]
    for frame, zones in enumerate(scenes):
        people = [person(id, (id, 0.5), zone, name, SCREEN_M.get(zone)) for id, zone in zones.items()]
        events = [Event("marker", label=label) for time_s, label in (markers or {}).items() if frame == 10 * time_s]
        yield result(*people, frame=frame, events=events, room=room).record


def visit(**options):
    return story(
        (1, {}),
        (2, {1: None}),
        (3, {1: "left"}),
        (0.1, {1: "centre"}),  # passing over
        (1.9, {1: "right", 2: "away"}),
        (0.5, {1: None, 2: "away"}),  # too short to end the look
        (1.5, {1: "right", 2: "left"}),
        (2, {2: "left"}),
        **options,
    )


def text_of(records):
    return "".join(record.to_json() + "\n" for record in records)


@pytest.fixture
def tables(tmp_path):
    """Reports on files, given as records or as bytes, and reads the tables back."""

    def run(*files):
        paths = [tmp_path / f"{number}.jsonl" for number in range(len(files))]
        for path, content in zip(paths, files, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else text_of(content).encode())
        report(paths, tmp_path / "report.html")
        found = {
            name: pd.read_csv(path).astype(object).fillna("")
            for name, path in table_paths(tmp_path / "report.html").items()
        }
        return lambda name, columns: [tuple(row) for row in found[name][columns.split()].to_numpy()]

    return run


def test_every_table_of_a_visit(tables):
    rows = tables(visit())
    assert rows("zones", "zone time_s looks visitors median_first_look_s") == [
        ("left", 6.5, 2, 2, 2.2),
        ("centre", 0.1, 0, 0, ""),
        ("right", 3.4, 1, 1, 5.1),
        ("away", 2.4, 1, 1, 0.0),
        ("(unknown)", 2.5, 0, 0, ""),
    ]
    assert rows("visitors", "id entered_s present_s on_screen_s looks first_look_s first_zone") == [
        (1, 1.0, 9.0, 6.5, 2, 2.0, "left"),
        (2, 6.1, 5.9, 3.5, 1, 2.4, "left"),
    ]
    assert rows("moves", "from to count") == [("away", "left", 1), ("left", "right", 1)]
    assert rows("floor", "x_m y_m time_s") == [(1.05, 0.55, 9.0), (2.05, 0.55, 5.9)]
    assert rows("screen", "zone y_m z_m time_s")[1] == ("left", -0.975, 1.525, 6.5)
    assert rows("timeline", "start_s mean_people most_people arrivals")[5:8] == [
        (5, 1, 1, 0),
        (6, 1.9, 2, 1),
        (7, 2, 2, 0),
    ]


def test_time_goes_to_the_zone_faced_but_looks_follow_the_held_one(tables):
    crossings = [None] * 10 + ["right"] * 20 + ["away"] * 3 + [""] * 4 + [None] * 5
    looks = (Look("centre", (0.5, 1.5), 0.0, 0.0, 1.0, crossed_to) for crossed_to in crossings)
    rows = tables(result(replace(person(), look=look), frame=frame).record for frame, look in enumerate(looks))
    assert rows("zones", "zone time_s looks") == [
        ("centre", 1.5, 1),
        ("right", 2.0, 0),
        ("(no zone)", 0.4, 0),
        ("away", 0.3, 0),
    ]
    assert rows("screen", "zone time_s") == [("(no zone)", 0.4), ("centre", 1.5), ("right", 2.0)]
    assert rows("moves", "count") == []


def test_the_stored_records_open_whole(tables, caplog):
    """A simulated visitor, at five frames a second: 2 frames unread, 9 away, a marker, 3 away and 7 on the left."""
    rows = tables((ROOT / "tests" / "stored" / "records-1.jsonl").read_bytes())
    assert [row for row in rows("zones", "marker zone time_s") if row[2]] == [
        ("", "away", 1.8),
        ("", "(unknown)", 0.4),
        ("trial 1", "left", 1.4),
        ("trial 1", "away", 0.6),
    ]
    assert not caplog.records


def test_markers_split_the_time_and_restart_the_first_look(tables):
    rows = tables(visit(markers={4: "A", 8: "B", 11: "A"}))
    assert [row for row in rows("zones", "marker zone time_s looks") if row[1] == "left"] == [
        ("", "left", 1.0, 1),
        ("A", "left", 3.0, 0),
        ("B", "left", 2.5, 1),
    ]
    stays = rows("visitor-zones", "zone id marker began_s first_look_s")
    assert [row[2:] for row in stays if row[:2] == ("left", 2)] == [("A", 6.1, ""), ("A", 11, 0.0), ("B", 8, 0.5)]


def test_rooms_and_runs_are_kept_apart_however_the_files_are_cut(tables):
    lab, hall = list(visit()), list(story((12, {1: "centre"}), room="hall"))
    wanted = [("hall", 1, 1, 12.0), ("lab", 1, 1, 9.0), ("lab", 1, 2, 5.9), ("lab", 2, 1, 9.0), ("lab", 2, 2, 5.9)]
    interleaved = [record for pair in zip(lab, hall, strict=True) for record in pair]
    for files in ([lab, lab, hall], [interleaved + lab], [lab[:70], lab[70:], hall, lab[:75] + lab[72:]]):
        assert tables(*files)("visitors", "room run id present_s") == wanted


def test_an_outage_is_not_time_present_but_a_time_lapse_is(tables):
    records = list(story((7, {1: "away"}), (3, {1: "left"})))
    outage = [replace(record, time_s=record.time_s + 600 * (record.frame >= 50)) for record in records]
    assert tables(outage)("visitors", "present_s first_look_s") == [(10.0, 7.0)]
    time_lapse = [replace(record, time_s=10.0 * record.frame) for record in records]
    assert tables(time_lapse)("visitors", "present_s") == [(pytest.approx(1000, abs=10),)]


def test_the_timeline_is_on_the_clock_and_stays_small_over_months(tables):
    days = [
        [replace(one, utc=one.utc.replace("-05-", f"-{month}-")) for one in crowd_records(150, 9)] for month in (10, 11)
    ]
    rows = tables(*days)("timeline", "start_utc observed_s")
    assert rows == [(f"2025-{month}-06T06:00:00.000+00:00", pytest.approx(10, abs=0.01)) for month in (10, 11)]


def test_records_without_metres_or_looks_still_give_a_report(tables):
    records = [Record("clip.mp4", frame, frame / 10, people=(Person(1, (0, 0, 5, 5)),)) for frame in range(20)]
    assert tables(records)("visitors", "present_s unknown_s first_zone") == [(2.0, 2.0, "")]
    assert tables(records[:1])("visitors", "id") == [(1,)]


def test_names_stay_text_and_the_page_fetches_nothing(tables, tmp_path):
    text = '=1+1 <img src="x" onerror=alert(1)> {{ 7*7 }} Zoë'
    records = story((1, {1: text}), room=text, name=text, markers={0: text})
    records = (replace(one, people=(person(1, zone=text, name=text),)) for one in records)
    assert tables(records, visit())("visitor-zones", "room marker name zone")[0] == (f"'{text}",) * 4

    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;img src=&#34;x&#34; onerror=alert(1)&gt; {{ 7*7 }} Zoë" in page
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^"]*)', page)} == {"data:", "#room"}
    assert "<script" not in page


@pytest.mark.parametrize(
    "change",
    [
        lambda text: codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n\r\n"),
        lambda text: text.rstrip(),
        lambda text: text.replace(b'"id": 1,', b'"id": 1.0,'),
        lambda text: text + text[:50],
        lambda text: text + text[:3],
        lambda text: text + bytes(300),
        lambda text: text[:40] + text,
        lambda text: b"".join(
            json.dumps(json.loads(line), sort_keys=True).encode() + b"\n" for line in text.splitlines()
        ),
    ],
)
def test_files_as_they_are_saved_and_torn_give_the_same_figures(tables, change):
    assert tables(change(text_of(visit()).encode()))("visitors", "present_s") == [(9.0,), (5.9,)]


def test_a_last_line_may_be_torn_anywhere(tmp_path):
    path, line = tmp_path / "records.jsonl", text_of([result(person(name='Zoë "Z"'), time_s=1e-3).record]).encode()
    for length in range(len(line) - 1):
        path.write_bytes(line + line[:length])
        assert len(list(read_records(path))) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no records"),
        (b"room,frame,time_s\nlab,0,0.0\n", "line 1 is not a record. Give the JSON Lines"),
        (b'{"source": "a.jpg", "frame": 0, "faces": []}\n', "line 1 is not a record of"),
        (text_of(visit()).encode("utf-16"), "UTF-16"),
        (text_of(visit()).replace('"frame": 4,', '"frame": 4').encode(), "line 5 is not one whole record"),
        (text_of(visit()).replace("\n", "\r").encode(), "line 1 is not one whole record"),
        (text_of(visit()).replace('"time_s": 0.4', '"time_s": "0,4"').encode(), r"line 5 .*\$.time_s"),
        (text_of(visit()).encode()[:-2] + b",}\n", "line 120 is not one whole record"),
        (b"[" * 3_000_000, "one record a line"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_fault(tables, content, cause):
    with pytest.raises(InputError, match=cause):
        tables(content)


@given(at=st.integers(0, 2000), cut=st.integers(0, 20), junk=st.binary(max_size=6) | st.text('0e9-.,"').map(str.encode))
def test_a_damaged_file_is_read_or_refused(tmp_path, at, cut, junk):
    whole, path = text_of(crowd_records(4, mean_people=450)).encode(), tmp_path / "records.jsonl"
    path.write_bytes(whole[:at] + junk + whole[at + cut :])
    try:
        rooms = [RoomSummary(tally) for tally in tally_rooms([read_records(path)])]
    except InputError as error:
        assert "records.jsonl, line" in str(error)
    else:
        assert 0 < sum(room.tally.records for room in rooms) <= 4


@given(seed=st.integers(0, 1000), marker_every=st.integers(20, 200))
def test_time_adds_up_as_counting_frames_says(tmp_path, seed, marker_every):
    records, path = list(crowd_records(150, 12, marker_every=marker_every, seed=seed)), tmp_path / "records.jsonl"
    path.write_text(text_of(records))
    [room] = map(RoomSummary, tally_rooms([read_records(path)]))
    zones = [one.look.zone if one.look else "(unknown)" for record in records for one in record.people]

    assert room.whole.time_s == pytest.approx({zone: zones.count(zone) / 15 for zone in zones}, abs=0.02)
    assert sum(part.person_s for part in room.by_marker) == pytest.approx(len(zones) / 15, abs=0.02)


def test_the_command_draws_a_rooms_own_zones_and_spares_its_inputs(eigenroom, tmp_path):
    records, room = tmp_path / "records.jsonl", tmp_path / "lab.toml"
    records.write_text(text_of(story((1, {1: "left"}))))
    wide = '[wide]\nsource = "a.mp4"\nposition_m = [0, 0, 2]\nhfov_deg = 80\n'
    room.write_text(f"{wide}[screen]\nwidth_m = 3\nheight_m = 2\n")

    assert "should end in .html" in eigenroom("report", records, "-o", records, status=2).stderr
    eigenroom("report", records, records, "--room", room, "-o", tmp_path / "a.html")
    zones = pd.read_csv(tmp_path / "a-zones.csv")
    assert dict(zip(zones["zone"], zones["time_s"], strict=True)) == {"left": 1.0, "centre": 0.0, "right": 0.0}


def test_two_rooms_of_one_name_are_refused_but_many_restarts_are_not(tmp_path):
    def tallied(records):
        (tmp_path / "all.jsonl").write_text("".join(record.to_json() + "\n" for record in records))
        return tally_rooms([read_records(tmp_path / "all.jsonl")])

    one = list(story((10, {1: "left"})))
    with pytest.raises(InputError, match='several rooms named "lab"'):
        tallied(record for pair in zip(one[50:], one, strict=False) for record in pair)
    assert tallied(one[:5] * 50)[0].runs == 50
