"""Lets a grip keep all its points of contact while it is carried. Runs inside Gazebo.

DART's rigid bodies barely touch, and one that is carried along a curve drifts by a micrometre a
step. So a finger's corners come and go, and what it holds swings about the one that is left. A soft
contact sinks in faster than that. But its friction creeps, by a millimetre a minute, so contacts
are soft only while they must be. Gazebo ignores `<soft_cfm>`, so DART's own settings are used,
which hold for the whole world.
"""

import ctypes
import re
from functools import cache
from pathlib import Path
from typing import Any

from simrig_puppet.motor import Motor

_HARD_AND_SOFT = {
    "setConstraintForceMixing": (1e-5, 3e-3),
    "setMaxErrorReductionVelocity": (1e-3, 0.05),  # A strong grip would else sink right through.
}

_LEAST_MOTION = 1e-6
"""Metres in a step, or the same change in a quaternion."""

_CARRYING: set["Grips"] = set()


class Grips:
    """Those of one robot: any motor that strains against something may be one."""

    def __init__(self, palms: dict[Motor, Any]) -> None:
        """Take the `gz.sim.Link` that each motor is mounted on."""
        self._palms = palms
        self._poses: dict[Motor, Any] = {}

    def restart(self) -> None:
        """Carry nothing."""
        self._poses = {}
        self._set_carrying(False)

    def step(self, ecm: Any) -> None:
        """Prepare a step."""
        last = self._poses
        self._poses = {m: palm.world_pose(ecm) for m, palm in self._palms.items() if m.is_straining}
        if last or self in _CARRYING:
            pairs = ((pose, last[motor]) for motor, pose in self._poses.items() if motor in last)
            self._set_carrying(any(_differ(*pair) for pair in pairs))

    def _set_carrying(self, is_carrying: bool) -> None:
        were_soft = bool(_CARRYING)
        (_CARRYING.add if is_carrying else _CARRYING.discard)(self)
        if (are_soft := bool(_CARRYING)) != were_soft and (dart := _dart()):
            for name, values in _HARD_AND_SOFT.items():
                symbol = f"_ZN4dart10constraint17ContactConstraint{len(name)}{name}Ed"
                dart[symbol](ctypes.c_double(values[are_soft]))


def _differ(a: Any, b: Any) -> bool:
    return not (a.pos().equal(b.pos(), _LEAST_MOTION) and a.rot().equal(b.rot(), _LEAST_MOTION))


@cache
def _dart() -> ctypes.CDLL | None:
    """Return the library that Gazebo has loaded, unless it has another physics engine."""
    loaded = re.search(r"/.*/libdart\.so[.\d]*$", Path("/proc/self/maps").read_text(), re.M)
    return ctypes.CDLL(loaded[0]) if loaded else None
