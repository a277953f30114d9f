"""Goals that a robot can reach, and a judge of answers that uses neither Pinocchio nor coal."""

import itertools
import math
import time
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from simrig_description.elements import pose_of
from simrig_description.model.kinematics import link_poses
from simrig_puppet.reach.goals import Goal


def _is_inside(shape, points):
    """Return which points, in an SDF shape's frame, lie inside it."""
    if shape.tag == "box":
        return (abs(points) < np.array(shape.findtext("size").split(), float) / 2).all(axis=1)
    radius, half = float(shape.findtext("radius")), float(shape.findtext("length", "0")) / 2
    across, beyond = np.hypot(points[:, 0], points[:, 1]), abs(points[:, 2]) - half
    if shape.tag == "cylinder":
        return (across < radius) & (beyond < 0)
    return np.hypot(across, np.maximum(beyond, 0)) < radius


def _skin(shape):
    """Return points all over the surface of a convex shape that is smaller than 2 m."""

    def on_surface(rays):
        share = np.zeros((len(rays), 1))
        for step in 0.5 ** np.arange(1, 24):
            share += step * _is_inside(shape, rays * (share + step))[:, None]
        return rays * share

    rays = np.random.default_rng(0).normal(size=(2000, 3)) * abs(on_surface(np.eye(3))).max(axis=0)
    return on_surface(rays / np.linalg.norm(rays, axis=1, keepdims=True))


class Judge:
    """Of one robot that is made of boxes, cylinders, capsules and spheres."""

    def __init__(self, robot):
        self.robot = robot
        self.joints = [joint for joint in robot.movable_joints if not joint.mimic]
        body, joined = {robot.root_link: robot.root_link}, set()
        for joint in robot.joints:
            body[joint.child] = joint.child if joint.is_movable else body[joint.parent]
            joined.add(frozenset((body[joint.parent], body[joint.child])))
        self._shapes = [
            (
                each.getparent().get("name"),
                pose_of(each),
                shape := each.find("geometry/*"),
                _skin(shape),
            )
            for each in robot.model().iterfind("link/collision")
        ]
        bodies = [body[link] for link, *_ in self._shapes]
        self._pairs = [
            (a, b)
            for a, b in itertools.permutations(range(len(bodies)), 2)
            if bodies[a] != bodies[b] and frozenset((bodies[a], bodies[b])) not in joined
        ]

    def poses(self, positions):
        return link_poses(self.robot.root_link, self.robot.joints, positions)

    def overlaps(self, positions):
        """Return the pairs of links of which one has a point of its surface inside the other."""
        poses, found = self.poses(positions), set()
        places = [poses[link] @ pose for link, pose, *_ in self._shapes]
        turns = Rotation.from_quat([place.rotation for place in places]).as_matrix()
        sizes = [np.linalg.norm(skin, axis=1).max() * 1.1 for *_, skin in self._shapes]
        for a, b in self._pairs:
            offset = np.subtract(places[a].position, places[b].position)
            if math.hypot(*offset) < sizes[a] + sizes[b]:
                points = (self._shapes[a][3] @ turns[a].T + offset) @ turns[b]
                if _is_inside(self._shapes[b][2], points).any():
                    found.add(tuple(sorted((self._shapes[a][0], self._shapes[b][0]))))
        return found

    def miss(self, goal, positions):
        """Return the metres and radians between a link and its goal."""
        pose = self.poses(positions)[goal.link]
        cosine = abs(np.dot(pose.rotation, goal.rotation)) if goal.rotation else 1.0
        return math.dist(pose.position, goal.position), 2 * math.acos(min(1.0, cosine))

    def is_lawful(self, positions):
        is_within = all(j.lower <= positions.get(j.name, 0.0) <= j.upper for j in self.joints)
        return is_within and not self.overlaps(positions)

    def chain(self, link):
        above = {joint.child: joint for joint in self.robot.joints}
        joints = []
        while link in above:
            joints.append(above[link])
            link = above[link].parent
        return [joint for joint in joints if joint.is_movable]

    def random_pose(self, link, rng):
        """Return positions for a link's chain, from all within the limits that overlap nowhere."""
        while True:
            positions = {
                joint.name: rng.uniform(max(joint.lower, -3.4), min(joint.upper, 3.4))
                for joint in self.chain(link)
            }
            if not self.overlaps(positions):
                return positions

    def goal(self, link, positions, *, with_rotation):
        pose = self.poses(positions)[link]
        return Goal(link, pose.position, pose.rotation if with_rotation else None)


class Score(NamedTuple):
    met: int
    unlawful: int
    """Answers, met or not, that pass a limit or overlap."""
    seconds: list[float]


def score(solver, judge, link, count, *, with_rotation):
    """Solve for reachable goals, each from a random pose."""
    rng, met, unlawful, seconds = np.random.default_rng(1), 0, 0, []
    for _ in range(count):
        start = judge.random_pose(link, rng)
        goal = judge.goal(link, judge.random_pose(link, rng), with_rotation=with_rotation)
        began = time.process_time()
        (reach,) = solver.solve([goal], start)
        seconds.append(time.process_time() - began)
        distance, angle = judge.miss(goal, start | reach.joints)
        met += distance <= 1e-3 and angle <= math.radians(0.5)
        unlawful += not judge.is_lawful(start | reach.joints)
    return Score(met, unlawful, seconds)
