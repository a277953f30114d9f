"""The control law: a motor in the hinge, and a bounded outside torque on the torso.

The motor is commanded by torque, so its reaction on the torso is known exactly and the outside
torque cancels it in the same step. Driving and balancing then do not disturb each other.

Hinge and heading each follow a target angle, not only a rate. That is why the walker holds on a
slope: to damp the rate alone is to creep for ever.
"""

import math

from simrig_core.transforms import Quaternion, Vector, rotate
from simrig_walker.body import Body

COMMAND_TIMEOUT = 0.5
"""Simulated seconds after which a command lapses."""

MAX_SPEED = 3.0
MAX_TURN_RATE = 4.0
ACCELERATION = 4.0
"""In m/s^2. Friction of 1.0 allows it even down a slope of 25 degrees."""

TURN_ACCELERATION = 20.0

_GRAVITY = 9.81
_STIFFNESS_OVER_TOPPLING = 8.0
"""How many times faster the torso rights itself than gravity would topple it."""

_RIGHTING_RATE = 2.0
"""The fastest that a torso swings back up, in rad/s, so that a bounded torque can stop it."""


def hinge_torque_limit(body: Body) -> float:
    """Return the motor's greatest torque in N m.

    A step of a quarter of the radius takes 0.66 of weight times radius. At 1.0 the foot would spin
    against a wall, where it should stall.
    """
    return 0.9 * body.mass * _GRAVITY * body.radius


def upright_torque_limit(body: Body) -> float:
    """Return the greatest righting torque in N m: over twice what it takes to get up."""
    return body.mass * _GRAVITY * body.height


def clamp(value: float, limit: float) -> float:
    """Return the value, held within plus and minus the limit."""
    return limit if value > limit else -limit if value < -limit else value


class _Servo:
    """Turns one axis at a commanded rate, and holds its angle when that rate is zero."""

    def __init__(
        self, damping: float, inertia: float, torque_limit: float, acceleration: float
    ) -> None:
        self._damping = damping
        self._stiffness = damping**2 / (4 * inertia)  # Critically damped.
        self._torque_limit = torque_limit
        self._acceleration = acceleration
        self._rate = 0.0
        self._lag = 0.0

    def torque(self, wanted_rate: float, rate: float, turned: float, step: float) -> float:
        """Return the torque for one step, given the angle turned during the last one."""
        # The target never leads by more than full torque needs: nothing winds up at a wall.
        limit = self._torque_limit
        self._lag = clamp(self._lag + self._rate * step - turned, limit / self._stiffness)
        self._rate += clamp(wanted_rate - self._rate, self._acceleration * step)
        return clamp(self._stiffness * self._lag + self._damping * (self._rate - rate), limit)


class Controller:
    """Gives the torques for each physics step of `step` seconds.

    A damping above inertia / step overshoots within one step. So each gain is held below that for
    the least inertia that its axis can have, which is when the walker is in the air.
    """

    def __init__(self, body: Body, step: float) -> None:
        """Start at rest."""
        self.step = step
        self._radius = body.radius
        foot, whole = body.foot, body.whole
        self._hinge = _Servo(
            damping=foot.tilt_inertia / step,
            inertia=foot.tilt_inertia + body.mass * body.radius**2,
            torque_limit=hinge_torque_limit(body),
            acceleration=ACCELERATION / body.radius,
        )
        self._heading = _Servo(
            damping=0.4 * whole.yaw_inertia / step,
            inertia=whole.yaw_inertia,
            # Enough to turn away from a wall that the motor presses the foot against.
            torque_limit=3 * hinge_torque_limit(body),
            acceleration=TURN_ACCELERATION,
        )
        standing_inertia = whole.tilt_inertia + body.mass * whole.centre_height**2
        toppling = body.mass * _GRAVITY * whole.centre_height
        self._tilt_damping = min(
            2 * _STIFFNESS_OVER_TOPPLING * math.sqrt(toppling * standing_inertia),
            0.7 * whole.tilt_inertia / step,
        )
        stiffness = self._tilt_damping**2 / (4 * standing_inertia) + toppling
        self._rate_per_tilt = stiffness / self._tilt_damping
        self._upright_limit = upright_torque_limit(body)
        self._previous: tuple[float, float] | None = None

    def torques(
        self,
        speed: float,
        turn_rate: float,
        rotation: Quaternion,
        angular_velocity: Vector,
        hinge_angle: float,
        hinge_rate: float,
    ) -> tuple[float, Vector]:
        """Return the hinge's torque, and the outside torque on the torso in the world frame.

        `rotation` and `angular_velocity` are the torso's, in the world frame.
        """
        x, y, z, w = rotation
        roll_rate, pitch_rate, yaw_rate = rotate((-x, -y, -z, w), angular_velocity)
        heading = 2 * math.atan2(z, w)  # The twist about the vertical, whatever the tilt.
        previous_angle, previous_heading = self._previous or (hinge_angle, heading)
        self._previous = (hinge_angle, heading)

        rolled = hinge_angle - previous_angle
        hinge = self._hinge.torque(speed / self._radius, hinge_rate, rolled, self.step)
        turned = math.remainder(heading - previous_heading, math.tau)
        yaw = self._heading.torque(turn_rate, yaw_rate, turned, self.step)
        roll, pitch = self._righting(rotation, roll_rate, pitch_rate)
        return hinge, rotate(rotation, (roll, pitch + hinge, yaw))

    def _righting(
        self, rotation: Quaternion, roll_rate: float, pitch_rate: float
    ) -> tuple[float, float]:
        """Return the torque about the torso's own x and y axes that brings it upright."""
        x, y, z, w = rotation
        up_x, up_y, up_z = 2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)
        lean = math.hypot(up_x, up_y)
        rate = min(self._rate_per_tilt * math.atan2(lean, up_z), _RIGHTING_RATE)
        axis_x, axis_y = (-up_y / lean, up_x / lean) if lean else (0.0, 1.0)
        roll = self._tilt_damping * (rate * axis_x - roll_rate)
        pitch = self._tilt_damping * (rate * axis_y - pitch_rate)
        excess = max(math.hypot(roll, pitch) / self._upright_limit, 1.0)
        return roll / excess, pitch / excess
