"""Lets a grip keep all its points of contact. Runs inside Gazebo.

DART's rigid bodies barely touch, and one that is carried along a curve drifts by a micrometre a
step. So a finger's corners come and go, and what it holds swings about the one that is left. A soft
contact sinks in faster than that. But its friction creeps, so contacts are only as soft as they
must be. Gazebo ignores `<soft_cfm>`, so DART's own settings are used, for the whole world.
"""

import ctypes
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from simrig_puppet.motor import Motor


class _Softness(NamedTuple):
    force_mixing: float
    rebound: float
    """The most m/s at which an overlap is undone. A strong grip would else sink right through."""


_STOCK, _HOLDING, _CARRYING = _Softness(1e-5, 1e-3), _Softness(1e-3, 0.05), _Softness(3e-3, 0.05)
_SETTERS = ("setConstraintForceMixing", "setMaxErrorReductionVelocity")

_LEAST_MOTION = 1e-6
"""Metres in a step, or the same change in a quaternion."""

_NEEDS: dict["Grips", _Softness] = {}


class Grips:
    """Those of one robot: any motor that strains against something may be one."""

    def __init__(self, palms: dict[Motor, Any]) -> None:
        """Take the `gz.sim.Link` that each motor is mounted on."""
        self._palms = palms
        self._poses: dict[Motor, Any] = {}

    def restart(self) -> None:
        """Hold nothing."""
        self._poses = {}
        self._need(_STOCK)

    def step(self, ecm: Any) -> None:
        """Prepare a step."""
        last = self._poses
        self._poses = {m: palm.world_pose(ecm) for m, palm in self._palms.items() if m.is_straining}
        if last:
            moves = [_differ(pose, last[m]) for m, pose in self._poses.items() if m in last]
            self._need(_CARRYING if any(moves) else _HOLDING if moves else _STOCK)

    def _need(self, softness: _Softness) -> None:
        if softness != _NEEDS.get(self, _STOCK) and (dart := _dart()):
            _NEEDS[self] = softness
            for name, value in zip(_SETTERS, max(_NEEDS.values()), strict=True):
                symbol = f"_ZN4dart10constraint17ContactConstraint{len(name)}{name}Ed"
                dart[symbol](ctypes.c_double(value))


def _differ(a: Any, b: Any) -> bool:
    return not (a.pos().equal(b.pos(), _LEAST_MOTION) and a.rot().equal(b.rot(), _LEAST_MOTION))


@cache
def _dart() -> ctypes.CDLL | None:
    """Return the library that Gazebo has loaded, unless it has another physics engine."""
    loaded = re.search(r"/.*/libdart\.so[.\d]*$", Path("/proc/self/maps").read_text(), re.M)
    return ctypes.CDLL(loaded[0]) if loaded else None
