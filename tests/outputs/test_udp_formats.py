"""The expected values were worked out on paper from each protocol's description."""

import socket
import struct
import subprocess
import sys
import threading
from contextlib import closing
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pythonosc.osc_bundle import OscBundle
from pythonosc.osc_message import OscMessage
from pythontuio import TuioClient

from eigenroom.errors import InputError
from eigenroom.outputs import open_outputs, udp
from eigenroom.outputs.osc_bytes import message, packer
from eigenroom.records import CloseUp, Event, Face
from tests.loopback import free_port, until
from tests.outputs.receivers import Listener
from tests.outputs.scenes import person, result, room_with

FLOOR = {"floor": {"x_m": [0, 2], "y_m": [-2, 2]}}  # 4 m along the screen, 2 m deep


@pytest.fixture
def listener():
    with closing(Listener()) as listener:
        yield listener


@pytest.fixture
def oscdump(program, tmp_path):
    """Sends results to `oscdump` and gives its lines, without their times."""
    port, printed = free_port(socket.SOCK_DGRAM), tmp_path / "oscdump.txt"

    def seen(address):
        probe.sendto(message(address, ""), ("127.0.0.1", port))
        return address in printed.read_text()

    def dump(scheme, results, **settings):
        until(lambda: seen("/probe/start"))
        with closing(open_outputs(room_with({"url": f"{scheme}://127.0.0.1:{port}", **settings}))) as outputs:
            for one in results:
                outputs.send(one)
        until(lambda: seen("/probe/end"))
        lines = [line.split(" ", 1)[1] for line in printed.read_text().splitlines() if "/probe" not in line]
        return [" ".join(word.rstrip("0") if "." in word else word for word in line.split()) for line in lines]

    with printed.open("w") as file, socket.socket(type=socket.SOCK_DGRAM) as probe:
        process = subprocess.Popen([program("oscdump"), "-L", str(port)], stdout=file)
        yield dump
        process.kill()
        process.wait()


def test_oscdump_decodes_augmenta(oscdump):
    walking = {"velocity_m_per_s": (0.0, 0.5)}
    results = [result(person(), frame=95, **walking), result(person(), frame=120, **walking), result(frame=121)]
    assert oscdump("augmenta", results, **FLOOR) == [
        "/scene iiff 95 1 4. 2.",
        "/object/enter iiiffffffffffff 95 7 0 0. 0.25 0.75 0.125 0. 0. 0.25 0.75 0.125 0.25 0. 1.75",
        "/scene iiff 120 1 4. 2.",
        "/object/update iiiffffffffffff 120 7 0 2.5 0.25 0.75 0.125 0. 0. 0.25 0.75 0.125 0.25 0. 1.75",
        "/scene iiff 121 0 4. 2.",
        "/object/leave iiiffffffffffff 121 7 0 2.5 0.25 0.75 0.125 0. 0. 0.25 0.75 0.125 0.25 0. 1.75",
        "/scene iiff 121 0 4. 2.",
    ]


def test_oscdump_decodes_tuio(oscdump):
    lines = oscdump("tuio", [result(person(), velocity_m_per_s=(0.0, 0.5))], **FLOOR)
    empty = ['/tuio/2Dcur ss "source" "eigenroom-lab"', '/tuio/2Dcur s "alive"', '/tuio/2Dcur si "fseq" -1']
    assert lines[:3] == lines[7:] == empty
    assert lines[4:6] == ['/tuio/2Dcur si "alive" 7', '/tuio/2Dcur sifffff "set" 7 0.25 0.75 0.125 0. 0.']
    assert lines[6].startswith('/tuio/2Dcur si "fseq" ')


