from benchmarks.soak import soak


def test_a_short_soak_leaves_no_ghosts_threads_or_handles():
    outcome = soak(2000, acts=1, up_s=1.0, most_lulls=0)
    assert outcome.visitors >= 3 * outcome.acts >= 6
    assert outcome.acts_with_ghosts == 0
    # One outage's worth of threads and sockets comes and goes; a leak would add that much every second.
    assert all(outcome.growth[1:] <= (4, 8))
