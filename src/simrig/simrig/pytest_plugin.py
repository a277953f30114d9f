"""Fixtures that start simulations, and show their logs beside a test that fails."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from typing import Any

import pytest

from simrig.launching import start
from simrig.simulation import Simulation

_STARTED = pytest.StashKey[list[Simulation]]()

Start = Callable[..., Simulation]


def _starter(config: pytest.Config) -> Iterator[Start]:
    started = config.stash.setdefault(_STARTED, [])
    with ExitStack() as stack:

        def start_one(*target: Any, **arguments: Any) -> Simulation:
            started.append(simulation := stack.enter_context(start(*target, **arguments)))
            stack.callback(started.remove, simulation)
            return simulation

        yield start_one


@pytest.fixture
def start_sim(pytestconfig: pytest.Config) -> Iterator[Start]:
    """Give `simrig.start`. What it starts is closed after the test."""
    yield from _starter(pytestconfig)


@pytest.fixture(scope="module")
def start_shared_sim(pytestconfig: pytest.Config) -> Iterator[Start]:
    """Give `simrig.start` to a fixture of the module's scope, whose tests share a simulation."""
    yield from _starter(pytestconfig)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """Add what Gazebo and the nodes have printed to the report of a failure."""
    report = (yield).get_result()
    for simulation in item.config.stash.get(_STARTED, []) if report.failed else ():
        title = f"Captured log of Gazebo and simrig: {simulation.name}"
        report.sections.append((title, simulation.log or "(nothing was printed)"))
