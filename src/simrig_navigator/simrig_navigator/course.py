"""A plan, with what it takes to drive it: a speed and feedback gains for each of its chords."""

import math

import numpy as np

from simrig_footprint import Footprint
from simrig_footprint.shapes import Floats
from simrig_navigator.follower import BRAKING, Course
from simrig_navigator.vehicle import Vehicle
from simrig_planner import Plan
from simrig_planner.hitches import linearized

_SIDEWAYS_ACCELERATION = 0.6
"""m/s², in a bend."""


def course_of(plan: Plan, footprint: Footprint, vehicle: Vehicle, leeway: float) -> Course:
    """Return the course. The robot may stray from it by `leeway` metres."""
    poses = np.column_stack([plan.poses[:, :2], np.unwrap(plan.poses[:, 2])])
    angles = plan.hitch_angles
    if not (footprint.hitches or vehicle.turning_radius):
        # A turn on the spot, by nothing: it mends what error a last tight bend leaves.
        poses, angles = np.vstack([poses, poses[-1]]), np.vstack([angles, angles[-1]])
    dx, dy, turns = np.diff(poses, axis=0).T
    headings = poses[:-1, 2] + turns / 2
    lengths = dx * np.cos(headings) + dy * np.sin(headings)
    lengths[np.abs(lengths) < 1e-9] = 0.0
    curvatures = np.divide(turns, lengths, out=np.zeros_like(turns), where=lengths != 0)
    size = float(footprint.link_reaches()[0])
    drawbars = (hitch.drawbar for hitch in footprint.hitches)
    scale = max(0.6 * size, 0.4 * vehicle.speed, 0.6 * max(vehicle.turning_radius, *drawbars, 0))
    gains = _gains(footprint, angles[:-1], lengths, curvatures, scale)
    return Course(
        states=np.hstack([poses, angles]).tolist(),
        lengths=lengths.tolist(),
        speeds=_speeds(vehicle, lengths, curvatures),
        gains=gains.tolist(),
        scale=scale,
        leeway=leeway,
    )


def _speeds(vehicle: Vehicle, lengths: Floats, curvatures: Floats) -> list[float]:
    """Return the most that each chord allows, with room to slow down for those that follow."""
    bends = np.maximum(np.abs(curvatures), 1e-9)
    in_bends = np.minimum(0.8 * vehicle.turn_rate / bends, np.sqrt(_SIDEWAYS_ACCELERATION / bends))
    speeds = np.minimum(np.where(lengths < 0, vehicle.reverse_speed, vehicle.speed), in_bends)
    for index in range(len(speeds) - 2, -1, -1):
        braked = math.sqrt(speeds[index + 1] ** 2 + 2 * BRAKING * abs(lengths[index]))
        speeds[index] = min(speeds[index], braked)
    return list(speeds.tolist())


def _gains(
    footprint: Footprint, angles: Floats, lengths: Floats, curvatures: Floats, scale: float
) -> Floats:
    """Return the linear-quadratic regulator's, by Riccati's recursion from the goal back.

    The errors are the offset to the left, the heading and the hitch angles, and the input is the
    curvature. Distance stands in for time, so the gains hold at any speed and in either direction.
    An error dies away over about `scale` metres.
    """
    count = 2 + len(footprint.hitches)
    system, steering = np.zeros((len(lengths), count, count)), np.zeros((len(lengths), count))
    system[:, 0, 1], system[:, 1, 0], steering[:, 1] = 1.0, -(curvatures**2), 1.0
    system[:, 2:, 2:], steering[:, 2:] = linearized(footprint.hitches, angles, curvatures)
    system = np.eye(count) + lengths[:, None, None] * system
    steering *= lengths[:, None]
    weights = np.diag([scale**-4, *[scale**-2] * (count - 1)])
    gains, to_go = np.zeros((len(lengths), count)), 2 * scale * weights
    for index in range(len(lengths) - 1, -1, -1):
        a, b, step = system[index], steering[index], abs(lengths[index])
        if step:
            gains[index] = b @ to_go @ a / (step + b @ to_go @ b)
            to_go = step * weights + a.T @ to_go @ (a - np.outer(b, gains[index]))
            to_go = (to_go + to_go.T) / 2
        else:
            to_go = 2 * scale * weights
    return gains
