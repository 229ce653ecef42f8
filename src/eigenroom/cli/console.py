"""How every command talks: records on standard output, progress and messages on standard error."""

import json
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from eigenroom.errors import EigenroomError, InputError

Item = TypeVar("Item")
OutputOption = Annotated[Path | None, typer.Option("--output", "-o", help="Write the records to this file.")]
JobsOption = Annotated[int | None, typer.Option(min=1, help="How many cores to use. Default: all.")]
BAD_PATH = (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError)
SETTINGS_SUFFIXES = (".toml", ".yml", ".yaml", ".xml")
TABLE_SUFFIXES = (".csv", ".tsv")


def new_app() -> typer.Typer:
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def show(text: object) -> None:
    """Print a result on the way to saving it. A closed pipe must not cost the save."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        _discard(sys.stdout.fileno())


@contextmanager
def plain_failures() -> Iterator[None]:
    """End expected failures with a message and an exit status, and let SIGTERM and SIGHUP clean up as Ctrl-C does."""
    logging.basicConfig(format="eigenroom: %(message)s")
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(ending) is signal.SIG_DFL:  # nohup has chosen to ignore it
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except EigenroomError as error:
        say(f"eigenroom: {error}")
        sys.exit(error.exit_status)
    except OSError as error:
        say(f"eigenroom: {error.filename}: {error.strerror}." if error.filename else f"eigenroom: {error}")
        sys.exit(InputError.exit_status if isinstance(error, BAD_PATH) else EigenroomError.exit_status)


def check_not_input(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse an output file that would overwrite an input."""
    if output and output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is an input. Give another file to write to.")


@contextmanager
def record_lines(output: Path | None, as_table: bool = False) -> Iterator[Callable[[str], None]]:
    """Yield a function that writes and flushes one line. A reader that closes the pipe ends the command quietly.

    What `output` held is kept until there is a line to replace it, so a command that cannot start loses nothing.
    """
    if output and output.is_file() and not _may_hold_records(output, as_table):
        raise InputError(f"{output} exists and does not hold records. Give -o another file to write to.")
    with output.open("a", encoding="utf-8", newline="\n") if output else nullcontext(sys.stdout) as file:
        stale = output is not None and output.is_file()

        def write(line: str) -> None:
            nonlocal stale
            if stale:
                file.truncate(0)
                stale = False
            try:
                file.write(line + "\n")
                file.flush()
            except BrokenPipeError:
                _discard(file.fileno())
                sys.exit(0)

        yield write
        if stale:
            file.truncate(0)


def write_answers(answers: Iterable[dict[str, Any]], output: Path | None) -> None:
    """Write one record each, and say their errors. Errors alone do not replace what `output` held."""
    waiting: list[str] = []
    replaces, failed = output is not None and output.is_file() and output.stat().st_size > 0, False
    with record_lines(output) as write:
        for answer in answers:
            waiting.append(json.dumps(answer))
            if "error" in answer:
                say(f"eigenroom: {answer['error']}")
                failed = True
            replaces = replaces and "error" in answer
            if not replaces:
                write("\n".join(waiting))
                waiting.clear()
        if waiting:
            raise InputError(f"Nothing could be read, so {output} was left as it was.")
    if failed:
        raise typer.Exit(InputError.exit_status)


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Pass the items on, with a progress bar where someone is watching."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # Redirecting keeps records above the bar on a terminal, but would divert them from a pipe.
    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(items, total, description=escape(description))


def _may_hold_records(path: Path, as_table: bool) -> bool:
    """With the name forgotten, `-o *.jpg` names the first photo. And `-o people.csv` looks as if it added rows."""
    with path.open(encoding="utf-8", errors="replace") as file:
        start = file.read(1024)
    is_text = "\0" not in start and "\N{REPLACEMENT CHARACTER}" not in start
    spared = SETTINGS_SUFFIXES + (() if as_table else TABLE_SUFFIXES)
    return not start or start.startswith('{"') or (is_text and path.suffix.lower() not in spared)


def _discard(descriptor: int) -> None:
    """Send the rest nowhere, or the flush at exit fails again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
