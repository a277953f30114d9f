"""One robot of a run, as a script has it."""

import math
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from simrig.drives import Drive, Propellers, drive_of
from simrig.link import Link
from simrig.reaching import Reaching
from simrig.routes import Route, read_route, waypoint
from simrig.sensors import Sensor
from simrig.values import Joint, Numbers, Pose, Velocity, number, numbers_by_name, vector
from simrig_core.errors import InputError, unknown_choice
from simrig_core.goals import TAKEN_OVER, Progress
from simrig_core.transforms import Transform
from simrig_dance.dance import KIND as DANCE
from simrig_marine.autopilot import KIND as AUTOPILOT
from simrig_puppet.body import KIND as PUPPET
from simrig_puppet.body import Body, JointInfo
from simrig_puppet.commands import HELD, Commands, DroppedCommandError
from simrig_puppet.reach.goals import Reach, coming_pose


class Robot:
    """`Simulation.robot` gives it. Commands act from the next step; readings are of the last.

    Attributes:
        name: That of its model.
    """

    def __init__(self, name: str, controls: Mapping[str, Any], link: Link) -> None:
        self.name, self._controls, self._link = name, controls, link
        self._sensors = {spec["name"]: Sensor(spec, link) for spec in controls["sensors"]}

    def __repr__(self) -> str:
        return f"<simrig.Robot {self.name!r}>"

    @property
    def joints(self) -> dict[str, Joint]:
        """Each joint that has a position, by name, as it is now."""
        names, (positions, velocities) = self._joint_names, self._link.ask("joints", self.name)
        efforts = self._read("efforts") if self._has_motors else {}
        return {
            name: Joint(position, velocity, efforts.get(name, math.nan))
            for name, position, velocity in zip(names, positions, velocities, strict=True)
        }

    @property
    def is_moving(self) -> bool:
        """Whether one of its joints is still on its way: it has neither arrived nor stalled."""
        self._require_puppet("takes no joint commands")
        return bool(self._read("is_moving"))

    @property
    def pose(self) -> Pose:
        """That of its model."""
        return Pose(*map(np.array, self._link.ask("pose", self.name, None)))

    @property
    def velocity(self) -> Velocity:
        """That of its model."""
        return Velocity(*map(np.array, self._link.ask("velocity", self.name)))

    def link_pose(self, link: str) -> Pose:
        """Return the pose of a link, or of another of its frames in TF, such as a sensor's."""
        known, offset = self._anchor(link)
        pose = Transform(*self._link.ask("pose", self.name, known)) @ offset
        return Pose(*map(np.array, pose))

    @property
    def sensors(self) -> list[str]:
        """The names of its sensors."""
        return list(self._sensors)

    def sensor(self, name: str) -> Sensor:
        """Return one of its sensors."""
        if name not in self._sensors:
            raise unknown_choice("sensor", name, self._sensors)
        return self._sensors[name]

    def command(
        self,
        targets: Mapping[str, float] | None = None,
        *,
        velocities: Mapping[str, float] | None = None,
        efforts: Mapping[str, float] | None = None,
    ) -> None:
        """Send joints to positions, or give their motors velocities or efforts.

        For a boat, `targets` are its propellers' commands, from -1 to 1.
        """
        positions, speeds, forces = map(numbers_by_name, (targets, velocities, efforts))
        if isinstance(self._drive, Propellers) and not (speeds or forces):
            self._drive.throttle(positions)
            self._take_over()
            return
        self._require_puppet("takes no joint commands")
        for name, count in Counter([*positions, *speeds, *forces]).items():
            if count > 1:
                raise InputError(f"{name} can take only one of a position, velocity and effort")
        commands = self._commands
        messages = [
            ("pose", commands.joints(list(positions), list(positions.values()))[1]),
            commands.velocities(list(speeds), list(speeds.values())),
            commands.efforts(list(forces), list(forces.values())),
        ]
        for message in messages:
            if message[1]:
                self._tell(PUPPET, message)

    def reach(self, link: str, position: Numbers, rotation: Numbers | None = None) -> Reach:
        """Command the joints that put a link at a place in the world, or as near as it can come.

        `rotation` is x, y, z, w, or None for any. A miss gives a warning, and a false result.
        """
        self._require_puppet("cannot reach")
        root = self.link_pose(self._reaching.root)
        present = {name: joint.position for name, joint in self.joints.items()}
        start = coming_pose(self._body.joints, present, self._read("targets"))
        reach = self._reaching.solve(link, position, rotation, root, start)
        self.command(reach.joints)
        return reach

    def drive(
        self, forward: float = 0.0, turn: float = 0.0, *, sideways: float = 0.0, up: float = 0.0
    ) -> None:
        """Move at these m/s in its own frame, and turn left at these rad/s, from now on."""
        if self._drive is None:
            raise InputError(f"{self.name} has no drive")
        asked = {"forward": forward, "turn": turn, "sideways": sideways, "up": up}
        speeds = {axis: number(speed, axis) for axis, speed in asked.items()}
        for axis, speed in speeds.items():
            if speed and axis not in self._drive.axes:
                valid = ", ".join(self._drive.axes)
                raise InputError(f"the drive of {self.name} has no {axis}; it has: {valid}")
        self._take_over()
        self._drive.drive(**speeds)

    def go_to(
        self, x: float, y: float, yaw: float | None = None, *, z: float | None = None
    ) -> None:
        """Set out for a place in the world, and go there in the steps that follow.

        With no yaw it arrives facing any way. `z` is for a submersible, which otherwise keeps its
        depth. `progress` tells how it gets on.
        """
        goal = waypoint(x, y, z, yaw)
        if self._pilot == AUTOPILOT:
            self._set_out([tuple(goal)])
        elif z is not None:
            raise InputError(f"{self.name} stays on its floor, so it takes no z")
        else:
            self._tell(
                self._pilot, ("goal", (goal.x, goal.y, *([] if yaw is None else [goal.yaw])))
            )

    def follow(self, waypoints: Route, *, speed: float | None = None) -> None:
        """Send a boat along the lines between waypoints, at so many m/s over the ground.

        They are a mission file, or rows of x and y, and optionally z and then yaw.
        """
        if self._pilot != AUTOPILOT:
            raise InputError(f"{self.name} takes one goal at a time; only a boat takes waypoints")
        self._set_out(list(map(tuple, read_route(waypoints, speed, self._controls["origin"]))))

    @property
    def progress(self) -> Progress:
        """How it is getting on with its newest goal."""
        return Progress(*self._link.ask("read", self.name, self._pilot, "progress"))

    def push(
        self, link: str, force: Numbers, seconds: float, *, point: Numbers = (0.0, 0.0, 0.0)
    ) -> None:
        """Push a link for so long, with newtons along the world's axes, at a point in the link."""
        known, offset = self._anchor(link)
        if self._controls.get("is_puppet") and not self._has_motors and self._describe()[-1]:
            raise InputError(HELD)
        spot, newtons = offset.apply(vector(point, "point")), vector(force, "force")
        with _as_input_error():
            *_, duration = self._commands.push(known, spot, newtons, number(seconds, "seconds"))
        self._link.tell("push", self.name, known, spot, newtons, duration)

    def hold(self, is_held: bool = True) -> None:
        """Take hold of its base where it is, or let go of it."""
        self._require_puppet("cannot be held")
        with _as_input_error():
            self._tell(PUPPET, self._commands.hold(bool(is_held)))

    def dance(self, is_playing: bool = True) -> None:
        """Play its dance from the beginning, or stop it."""
        if not self._controls.get("has_dance"):
            raise InputError(f"{self.name} has no dance; start it with dance=FILE")
        self._tell(DANCE, ("play", bool(is_playing), False))

    def _tell(self, system: str, message: tuple[Any, ...]) -> None:
        self._link.tell("tell", self.name, system, message)

    def _describe(self) -> Any:
        return self._link.ask("describe", self.name, PUPPET)

    def _read(self, what: str) -> Any:
        return self._link.ask("read", self.name, PUPPET, what)

    def _require_puppet(self, otherwise: str) -> None:
        if not self._controls.get("is_puppet"):
            raise InputError(f"{self.name} {otherwise}: it is not of the kind robot")

    @property
    def _pilot(self) -> str:
        """The kind of its system that takes goals."""
        if not (kind := self._controls.get("takes_goals")):
            able = "a boat, a tug, a walker, or a robot with a drive and hold=False"
            raise InputError(f"{self.name} takes no goals; {able} does, unless navigate is false")
        return str(kind)

    def _set_out(self, waypoints: list[tuple[Any, ...]]) -> None:
        if isinstance(self._drive, Propellers):
            self._drive.withdraw()
        self._tell(AUTOPILOT, ("goal", waypoints))

    def _take_over(self) -> None:
        if self._controls.get("takes_goals"):
            self._tell(self._pilot, ("cancel", TAKEN_OVER, False))

    def _anchor(self, frame: str) -> tuple[str, Transform]:
        """Return the link of Gazebo's that a frame is welded to, and the frame's pose in it."""
        link, offset = frame, Transform()
        while link not in self._body.links:
            if link not in self._welds:
                raise unknown_choice("link", frame, {*self._body.links, *self._welds})
            link, in_parent = self._welds[link]
            offset = in_parent @ offset
        return link, offset

    @cached_property
    def _welds(self) -> dict[str, tuple[str, Transform]]:
        from simrig_core.xml_reader import parse_xml
        from simrig_description.model.kinematics import urdf_tree  # Slow to import.

        _, joints = urdf_tree(parse_xml(self._controls["urdf"], self.name))
        return {j.child: (j.parent, j.parent_from_child()) for j in joints if j.type == "fixed"}

    @cached_property
    def _reaching(self) -> Reaching:
        return Reaching(self._controls["skeleton"])

    @cached_property
    def _joint_names(self) -> list[str]:
        return list(self._link.ask("joint_names", self.name))

    @cached_property
    def _body(self) -> Body:
        if not self._controls.get("is_puppet"):
            links, mass = self._link.ask("links", self.name)
            return Body([], links, mass, is_anchored=False)
        joints, *fields, _ = self._describe()
        return Body([JointInfo(*joint) for joint in joints], *fields)

    @cached_property
    def _has_motors(self) -> bool:
        return bool(self._controls.get("is_puppet")) and any(j.is_motor for j in self._body.joints)

    @cached_property
    def _commands(self) -> Commands:
        return Commands(self._body, _object)

    @cached_property
    def _drive(self) -> Drive | None:
        settings = self._controls.get("drive")
        return drive_of(self.name, settings, self._link) if settings else None


def _object(kind: str, text: str) -> None:
    """Refuse what a topic would skip: a script's author is there to be told."""
    if kind != "clamped positions":
        raise InputError(text)
    warnings.warn(text, stacklevel=6)


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except DroppedCommandError as error:
        raise InputError(str(error)) from None
