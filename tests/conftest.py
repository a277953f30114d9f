"""What many tests share: the rosbridge server, and being left out of a quick run."""

import itertools
from pathlib import Path

import pytest

from simrig_tests.actions import action_types
from simrig_tests.rosbridge import Server, WebClient
from simrig_tests.tiers import starting_gazebo

NAMES = (f"/case_{number}" for number in itertools.count())


def pytest_runtest_setup(item):
    if {"start_sim", "start_shared_sim"} & set(item.fixturenames):
        starting_gazebo()


@pytest.fixture(scope="module")
def server():
    with Server(env=action_types(Path(__file__).resolve().parent).env) as running:
        yield running
        assert running.program.stop() == 0
        assert "Traceback" not in running.program.output


@pytest.fixture
def web(server):
    with WebClient(server.port) as client:
        yield client


@pytest.fixture
def name():
    """A topic's or service's name that no other test has."""
    return next(NAMES)
