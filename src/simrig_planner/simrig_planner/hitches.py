"""How hitch angles answer to the robot's steering. A curvature is radians of turn for a metre."""

import math
from collections.abc import Sequence

import numpy as np

from simrig_footprint import Hitch
from simrig_footprint.shapes import Floats

_WIDEST_STEADY = math.radians(85)
"""A trailer at a right angle only spins, whatever its hitch allows."""


def steady_angles(hitches: Sequence[Hitch], curvature: float) -> list[float]:
    """Return the hitch angles on an endless circle; infinite for a trailer that cannot keep up."""
    angles, radius = [], 1 / abs(curvature) if curvature else math.inf
    for hitch in hitches:
        square = radius**2 + hitch.x**2 - hitch.drawbar**2
        behind = math.sqrt(max(square, 0.0))
        angle = math.atan2(hitch.drawbar, behind) - math.atan2(hitch.x, radius)
        angles.append(-math.copysign(1.0, curvature) * (angle if square > 0 else math.inf))
        radius = behind
    return angles


def least_radius(hitches: Sequence[Hitch], share: float) -> float:
    """Return that of the tightest circle on which no hitch passes this share of its limit."""
    limits = [share * min(hitch.max_angle, _WIDEST_STEADY) for hitch in hitches]
    low, high = hitches[0].drawbar / 4, 1000 * max(h.drawbar + abs(h.x) for h in hitches)
    while high > 1.001 * low:
        middle = math.sqrt(low * high)
        pairs = zip(steady_angles(hitches, 1 / middle), limits, strict=True)
        low, high = (low, middle) if all(abs(a) <= most for a, most in pairs) else (middle, high)
    return high


def hitch_rates(hitches: Sequence[Hitch], angles: Floats, curvatures: Floats) -> Floats:
    """Return radians for each metre that the robot drives forwards, for N x trailers angles."""
    rates, speed, turn = np.empty_like(angles), np.ones(len(angles)), curvatures
    for index, hitch in enumerate(hitches):
        cos, sin, sideways = np.cos(angles[:, index]), np.sin(angles[:, index]), hitch.x * turn
        behind = (sideways * cos - speed * sin) / hitch.drawbar
        rates[:, index], speed, turn = behind - turn, speed * cos + sideways * sin, behind
    return rates


def linearized(
    hitches: Sequence[Hitch], angles: Floats, curvatures: Floats
) -> tuple[Floats, Floats]:
    """Return the derivatives of `hitch_rates`: N x rates x angles, and N x rates by curvature."""
    nudge, rates = 1e-6, hitch_rates(hitches, angles, curvatures)
    by_angle = np.empty((*angles.shape, len(hitches)))
    for index, change in enumerate(nudge * np.eye(len(hitches))):
        by_angle[..., index] = hitch_rates(hitches, angles + change, curvatures) - rates
    return by_angle / nudge, (hitch_rates(hitches, angles, curvatures + nudge) - rates) / nudge


def steadying_gains(hitches: Sequence[Hitch], step: float) -> Floats:
    """Return the curvature to take off for each hitch angle, to reverse in steps so many m long.

    The angles then settle as they do going forwards, and a little faster: Ackermann's formula.
    """
    count = len(hitches)
    (by_angle,), (by_curvature,) = linearized(hitches, np.zeros((1, count)), np.zeros(1))
    whole = np.zeros((count + 1, count + 1))
    whole[:count] = -step * np.column_stack([by_angle, by_curvature])
    whole = np.linalg.matrix_power(np.eye(count + 1) + whole / 64, 64)
    system, steering = whole[:count, :count], whole[:count, count]
    reach = [np.linalg.matrix_power(system, power) @ steering for power in range(count)]
    wanted = np.eye(count)
    for hitch in hitches:
        wanted = wanted @ (system - math.exp(-1.3 * step / hitch.drawbar) * np.eye(count))
    return np.asarray(np.linalg.pinv(np.column_stack(reach), 1e-6)[-1] @ wanted)
