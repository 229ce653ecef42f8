"""The `eigenroom` command. Each subcommand is a module here, imported only when it is the one asked for."""

import gc
import os
import sys
from importlib import import_module
from types import ModuleType

from eigenroom.cli.console import new_app, plain_failures

COMMANDS = {
    "demo": "Run the built-in simulated room.",
    "run": "Run a room from its room.toml.",
    "track": "Track the people in videos.",
    "pose": "Find faces and read head pose in photos and videos.",
    "teach": "Learn pose eigenspaces for one room or one person.",
    "faces": "Enrol, identify and forget people.",
    "calibrate": "Set up a room, on a guided page or from files.",
    "doctor": "Check a room's sources and camera.",
    "simulate": "Serve the simulated room as devices on this computer.",
    "record": "Run a room and keep its video for replay.",
    "replay": "Run a recording through the pipeline.",
    "report": "Write the attention report from records.",
    "reproduce": "Rerun the published experiments.",
}


def main() -> None:
    # The matrices are small, so idle BLAS threads would only spin. This must precede NumPy's import.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every installed package
    with plain_failures():
        _dispatch(["eigenroom"], sys.argv[1:])


def _dispatch(words: list[str], arguments: list[str]) -> None:
    """Descend through packages that list `COMMANDS` to the module whose `app` takes the arguments."""
    module = _imported(".".join([__name__, *words[1:]]))
    commands: dict[str, str] = getattr(module, "COMMANDS", {})
    if arguments and arguments[0] in commands:
        _dispatch([*words, arguments[0]], arguments[1:])
        return
    app = new_app() if commands else module.app
    for name, summary in commands.items():
        app.command(name, help=summary, short_help=summary)(lambda: None)
    app(arguments or ["--help"] * bool(commands), prog_name=" ".join(words))


def _imported(name: str) -> ModuleType:
    """Modules last as long as the process. Searching them for garbage slows the start, the end and the odd frame."""
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()
