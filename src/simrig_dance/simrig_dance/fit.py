"""Checks that a robot can do a dance."""

import json
import math
from collections.abc import Iterable
from typing import NamedTuple

from simrig_core.errors import Faults, InputError, unknown_choice
from simrig_dance.dance import Dance
from simrig_description.model.kinematics import Joint

_ROUNDING = 1e-3
"""Models give their limits rounded: 1.57 must still allow 90 degrees."""


class Dancer(NamedTuple):
    """What a dance must fit."""

    joints: list[Joint]
    is_fixed: bool
    """Whether the robot is fixed to the world."""
    clamps: bool
    """Whether positions past the limits pass, as those of a dance that people cannot mend."""

    def check(self, dance: Dance) -> Dance:
        """Return the dance, or raise InputError."""
        check_joints(dance, self.joints)
        if not self.clamps:
            check_limits(dance, self.joints)
        if self.is_fixed and dance.root:
            problem = "the robot is fixed to the world, so its root cannot have a track"
            raise InputError(problem, next(iter(dance.root.values())).place)
        return dance

    def text(self) -> str:
        """Return it as JSON."""
        return json.dumps([[(j.name, j.type, j.lower, j.upper) for j in self.joints], *self[1:]])

    @classmethod
    def from_text(cls, text: str) -> "Dancer":
        """Undo `text`."""
        rows, *fields = json.loads(text)
        return cls([Joint(n, t, "", "", lower=low, upper=up) for n, t, low, up in rows], *fields)


def check_joints(dance: Dance, joints: Iterable[Joint]) -> None:
    """Raise InputError if a track names no joint, or gives degrees to one that slides."""
    types = {joint.name: joint.type for joint in joints}
    faults = Faults()
    for name, track in dance.tracks.items():
        if name not in types:
            faults.add(unknown_choice("joint", name, types, track.place))
        elif dance.in_degrees and types[name] == "prismatic":
            problem = f"{name} slides, so it takes metres: write the dance with units: radians"
            faults.add(InputError(problem, track.place))
    faults.raise_any()


def check_limits(dance: Dance, joints: Iterable[Joint]) -> None:
    """Raise InputError if a keyframe lies past its joint's limits."""
    scale, unit = (180 / math.pi, "degrees") if dance.in_degrees else (1.0, "radians")
    faults = Faults()
    for joint in joints:
        if not (track := dance.tracks.get(joint.name)):
            continue
        for time, position in zip(track.times, track.positions, strict=True):
            if not joint.lower - _ROUNDING <= position <= joint.upper + _ROUNDING:
                problem = (
                    f"{joint.name} is at {position * scale:g} at {time:g} s, but its limits are"
                    f" {joint.lower * scale:.4g} to {joint.upper * scale:.4g}"
                    f" {'metres' if joint.type == 'prismatic' else unit}"
                )
                faults.add(InputError(problem, track.place))
                break
    faults.raise_any()
