from dataclasses import replace

import numpy as np
import pytest

from eigenroom.experiments.figure8 import MOUNTING_ERROR_DEG, Trace, Trial, draw, run_trial, table, trials


def test_the_closed_loop_has_under_a_quarter_of_the_error_and_no_oscillation(tmp_path):
    walking = open_loop, closed = [run_trial(trial) for trial in trials([0.5], seed=1) if trial.user == "walking"]
    assert open_loop.error_deg == pytest.approx(MOUNTING_ERROR_DEG, abs=0.6)
    assert closed.error_deg < open_loop.error_deg / 4
    assert closed.extra_turns == 0
    # Standing is the easier case, which test_closed_loop.py covers. The table and the figure need its rows.
    traces = [*walking, *(replace(trace, trial=replace(trace.trial, user="standing")) for trace in walking)]
    assert table(traces).count("500 ms") == 2
    draw(traces, tmp_path / "figure8.svg")
    assert "simulated" in (tmp_path / "figure8.svg").read_text("utf-8")


def test_an_oscillation_shows_as_extra_turns():
    times_s = np.linspace(0, 3, 300)
    swinging_deg = np.column_stack([np.cos(2 * np.pi * times_s), times_s])
    trace = Trace(Trial("standing", "closed", 0), times_s, swinging_deg, np.zeros((300, 2)))
    assert trace.extra_turns == 5
    assert trace.error_deg == pytest.approx(2 / np.pi, abs=0.01)
