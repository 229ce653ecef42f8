import json
import re
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.outputs import open_outputs
from eigenroom.outputs.mqtt import link, sender
from eigenroom.outputs.mqtt.home_assistant import discovery
from eigenroom.outputs.mqtt.topics import Topics
from eigenroom.records import Event
from tests.conftest import ROOT
from tests.loopback import self_signed, until
from tests.outputs.receivers import Broker, Subscriber
from tests.outputs.scenes import SCREEN, person, result, room_with

LAB = "eigenroom/lab"


@pytest.fixture
def broker(program, tmp_path):
    with Broker(program("mosquitto"), tmp_path) as broker:
        yield broker


@pytest.fixture
def subscriber(broker):
    with Subscriber(broker.port) as subscriber:
        yield subscriber


def retained(program, broker, count):
    """What Mosquitto's own client is told on joining."""
    command = [program("mosquitto_sub"), "-h", "127.0.0.1", "-p", str(broker.port), "-t", "eigenroom/#"]
    printed = subprocess.run([*command, "-v", "-C", str(count), "-W", "60"], capture_output=True, text=True, check=True)
    return dict(line.removeprefix(f"{LAB}/").split() for line in printed.stdout.splitlines())


def test_state_is_retained_and_cleared_on_exit(program, broker, subscriber):
    empty = {"zone/left": "0", "zone/centre": "0", "zone/right": "0", "occupancy": "OFF", "count": "0"}
    with closing(open_outputs(room_with(broker.url))) as outputs:
        subscriber.wait_for(f"{LAB}/status", "online")
        outputs.send(result(person(1), person(2, zone="away")))
        subscriber.wait_for(f"{LAB}/zone/left", "1")
        occupied = {"zone/left": "1", "occupancy": "ON", "count": "2", "status": "online"}
        assert retained(program, broker, 6) == empty | occupied
    assert retained(program, broker, 6) == empty | {"status": "offline"}


