"""Driving a differential-drive robot along a path, as the `tangent` heading has it move."""

import math

import numpy as np
from numpy.typing import NDArray

_CORNER = math.radians(15)
"""A sharper bend is turned on the spot. Gentler ones are taken for the points of a curve."""
_SPACING = 0.005
_LOOKAHEAD = 60
"""In points of `_SPACING` metres."""
_ALIGNED = 0.01
_GAIN = 2.0
"""Per second: how fast the last of a turn or of a stretch is closed."""
_TOP_TURN_RATE = 1.0
_CREEP = 0.03


class Follower:
    """Pure pursuit from corner to corner. Each stretch is a list of points, as complex numbers."""

    def __init__(self, poses: NDArray[np.float64], speed: float) -> None:
        """Take what `simrig_tug.route.read_route` returns, and a top speed in m/s."""
        corners = np.flatnonzero(np.abs(np.diff(poses[:, 2])) > _CORNER) + 1
        self._stretches = [_dense(stretch) for stretch in np.split(poses, corners)]
        self._speed = speed
        self._index = 0
        self._behind = 0
        self._is_aligned = False

    @property
    def distance(self) -> float:
        """Metres of the path that lie behind the robot."""
        return (self._behind + self._index) * _SPACING

    def command(self, x: float, y: float, yaw: float) -> tuple[float, float] | None:
        """Return the speed and turn rate for the robot at this pose, or None at the path's end."""
        if not self._stretches:
            return None
        points = (self._stretches[0][self._index :][: 5 * _LOOKAHEAD] - complex(x, y)) * np.exp(
            -1j * yaw
        )
        last = len(self._stretches[0]) - _LOOKAHEAD - 1
        passed = int(np.abs(points[:-_LOOKAHEAD]).argmin())
        self._index += passed
        if self._index == last:
            self._stretches.pop(0)
            self._behind, self._index, self._is_aligned = self._behind + last, 0, False
            return self.command(x, y, yaw)
        target = complex(points[passed + _LOOKAHEAD])
        bearing = math.atan2(target.imag, target.real)
        self._is_aligned |= abs(bearing) < _ALIGNED
        if not self._is_aligned:
            return 0.0, min(max(_GAIN * bearing, -_TOP_TURN_RATE), _TOP_TURN_RATE)
        speed = min(self._speed, _CREEP + _GAIN * (last - self._index) * _SPACING)
        return speed, speed * 2 * target.imag / abs(target) ** 2


def _dense(poses: NDArray[np.float64]) -> NDArray[np.complex128]:
    """Return evenly spaced points, which run on straight past the end for the lookahead."""
    points = poses[:, 0] + 1j * poses[:, 1]
    distances = np.cumsum(np.abs(np.diff(points, prepend=points[0])))
    along = np.interp(np.arange(0, distances[-1] + _SPACING / 2, _SPACING), distances, points)
    beyond = points[-1] + np.exp(1j * poses[-1, 2]) * _SPACING * np.arange(1, _LOOKAHEAD + 1)
    return np.concatenate([along, beyond])
