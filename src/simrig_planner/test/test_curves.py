"""Reeds and Shepp's paths and Dubins', against OMPL's."""

import itertools
import math

import numpy as np
import pytest
from ompl import base

from simrig_footprint import Body, Footprint, Polygon
from simrig_planner import Planner
from simrig_planner.kernels.curves import MAX_WORDS, PIECES, find_words

RADIUS = 1.7


def pairs():
    """Random ones, near and far, and ones on a lattice, where words tie and pieces vanish."""
    rng = np.random.default_rng(3)
    for scale in (0.3, 2, 8):
        yield from rng.uniform(-1, 1, (1000, 2, 3)) * (scale, scale, math.pi)
    steps = RADIUS * np.arange(-4, 5)
    for goal in itertools.product(steps, steps, math.pi / 2 * np.arange(-2, 2)):
        yield np.zeros(3), np.array(goal)


def words_between(a, b):
    words = np.empty((MAX_WORDS, PIECES, 2))
    return words[: find_words(a, b, RADIUS, words)]


def ompl_length(space, *poses):
    states = [space.allocState() for _ in poses]
    for state, (x, y, yaw) in zip(states, poses, strict=True):
        state.setXY(x, y)
        state.setYaw(yaw)
    return space.distance(*states)


def test_every_word_ends_at_the_goal_and_keeps_to_the_radius():
    for a, b in pairs():
        lengths, turns = words_between(a, b).transpose(2, 0, 1)
        headings = a[2] + np.cumsum(turns, axis=1) - turns / 2
        ends = (lengths * np.sinc(turns / math.tau) * np.exp(1j * headings)).sum(axis=1)
        assert np.abs(ends - complex(*(b - a)[:2])).max() < 1e-5
        assert np.abs(np.exp(1j * turns.sum(axis=1)) - np.exp(1j * (b - a)[2])).max() < 1e-5
        assert (RADIUS * np.abs(turns) <= np.abs(lengths) + 1e-12).all()


def test_the_shortest_word_is_as_long_as_ompls_reeds_shepp_path():
    space = base.ReedsSheppStateSpace(RADIUS)
    for a, b in pairs():
        shortest = np.abs(words_between(a, b)[..., 0]).sum(axis=1).min()
        assert shortest == pytest.approx(ompl_length(space, a, b), abs=1e-6), (a, b)


def test_the_shortest_word_with_no_reverse_is_as_long_as_ompls_dubins_path():
    space = base.DubinsStateSpace(RADIUS)
    for a, b in pairs():
        lengths = words_between(a, b)[..., 0]
        shortest = lengths[(lengths >= 0).all(axis=1)].sum(axis=1).min()
        assert shortest == pytest.approx(ompl_length(space, a, b), abs=1e-6), (a, b)


def test_on_open_ground_a_plan_with_no_reverse_is_dubins_path():
    car = Footprint([Body("car", Polygon.rectangle(1, 0.6))])
    planner, space = (
        Planner(car, turning_radius=RADIUS, reverse=False),
        base.DubinsStateSpace(RADIUS),
    )
    for a, b in np.random.default_rng(4).uniform(-3, 3, (20, 2, 3)):
        assert planner.plan(a, b).length == pytest.approx(ompl_length(space, a, b), abs=0.01)
