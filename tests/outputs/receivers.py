"""Other people's programs as receivers, on loopback."""

import getpass
import socket
import subprocess
from secrets import token_hex

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from pythonosc.osc_packet import OscPacket

from tests.loopback import PATIENCE_S, free_port, listening, until


class Listener:
    def __init__(self, port=0):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", port))
        self.socket.settimeout(PATIENCE_S)
        self.place = "{}:{}".format(*self.socket.getsockname())

    def datagrams(self):
        """All that has been sent so far."""
        self.socket.sendto(b"end", self.socket.getsockname())
        return list(iter(lambda: self.socket.recv(65536), b"end"))

    def messages(self):
        packets = map(OscPacket, self.datagrams())
        return [(timed.message.address, *timed.message.params) for packet in packets for timed in packet.messages]

    def close(self):
        self.socket.close()


class Broker:
    """Mosquitto. It keeps nothing through a restart."""

    def __init__(self, program, folder, settings=("allow_anonymous true",)):
        self.port, self._program, self._file = free_port(), program, folder / "mosquitto.conf"
        self.url = f"mqtt://127.0.0.1:{self.port}"
        lines = [f"user {getpass.getuser()}", "log_dest none", f"listener {self.port} 127.0.0.1", *settings]
        self._file.write_text("\n".join(lines) + "\n")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.process = subprocess.Popen([self._program, "-c", self._file])
        until(self._listens)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _listens(self):
        assert self.process.poll() is None, "mosquitto did not start"
        return listening(self.port)


class Subscriber:
    """Gathers (topic, payload) pairs, starting with the retained ones."""

    def __init__(self, port, topic="#", login=None, ca_file=None):
        self.messages, subscribed = [], []
        self.client = client = Client(CallbackAPIVersion.VERSION2, token_hex(8))
        client.on_connect = lambda *_: client.subscribe(topic, qos=1)
        client.on_subscribe = lambda *_: subscribed.append(True)
        client.on_message = lambda _, __, message: self.messages.append((message.topic, message.payload.decode()))
        if login:
            client.username_pw_set(*login)
        if ca_file:
            client.tls_set(str(ca_file))
        client.connect("127.0.0.1", port)
        client.loop_start()
        until(lambda: subscribed)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.disconnect()
        self.client.loop_stop()

    @property
    def latest(self):
        return dict(self.messages)

    def payloads(self, topic):
        return [payload for name, payload in self.messages if name == topic]

    def wait_for(self, topic, payload):
        until(lambda: self.latest.get(topic) == payload)
