"""All that water, wind and propellers do to one rigid hull."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from simrig_core.box_volume import Box
from simrig_core.transforms import Vector
from simrig_marine.axes import Axes, Load, cross, minus, plus, resultant, times
from simrig_marine.drag import Drag
from simrig_marine.hydrostatics import hull_loads
from simrig_marine.propellers import Propellers
from simrig_marine.sea.sea import Sea
from simrig_systems.motion import Motion


class Moment(NamedTuple):
    """A vessel in one step. The twist and the loads are in its own frame."""

    position: Vector
    axes: Axes
    twist: Sequence[float]
    """Through the water, at the centre of drag, in the order of AXES."""
    thrusts: Sequence[Load]
    wind: Sequence[Load]


@dataclass
class Vessel:
    """Lengths are metres in the body's frame."""

    boxes: Sequence[Box]
    """All of one size."""
    density: float
    """The water's, in kg/m^3."""
    gravity: float
    mass: float
    drag: Drag | None
    propellers: Propellers
    moment: Moment | None = None
    """That of the last step."""

    def wrench(
        self, motion: Motion, sea: Sea, time: float, seconds: float
    ) -> tuple[Vector, Vector]:
        """Return a step's force, and its torque about the body's origin, along the world's axes."""
        position, axes = motion.pose.position, Axes.of(motion.pose.rotation)
        planes, flow = sea.around(time, position, axes, self.boxes)
        # The pressure would carry the displaced water's weight, and give it its acceleration.
        x, y, z = flow.acceleration
        lift = axes.to_body(times(self.density, (x, y, z + self.gravity)))
        air = axes.to_body(minus(sea.wind(time), motion.linear))
        wet, lifts, wind = hull_loads(self.boxes, planes, lift, air)
        thrusts = self.propellers.loads(planes, seconds)
        force, torque = resultant((*lifts, *wind, *thrusts))
        if drag := self.drag:
            swing = cross(axes.to_body(motion.angular), drag.centre)
            through = plus(axes.to_body(minus(motion.linear, flow.velocity)), swing)
            twist = (*through, *axes.to_body(minus(motion.angular, flow.spin)))
            # The terms hold until half of the hull that carries it is out of the water.
            share = min(1.0, 2 * wet * self.density / self.mass)
            x, y, z, roll, pitch, yaw = drag.wrench(twist, seconds)
            push, turn = times(share, (x, y, z)), times(share, (roll, pitch, yaw))
            force, torque = plus(force, push), plus(plus(torque, turn), cross(drag.centre, push))
            self.moment = Moment(position, axes, twist, thrusts, wind)
        return axes.to_world(force), axes.to_world(torque)

    def forget_motion(self) -> None:
        """Prepare for a jump to another pose or velocity."""
        self.moment = None
        if self.drag:
            self.drag.last_twist = None
