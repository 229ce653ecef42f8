"""Serves one session's set-up."""

import secrets
import threading
from contextlib import ExitStack
from typing import Any, Self

import anyio
from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute

from eigenroom.errors import EigenroomError, InputError
from eigenroom.records import Observation
from eigenroom.runner.setup.session import Session
from eigenroom.web.packets import picture_packet
from eigenroom.web.server import STATIC, Server, page_route, parsed
from eigenroom.web.setup.actions import ACTIONS
from eigenroom.web.setup.state import live_of, settings_of
from eigenroom.web.streams import PictureStream

MAX_BODY_BYTES = 2_500_000  # a calibration file may list every corner that it saw
PICTURES_PER_S = 12


class SetupPage:
    """Takes over the session. Leaving the page stops the active camera and closes the sources."""

    def __init__(self, session: Session, host: str = "127.0.0.1", port: int | None = None) -> None:
        self.finished = threading.Event()  # the user has pressed Finish
        self._session, self._turn = session, threading.Lock()
        self._settings = settings_of(session)
        self._run = secrets.token_hex(4)  # tells a page that was left open that the command has started again
        self._wide, self._active = (PictureStream(picture_packet, PICTURES_PER_S) for _ in range(2))
        routes = [
            page_route("/", STATIC / "setup" / "index.html"),
            page_route("/wall", STATIC / "setup" / "wall.html"),
            Route("/state", lambda _: JSONResponse(self._state())),
            Route("/do/finish", self._finish, methods=["POST"]),
            Route("/do/{action}", self._do, methods=["POST"]),
            WebSocketRoute("/wide", self._wide.socket),
            WebSocketRoute("/active", self._active.socket),
        ]
        self._server = Server(routes, host, port, max_body_bytes=MAX_BODY_BYTES)
        session.show = self._show

    def __enter__(self) -> Self:
        with ExitStack() as opened:
            opened.callback(self._close_session)  # once more, for an action that was still under way
            opened.enter_context(self._server)
            opened.callback(self._session.close)
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    @property
    def url(self) -> str:
        return self._server.url

    def _close_session(self) -> None:
        with self._turn:
            self._session.close()

    def _show(self, observation: Observation) -> None:
        for stream, frame in ((self._wide, observation.wide), (self._active, observation.active)):
            if frame:
                stream.offer(frame.picture)

    def _state(self) -> dict[str, Any]:
        if watch := self._session.watch:
            watch.keep_going()
        return self._settings | live_of(self._session) | {"wall_url": self._server.link("/wall"), "run": self._run}

    def _finish(self, _: Request) -> JSONResponse:
        self.finished.set()
        return JSONResponse({})

    async def _do(self, request: Request) -> JSONResponse:
        name, body = request.path_params["action"], await request.body()
        if name not in ACTIONS:
            raise InputError("There is no such step.")
        return JSONResponse(await anyio.to_thread.run_sync(self._act, name, body))

    def _act(self, name: str, body: bytes) -> dict[str, Any]:
        shape, action = ACTIONS[name]
        arguments = dict(parsed(body, TypeAdapter(shape)))
        if name == "stop":  # it must not wait for its turn
            return {"report": action(self._session), "state": self._state()}
        with self._turn:
            try:
                report = action(self._session, **arguments)
            except OSError as error:
                raise EigenroomError(f"{error.filename or 'A file'}: {error.strerror}.") from None
            finally:
                self._settings = settings_of(self._session)
        return {"report": report, "state": self._state()}
