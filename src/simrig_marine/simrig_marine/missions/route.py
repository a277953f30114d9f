"""A mission as it is being read, and the bounds that hold in every format."""

import math

from simrig_core.errors import InputError, Place
from simrig_core.goals import FARTHEST
from simrig_marine.missions.earth import Origin
from simrig_marine.waypoints import FASTEST, MOST_WAYPOINTS, Waypoint

FARTHEST_ON_EARTH = 50e3
"""Metres from the origin, of a latitude and longitude."""
LONGEST_WAIT = 1e9
"""Seconds."""


class Route:
    """Gathers checked waypoints, and remarks on what was ignored."""

    def __init__(self, origin: Origin | None) -> None:
        self.origin = origin
        self.waypoints: list[Waypoint] = []
        self.remarks: dict[str, Place] = {}
        """Each remark, and the first place that called for it."""
        self._has_dived = False

    def remark(self, text: str, place: Place) -> None:
        """Record a remark, unless it was made before."""
        self.remarks.setdefault(text, place)

    def add(self, waypoint: Waypoint, place: Place) -> None:
        """Append a waypoint. A z that is not under water means the surface only after a dive."""
        x, y, z, _, speed, wait = waypoint
        if len(self.waypoints) == MOST_WAYPOINTS:
            raise InputError(f"a mission may have at most {MOST_WAYPOINTS} waypoints", place)
        if math.hypot(x, y, z or 0) > FARTHEST:
            problem = f"({x:g}, {y:g}, {z or 0:g}) is over {FARTHEST:.0f} m from the world's origin"
            raise InputError(problem, place)
        if speed is not None and not 0 < speed <= FASTEST:
            problem = f"speed must be above 0 and at most {FASTEST:g} m/s, not {speed:g}"
            raise InputError(problem, place)
        if not 0 <= wait <= LONGEST_WAIT:
            raise InputError(f"wait must be from 0 to {LONGEST_WAIT:g} s, not {wait:g}", place)
        if z is not None and z >= 0:
            z = 0.0 if self._has_dived else None
        self._has_dived |= z is not None
        self.waypoints.append(waypoint._replace(z=z))

    def is_near(self, latitude: float, longitude: float) -> bool:
        """Whether these degrees are a place in the world."""
        return bool(self.origin and self.origin.distance(latitude, longitude) <= FARTHEST_ON_EARTH)

    def locate(self, latitude: float, longitude: float, place: Place) -> tuple[float, float]:
        """Return the world's x and y for these degrees."""
        found = f"latitude {latitude:.9g}, longitude {longitude:.9g}"
        if self.origin is None:
            problem = f"the world has no <spherical_coordinates>, so {found} is nowhere in it"
        elif self.is_near(latitude, longitude):
            return self.origin.to_world(latitude, longitude)
        elif (distance := self.origin.distance(latitude, longitude)) == math.inf:
            problem = f"{found} is not on Earth, whose degrees end at 90 and 180"
        else:
            problem = (
                f"{found} is {distance / 1e3:.1f} km from the world's origin at "
                f"{self.origin.latitude:.9g}, {self.origin.longitude:.9g}, "
                f"and the limit is {FARTHEST_ON_EARTH / 1e3:g} km"
            )
        if self.is_near(longitude, latitude):
            problem += "; the two look swapped"
        advice = "the argument origin:=LATITUDE,LONGITUDE moves the world"
        raise InputError(f"{problem}; {advice}", place)
