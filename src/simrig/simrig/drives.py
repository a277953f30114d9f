"""The ways in which a robot is driven. Its kind names one, under `drive` in its controls."""

import warnings
from collections.abc import Mapping
from typing import Any

from simrig.link import Link
from simrig_core.errors import InputError, unknown_choice
from simrig_marine.thrusters import Allocator, Thruster
from simrig_systems import wire

_BOAT_AXES = {"surge": "forward", "yaw": "turn", "sway": "sideways", "heave": "up"}


class Drive:
    """That of a walker or a tug: one of its systems takes the command."""

    axes: tuple[str, ...] = ("forward", "turn")

    def __init__(self, robot: str, settings: Mapping[str, Any], link: Link) -> None:
        self._robot, self._settings, self._link = robot, settings, link

    def drive(self, forward: float, turn: float, sideways: float, up: float) -> None:
        """Command velocities, of which those that it lacks are zero."""
        self._link.tell("tell", self._robot, self._settings["system"], ("drive", forward, turn))


class OwnDrive(Drive):
    """That of a robot's own description: a plugin, or a controller of ros2_control."""

    def __init__(self, robot: str, settings: Mapping[str, Any], link: Link) -> None:
        super().__init__(robot, settings, link)
        self.axes = tuple(settings["axes"])

    def drive(self, forward: float, turn: float, sideways: float, up: float) -> None:
        """Command velocities, which unlike a topic's never lapse."""
        if self._settings["is_held"]:
            raise InputError(f"the wheels of {self._robot} are held; start it with hold=False")
        command = ("drive", forward, turn, sideways)
        self._link.tell("tell", self._robot, self._settings["system"], command)


class Propellers(Drive):
    """A boat's, from the parameters of its driver node."""

    def __init__(self, robot: str, settings: Mapping[str, Any], link: Link) -> None:
        super().__init__(robot, settings, link)
        driver = settings["driver"]
        self._thrusters = {
            name: Thruster(*(driver[f"thruster.{name}.{field}"] for field in Thruster._fields))
            for name in driver["thrusters"]
        }
        damping = driver["linear_damping"], driver["quadratic_damping"]
        self._allocator = Allocator(list(self._thrusters.values()), *damping)
        self._timeout_ns = round(driver["command_timeout"] * 1e9)
        self.axes = tuple(_BOAT_AXES[axis] for axis in self._allocator.axes if axis in _BOAT_AXES)

    def drive(self, forward: float, turn: float, sideways: float, up: float) -> None:
        """Give the thrusts that hold these velocities in still water."""
        thrusts = self._allocator.thrusts((forward, sideways, up, 0.0, 0.0, turn))
        for name, newtons in zip(self._thrusters, thrusts, strict=True):
            self._thrust(name, newtons)

    def throttle(self, commands: Mapping[str, float]) -> None:
        """Give propellers commands from -1 to 1."""
        for name in commands.keys() - self._thrusters.keys():
            raise unknown_choice("propeller", name, self._thrusters)
        for name, command in commands.items():
            if abs(command) > 1:
                warnings.warn(f"{name} takes -1 to 1, so {command:g} is clamped", stacklevel=3)
            self._thrust(name, self._thrusters[name].scale(command))

    def withdraw(self) -> None:
        """Drop the commands that wait, and their timeouts, which would end the autopilot's turn."""
        for topic in self._settings["thrust_topics"].values():
            self._link.tell("publish", topic, [])

    def _thrust(self, name: str, newtons: float) -> None:
        changes = {self._timeout_ns: 0.0, 0: newtons}
        messages = [
            (delay, "gz.msgs.Double", wire.double(n)) for delay, n in sorted(changes.items())
        ]
        self._link.tell("publish", self._settings["thrust_topics"][name], messages)


def drive_of(robot: str, settings: Mapping[str, Any], link: Link) -> Drive:
    """Return the drive that the settings are for."""
    kind = Propellers if "driver" in settings else OwnDrive if "axes" in settings else Drive
    return kind(robot, settings, link)
