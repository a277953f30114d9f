"""How the water resists a body's motion through it. Each six values are in the order of AXES."""

from collections.abc import Sequence
from dataclasses import dataclass

from simrig_core.transforms import Vector


@dataclass
class Drag:
    """Damping and added mass, whose terms are negative, as in Gazebo's Hydrodynamics."""

    centre: Vector
    """Where it acts, in the body."""
    linear: Sequence[float]
    quadratic: Sequence[float]
    added_mass: Sequence[float]
    inertia: Sequence[float]
    """The body's own, against a force at the centre or a moment."""
    last_twist: Sequence[float] | None = None

    def steady(self, axis: int, speed: float) -> float:
        """Return the force or moment along one axis, at a steady speed."""
        return (self.linear[axis] + self.quadratic[axis] * abs(speed)) * speed

    def wrench(self, twist: Sequence[float], seconds: float) -> list[float]:
        """Return the force and the moment for the next step, from the twist through the water."""
        last, self.last_twist = self.last_twist or twist, twist
        terms = (twist, last, self.linear, self.quadratic, self.added_mass, self.inertia)
        return [
            # One step's damping must not turn the motion round, however hard the body hits a wave.
            max(linear + quadratic * abs(now), -inertia / seconds) * now
            + added * (now - before) / seconds
            for now, before, linear, quadratic, added, inertia in zip(*terms, strict=True)
        ]
