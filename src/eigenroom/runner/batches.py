"""The same job on many inputs, over the cores or a cluster, with the answers in input order."""

import atexit
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from math import inf
from numbers import Integral
from threading import Event
from time import monotonic
from typing import TypeVar

from eigenroom.errors import InputError
from eigenroom.runner.spool import Spool

Task = TypeVar("Task")
Answer = TypeVar("Answer")
Job = Callable[[Task], Iterable[Answer]]
ALONE_S = 2.0  # by default a job runs so long on one core: starting joblib would add over a twentieth to a shorter one


def in_order(job: Job[Task, Answer], tasks: Sequence[Task], jobs: int = -1) -> Iterator[Answer]:
    """All that `job` yields for each task. `jobs` is joblib's `n_jobs`.

    Threads are the default, as decoding and the network release the GIL and a process would repeat all start-up work.
    `joblib.parallel_config` can choose another backend, such as Dask, which hands over a task's answers at its end.
    """
    if not isinstance(jobs, Integral) or not jobs:
        raise InputError(f"jobs is {jobs}; give a whole number of cores, or -1 for all.")
    several = jobs != 1 and len(tasks) > 1
    if several and _has_other_backend():
        from joblib import Parallel, delayed

        for answers in Parallel(jobs, return_as="generator")(delayed(_all_of)(job, task) for task in tasks):
            yield from answers
        return
    streams = deque(_answers(job, task) for task in tasks)
    spread_at_s = monotonic() + (ALONE_S if jobs == -1 else 0) if several else inf
    while streams and (len(streams) == 1 or monotonic() < spread_at_s):
        try:
            yield next(streams[0])
        except StopIteration:
            streams.popleft()
    if streams:
        yield from _on_threads(streams, jobs)


def _has_other_backend() -> bool:
    joblib = sys.modules.get("joblib")  # nobody has chosen a backend without importing it
    backend = joblib and joblib.parallel.get_active_backend(prefer="threads")[0]
    return backend is not None and not getattr(backend, "supports_sharedmem", False)


def _answers(job: Job[Task, Answer], task: Task) -> Iterator[Answer]:
    yield from job(task)


def _all_of(job: Job[Task, Answer], task: Task) -> list[Answer]:
    return list(job(task))


def _on_threads(streams: Sequence[Iterator[Answer]], jobs: int) -> Iterator[Answer]:
    """The earliest stream's answers are passed on as they come, while those of later ones wait in spools."""
    from joblib import Parallel, delayed, effective_n_jobs

    if effective_n_jobs(jobs) == 1:
        yield from chain.from_iterable(streams)
        return
    spools: list[Spool[Answer]] = [Spool() for _ in streams]
    unwanted = Event()

    def work(stream: Iterator[Answer], spool: Spool[Answer]) -> None:
        with spool.filling():
            for answer in () if unwanted.is_set() else stream:
                spool.put(answer)
                if unwanted.is_set():
                    break

    running = Parallel(jobs, prefer="threads", return_as="generator")(map(delayed(work), streams, spools))

    def stop() -> None:
        unwanted.set()
        list(running)
        for spool in spools:
            spool.close()

    atexit.register(stop)  # a thread that is still in native code when Python ends would abort the process
    try:
        for spool in spools:
            yield from spool
            spool.close()
    finally:
        atexit.unregister(stop)
        stop()
