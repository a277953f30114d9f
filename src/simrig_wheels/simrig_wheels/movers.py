"""The three ways in which a twist moves a base. Runs inside Gazebo."""

import math
from typing import Any

from simrig_core.transforms import Transform
from simrig_systems import transport, wire
from simrig_systems.gazebo import from_gz_pose, gz_math, sim, to_gz_pose
from simrig_wheels.chassis import Chassis, Twist

_STEERING_GAIN = 20.0
"""Rad/s of a pivot for each radian that it is off."""

_SLIDE_STEPS = 3
"""In how many steps a sliding base would make up its lack of speed. With 1 it could ring."""

_SLIDE_ACCELERATION = 10.0
"""m/s², at most: that of wheels with a friction of 1. It bounds the push against a wall."""


class Joints:
    """A chassis' joints, in its order."""

    def __init__(self, chassis: Chassis, model: Any, ecm: Any) -> None:
        self._chassis = chassis
        self._wheels = [sim.Joint(model.joint_by_name(ecm, w.joint)) for w in chassis.wheels]
        self._pivots = [sim.Joint(model.joint_by_name(ecm, p.joint)) for p in chassis.pivots]
        for joint in (*self._wheels, *self._pivots):
            joint.enable_position_check(ecm, True)
            joint.enable_velocity_check(ecm, True)

    def turns(self, ecm: Any) -> list[float]:
        """Return the wheels' positions."""
        return [(joint.position(ecm) or [0.0])[0] for joint in self._wheels]

    def rates(self, ecm: Any) -> list[float]:
        """Return the wheels' velocities."""
        return [(joint.velocity(ecm) or [0.0])[0] for joint in self._wheels]

    def angles(self, ecm: Any) -> list[float]:
        """Return how far each pivot points to the left."""
        pairs = zip(self._chassis.pivots, self._pivots, strict=True)
        return [pivot.sign * (joint.position(ecm) or [0.0])[0] for pivot, joint in pairs]

    def move(self, twist: Twist, seconds: float, ecm: Any) -> None:
        """Command the joints' velocities, which the physics meets within their efforts."""
        chassis, angles = self._chassis, self.angles(ecm)
        if angles:
            gain = min(_STEERING_GAIN, 1 / seconds)
            targets = chassis.steering(twist) or angles
            for pivot, joint, angle, target in zip(
                chassis.pivots, self._pivots, angles, targets, strict=True
            ):
                rate = min(max(gain * (target - angle), -pivot.rate), pivot.rate)
                joint.set_velocity(ecm, [pivot.sign * rate])
        for joint, rate in zip(self._wheels, chassis.wheel_rates(twist, angles), strict=True):
            joint.set_velocity(ecm, [rate])


class Slider:
    """Pushes a base with no friction at its centre of mass, so that it still falls and collides."""

    def __init__(self, model: Any, root_from_base: Transform, ecm: Any) -> None:
        self._root = sim.Link(model.canonical_link(ecm))
        self._base = to_gz_pose(root_from_base).pos()
        links = [sim.Link(entity) for entity in model.links(ecm)]
        whole = links[0].world_inertial(ecm)
        for link in links[1:]:
            whole += link.world_inertial(ecm)
        self._mass, self._inertia = whole.mass_matrix().mass(), whole.moi()(2, 2)
        root = from_gz_pose(self._root.world_pose(ecm))
        self._centre = gz_math.Vector3d(*root.inverse().apply(from_gz_pose(whole.pose()).position))
        self._heading = root_from_base.rpy[2]

    def move(self, twist: Twist, seconds: float, ecm: Any) -> None:
        """Push it towards the twist."""
        root, (forward, left, turn) = self._root, twist
        rotation, spin = root.world_pose(ecm).rot(), root.world_angular_velocity(ecm)
        if spin is None:  # For one step after a reset.
            return
        yaw = rotation.yaw() + self._heading
        lever = rotation.rotate_vector(self._centre - self._base)
        now = root.world_linear_velocity(ecm, self._centre)
        cos, sin, gain = math.cos(yaw), math.sin(yaw), 1 / (_SLIDE_STEPS * seconds)
        x = gain * (forward * cos - left * sin - turn * lever.y() - now.x())
        y = gain * (forward * sin + left * cos + turn * lever.x() - now.y())
        mass = self._mass * _SLIDE_ACCELERATION / max(math.hypot(x, y), _SLIDE_ACCELERATION)
        most = _SLIDE_ACCELERATION * math.sqrt(self._mass * self._inertia)
        torque = min(max(self._inertia * gain * (turn - spin.z()), -most), most)
        force = gz_math.Vector3d(mass * x, mass * y, 0)
        root.add_world_wrench(ecm, force, gz_math.Vector3d(0, 0, torque), self._centre)


def command_stock(topic: str, speeds: tuple[float, ...]) -> None:
    """Give a stock system the six numbers of a Twist. It keeps to them until the next."""
    transport.publish(topic, "gz.msgs.Twist", wire.twist(speeds[:3], speeds[3:]))
