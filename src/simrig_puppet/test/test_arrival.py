"""When `simrig pose` stops waiting."""

from simrig_puppet.arrival import Arrival


def watch(position_at, wall_per_second=1.0):
    """Return the simulated time at which the wait ends, and the joints that are short."""
    arrival = Arrival({"slide": 1.0})
    for tick in range(10_000):
        arrival.see({"slide": position_at(tick / 50)}, tick / 50, tick / 50 * wall_per_second)
        if arrival.has_ended:
            return round(tick / 50), arrival.short()
    return None


def test_a_slow_joint_gets_all_the_time_that_it_needs():
    assert watch(lambda time: time / 100) == (100, [])


def test_a_joint_that_stops_short_has_stalled_after_two_seconds_of_both_clocks():
    assert watch(lambda time: min(time / 10, 0.5)) == (7, ["slide"])
    assert watch(lambda time: min(time / 10, 0.5), wall_per_second=30) == (7, ["slide"])
    assert watch(lambda time: min(time / 10, 0.5), wall_per_second=0.1) == (25, ["slide"])


def test_a_joint_that_stops_very_near_has_arrived():
    assert watch(lambda time: 0.9995) == (2, [])
