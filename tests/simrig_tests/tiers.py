"""Which tests `./simrig test --quick` leaves out: those that come to start Gazebo."""

import os

import pytest

from simrig_tests.tools.checks import QUICK_VARIABLE, STARTS_GAZEBO


def starting_gazebo():
    """Call this before Gazebo is started. `Run`, `Program` and the `start_sim` fixtures do."""
    if os.environ.get(QUICK_VARIABLE):
        pytest.skip(STARTS_GAZEBO)
