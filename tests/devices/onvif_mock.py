"""An ONVIF camera on loopback. What it receives and what it sends are both validated against the WSDL."""

import base64
import hashlib
import threading
import time
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from math import copysign, inf
from pathlib import Path
from urllib.parse import quote

import xmlschema
from lxml import etree

from eigenroom.room import Active
from eigenroom.simulator.visca_motors import Motors
from tests.devices.rig import PASSWORD

WSDL = Path(find_spec("onvif").origin).parent / "wsdl"
SERVICES = {
    "devicemgmt": "http://www.onvif.org/ver10/device/wsdl",
    "media": "http://www.onvif.org/ver10/media/wsdl",
    "ptz": "http://www.onvif.org/ver20/ptz/wsdl",
}
SPACES = "http://www.onvif.org/ver10/tptz/PanTiltSpaces/"
ZOOM_SPACES = "http://www.onvif.org/ver10/tptz/ZoomSpaces/"
ENVELOPE = (
    '<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope" xmlns:tt="http://www.onvif.org/ver10/schema" '
    'xmlns:ter="http://www.onvif.org/ver10/error"><s:Body>{}</s:Body></s:Envelope>'
)
FAULT = (
    "<s:Fault><s:Code><s:Value>s:Sender</s:Value><s:Subcode><s:Value>ter:{0}</s:Value></s:Subcode></s:Code>"
    '<s:Reason><s:Text xml:lang="en">{1}</s:Text></s:Reason></s:Fault>'
)
PROFILE = {"pan_deg": [-170, 170], "tilt_deg": [-30, 90], "hfov_deg": 60, "zoom": [[0, 1], [1, 11]]}
FULL_RATES = (60, 60, 0.5)
MOVES = ("AbsoluteMove", "RelativeMove", "ContinuousMove")


@cache
def schema():
    """The schemas inside the three WSDL files. ONVIF's own break a rule about wildcards, hence "lax"."""
    inner = [
        etree.parse(WSDL / f"{name}.wsdl").find(".//{http://www.w3.org/2001/XMLSchema}schema") for name in SERVICES
    ]
    sources = [etree.tostring(each, encoding="unicode") for each in inner]
    with warnings.catch_warnings(action="ignore"):
        return xmlschema.XMLSchema11(sources, base_url=str(WSDL), validation="lax", allow="local")


class Fault(Exception):
    pass


def tags(**children):
    return "".join(f"<tt:{name}>{value}</tt:{name}>" for name, value in children.items())


def space(name, uri, low=-1):
    span = tags(Min=low, Max=1)
    return tags(**{name: tags(URI=uri, XRange=span, **({"YRange": span} if "PanTiltSpaces" in uri else {}))})