def test_a_crash_sends_the_will_and_a_restart_forgets_who_has_left(broker, subscriber):
    script = f"""
from eigenroom.outputs import open_outputs
from tests.outputs.scenes import *
open_outputs(room_with("{broker.url}")).send(result(person()))
input()
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, stdin=subprocess.PIPE) as process:
        subscriber.wait_for(f"{LAB}/occupancy", "ON")
        subscriber.wait_for(f"{LAB}/status", "online")
        process.kill()
    subscriber.wait_for(f"{LAB}/status", "offline")

    with closing(open_outputs(room_with(broker.url))):
        subscriber.wait_for(f"{LAB}/status", "online")
        assert (subscriber.latest[f"{LAB}/occupancy"], subscriber.latest[f"{LAB}/count"]) == ("OFF", "0")


def test_the_late_will_of_an_old_connection_is_put_right(broker, subscriber):
    with closing(open_outputs(room_with(broker.url))):
        subscriber.wait_for(f"{LAB}/status", "online")
        subscriber.client.publish(f"{LAB}/status", "offline", retain=True)
        until(lambda: subscriber.payloads(f"{LAB}/status") == ["online", "offline", "online"])


def test_the_end_of_a_replay_beside_a_live_room_leaves_the_live_state(broker, subscriber):
    with closing(open_outputs(room_with(broker.url))) as live:
        live.send(result(person()))
        subscriber.wait_for(f"{LAB}/count", "1")
        open_outputs(room_with(broker.url)).close()
        until(lambda: "offline" in subscriber.payloads(f"{LAB}/status"))
        subscriber.wait_for(f"{LAB}/status", "online")
        assert (subscriber.latest[f"{LAB}/occupancy"], subscriber.latest[f"{LAB}/count"]) == ("ON", "1")


def test_a_removed_zone_loses_its_retained_count(broker, subscriber):
    subscriber.client.publish(f"{LAB}/zone/old", "3", retain=True)
    subscriber.wait_for(f"{LAB}/zone/old", "3")
    with closing(open_outputs(room_with({"url": broker.url, "home_assistant": False}))):
        subscriber.wait_for(f"{LAB}/zone/old", "")
    assert subscriber.payloads(f"{LAB}/zone/left") == ["0"]


def test_a_broker_that_wants_a_client_id_is_served(program, tmp_path):
    with (
        Broker(program("mosquitto"), tmp_path, ["allow_anonymous true", "allow_zero_length_clientid false"]) as broker,
        Subscriber(broker.port) as subscriber,
        closing(open_outputs(room_with(broker.url))),
    ):
        subscriber.wait_for(f"{LAB}/status", "online")


def test_a_room_whose_camera_is_silent_goes_offline_until_it_sees_again(broker, subscriber, monkeypatch):
    monkeypatch.setattr(sender, "BLIND_S", 0.5)
    with closing(open_outputs(room_with(broker.url))) as outputs:
        subscriber.wait_for(f"{LAB}/status", "offline")
        until(lambda: outputs.send(result()) or subscriber.latest[f"{LAB}/status"] == "online")


def test_a_restarted_broker_gets_fresh_state(broker):
    with closing(open_outputs(room_with(broker.url))) as outputs:
        outputs.send(result(person(1)))
        with Subscriber(broker.port) as subscriber:
            subscriber.wait_for(f"{LAB}/count", "1")
        broker.stop()
        until(lambda: not outputs.health()[0].ok)
        outputs.send(result(person(1), person(2)))
        broker.start()
        with Subscriber(broker.port) as subscriber:
            subscriber.wait_for(f"{LAB}/status", "online")
            subscriber.wait_for(f"{LAB}/count", "2")
        assert outputs.health()[0].ok


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_events_wait_in_order_for_a_frozen_broker_and_the_backlog_is_bounded(broker, subscriber, monkeypatch):
    monkeypatch.setattr(sender, "MOST_WAITING", 300)
    with closing(open_outputs(room_with(broker.url))) as outputs:
        subscriber.wait_for(f"{LAB}/status", "online")
        broker.process.send_signal(signal.SIGSTOP)
        for frame in range(400):
            outputs.send(result(frame=frame, events=[Event("enter", frame)]))
        dropped = outputs.health()[0].dropped
        broker.process.send_signal(signal.SIGCONT)
        until(lambda: len(subscriber.payloads(f"{LAB}/event")) == 400 - dropped)

    assert 400 - 300 - link.IN_FLIGHT <= dropped <= 100
    assert [json.loads(event)["id"] for event in subscriber.payloads(f"{LAB}/event")][:300] == list(range(300))


def test_closing_without_a_broker_says_what_was_lost(broker, caplog):
    broker.stop()
    with closing(open_outputs(room_with(broker.url))) as outputs:
        outputs.send(result(events=[Event("enter", 1)]))
        until(lambda: not outputs.health()[0].ok)
    assert "did not get 1 message(s): the broker cannot be reached" in caplog.text


@pytest.mark.parametrize("names", [None, True])
def test_records_and_events_carry_names_only_when_asked(broker, subscriber, names):
    sent = result(person(name="visitor-1"), frame=3, events=[Event("enter", 7), Event("name", 7, name="visitor-1")])
    with closing(open_outputs(room_with({"url": broker.url, "records": True, "names": names}))) as outputs:
        outputs.send(sent)
    subscriber.wait_for(f"{LAB}/status", "offline")

    entry = {"room": "lab", "frame": 3, "time_s": 0.3, "utc": None, "type": "enter", "id": 7, "event_type": "enter"}
    assert json.loads(subscriber.payloads(f"{LAB}/event")[0]) == entry
    assert ("visitor-1" in str(subscriber.messages)) == bool(names)
    assert (subscriber.payloads(f"{LAB}/record") == [sent.record.to_json()]) == bool(names)


def test_home_assistant_finds_the_room_again_and_loses_a_removed_zone(broker, subscriber):
    occupancy = "homeassistant/binary_sensor/eigenroom_lab/occupancy/config"
    open_outputs(room_with(broker.url)).close()
    subscriber.wait_for(f"{LAB}/status", "offline")
    config = json.loads(subscriber.latest[occupancy])
    assert (config["state_topic"], config["availability_topic"]) == (f"{LAB}/occupancy", f"{LAB}/status")

    with closing(open_outputs(room_with(broker.url, screen=SCREEN | {"zones": ["left", "right"]}))):
        subscriber.wait_for("homeassistant/sensor/eigenroom_lab/zone_centre/config", "")
        announced = len(subscriber.payloads(occupancy))
        subscriber.client.publish("homeassistant/status", "online")
        until(lambda: len(subscriber.payloads(occupancy)) > announced)
    assert subscriber.latest["homeassistant/sensor/eigenroom_lab/zone_left/config"]


def test_a_name_with_wildcards_stays_one_topic_level(broker, subscriber):
    with closing(open_outputs(room_with({"url": f"{broker.url}/site/a", "home_assistant": False}, name="Zoë #1/+"))):
        subscriber.wait_for("site/a/Zoë %231%2F%2B/status", "online")
    assert not [topic for topic in subscriber.latest if topic.startswith("homeassistant")]


@given(names=st.lists(st.text("ab_/ ë#%", min_size=1, max_size=4), min_size=2, max_size=20, unique=True))
def test_different_rooms_never_share_a_topic(names):
    configs = [topic for name in names for topic in discovery(Topics("eigenroom", room_with(name=name)), name)]
    assert len(set(configs)) == 6 * len(names)
    assert all(re.fullmatch(r"homeassistant(/[\w-]+){3}/config", topic, re.ASCII) for topic in configs)


def test_login_and_tls(program, tmp_path):
    (certificate, key), passwords = self_signed(program("openssl"), tmp_path), tmp_path / "passwords"
    subprocess.run([program("mosquitto_passwd"), "-c", "-b", passwords, "lab", "p@ss/word"], check=True)
    settings = [f"certfile {certificate}", f"keyfile {key}", f"password_file {passwords}"]

    def trouble(**output):
        with closing(open_outputs(room_with(output))) as outputs:
            return str(until(lambda: [health for health in outputs.health() if not health.ok]))

    with Broker(program("mosquitto"), tmp_path, settings) as broker:
        url = f"mqtts://lab:p%40ss%2Fword@127.0.0.1:{broker.port}"
        with (
            Subscriber(broker.port, login=("lab", "p@ss/word"), ca_file=certificate) as subscriber,
            closing(open_outputs(room_with({"url": url, "ca_file": certificate}))),
        ):
            subscriber.wait_for(f"{LAB}/status", "online")
        assert "certificate is not trusted" in trouble(url=url)
        assert "certificate is not trusted" in trouble(url=url.replace("127.0.0.1", "localhost"), ca_file=certificate)
        refusal = trouble(url=url.replace("word", "secret"), ca_file=certificate)
        assert "check the login" in refusal
        assert "secret" not in refusal
