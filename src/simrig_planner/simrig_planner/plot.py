"""A picture of a plan: the room, the search, the path and each body's swept area."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection

from simrig_footprint import Checker, palette
from simrig_footprint.options import Room
from simrig_footprint.plot import Picture
from simrig_footprint.shapes import Floats
from simrig_planner.plan import Plan

_MOST_BRANCHES = 30_000
_TREES = (("search from the start", "0.8"), ("search from the goal", "#ddd0ee"))


def plot_plan(
    file: Path, room: Room, checker: Checker, plan: Plan, ends: Sequence[tuple[Floats, Floats]]
) -> None:
    """Write the picture. `ends` are the pose and hitch angles of the start, and of the goal."""
    trees = [branches[:_MOST_BRANCHES] for branches in plan.searched]
    reach = sum(room.footprint.link_reaches()) * np.array([[-1, -1], [1, 1]])
    points = [plan.poses[:, :2], *(pose[:2] + reach for pose, _ in ends)]
    picture = Picture(room, np.concatenate([*points, *(tree[:, 1] for tree in trees if not plan)]))
    for tree, (label, colour) in zip(trees, _TREES, strict=False):
        lines = LineCollection(list(tree), color=colour, linewidth=0.4, label=label, zorder=0.5)
        picture.axes.add_collection(lines, autolim=False)
    if plan:
        picture.add_swept(checker.swept_areas(plan.poses, hitch_angles=plan.hitch_angles[0]))
        _draw_path(picture, plan.poses)
        ends = [(plan.poses[place], plan.hitch_angles[place]) for place in (0, -1)]
    for (pose, angles), label, marker in zip(ends, ("start", "goal"), "o*", strict=True):
        picture.add_robot(pose.tolist(), angles.tolist(), 0.6)
        picture.axes.plot(*pose[:2], marker, color="white", mec="k", ms=9, label=label, zorder=4)
    if plan.contact:
        picture.add_contact(plan.contact, "contact")
    picture.save(file, plan.message, is_good=bool(plan))


def _draw_path(picture: Picture, poses: Floats) -> None:
    chords = np.stack([poses[:-1, :2], poses[1:, :2]], axis=1)
    dx, dy = np.diff(poses[:, :2], axis=0).T
    is_reverse = dx * np.cos(poses[:-1, 2]) + dy * np.sin(poses[:-1, 2]) < -1e-9
    for chosen, label, colour in (
        (~is_reverse, "forwards", "black"),
        (is_reverse, "in reverse", palette.CONTACT),
    ):
        if chosen.any():
            lines = LineCollection(list(chords[chosen]), color=colour, linewidth=1.4, label=label)
            picture.axes.add_collection(lines, autolim=False)
