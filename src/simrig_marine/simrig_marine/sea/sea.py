"""The weather as it goes on in time."""

import math
from collections.abc import Sequence

from simrig_core.box_volume import Box
from simrig_core.transforms import Vector
from simrig_marine.axes import Axes, Plane, dot
from simrig_marine.sea import spectra
from simrig_marine.sea.surface import FADE, Flow, Spell, Surface
from simrig_marine.sea.weather import Waves, Weather

_CROSSWIND = 0.75
"""Of gusts across the wind, as a share of those along it."""
_THINNEST = 1e-6


class Sea:
    """Times are simulated seconds. The mean surface is at z = 0."""

    def __init__(self, weather: Weather = Weather(), seed: int = 0) -> None:  # noqa: B008
        self.start(weather, seed)

    def start(self, weather: Weather, seed: int) -> None:
        """Begin at time 0, with the waves full grown."""
        self.weather, self.seed = weather, seed
        trains = (weather.waves, weather.swell)
        self.surface = Surface(Spell(-FADE, [train.height for train in trains], trains), seed)
        self._is_settled = True

    def change(self, weather: Weather, time: float) -> None:
        """Take another weather.

        A surface that jumped would throw every hull. So waves grow to their new height, and if
        their period or heading is new, they first die down.
        """
        self.weather, spell = weather, self.surface.spell
        present = spell.trains_at(time)
        trains = list(map(_next_step, present, (weather.waves, weather.swell)))
        if trains != list(spell.trains) or time >= spell.start + FADE:
            self.surface = Surface(Spell(time, [now.height for now in present], trains), self.seed)
        self._is_settled = False

    def advance(self, time: float) -> bool:
        """Go on with a change of the waves. Return whether `surface` is a new one."""
        spell = self.surface.spell
        if self._is_settled or time < spell.start + FADE:
            return False
        wanted = [self.weather.waves, self.weather.swell]
        has_arrived = [t if t.height else Waves() for t in spell.trains] == wanted
        self.change(self.weather, spell.start + FADE)
        self._is_settled = has_arrived
        return True

    def wind(self, time: float) -> Vector:
        """Return the air's velocity, gusts included."""
        (x, y, z), gusts = self.weather[:2]
        if not gusts:
            return (x, y, z)
        along, across = (
            sum(a * math.cos(w * time + phase) for a, w, phase in spectra.kaimal(self.seed, axis))
            for axis in (0, 1)
        )
        along, across, heading = gusts * along, gusts * across * _CROSSWIND, math.atan2(y, x)
        east, north = math.cos(heading), math.sin(heading)
        return (x + along * east - across * north, y + along * north + across * east, z)

    def around(
        self, time: float, position: Vector, axes: Axes, boxes: Sequence[Box]
    ) -> tuple[list[Plane], Flow]:
        """Return the surface at each of a body's boxes, which are of one size, and the flow there.

        The body's origin and axes are in the world. The boxes and the planes are in the body.
        """
        level = (axes.x[2], axes.y[2], axes.z[2])
        if self.surface.is_flat:
            return [Plane(level, -position[2])] * len(boxes), Flow(self.weather.current)
        halves = [edge / 2 or _THINNEST for edge in boxes[0].size]
        edges = [(h * x, h * y, h * z) for h, (x, y, z) in zip(halves, axes, strict=True)]
        arms = (axes.to_world(box.centre) for box in boxes)
        centres = [(position[0] + x, position[1] + y, position[2] + z) for x, y, z in arms]
        heights, rises, flow = self.surface.around(time, centres, edges, self.weather.current)
        planes = []
        for box, centre, height, (x, y, z) in zip(boxes, centres, heights, rises, strict=True):
            up = (level[0] - x / halves[0], level[1] - y / halves[1], level[2] - z / halves[2])
            planes.append(Plane(up, dot(up, box.centre) + height - centre[2]))
        return planes, flow


def _next_step(present: Waves, wanted: Waves) -> Waves:
    if not present.height or present[1:] == wanted[1:]:
        return wanted
    return present._replace(height=0.0)


SEA = Sea()
"""That of the Gazebo which has loaded this. It is calm unless the world has the sea's system."""
