"""The Gazebo system that floats and drives a model in the world's sea, whatever its name.

Its settings, in SI units and in the frame of the link that it acts on:
    link_name: that link.
    boxes: for each of some boxes of one size, its centre and that size; six numbers.
    fluid_density
    mass, drag: optional. The latter has the fields of a `Drag`.
    thruster: one for each, with the fields of a `Thruster`; `topic`, for newtons; `diameter`;
        and `joint_name` and `spin`, the joint's rad/s at one newton.
    thrust_lag: optional.
    mooring: optional; newtons for each metre that it drifts from where it starts.
    period: optional; seconds for which a wrench is kept, which makes a mere buoy cheap.
"""

import math
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from simrig_core.box_volume import Box
from simrig_core.errors import InputError
from simrig_marine.drag import Drag
from simrig_marine.propellers import Propeller, Propellers
from simrig_marine.sea import stock_current
from simrig_marine.sea.sea import SEA
from simrig_marine.settings import number_in, numbers_in, vector_in
from simrig_marine.thrusters import Thruster
from simrig_marine.vessel import Vessel
from simrig_systems import transport, wire
from simrig_systems.gazebo import from_gz_pose, gz_math, sim, start_of_step
from simrig_systems.motion import Motion
from simrig_systems.run_folder import is_in_a_run
from simrig_systems.system import Host, System


class VesselSystem(System):
    """Applies the vessel's wrench before every step."""

    kind = "vessel"

    def __init__(self, model: Any, settings: Element, ecm: Any) -> None:
        link_name = settings.findtext("link_name", "")
        self._link = sim.Link(model.link_by_name(ecm, link_name))
        if not self._link.valid(ecm):
            raise InputError(f"{model.name(ecm)} has no link {link_name!r}")
        self.vessel = _read_vessel(settings, -sim.World(sim.world_entity(ecm)).gravity(ecm).z())
        self._mooring, self._period = number_in(settings, "mooring"), number_in(settings, "period")
        self._anchor = from_gz_pose(self._link.world_pose(ecm)).position
        self._shafts = []
        for index, each in enumerate(settings.iterfind("thruster")):
            joint = sim.Joint(model.joint_by_name(ecm, each.findtext("joint_name")))
            self._shafts.append((joint, number_in(each, "spin")))
            transport.Subscription(each.findtext("topic", ""), partial(self._on_thrust, index))
        if not is_in_a_run():  # There the sea's system listens.
            stock_current.listen(_set_current)
        self.reset(ecm)

    def reset(self, ecm: Any) -> None:
        """Stop the propellers, and ask physics to report the link's pose and velocity."""
        self._link.enable_velocity_checks(ecm, True)
        self._kept_for = 0.0
        self.vessel.propellers.stop()
        self.vessel.forget_motion()

    def on_place(self, motion: Motion, ecm: Any) -> bool:
        """Take the jump for no acceleration."""
        self.vessel.forget_motion()
        return False

    def step(self, info: Any, ecm: Any) -> None:
        """Push the link, and turn the propellers."""
        # The step's length is negative when the world has been rewound.
        if info.paused or (seconds := info.dt.total_seconds()) <= 0 or not self._link.valid(ecm):
            return
        if self._kept_for < seconds / 2:
            self._kept_for = max(seconds, self._period)
            self._wrench = self._find_wrench(start_of_step(info), self._kept_for, ecm)
        self._kept_for -= seconds
        self._link.add_world_wrench(ecm, *self._wrench)
        for (joint, spin), thrust in zip(self._shafts, self.vessel.propellers.thrusts, strict=True):
            joint.set_velocity(ecm, [spin * math.copysign(math.sqrt(abs(thrust)), thrust)])

    def _find_wrench(self, time: float, seconds: float, ecm: Any) -> tuple[Any, Any]:
        link = self._link
        v, w = link.world_linear_velocity(ecm), link.world_angular_velocity(ecm)
        if v is None or w is None:  # Another system has stopped the physics from reporting them.
            link.enable_velocity_checks(ecm, True)
            v = w = gz_math.Vector3d()
        pose = from_gz_pose(link.world_pose(ecm))
        motion = Motion(pose, (v.x(), v.y(), v.z()), (w.x(), w.y(), w.z()))
        (x, y, z), torque = self.vessel.wrench(motion, SEA, time, seconds)
        if self._mooring:
            x += self._mooring * (self._anchor[0] - pose.position[0])
            y += self._mooring * (self._anchor[1] - pose.position[1])
        return gz_math.Vector3d(x, y, z), gz_math.Vector3d(*torque)

    def _on_thrust(self, index: int, data: bytes) -> None:
        self.vessel.propellers.command(index, *wire.read_numbers(data, 1))


def _set_current(current: list[float]) -> None:
    SEA.weather = SEA.weather.changed({"current": current})


def _read_vessel(settings: Element, gravity: float) -> Vessel:
    numbers = iter(numbers_in(settings, "boxes"))
    vectors = list(zip(numbers, numbers, numbers, strict=True))
    boxes = [Box(*pair) for pair in zip(vectors[::2], vectors[1::2], strict=True)]
    drag = None
    if (terms := settings.find("drag")) is not None:
        names = ("linear", "quadratic", "added_mass", "inertia")
        linear, quadratic, added_mass, inertia = (numbers_in(terms, name) for name in names)
        drag = Drag(vector_in(terms, "centre"), linear, quadratic, added_mass, inertia)
    fitted = []
    for each in settings.iterfind("thruster"):
        position = vector_in(each, "position")
        limits = (number_in(each, name) for name in Thruster._fields[2:])
        thruster = Thruster(position, vector_in(each, "direction"), *limits)
        gaps = [math.dist(box.centre, position) for box in boxes]
        fitted.append(Propeller(thruster, number_in(each, "diameter"), gaps.index(min(gaps))))
    propellers = Propellers(fitted, number_in(settings, "thrust_lag"))
    density, mass = number_in(settings, "fluid_density"), number_in(settings, "mass")
    return Vessel(boxes, density, gravity, mass, drag, propellers)


def get_system() -> Host:
    """Return the system, for Gazebo's loader."""
    return Host(VesselSystem)
