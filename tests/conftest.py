"""Fixtures that the tests of the rosbridge server share."""

import itertools
from pathlib import Path

import pytest

from simrig_tests.actions import action_types
from simrig_tests.rosbridge import Server, WebClient

NAMES = (f"/case_{number}" for number in itertools.count())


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