def test_oscdump_decodes_our_addresses(oscdump):
    events = [Event("dwell", 7, zone="left", duration_s=2.0), Event("marker", label="trial 3")]
    lines = oscdump("osc", [result(person(name="Zoë"), frame=5, events=events)], names=True)
    assert lines[2 + 40 * 9 :][:15] == [  # after the start's empty room
        "/eigenroom/frame if 5 0.5",
        "/eigenroom/count i 1",
        "/eigenroom/zones iii 1 0 0",
        "/eigenroom/person/1/id i 7",
        "/eigenroom/person/1/floor iff 1 1.5 -1.",
        "/eigenroom/person/1/head ifff 1 1.5 -1. 1.63",
        "/eigenroom/person/1/hand/left ifff 1 1.5 -1.25 1.",
        "/eigenroom/person/1/hand/right ifff 0 0. 0. 0.",
        "/eigenroom/person/1/look ifff 1 10. -5. 0.5",
        "/eigenroom/person/1/screen iff 1 -1. 1.5",
        '/eigenroom/person/1/zone is 1 "left"',
        '/eigenroom/person/1/name s "Zoë"',
        '/eigenroom/event/dwell iissf 7 1 "left" "" 2.',
        '/eigenroom/event/marker iissf 0 0 "trial 3" "" 0.',
        "/eigenroom/count i 0",
    ]


def test_python_tuio_follows_a_crowd_in_and_out():
    port = free_port(socket.SOCK_DGRAM)
    client = TuioClient(("127.0.0.1", port))
    threading.Thread(target=client.start, daemon=True).start()
    crowd = [person(id, floor_m=(id / 32, 0.0)) for id in range(1, 31)]
    wanted = {id: (0.5, id / 64) for id in range(1, 31)}

    with closing(open_outputs(room_with(f"tuio://127.0.0.1:{port}", tracking=FLOOR))) as outputs:
        until(lambda: outputs.send(result(*crowd)) or {c.session_id: c.position for c in client.cursors} == wanted)
    until(lambda: not client.cursors)
    client.shutdown()
    client.server_close()


def test_tuio_splits_a_crowd_into_whole_bundles(listener):
    with closing(open_outputs(room_with(f"tuio://{listener.place}"))) as outputs:
        listener.datagrams()
        outputs.send(result(*(person(id) for id in range(1, 61))))
        datagrams = listener.datagrams()
    bundles = [[part.params for part in OscBundle(datagram)] for datagram in datagrams]

    assert max(map(len, datagrams)) <= 1472
    assert all(bundle[1] == ["alive", *range(1, 61)] and bundle[-1] == bundles[0][-1] for bundle in bundles)
    assert [part[1] for bundle in bundles for part in bundle[2:-1]] == list(range(1, 61))


def test_tuio_loses_no_frame_to_a_restart(listener):
    for _ in range(2):
        with closing(open_outputs(room_with(f"tuio://{listener.place}"))) as outputs:
            for frame in range(3):
                outputs.send(result(person(), frame=frame))
        threading.Event().wait(0.1)  # the three frames' own time
    numbers = [parts[2] for parts in listener.messages() if parts[1] == "fseq" and parts[2] > 0]
    assert len(numbers) == 6
    assert not any(0 < last - number <= 100 for last, number in pairwise(numbers))


def test_augmenta_ranks_by_age_and_keeps_the_heading_of_someone_who_stops(listener):
    with closing(open_outputs(room_with(f"augmenta://{listener.place}"))) as outputs:
        outputs.send(result(person(9)))
        outputs.send(result(person(2), person(9), velocity_m_per_s=(0.5, 0.0)))  # away from the screen
        listener.datagrams()
        outputs.send(result(person(2), person(9)))
        outputs.send(result(person(2)))
    objects = [(parts[0], parts[2], parts[3], parts[9]) for parts in listener.messages() if parts[0] != "/scene"]
    assert objects == [
        ("/object/update", 9, 0, 270),
        ("/object/update", 2, 1, 270),
        ("/object/leave", 9, 0, 270),
        ("/object/update", 2, 0, 270),
        ("/object/leave", 2, 0, 270),
    ]


