import threading
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenroom.runner import batches
from eigenroom.runner.batches import in_order


@given(st.lists(st.lists(st.integers(), max_size=5), max_size=8), st.sampled_from([1, 2, 3]))
def test_answers_keep_the_input_order(tasks, jobs):
    assert list(in_order(iter, tasks, jobs)) == [answer for task in tasks for answer in task]


def test_a_job_is_spread_once_it_proves_long_and_loses_nothing_midway(monkeypatch):
    monkeypatch.setattr("joblib._parallel_backends.cpu_count", lambda: 2)
    monkeypatch.setattr(batches, "monotonic", count(step=batches.ALONE_S / 3.5).__next__)
    answers = list(in_order(lambda start: ((start + n, threading.get_ident()) for n in range(5)), [0, 5, 10]))
    assert [number for number, _ in answers] == list(range(15))
    assert [thread == threading.get_ident() for _, thread in answers] == [True] * 3 + [False] * 12


def test_answers_too_many_for_memory_come_back_whole():
    answers = in_order(lambda letter: (letter * 1000 for _ in range(3000)), "ab", 2)
    assert "".join(answers) == "a" * 3_000_000 + "b" * 3_000_000


def test_endless_tasks_stream_and_stop_when_unwanted():
    threads = set(threading.enumerate())
    answers = in_order(count, [0, 100, 200], 2)
    assert list(islice(answers, 3)) == [0, 1, 2]
    answers.close()
    for thread in set(threading.enumerate()) - threads:
        thread.join(30)
    assert set(threading.enumerate()) <= threads


def test_an_error_comes_after_the_answers_before_it():
    answers = in_order(lambda divisors: (6 // divisor for divisor in divisors), [[1], [2, 0], [3]], 2)
    assert list(islice(answers, 2)) == [6, 3]
    with pytest.raises(ZeroDivisionError):
        next(answers)
