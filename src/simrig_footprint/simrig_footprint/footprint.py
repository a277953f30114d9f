"""A robot's bodies, and the chain of trailers that it tows.

A link is a frame that bodies are fixed to: link 0 is the robot's, and link i is the axle of the
i-th trailer.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from simrig_core.errors import InputError, Place
from simrig_footprint.shapes import Floats, Shape, finite_array, require_positive

MAX_TRAILERS = 8


@dataclass(frozen=True)
class Hitch:
    """How a trailer is towed by the trailer before it, or by the robot if it is the first."""

    drawbar: float
    """Metres from the pivot back to the trailer's axle, which is its origin."""
    x: float = 0.0
    """The pivot, on the x axis of the frame ahead; negative is behind that frame's origin."""
    max_angle: float = math.radians(100)
    """Radians between the two frames beyond which the trailer has jackknifed."""

    def __post_init__(self) -> None:
        require_positive(self.drawbar, "drawbar")
        finite_array(self.x, "a hitch's x")
        if not 0 < self.max_angle <= math.pi:
            raise InputError(
                f"max_angle must be above 0 and at most pi radians, not {self.max_angle:g} "
                "(a file gives degrees as in 100deg)"
            )


@dataclass(frozen=True)
class Body:
    """A named shape: in the robot's frame, or with a hitch in the frame of its own axle."""

    name: str
    shape: Shape
    hitch: Hitch | None = None
    place: Place | None = field(default=None, kw_only=True, compare=False, repr=False)
    """Where it was read."""


class Footprint:
    """All the bodies of a robot."""

    def __init__(self, bodies: Iterable[Body], padding: float = 0.0) -> None:
        """Take trailers in towing order. `padding` grows every body by so many metres all round."""
        self.bodies = tuple(bodies)
        self.padding = padding
        require_positive(padding, "padding", or_zero=True)
        names = [body.name for body in self.bodies]
        if not names:
            raise InputError("a footprint needs at least one body")
        if len(set(names)) < len(names):
            raise InputError(f"two bodies are named {max(names, key=names.count)!r}")
        self.hitches = tuple(body.hitch for body in self.bodies if body.hitch)
        if len(self.hitches) > MAX_TRAILERS:
            raise InputError(f"at most {MAX_TRAILERS} trailers, not {len(self.hitches)}")
        numbers = iter(range(1, len(self.hitches) + 1))
        self.links = tuple(next(numbers) if body.hitch else 0 for body in self.bodies)
        """The link of each body."""

    def link_reaches(self) -> Floats:
        """Return how far from each link's origin its padded bodies extend."""
        reaches = np.zeros(len(self.hitches) + 1)
        for body, link in zip(self.bodies, self.links, strict=True):
            reach = np.hypot(*body.shape.points.T).max() + body.shape.radius + self.padding
            reaches[link] = max(reaches[link], reach)
        return reaches

    def hitch_rows(self, hitch_angles: ArrayLike | None, count: int = 1) -> Floats:
        """Return checked hitch angles: one row for all of `count` poses, or one for each."""
        trailers = len(self.hitches)
        if hitch_angles is None:
            return np.zeros((1, trailers))
        angles = finite_array(hitch_angles, "hitch angles")
        if angles.shape != (count, trailers):
            if angles.size != trailers:
                found = f"the shape {angles.shape}" if angles.ndim > 1 else angles.size
                raise InputError(f"give one hitch angle for each trailer: {trailers}, not {found}")
            angles = angles.reshape(1, trailers)
        if (is_wrong := np.abs(angles) > math.pi).any():
            row = angles[is_wrong.any(axis=1)][0].tolist()
            raise InputError(f"hitch angles must be within ±pi radians, not {row}")
        return angles

    def link_yaws(self, yaw: float, hitch_angles: ArrayLike | None) -> Floats:
        """Return each link's yaw. A hitch angle is a trailer's yaw minus that of the link ahead."""
        return np.cumsum([yaw, *self.hitch_rows(hitch_angles)[0]])

    def link_frames(self, positions: Floats, yaws: Floats) -> Floats:
        """Return (x, y, cos yaw, sin yaw) of each link, from the robot's position and all yaws.

        The shapes are (..., 2) and (..., links) in, and (..., links, 4) out.
        """
        frames = np.empty((*yaws.shape, 4))
        origins, forwards = frames[..., :2], frames[..., 2:]
        forwards[..., 0], forwards[..., 1] = np.cos(yaws), np.sin(yaws)
        origins[..., 0, :] = positions
        for ahead, hitch in enumerate(self.hitches):
            pivot = origins[..., ahead, :] + hitch.x * forwards[..., ahead, :]
            origins[..., ahead + 1, :] = pivot - hitch.drawbar * forwards[..., ahead + 1, :]
        return frames

    def body_points(self, index: int, frames: Floats) -> Floats:
        """Return a body's unpadded points, (..., points, 2), where `link_frames` puts them."""
        x, y, cos, sin = np.moveaxis(frames[..., self.links[index], :, None], -2, 0)
        along, across = self.bodies[index].shape.points.T
        return np.stack([x + cos * along - sin * across, y + sin * along + cos * across], axis=-1)
