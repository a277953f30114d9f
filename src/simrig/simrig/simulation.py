"""A run, as a script has it."""

import contextlib
import numbers
import os
import warnings
from collections.abc import Callable
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from simrig.child import Child
from simrig.link import Link
from simrig.robot import Robot
from simrig.values import Numbers, Pose, Velocity, as_key, as_typed, number, vector
from simrig_core.errors import InputError, SimrigError, unknown_choice
from simrig_core.waiting import WaitTimeoutError
from simrig_marine.sea import KIND as SEA
from simrig_marine.sea.surface import Spell, Surface
from simrig_marine.sea.weather import Weather, read_changes
from simrig_record import settling
from simrig_systems.lockstep import PAUSED_ELSEWHERE

T = TypeVar("T")

_REST = (0.0, 0.0, 0.0)


class Simulation:
    """`simrig.start` and `simrig.connect` make it. Leaving a `with` block closes it.

    Attributes:
        name: The scenario's.
        domain_id: The ROS domain, in which the run's topics and services are.
        viewer_url: Where a browser shows the run; None with no viewer.
        step_size: Simulated seconds in one physics step.
    """

    def __init__(self, link: Link, manifest: dict[str, Any], child: Child | None) -> None:
        self._link, self._child = link, child
        self._is_recorded = bool(child) and (link.folder / settling.SOCKET).exists()
        self.name: str = manifest["name"]
        self.domain_id = int(manifest["domain_id"])
        self.viewer_url: str | None = manifest["viewer_url"] or None
        self._sea = manifest["sea"]
        self.step_size = link.step_ns / 1e9
        self._robots = {name: Robot(name, each, link) for name, each in manifest["robots"].items()}
        sensors = (each for robot in manifest["robots"].values() for each in robot["sensors"])
        self._has_cameras = any(sensor["kind"] in ("camera", "rgbd") for sensor in sensors)
        if self._is_recorded:
            settling.settle(link.folder)
        if child and manifest["survives_reset"]:
            self._renew_first_frames()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<simrig.Simulation {self.name!r} in ROS domain {self.domain_id}>"

    def close(self) -> None:
        """End a run that `start` made, and return once nothing of it is left; or leave another."""
        try:
            if self._is_recorded and self._link.is_idle:
                self._is_recorded = False
                self._finish_recording()
        finally:
            self._link.close()
            if self._child:
                self._child.stop()

    def _finish_recording(self) -> None:
        """Let the last step's messages reach the file."""
        with contextlib.suppress(SimrigError):  # The run may have failed.
            self._link.order("pause")
            for robot in self._robots.values():
                for sensor in map(robot.sensor, robot.sensors):
                    with contextlib.suppress(SimrigError):  # It may have no sample yet.
                        sensor.read()
        if problem := settling.settle(self._link.folder):
            warnings.warn(problem, stacklevel=3)

    @property
    def log(self) -> str:
        """What Gazebo and the nodes have printed; empty after `connect`."""
        return self._child.log if self._child else ""

    @property
    def time(self) -> float:
        """Simulated seconds since the start or the last reset."""
        return float(self._link.ask("time") / 1e9)

    @property
    def robots(self) -> list[str]:
        """The robots' names."""
        return list(self._robots)

    @property
    def models(self) -> list[str]:
        """The names of all the world's models, the robots too."""
        return list(self._link.ask("models"))

    def robot(self, name: str | None = None) -> Robot:
        """Return the robot of this name, or the only one."""
        if name is None:
            if len(self._robots) != 1:
                found = ", ".join(self._robots) or "none"
                raise InputError(f"say which robot; this run has: {found}")
            (name,) = self._robots
        if name not in self._robots:
            raise unknown_choice("robot", name, self._robots)
        return self._robots[name]

    def step(self, steps: int | None = None, *, seconds: float | None = None) -> None:
        """Take one physics step, or so many, or the number that is nearest to `seconds`."""
        if seconds is not None:
            if steps is not None:
                raise InputError("give steps or seconds, not both")
            steps = self._steps_in(seconds, "seconds")
        elif steps is None:
            steps = 1
        elif not isinstance(steps, numbers.Integral) or steps < 0:
            raise InputError(
                f"steps must be a whole number, 0 or more, not {steps!r:.60}; or give seconds="
            )
        # Gazebo may be paused or running, or have had an order from elsewhere while it was held.
        while (answer := self._link.ask("step", int(steps))) in (None, (0, PAUSED_ELSEWHERE)):
            self._link.order("hold")
        taken, cause = answer
        if taken != steps:
            raise SimrigError(f"the steps were ended by {cause}, after {taken} of {steps}")

    def run_until(
        self, condition: Callable[[], T], timeout: float, *, every: float | None = None
    ) -> T:
        """Step until the condition returns something true, and return that.

        Args:
            condition: It is asked before the first step too.
            timeout: Simulated seconds, after which this raises SimrigError.
            every: Simulated seconds between two looks; by default one step.
        """
        left = self._steps_in(timeout, "timeout")
        stride = 1 if every is None else max(1, self._steps_in(every, "every"))
        while not (result := condition()):
            if not left:
                raise WaitTimeoutError(f"the condition did not hold within {timeout:g} simulated s")
            self.step(steps := min(stride, left))
            left -= steps
        return result

    def run(self) -> None:
        """Let the world run free, as under `simrig up`, until the next `step` or `reset`."""
        self._link.order("resume")

    def reset(self) -> None:
        """Go back to the start, and stand still there."""
        self._link.order("reset")
        self._renew_first_frames()

    def pose(self, model: str) -> Pose:
        """Return where any model is."""
        return Pose(*map(np.array, self._link.ask("pose", str(model), None)))

    def velocity(self, model: str) -> Velocity:
        """Return how any model moves."""
        return Velocity(*map(np.array, self._link.ask("velocity", str(model))))

    def set_pose(
        self,
        model: str,
        position: Numbers,
        rotation: Numbers | None = None,
        *,
        linear: Numbers = _REST,
        angular: Numbers = _REST,
    ) -> None:
        """Put a model somewhere in the world, at once, and at rest unless it is given velocities.

        `rotation` is a quaternion, x, y, z, w. By default the model keeps the one that it has.
        """
        motion = (
            vector(position, "position"),
            vector(self.pose(model).rotation if rotation is None else rotation, "rotation", 4),
            vector(linear, "linear"),
            vector(angular, "angular"),
        )
        self._link.tell("hand_over")  # A robot that has just been let go must know it.
        self._link.order("place", str(model), motion)

    def spawn(self, name: str, model: str | os.PathLike[str] | None = None, **keys: Any) -> None:
        """Add an object, until the next reset. It takes the keys of one in a scenario file."""
        from simrig.objects import object_sdf  # Reading models is slow to import.

        self._link.order("spawn", str(name), *object_sdf({"model": model, **keys}))

    def delete(self, model: str) -> None:
        """Remove a model that is not a robot. A reset brings the world's own back."""
        self._link.order("delete", str(model))

    @property
    def weather(self) -> Weather:
        """The wind, current and waves that were last asked for."""
        return Weather().changed(self._read_sea()[0])

    def set_weather(self, **arguments: Any) -> None:
        """Change `wind`, `gusts`, `current`, `waves`, `sea_state` or `swell`, until a reset.

        Each takes what `start` does. It acts from the next step, and waves then grow or die down.
        """
        self._require_sea()
        given = {name: as_key(as_typed(value, name), name) for name, value in arguments.items()}
        self._link.tell("tell", "", SEA, ("change", read_changes(given, self._sea["refusals"])))

    def sea_level(self, x: ArrayLike, y: ArrayLike) -> Any:
        """Return the z of the water's surface now: at one place, or at arrays of them."""
        surface = Surface(Spell.from_plain(self._read_sea()[1]), self._sea["seed"])
        try:
            return surface.height(np.asarray(x, float), np.asarray(y, float), self.time)[()]
        except (TypeError, ValueError) as error:
            raise InputError(f"x and y must be numbers, or arrays of one shape: {error}") from None

    def _require_sea(self) -> None:
        if not self._sea:
            raise InputError("this world has no water, and so no weather")

    def _read_sea(self) -> Any:
        self._require_sea()
        return self._link.ask("read", "", SEA, "state")

    def _renew_first_frames(self) -> None:
        """Render time 0 once more. A frame's shadows, and RGBD colours, need the one before it."""
        if self._has_cameras:
            self._link.order("reset")

    def _steps_in(self, seconds: float, what: str) -> int:
        steps = round(number(seconds, what) / self.step_size)
        if seconds and steps < 1:
            raise InputError(
                f"{what} must be 0, or a step of {self.step_size:g} or more: {seconds}"
            )
        return steps