def test_an_outputs_own_floor_leaves_out_who_is_off_it(listener):
    with closing(open_outputs(room_with({"url": f"augmenta://{listener.place}", **FLOOR}))) as outputs:
        for x_m in (2.1, 1.9, 2.1, 2.3):
            outputs.send(result(person(floor_m=(x_m, 0.0))))
        objects = [(parts[0], round(parts[6], 2)) for parts in listener.messages() if parts[0] != "/scene"]
    assert objects == [("/object/enter", 0.95), ("/object/update", 1.0), ("/object/leave", 1.0)]


def test_osc_slots_are_kept_emptied_and_used_again(listener):
    with closing(open_outputs(room_with(f"osc://{listener.place}/hall"))) as outputs:
        slots = []
        for ids in ([4, 5], [5], [5, 6]):
            outputs.send(result(*map(person, ids)))
            slots.append({parts[0]: parts[1] for parts in listener.messages() if parts[0].endswith("/id")})
    assert [(ids["/hall/person/1/id"], ids["/hall/person/2/id"]) for ids in slots] == [(4, 5), (0, 5), (6, 5)]


def test_a_restart_empties_the_osc_slots_of_a_crashed_run(listener):
    with closing(open_outputs(room_with(f"osc://{listener.place}"))) as crashed:
        crashed.send(result(*map(person, (4, 5, 6))))
        with closing(open_outputs(room_with(f"osc://{listener.place}"))):
            held = {parts[0]: parts[1] for parts in listener.messages() if parts[0].endswith(("/id", "/count"))}
    assert set(held.values()) == {0}


@pytest.mark.parametrize("root", ["hall", "a" * 300])
def test_osc_splits_a_crowd_into_bundles_that_fit(listener, root):
    with closing(open_outputs(room_with(f"osc://{listener.place}/{root}"))) as outputs:
        listener.datagrams()
        outputs.send(result(*(person(id) for id in range(1, 21))))
        datagrams = listener.datagrams()
    parts = [part for datagram in datagrams for part in OscBundle(datagram)]

    assert max(map(len, datagrams)) <= 1472
    assert len(parts) == 3 + 20 * 8
    assert [part.params for part in parts if part.address.endswith("/id")] == [[id] for id in range(1, 21)]


@pytest.mark.parametrize("scheme", ["osc", "augmenta", "tuio", "opentrack"])
def test_names_stay_at_home_by_default(listener, scheme):
    with closing(open_outputs(room_with(f"{scheme}://{listener.place}"))) as outputs:
        outputs.send(result(person(name="visitor-1"), events=[Event("name", 7, name="visitor-1")], subject=7))
    sent = b"".join(listener.datagrams())
    assert sent
    assert b"visitor-1" not in sent


def test_opentrack_gets_only_the_subjects_head(listener):
    face = Face((0, 0, 1, 1), 0.0, 0.0, 3.0, 1.0, (0.0, 0.0))
    with closing(open_outputs(room_with(f"opentrack://{listener.place}"))) as outputs:
        outputs.send(result(person(zone=None), subject=7))
        outputs.send(result(person(3, (3.0, 1.0)), person(), subject=7, close_ups=(CloseUp(7, None, None, face),)))
    [datagram] = listener.datagrams()
    assert struct.unpack("<6d", datagram) == pytest.approx((100, 163, 150, 10, -5, 3))


def test_a_receiver_that_starts_late_gets_the_very_next_frame():
    port = free_port(socket.SOCK_DGRAM)
    with closing(open_outputs(room_with(f"augmenta://localhost:{port}"))) as outputs:
        until(lambda: outputs.send(result()) or "nothing listens" in outputs.health()[0].detail)
        with closing(Listener(port)) as listener:
            outputs.send(result(frame=8))
            assert [parts[:2] for parts in listener.messages()] == [("/scene", 8)]


