"""Simulations scripted from Python, step by step. docs/python.md is the manual."""

from simrig.launching import connect, start
from simrig.robot import Robot
from simrig.sensors import Sample, Sensor
from simrig.simulation import Simulation
from simrig.values import Joint, Pose, Velocity
from simrig_core.errors import InputError, SimrigError
from simrig_core.goals import Progress
from simrig_marine.sea.weather import Weather
from simrig_puppet.reach.goals import Reach

__all__ = [
    "InputError",
    "Joint",
    "Pose",
    "Progress",
    "Reach",
    "Robot",
    "Sample",
    "Sensor",
    "SimrigError",
    "Simulation",
    "Velocity",
    "Weather",
    "connect",
    "start",
]
