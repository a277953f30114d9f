"""Where a world lies on the Earth, as Gazebo's NavSat sensor has it."""

import importlib
import math
from typing import NamedTuple

_TO_ANTIPODE = 20_015e3


class Origin(NamedTuple):
    """A world's <spherical_coordinates>: WGS84 degrees, and metres above the ellipsoid."""

    latitude: float
    longitude: float
    elevation: float = 0.0
    heading: float = 0.0
    """Radians, anticlockwise from east to the world's +x."""

    def to_world(self, latitude: float, longitude: float) -> tuple[float, float]:
        """Return the x and y, in metres, at which a sensor at z = 0 reports these degrees."""
        gz = importlib.import_module("gz.math7")
        kind = gz.SphericalCoordinates
        angles = (gz.Angle(math.radians(degrees)) for degrees in self[:2])
        earth = kind(kind.EARTH_WGS84, *angles, self.elevation, gz.Angle(self.heading))
        height = self.elevation
        # The world is flat, so 50 km out it is 200 m above the sea: climb the vertical to z = 0.
        for _ in range(3):
            place = gz.Vector3d(math.radians(latitude), math.radians(longitude), height)
            point = earth.position_transform(place, kind.SPHERICAL, kind.LOCAL2)
            height -= point.z()
        return point.x(), point.y()

    def to_yaw(self, compass: float) -> float:
        """Return radians anticlockwise from the world's +x, for degrees clockwise from north."""
        return math.remainder(math.radians(90 - compass) - self.heading, math.tau)

    def distance(self, latitude: float, longitude: float) -> float:
        """Return the metres along a great circle to these degrees; infinity if they are none."""
        if abs(latitude) > 90 or abs(longitude) > 360:
            return math.inf
        gz = importlib.import_module("gz.math7")
        angles = (gz.Angle(math.radians(degrees)) for degrees in (*self[:2], latitude, longitude))
        metres = float(gz.SphericalCoordinates.distance_WGS84(*angles))
        return _TO_ANTIPODE if math.isnan(metres) else metres  # Gazebo's rounding fails there.
