"""Applies the control law to one walker model. Runs inside Gazebo."""

import math
from typing import Any

from simrig_core.transforms import Transform, Vector, conjugate, rotate
from simrig_systems.gazebo import from_gz_pose, gz_math, sim
from simrig_systems.motion import Motion
from simrig_walker.body import Body
from simrig_walker.control import Controller
from simrig_walker.names import HINGE, TORSO

_NO_FORCE = gz_math.Vector3d()


class Drive:
    """One walker, from the start of the simulation or a reset until the next reset."""

    def __init__(self, ecm: Any, model: Any, body: Body) -> None:
        """Ask the physics engine to report the model's motion."""
        self._body = body
        self._torso = sim.Link(model.link_by_name(ecm, TORSO))
        self._hinge = sim.Joint(model.joint_by_name(ecm, HINGE))
        self._torso.enable_velocity_checks(ecm, True)
        self._hinge.enable_position_check(ecm, True)
        self._hinge.enable_velocity_check(ecm, True)
        self._controller: Controller | None = None
        self._command = (0.0, 0.0)
        self._lapses_at = -math.inf

    def command(self, speed: float, turn_rate: float, until: float) -> None:
        """Walk at this speed (m/s) and turn rate (rad/s) until a simulated time."""
        self._command = (speed, turn_rate)
        self._lapses_at = until

    def restart_at(self, motion: Motion, ecm: Any) -> None:
        """Forget the angles that are held, and have the foot roll along with a new motion."""
        self._controller = None
        forward, _, _ = rotate(conjugate(motion.pose.rotation), motion.linear)
        self._hinge.reset_velocity(ecm, [forward / self._body.radius])

    def apply(self, ecm: Any, now: float, step: float) -> None:
        """Set the torques for the coming physics step."""
        if self._controller is None or self._controller.step != step:
            self._controller = Controller(self._body, step)
        speed, turn_rate = self._command if now < self._lapses_at else (0.0, 0.0)
        q = self._torso.world_pose(ecm).rot()
        spin = self._torso.world_angular_velocity(ecm)
        hinge_torque, torque = self._controller.torques(
            speed,
            turn_rate,
            (q.x(), q.y(), q.z(), q.w()),
            (spin.x(), spin.y(), spin.z()),
            *self.hinge_state(ecm),
        )
        self._hinge.set_force(ecm, [hinge_torque])
        self._torso.add_world_wrench(ecm, _NO_FORCE, gz_math.Vector3d(*torque))

    def hinge_state(self, ecm: Any) -> tuple[float, float]:
        """Return the hinge's angle and rate, which Gazebo leaves empty until its first step."""
        angle, rate = self._hinge.position(ecm), self._hinge.velocity(ecm)
        return (angle[0], rate[0]) if angle and rate else (0.0, 0.0)

    def motion(self, ecm: Any) -> tuple[Transform, Vector, Vector]:
        """Return the torso's pose in the world, and its linear and angular velocity in itself."""
        pose = from_gz_pose(self._torso.world_pose(ecm))
        linear, angular = (
            rotate(conjugate(pose.rotation), (v.x(), v.y(), v.z()))
            for v in (
                self._torso.world_linear_velocity(ecm),
                self._torso.world_angular_velocity(ecm),
            )
        )
        return pose, linear, angular
