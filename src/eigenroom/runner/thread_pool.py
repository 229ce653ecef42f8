"""Keeping OpenCV's threads from spinning in a program that imports eigenroom."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

import cv2

_lock = RLock()  # a forgotten iterator can be collected, and so end its job, while this is held
_threads_before: list[int] = []  # one entry for each job that is running


@contextmanager
def opencv_on_one_thread() -> Iterator[None]:
    """Our pictures are small, so its other threads would mostly wait, and they wait by spinning.

    The setting is the whole process's. It is put back when the last job ends.
    """
    with _lock:
        _threads_before.append(cv2.getNumThreads())
        cv2.setNumThreads(1)
    try:
        yield
    finally:
        with _lock:
            cv2.setNumThreads(_threads_before.pop())
