"""What the autopilot makes of a vessel's motion, with the to and fro of the waves left out."""

import math

from simrig_core.transforms import Vector
from simrig_marine.autopilot import TICK
from simrig_marine.axes import minus, plus, resultant, times
from simrig_marine.drag import Drag
from simrig_marine.sea.weather import Weather
from simrig_marine.vessel import Moment

_STILL = (0.0, 0.0, 0.0)
_SMOOTHING = 0.15
"""rad/s, well below those of waves: how fast the smoothed position goes back to the true one."""
_MEMORY = 1.5
"""Seconds over which a force that the vessel's figures do not explain is averaged."""


class Senses:
    """Vectors are along the world's axes, and belong to the root link.

    Attributes:
        position: Smoothed.
        stream: The water's mean velocity: the current, and what waves carry the vessel along at.
        wind: The mean wind.
        wave_height: About how far the waves throw it to and fro.
        through: The vessel's velocity through the water.
        push, twist: The force, and the moment about its z, that its own figures do not explain.
    """

    def __init__(self, moment: Moment, drag: Drag, mass: float, most_force: float) -> None:
        """A blow counts as no more than `most_force`."""
        self._drag, self._most_force = drag, most_force
        self.masses = [mass - added for added in drag.added_mass[:3]]
        self.inertia = drag.inertia[5] - drag.added_mass[5]
        self.stream = self._carry = self.push = self.wind = _STILL
        self.twist = self.wave_height = 0.0
        self.restart(moment)

    def restart(self, moment: Moment) -> None:
        """Go on from a pose and a velocity that the vessel has been given."""
        self.moment, self.position = moment, moment.position
        self.through = moment.axes.to_world(_linear(moment))

    @property
    def yaw(self) -> float:
        """Where the bow points."""
        return math.atan2(self.moment.axes.x[1], self.moment.axes.x[0])

    @property
    def velocity(self) -> Vector:
        """Over the ground."""
        return plus(self.through, self.stream)

    def update(self, moment: Moment, weather: Weather) -> None:
        """Go on by one TICK."""
        before, self.moment, self.wind = self.moment, moment, weather.wind
        self.wave_height = weather.waves.height + weather.swell.height
        through = moment.axes.to_world(_linear(moment))
        self._weigh(before, minus(through, self.through))
        self.through, gap = through, minus(moment.position, self.position)
        if not self.wave_height or math.hypot(*gap) > 1 + 2 * self.wave_height:
            self.position, self._carry = moment.position, _STILL
        else:
            self._carry = plus(self._carry, times(_SMOOTHING**2 * TICK, gap))
            rate = plus(self.velocity, times(2 * _SMOOTHING, gap))
            self.position = plus(self.position, times(TICK, rate))
        self.stream = plus(weather.current, self._carry)

    def _weigh(self, before: Moment, change: Vector) -> None:
        moment, drag, share = self.moment, self._drag, TICK / _MEMORY
        known, _ = resultant((*moment.thrusts, *moment.wind))
        _, turn = resultant((minus(at, drag.centre), force) for at, force in moment.thrusts)
        x, y, z = (
            mass * gain / TICK - known[axis] - drag.steady(axis, moment.twist[axis])
            for axis, (mass, gain) in enumerate(
                zip(self.masses, moment.axes.to_body(change), strict=True)
            )
        )
        limit = min(1.0, self._most_force / (math.hypot(x, y, z) or 1.0))
        push = moment.axes.to_world(times(limit, (x, y, z)))
        self.push = plus(self.push, times(share, minus(push, self.push)))
        rate, earlier = moment.twist[5], before.twist[5]
        twist = self.inertia * (rate - earlier) / TICK - turn[2] - drag.steady(5, rate)
        self.twist += share * (twist - self.twist)


def _linear(moment: Moment) -> Vector:
    return (moment.twist[0], moment.twist[1], moment.twist[2])
