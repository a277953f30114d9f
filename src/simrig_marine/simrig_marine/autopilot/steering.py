"""From a wanted velocity over the ground to thrusts, for whatever thrusters a vessel has."""

import math

from simrig_core.transforms import Vector
from simrig_marine.autopilot.senses import Senses
from simrig_marine.axes import dot, minus, plus, resultant, times
from simrig_marine.drag import Drag
from simrig_marine.hydrostatics import AIR_DENSITY, DRAG_COEFFICIENT
from simrig_marine.thrusters import Allocator
from simrig_marine.vessel import Vessel

_SPEED_GAIN, _HEADING_GAIN, _TURN_GAIN = 1.5, 1.5, 4.0
"""1/s, with no lag in the thrust."""
_FASTEST_TURN = 0.9
"""rad/s"""
_RESERVE = 0.85
"""The share of its top speed that it uses, so that some thrust is left to steer with."""
_LEAST_DRIFT = 0.04
"""m/s. In less, a boat can lie at any heading."""
_NO_DRAG_SPEED = 10.0
_AWASH = 0.05
"""Metres of water over a submersible that has surfaced: its propellers must stay wet."""


class Steering:
    """Vectors are along the world's axes.

    Attributes:
        sidles: Whether it moves sideways by thrust alone. If not, it does so by its heading.
        dives: Whether it can choose its depth.
        shallowest: If so, the z at which it has surfaced.
        problem: Why it cannot be steered at all, or nothing.
    """

    def __init__(self, vessel: Vessel, drag: Drag) -> None:
        thrusters = [
            each.thruster._replace(position=minus(each.thruster.position, drag.centre))
            for each in vessel.propellers.fitted
        ]
        self._allocator, self._drag = Allocator(thrusters, drag.linear, drag.quadratic), drag
        axes = self._allocator.axes
        self._sways, self.turns = "sway" in axes, "yaw" in axes
        self.sidles = self._sways
        capacity = vessel.density * sum(box.volume for box in vessel.boxes)
        self.dives = "heave" in axes and (
            self._allocator.strongest("heave") > (capacity - vessel.mass) * vessel.gravity
        )
        side = (capacity - vessel.mass) / vessel.density / vessel.boxes[0].size[1]
        self._windage = 0.0 if self.dives else 0.5 * AIR_DENSITY * DRAG_COEFFICIENT * max(0.0, side)
        top = max(box.centre[2] + box.size[2] / 2 for box in vessel.boxes)
        self.shallowest = -top - _AWASH if self.dives else None
        self.problem = ""
        if "surge" not in axes or not (self.sidles or self.turns):
            self.problem = (
                "its thrusters must give surge, and yaw or sway; they give: "
                f"{', '.join(axes) or 'nothing'}"
            )
        self.most_force = self._allocator.strongest("surge") if "surge" in axes else 0.0
        self.top_speed = min(self._slip(0, self.most_force), _NO_DRAG_SPEED)
        self.agility = 1 / (1 + 1.5 * vessel.propellers.lag)
        """Scales every gain: a loop must be slower than its thrust."""

    def keep_heading(self, is_asked: bool) -> None:
        """Choose how to move sideways. A bow thruster is weak, so a boat spares it if it may."""
        self.sidles = self._sways and (is_asked or self.dives or not self.turns)

    def drift(self, senses: Senses) -> Vector:
        """Return the level velocity that the heading has to make up for: stream and leeway."""
        x, y, _ = plus(self.beam_wind(senses), senses.push)
        sideways = y * math.cos(senses.yaw) - x * math.sin(senses.yaw)
        resistance = -self._drag.linear[1] - self._drag.quadratic[1] * abs(self._slip(1, sideways))
        x, y, _ = plus(senses.stream, times(1 / max(1.0, resistance), (x, y, 0.0)))
        return (x, y, 0.0)

    def beam_wind(self, senses: Senses) -> Vector:
        """Return the wind's force if the vessel lay across it. Its part across the hull is true."""
        air = minus(senses.wind, senses.velocity)
        return times(self._windage * math.hypot(*air), air)

    def fastest_along(self, direction: Vector, senses: Senses) -> float:
        """Return the speed that it can make good along a unit vector."""
        along = dot(senses.stream, direction)
        spare = (_RESERVE * self.top_speed) ** 2 - (dot(senses.stream, senses.stream) - along**2)
        return max(0.1 * self.top_speed, along + math.sqrt(max(0.0, spare)))

    def overrun(self, direction: Vector, turn: float, senses: Senses) -> float:
        """Return about how far it goes on along a unit vector, once it begins to turn off that."""
        speed = dot(senses.velocity, direction)
        if not self.sidles:  # Weather from astern carries it on while it comes round.
            speed += 1.2 * dot(self.drift(senses), direction)
        return max(0.0, speed) * min(turn, math.pi / 2) * 0.65 / math.sqrt(self.agility)

    def travel(self, velocity: Vector, yaw: float, senses: Senses) -> list[float]:
        """Return the thrusts for making way. Only a vessel that sidles keeps to `yaw`."""
        if not self.sidles:
            x, y, _ = minus(velocity, self.drift(senses))
            yaw = math.atan2(y, x) if math.hypot(x, y) > 0.01 else senses.yaw
            # It turns first: way that it made at another heading would take it off the line.
            share = max(0.0, math.cos(yaw - senses.yaw)) ** 2
            velocity = (share * velocity[0], share * velocity[1], velocity[2])
        return self._thrusts(velocity, yaw, senses)

    def weathervanes(self, senses: Senses) -> bool:
        """Return whether it can stay in one place only by heading into the weather."""
        return not self.sidles and math.hypot(*self.drift(senses)) > _LEAST_DRIFT

    def stay(self, velocity: Vector, yaw: float, senses: Senses) -> tuple[list[float], float]:
        """Return the thrusts for small corrections, and the heading that it is turning to."""
        if self.weathervanes(senses):
            drift = self.drift(senses)
            strength = math.hypot(*drift)
            upstream, wanted = times(-1 / strength, drift), minus(velocity, drift)
            # To drop back it eases off. Turning round would lose more than it gained.
            x, y, _ = plus(wanted, times(max(0.0, strength / 2 - dot(wanted, upstream)), upstream))
            yaw = math.atan2(y, x)
        return self._thrusts(velocity, yaw, senses), yaw if self.turns else senses.yaw

    def _thrusts(self, velocity: Vector, yaw: float, senses: Senses) -> list[float]:
        axes, twist, drag = senses.moment.axes, senses.moment.twist, self._drag
        x, y, z = minus(velocity, senses.stream)
        wanted = axes.to_body((x, y, z * self.dives))
        push = axes.to_body((senses.push[0], senses.push[1], senses.push[2] * self.dives))
        wind, _ = resultant(senses.moment.wind)
        force = [
            mass * _SPEED_GAIN * self.agility * (wanted[axis] - twist[axis])
            - drag.steady(axis, wanted[axis])
            - push[axis]
            - wind[axis]
            for axis, mass in enumerate(senses.masses)
        ]
        force[2] *= self.dives
        rate = _HEADING_GAIN * self.agility * math.remainder(yaw - senses.yaw, math.tau)
        rate = max(-_FASTEST_TURN, min(_FASTEST_TURN, rate))
        turn = senses.inertia * _TURN_GAIN * self.agility * (rate - twist[5])
        turn -= drag.steady(5, rate) + senses.twist
        return self._allocator.thrusts_for((*force, 0.0, 0.0, turn))

    def _slip(self, axis: int, force: float) -> float:
        """Return the steady speed that a force gives along an axis."""
        linear, quadratic = -self._drag.linear[axis], -self._drag.quadratic[axis]
        resistance = linear + math.sqrt(linear**2 + 4 * quadratic * abs(force))
        return 2 * force / max(resistance, 1.0)
