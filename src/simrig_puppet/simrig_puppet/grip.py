"""Lets a grip keep all its points of contact. Runs inside Gazebo.

DART pushes bodies that overlap apart until they barely touch, and a body that is carried along a
curve drifts by a micrometre a step. So a finger's corners come and go, and what it holds swings
about the one that is left. Gazebo ignores `<min_depth>` and `<soft_cfm>`, which cure that
elsewhere, so DART's own settings for them are used.
"""

import ctypes
import re
from pathlib import Path

_SETTINGS = {
    # Metres by which bodies may overlap and not be pushed apart. DART's own is 0.
    "setErrorAllowance": 1e-4,
    # Ten times DART's own: a corner that bears all the load sinks in until the others touch.
    "setConstraintForceMixing": 1e-4,
}


def soften_contacts() -> None:
    """Change every contact of the world. With another physics engine there is nothing to do."""
    if loaded := re.search(r"/.*/libdart\.so[.\d]*$", Path("/proc/self/maps").read_text(), re.M):
        dart = ctypes.CDLL(loaded[0])
        for name, value in _SETTINGS.items():
            symbol = f"_ZN4dart10constraint17ContactConstraint{len(name)}{name}Ed"
            dart[symbol](ctypes.c_double(value))
