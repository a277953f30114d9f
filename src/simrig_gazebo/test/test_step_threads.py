"""Which of Gazebo's threads belong on one core, by what they spent on 1,000 steps in a second."""

import pytest

from simrig_gazebo.step_threads import Use, threads_to_pin

LOOP, LIGHT, OTHER = 1, 2, 3


def pinned(loop_seconds, other=None, *, steps=1000, is_pinned=False):
    spent = {LOOP: Use(loop_seconds, 2000), LIGHT: Use(0.1, 2000), OTHER: other or Use(0, 0)}
    return threads_to_pin(spent, LOOP, steps, 1.0, is_pinned=is_pinned)


def test_the_loop_and_what_it_wakes_are_pinned_when_together_they_fill_a_core():
    assert pinned(0.7) == {LOOP, LIGHT}
    assert pinned(0.6, Use(0.1, 1000)) == {LOOP, LIGHT, OTHER}


@pytest.mark.parametrize(
    "other", [Use(0.9, 1000), Use(0.001, 100)], ids=["renders every step", "seldom wakes"]
)
def test_any_other_thread_keeps_every_core_and_does_not_count(other):
    assert pinned(0.7, other) == {LOOP, LIGHT}
    assert not pinned(0.3, other)


def test_a_loop_stays_pinned_at_a_load_that_would_not_pin_it():
    assert not pinned(0.6)
    assert pinned(0.6, is_pinned=True) == {LOOP, LIGHT}


def test_two_runs_on_one_core_part():
    assert not pinned(0.4, is_pinned=True)


@pytest.mark.parametrize("steps", [0, -500], ids=["paused", "reset"])
def test_nothing_is_pinned_without_steps(steps):
    assert not pinned(0.9, steps=steps, is_pinned=True)