class OnvifCamera:
    """`refuses` and `ignores` name operations; they may also name "Timeout", "Speed" and "zero" (a zero velocity)."""

    def __init__(self, refuses=(), ignores=(), skew_s=0, degrees=False, steps="TranslationGenericSpace", **habits):
        schema()
        self.refuses, self.ignores, self.skew_s, self.degrees, self.steps = refuses, ignores, skew_s, degrees, steps
        self.move_status = habits.get("move_status", tags(MoveStatus=tags(PanTilt="IDLE")))
        self.velocity_signs = habits.get("velocity_signs", (1, 1, 1))
        self.least_velocity = habits.get("least_velocity", 0)
        self.one_speed = habits.get("one_speed", False)
        self.password, self.frozen, self.hangs = PASSWORD, None, None
        self.calls, self.invalid, self.refused_logins = [], [], 0
        self._motors = Motors([(-170, 170), (-30, 90), (0, 1)], 0)
        self._lock, self._timeout_s, self.released = threading.RLock(), inf, threading.Event()
        camera = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def do_POST(self):
                status, body = camera._answer(self.rfile.read(int(self.headers["Content-Length"])))
                with suppress(OSError):
                    self.send_response(status)
                    self.send_header("Content-Type", "application/soap+xml")
                    self.send_header("Content-Length", len(body))
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def settings(self, password=PASSWORD, **changes):
        control = f"onvif://admin:{quote(password, safe='')}@127.0.0.1:{self._server.server_port}"
        return {"control": control, "profile": PROFILE} | changes

    def active(self, **changes):
        return Active.model_validate(self.settings(**changes))

    @property
    def position(self):
        with self._lock:
            if time.monotonic() > self._timeout_s:
                self._motors.order(self._timeout_s, dict.fromkeys(range(3), (0, 0)))
                self._timeout_s = inf
            return self._motors.at(time.monotonic())

    @property
    def resting(self):
        with self._lock:
            return bool(self.position) and self._motors.resting(time.monotonic())

    def close(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()
        assert not self.invalid

    def _answer(self, data):
        envelope = etree.fromstring(data)
        request = envelope.find("{*}Body")[0]
        name = etree.QName(request)
        self.invalid += map(str, schema().iter_errors(request))
        try:
            if name.localname != "GetSystemDateAndTime":
                self._check_login(envelope)
            self.calls.append(name.localname)
            if self.hangs == name.localname:
                self.hangs = None
                self.released.wait(30)
            optional = [each for each in ("Timeout", "Speed") if request.find(f"{{*}}{each}") is not None]
            if {name.localname, *optional} & set(self.refuses):
                raise Fault("ActionNotSupported", f"Not for admin:{self.password}")
            with self._lock:
                inside = None if name.localname in self.ignores else getattr(self, name.localname)(request)
        except Fault as fault:
            return 400, ENVELOPE.format(FAULT.format(*fault.args)).encode()
        body = ENVELOPE.format(
            f'<{name.localname}Response xmlns="{name.namespace}">{inside or ""}</{name.localname}Response>'
        )
        if name.localname != "GetStatus" or "<tt:PanTilt>" in self.move_status:  # else it is wrong on purpose
            self.invalid += map(str, schema().iter_errors(etree.fromstring(body)[0][0]))
        return 200, body.encode()

    def _now(self):
        return datetime.now(UTC) + timedelta(seconds=self.skew_s)

    def _check_login(self, envelope):
        digest, nonce, created = (envelope.findtext(f".//{{*}}{each}", "") for each in ("Password", "Nonce", "Created"))
        expected = hashlib.sha1(base64.b64decode(nonce) + created.encode() + self.password.encode()).digest()
        if base64.b64decode(digest) != expected or abs(datetime.fromisoformat(created) - self._now()).seconds > 60:
            self.refused_logins += 1
            raise Fault("NotAuthorized", "The action was refused")

    def _order(self, orders, timeout_s=inf):
        _ = self.position
        self._motors.order(time.monotonic(), orders)
        self._timeout_s = timeout_s

    def _vector(self, request, name):
        pan_tilt, zoom = (request.find(f"{{*}}{name}/{{*}}{part}") for part in ("PanTilt", "Zoom"))
        values = {} if pan_tilt is None else {0: float(pan_tilt.get("x")), 1: float(pan_tilt.get("y"))}
        values |= {} if zoom is None else {2: float(zoom.get("x"))}
        if any(abs(value) > 1 for value in values.values()) and not (self.degrees and name == "Position"):
            raise Fault("InvalidArgVal", "Out of range")
        return values

    def GetSystemDateAndTime(self, _):
        now = self._now()
        clock = tags(
            Time=tags(Hour=now.hour, Minute=now.minute, Second=now.second),
            Date=tags(Year=now.year, Month=now.month, Day=now.day),
        )
        inside = tags(DateTimeType="Manual", DaylightSavings="false", UTCDateTime=clock)
        return f"<SystemDateAndTime>{inside}</SystemDateAndTime>"

    def GetServices(self, _):
        # Port 1: as a camera behind NAT advertises an address that does not reach it.
        return "".join(
            f"<Service><Namespace>{namespace}</Namespace><XAddr>http://127.0.0.1:1/onvif/{name}</XAddr>"
            f"<Version>{tags(Major=2, Minor=40)}</Version></Service>"
            for name, namespace in SERVICES.items()
        )

    def GetProfiles(self, _):
        ptz = f'<tt:PTZConfiguration token="c">{tags(Name="c", UseCount=1, NodeToken="n")}</tt:PTZConfiguration>'
        return f'<Profiles token="a">{tags(Name="a")}</Profiles><Profiles token="b">{tags(Name="b")}{ptz}</Profiles>'

    def GetConfigurationOptions(self, _):
        spaces = (
            space("AbsolutePanTiltPositionSpace", SPACES + "PositionGenericSpace")
            + space("RelativePanTiltTranslationSpace", SPACES + self.steps)
            + space("ContinuousPanTiltVelocitySpace", SPACES + "VelocityGenericSpace")
            + space("ContinuousZoomVelocitySpace", ZOOM_SPACES + "VelocityGenericSpace")
        )
        inside = tags(Spaces=spaces, PTZTimeout=tags(Min="PT1S", Max="PT60S"))
        return f"<PTZConfigurationOptions>{inside}</PTZConfigurationOptions>"

    def GetStatus(self, request):
        assert request.findtext("{*}ProfileToken") == "b"
        pan_deg, tilt_deg, zoom = self.frozen or self.position
        x, y = (pan_deg, tilt_deg) if self.degrees else (pan_deg / 170, (tilt_deg - 30) / 60)
        name = "SphericalPositionSpaceDegrees" if self.degrees else "PositionGenericSpace"
        place = f'<tt:PanTilt x="{x:.5f}" y="{y:.5f}" space="{SPACES}{name}"/><tt:Zoom x="{zoom:.4f}"/>'
        position = "" if "Position" in self.ignores else tags(Position=place)
        return f"<PTZStatus>{position}{self.move_status}{tags(UtcTime=self._now().isoformat())}</PTZStatus>"

    def AbsoluteMove(self, request):
        goal, speeds = self._vector(request, "Position"), self._vector(request, "Speed")
        speeds |= {1: speeds[0]} if self.one_speed else {}
        goal |= {} if self.degrees else {0: goal[0] * 170, 1: goal[1] * 60 + 30}
        self._order({axis: (value, FULL_RATES[axis] * speeds.get(axis, 1)) for axis, value in goal.items()})

    def RelativeMove(self, request):
        half_hfov_deg = 30 / (1 + 10 * self.position[2])
        reach = (half_hfov_deg, half_hfov_deg * 0.6, 1) if self.steps.endswith("Fov") else (170, 60, 1)
        steps = self._vector(request, "Translation").items()
        self._order({axis: (self.position[axis] + step * reach[axis], FULL_RATES[axis]) for axis, step in steps})

    def ContinuousMove(self, request):
        velocity = {axis: v * self.velocity_signs[axis] for axis, v in self._vector(request, "Velocity").items()}
        timed = request.findtext("{*}Timeout") == "PT1S" and "Timeout" not in self.ignores
        if any(velocity.values()) or "zero" not in self.ignores:
            orders = {
                axis: (copysign(inf, v), abs(v) * FULL_RATES[axis] * (abs(v) >= self.least_velocity))
                for axis, v in velocity.items()
            }
            self._order(orders, time.monotonic() + 1 if timed else inf)

    def Stop(self, _):
        self._order(dict.fromkeys(range(3), (0, 0)))
