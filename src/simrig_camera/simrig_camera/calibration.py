"""What `camera_info` must say for it to be true of the picture."""

import math
from collections.abc import Iterable
from typing import NamedTuple

_CENTRE_IN_K = (2, 5)
_CENTRE_IN_P = (2, 6)
_TX_IN_P = 3
_SAME_IN_K_AND_P = ((0, 0), (2, 2), (4, 5), (5, 6))


class Calibration(NamedTuple):
    """The fields of `sensor_msgs/CameraInfo` of the same names, with plumb-bob distortion."""

    k: tuple[float, ...]
    d: tuple[float, ...]
    p: tuple[float, ...]

    @classmethod
    def from_gazebo(
        cls, k: Iterable[float], d: Iterable[float], p: Iterable[float], baseline: float = 0.0
    ) -> "Calibration":
        """Return Gazebo's calibration in ROS's convention.

        Gazebo counts from the corner of the first pixel and ROS from its centre, half a pixel on.
        `baseline` is how many metres this camera sits to the right of a stereo pair's first.
        """
        intrinsics = [value - 0.5 * (i in _CENTRE_IN_K) for i, value in enumerate(k)]
        projection = [value - 0.5 * (i in _CENTRE_IN_P) for i, value in enumerate(p)]
        if baseline:
            projection[_TX_IN_P] = -projection[0] * baseline
        return cls(tuple(intrinsics), tuple(d), tuple(projection))

    def as_rendered(self) -> "Calibration":
        """Return that of Gazebo's own picture, and so of a depth image: P, with no distortion."""
        return self._replace(k=(*self.p[0:3], *self.p[4:7], *self.p[8:11]), d=(0.0,) * len(self.d))

    @property
    def is_as_rendered(self) -> bool:
        """Whether K and D describe Gazebo's picture: ogre2 renders by P, with no distortion."""
        return not any(self.d) and all(
            math.isclose(self.k[i], self.p[j], abs_tol=0.01) for i, j in _SAME_IN_K_AND_P
        )
