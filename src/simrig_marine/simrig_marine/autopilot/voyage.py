"""One mission, from its first leg to holding station at its end."""

import math
from collections.abc import Generator, Sequence

from simrig_core.goals import Progress
from simrig_core.transforms import Vector
from simrig_marine.autopilot import TICK
from simrig_marine.autopilot.legs import Leg, legs_through
from simrig_marine.autopilot.senses import Senses
from simrig_marine.autopilot.steering import Steering
from simrig_marine.axes import minus, plus, times
from simrig_marine.waypoints import Waypoint

Ticks = Generator[list[float], None, None]
"""Yields the thrusts for each TICK."""

_CLOSING = 0.5
"""m/s for each metre to go, with no lag in the thrust."""
_CAUGHT, _ARRIVED, _LOST = 0.15, 0.3, 0.5
"""Metres from a station: it stops heading for it, it is there, it heads for it again."""
_NEAR = 1.0
"""Metres within which a waypoint counts as passed, or as reached when it can get no nearer."""
_AT_REST, _ON_HEADING = 0.1, math.radians(5)
_PATIENCE = 20.0
"""Seconds without getting nearer, with no lag in the thrust, after which it gives up."""


class _StalledError(Exception):
    """The vessel gets no nearer."""


class Voyage:
    """Before each tick, `senses` must be updated."""

    def __init__(
        self, waypoints: Sequence[Waypoint], speed: float, steering: Steering, senses: Senses
    ) -> None:
        """`speed` is that of the legs which have none of their own."""
        self._steering, self._senses, self._speed = steering, senses, speed
        self.legs = legs_through(senses.position, waypoints, steering.shallowest)
        self.progress = setting_out(len(waypoints))
        self._closing, self._yaw = _CLOSING * steering.agility, senses.yaw
        self._is_caught = self._is_settled = False
        self._start_watch()

    def ticks(self) -> Ticks:
        """Sail it. If that fails, stay where it failed. It never ends."""
        try:
            for reached, leg in enumerate(self.legs):
                self.progress = setting_out(len(self.legs), reached)
                yield from self._follow(leg)
                if not leg.to_stop:
                    yield from self._settle(leg)
                    yield from self._hold(leg, leg.waypoint.wait * (leg is not self.legs[-1]))
            self.progress = Progress("arrived", self._arrival(leg), 0.0, len(self.legs))
            yield from self._hold(leg, math.inf)
        except _StalledError:
            self.progress = Progress("failed", self._obstacle(leg), 0.0, self.progress.reached)
        here = leg._replace(end=self._position(leg), waypoint=leg.waypoint._replace(yaw=None))
        self._steering.keep_heading(False)
        while True:
            yield self._station(here)

    def _follow(self, leg: Leg) -> Ticks:
        """Keep to the line, until it is time to turn or to stop."""
        steering, agility = self._steering, self._steering.agility
        steering.keep_heading(False)
        self._start_watch()
        if math.hypot(*leg.direction[:2]) > 0.1:
            self._yaw = math.atan2(leg.direction[1], leg.direction[0])
        while True:
            left, onto = leg.offsets(self._position(leg))
            off = math.hypot(*onto)
            speed = min(self._speed_on(leg), steering.fastest_along(leg.direction, self._senses))
            early = min(leg.length / 2, steering.overrun(leg.direction, leg.turn, self._senses))
            if left <= (early if leg.to_stop else _LOST) and off < self._near:
                return
            self._watch(math.hypot(left, off), leg)
            self.progress = self.progress._replace(remaining=math.hypot(left, off) + leg.beyond)
            cornering = speed * max(0.3, math.cos(min(leg.turn, math.pi / 2))) * agility
            exit_speed = min(cornering if leg.turn > 0.1 else speed, self._closing * leg.to_stop)
            along = max(-speed, min(speed, exit_speed + self._closing * left))
            across = _capped(times(self._closing, onto), speed)
            velocity = _capped(plus(times(along, leg.direction), across), speed)
            yield steering.travel(velocity, self._heading(leg), self._senses)

    def _settle(self, leg: Leg) -> Ticks:
        """Come to rest at the leg's end."""
        self._steering.keep_heading(leg.waypoint.yaw is not None)
        self._is_caught = self._is_settled = False
        self._start_watch()
        while not self._is_settled:
            gap = math.dist(self._position(leg), leg.end)
            try:
                self._watch(gap, leg)
            except _StalledError:
                if gap > self._near:
                    raise
                return
            self.progress = self.progress._replace(remaining=gap + leg.beyond)
            yield self._station(leg)

    def _hold(self, leg: Leg, seconds: float) -> Ticks:
        self._start_watch()
        while seconds > 0:
            seconds -= TICK
            if (gap := math.dist(self._position(leg), leg.end)) < self._near:
                self._start_watch()
            else:
                self._watch(gap, leg)
            yield self._station(leg)

    def _station(self, leg: Leg) -> list[float]:
        steering, senses = self._steering, self._senses
        way = minus(leg.end, self._position(leg))
        gap, velocity = math.hypot(*way), _capped(times(self._closing, way), self._speed_on(leg))
        self._is_caught = steering.sidles or gap < (_LOST if self._is_caught else _CAUGHT)
        if not self._is_caught:
            self._yaw = senses.yaw
            return steering.travel(velocity, senses.yaw, senses)
        thrusts, self._yaw = steering.stay(velocity, self._heading(leg), senses)
        self._is_settled = (
            gap < (_CAUGHT / 3 if steering.sidles else _ARRIVED)
            and math.hypot(*senses.velocity[: 2 + steering.dives]) < _AT_REST
            and abs(math.remainder(self._yaw - senses.yaw, math.tau)) < _ON_HEADING
        )
        return thrusts

    @property
    def _near(self) -> float:
        return _NEAR + self._senses.wave_height

    def _position(self, leg: Leg) -> Vector:
        x, y, z = self._senses.position
        return (x, y, z if self._steering.dives else leg.end[2])

    def _speed_on(self, leg: Leg) -> float:
        return leg.waypoint.speed or self._speed

    def _heading(self, leg: Leg) -> float:
        return self._yaw if leg.waypoint.yaw is None else leg.waypoint.yaw

    def _start_watch(self) -> None:
        self._nearest, self._stalled_for = math.inf, 0.0

    def _watch(self, gap: float, leg: Leg) -> None:
        """Raise _StalledError if the gap has not shrunk for long."""
        self._stalled_for += TICK
        if gap < self._nearest - min(0.2, 4 * self._speed_on(leg)):
            self._nearest, self._stalled_for = gap, 0.0
        elif self._stalled_for > _PATIENCE / self._steering.agility:
            raise _StalledError

    def _arrival(self, leg: Leg) -> str:
        gap = math.dist(self._position(leg), leg.end)
        text = f"arrived, {gap:.2f} m from the goal, and holding station"
        if leg.waypoint.yaw is not None and self._steering.weathervanes(self._senses):
            text += "; for that it must head into the weather"
        return text

    def _obstacle(self, leg: Leg) -> str:
        """Return why it gets no nearer."""
        steering, senses = self._steering, self._senses
        current, wind = math.hypot(*senses.stream), math.hypot(*senses.wind)
        strain = math.hypot(*steering.beam_wind(senses)) / steering.most_force
        strain += (current / steering.top_speed) ** 2
        where = f"{math.dist(self._position(leg), leg.end):.1f} m from "
        count = len(self.legs)
        where += f"waypoint {min(count, self.progress.reached + 1)}" if count > 1 else "the goal"
        if strain < 0.5 and senses.wave_height < 1:
            return f"it gets no nearer, {where}: it is aground, or something is in its way"
        return (
            f"the weather is too much, {where}: {wind:.1f} m/s of wind, {current:.1f} m/s of "
            f"current and {senses.wave_height:.1f} m waves, against {steering.most_force:.0f} N of "
            f"thrust and a top speed of {steering.top_speed:.1f} m/s"
        )


def setting_out(count: int, reached: int = 0) -> Progress:
    """Return the progress at the start of a leg."""
    aim = f"waypoint {reached + 1} of {count}" if count > 1 else "the goal"
    return Progress("driving", f"on its way to {aim}", 0.0, reached)


def _capped(vector: Vector, longest: float) -> Vector:
    length = math.hypot(*vector)
    return times(longest / length, vector) if length > longest else vector