def test_an_absent_receiver_is_not_called_well_until_it_takes_data(monkeypatch):
    monkeypatch.setattr(udp, "TROUBLE_SHOWS_S", 0.0)
    port, head = free_port(socket.SOCK_DGRAM), result(person(), subject=7)
    with closing(open_outputs(room_with(f"opentrack://127.0.0.1:{port}"))) as outputs:
        until(lambda: outputs.send(head) or outputs.health()[0].dropped)
        outputs.send(result())
        assert "nothing listens" in outputs.health()[0].detail
        with closing(Listener(port)):
            until(lambda: outputs.send(head) or outputs.health()[0].ok)


def test_people_leave_while_the_camera_is_silent_and_then_enter_again(listener, monkeypatch):
    monkeypatch.setattr(udp, "BLIND_S", 0.1)
    monkeypatch.setattr(udp, "LOOK_UP_EVERY_S", 0.05)
    heard = []
    with closing(open_outputs(room_with(f"augmenta://{listener.place}"))) as outputs:
        outputs.send(result(person()))
        until(lambda: heard.extend(listener.messages()) or len(heard) == 4)
        outputs.send(result(person(), frame=90))
    objects = [parts[0] for parts in heard + listener.messages() if parts[0] != "/scene"]
    assert objects == ["/object/enter", "/object/leave"] * 2


def test_a_name_server_that_hangs_delays_no_frame(listener, monkeypatch):
    answer, look_up = threading.Event(), socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **kwargs: answer.wait() and look_up(*args, **kwargs))
    with closing(open_outputs(room_with(f"augmenta://{listener.place}"))) as outputs:
        outputs.send(result())
        assert [(health.ok, health.dropped) for health in outputs.health()] == [(False, 1)]
        answer.set()
        until(lambda: outputs.send(result()) or listener.datagrams())


@pytest.mark.parametrize(
    ("output", "remedy"),
    [
        ("udp://127.0.0.1:9", "augmenta://, tuio://"),
        ("osc://:9000", "names no receiver"),
        ("osc://127.1", "no IP address"),
        ("mqtt://127.0.0.020", "without leading zeros"),
        ("osc://127.0.0.1:9000/a b", "only letters"),
        ("osc://127.0.0.1:9000?names=true", "keys of their own"),
        ({}, "either url"),
        ({"url": "mqtt://127.0.0.1", "ca_file": "ca.pem"}, "mqtts://"),
    ],
)
def test_a_bad_output_names_its_remedy(output, remedy):
    with pytest.raises(InputError, match=remedy):
        open_outputs(room_with(output))


def test_a_setting_that_does_nothing_is_pointed_out(listener, caplog):
    only_active = {"control": "visca+udp://127.0.0.1", "source": "video.mp4", "position_m": [0.1, 0.0, 1.0]}
    open_outputs(room_with({"url": f"tuio://{listener.place}", **FLOOR})).close()
    assert not caplog.text
    open_outputs(room_with({"url": f"osc://{listener.place}", **FLOOR})).close()
    open_outputs(room_with(f"tuio://{listener.place}", wide=None, active=only_active)).close()
    assert "ignores `floor`, which is for augmenta and tuio" in caplog.text
    assert "need a [wide] camera" in caplog.text


def test_a_room_without_outputs_imports_none():
    script = """
import sys
from eigenroom.outputs import open_outputs
from eigenroom.room import Room
open_outputs(Room.model_construct()).close()
assert not [name for name in sys.modules if name.startswith(("eigenroom.outputs.", "paho"))]
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@given(text=st.text(), whole=st.integers(0, 2**31 - 1), real=st.floats(width=32, allow_nan=False))
def test_python_osc_reads_any_message(text, whole, real):
    assert OscMessage(message("/a", "sif", text, whole, real)).params == [text.replace("\0", " "), whole, real]
    assert packer("/a", "sif", text)(whole, real) == message("/a", "sif", text, whole, real)
