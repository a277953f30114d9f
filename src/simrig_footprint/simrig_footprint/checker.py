"""The checker: one footprint among fixed obstacles, asked about poses, edges and paths."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from simrig_core.errors import InputError
from simrig_core.values import parse_choice
from simrig_footprint.footprint import Footprint
from simrig_footprint.kernels.compiling import undispatched
from simrig_footprint.kernels.layout import MAP, NONE
from simrig_footprint.kernels.moving import sweep
from simrig_footprint.kernels.standing import gap_at, gaps_at
from simrig_footprint.motion import Motion, subdivided, trace
from simrig_footprint.occupancy import OccupancyMap
from simrig_footprint.paths import Waypoints, as_waypoints, legs
from simrig_footprint.scene import build_scene
from simrig_footprint.shapes import MAX_MAGNITUDE, Floats, Shape, filled, finite_array
from simrig_footprint.swept import swept_area
from simrig_footprint.verdict import Contact, Verdict

DEFAULT_TOLERANCE = 0.001
TOLERANCES = (1e-6, 0.1)
"""The least and the greatest tolerance, in metres."""

UNKNOWN_MODES = ("blocked", "free")

_BISECTIONS = 32
_CLEARANCE_PROBES = 32
_quick_gap_at = undispatched(gap_at)


class Checker:
    """Checks one footprint against obstacles, which it indexes once.

    Poses are (x, y, yaw) in metres and radians. A hitch angle is a trailer's yaw minus that of the
    link ahead; without them trailers stand in line. Bad input raises InputError.
    """

    def __init__(
        self,
        footprint: Footprint,
        obstacles: Mapping[str, Shape] | Iterable[Shape] = (),
        grid: OccupancyMap | None = None,
        *,
        unknown: str = "blocked",
        tolerance: float = DEFAULT_TOLERANCE,
    ) -> None:
        """Index the obstacles.

        Args:
            footprint: The robot's bodies.
            obstacles: Shapes, by name or else named `circle 1`, `polygon 1` and so on.
            grid: A map, whose occupied cells are obstacles too.
            unknown: Whether unknown cells and the space off the map are `blocked` or `free`.
            tolerance: Metres. A motion that clears everything by more is never a collision.
        """
        unknown = parse_choice(unknown, UNKNOWN_MODES, "setting for unknown space")
        if not TOLERANCES[0] <= tolerance <= TOLERANCES[1]:
            raise InputError(
                f"tolerance must be {TOLERANCES[0]:g} to {TOLERANCES[1]:g} m, not {tolerance:g}"
            )
        named = obstacles if isinstance(obstacles, Mapping) else _numbered(obstacles)
        self._footprint, self._grid, self._tolerance = footprint, grid, tolerance
        self._names = list(named)
        self._scene = build_scene(footprint, list(named.values()), grid, unknown == "blocked")
        self._largest_radius = float(self._scene.segments["radius"].max(initial=0))
        self._in_line = self._links(None)

    def collides(
        self, x: float, y: float, yaw: float, hitch_angles: ArrayLike | None = None
    ) -> bool:
        """Return whether a body touches an obstacle at one pose."""
        if not abs(x) + abs(y) + abs(yaw) <= MAX_MAGNITUDE:
            finite_array((x, y, yaw), "a pose")
        links = self._in_line if hitch_angles is None else self._links(hitch_angles)
        return _quick_gap_at(self._scene, links, float(x), float(y), float(yaw), False)[0] == 0

    def collisions(
        self, poses: ArrayLike, hitch_angles: ArrayLike | None = None
    ) -> NDArray[np.bool_]:
        """Return, for each of N x 3 poses, whether a body touches an obstacle."""
        return np.asarray(self._gaps(poses, hitch_angles, measure=False) == 0)

    def clearances(self, poses: ArrayLike, hitch_angles: ArrayLike | None = None) -> Floats:
        """Return, for each of N x 3 poses, the least gap in metres; 0 for a collision."""
        return self._gaps(poses, hitch_angles, measure=True)

    def check_pose(self, pose: ArrayLike, *, hitch_angles: ArrayLike | None = None) -> Verdict:
        """Return the whole answer for one pose."""
        return self.check_path([_as_pose(pose)], hitch_angles=hitch_angles)

    def check_edge(
        self,
        start: ArrayLike,
        end: ArrayLike,
        *,
        hitch_angles: ArrayLike | None = None,
        clearance: bool = True,
    ) -> Verdict:
        """Check the straight motion between two poses, with yaw going by the shorter arc."""
        poses = [_as_pose(start), _as_pose(end)]
        return self.check_path(poses, hitch_angles=hitch_angles, clearance=clearance)

    def check_path(
        self,
        path: Waypoints | ArrayLike,
        *,
        heading: str = "auto",
        hitch_angles: ArrayLike | None = None,
        clearance: bool = True,
    ) -> Verdict:
        """Check the whole motion along a path.

        Args:
            path: What `read_path` returns, or rows of x, y (no headings) or of x, y, yaw.
            heading: `given`, `tangent`, or `auto` for given if the path has headings.
            hitch_angles: At the start of the path.
            clearance: False saves the time that measuring it takes.
        """
        poses, heading = legs(as_waypoints(path), heading)
        yaws = self._footprint.link_yaws(poses[0, 2], hitch_angles)
        frames = self._footprint.link_frames(poses[0, :2], yaws)
        gap, body, owner, segment = gap_at(self._scene, frames, 0.0, 0.0, 0.0, False)
        if gap == 0:
            contact = self._contact(0.0, poses[0, :2], yaws, body, owner, segment)
            return Verdict("collision", 0.0, heading, contact)

        motion = trace(self._footprint, poses, yaws, self._tolerance, self._largest_radius)
        if first_contact := self._first_contact(motion):
            return Verdict("collision", 0.0, heading, first_contact)
        least = self._least_gap(motion) if clearance else None
        if motion.stop is None:
            return Verdict("free", least, heading)
        body = self._footprint.links.index(motion.stop.link)
        end = (motion.distances[-1], motion.frames[-1, 0, :2], motion.yaws[-1])
        return Verdict(motion.stop.outcome, least, heading, self._contact(*end, body, NONE, NONE))

    def swept_areas(
        self,
        path: Waypoints | ArrayLike,
        *,
        heading: str = "auto",
        hitch_angles: ArrayLike | None = None,
    ) -> dict[str, shapely.Geometry]:
        """Return the ground that each body covers, to draw it; the verdict does not rest on it."""
        poses, _ = legs(as_waypoints(path), heading)
        yaws = self._footprint.link_yaws(poses[0, 2], hitch_angles)
        motion = trace(self._footprint, poses, yaws, self._tolerance, self._largest_radius)
        return {
            body.name: swept_area(self._footprint, index, motion.frames)
            for index, body in enumerate(self._footprint.bodies)
        }

    def _links(self, hitch_angles: ArrayLike | None) -> Floats:
        """Return each link's frame in the robot's."""
        yaws = self._footprint.link_yaws(0.0, hitch_angles)
        return self._footprint.link_frames(np.zeros(2), yaws)

    def _gaps(self, poses: ArrayLike, hitch_angles: ArrayLike | None, *, measure: bool) -> Floats:
        rows = finite_array(poses, "poses")
        if rows.ndim != 2 or rows.shape[1] != 3:
            raise InputError(f"poses must be N x 3 (x, y, yaw), not of shape {rows.shape}")
        gaps = np.empty(len(rows))
        gaps_at(self._scene, self._links(hitch_angles), rows, measure, gaps)
        return gaps

    def _first_contact(self, motion: Motion) -> Contact | None:
        _, step, body, segment = sweep(self._scene, motion.frames, motion.slack, 1.0, 0.0, False)
        if step == NONE:
            return None
        frames, slack = motion.frames[step : step + 2], motion.slack[step : step + 1]
        free, touching = 0.0, 1.0
        for _ in range(_BISECTIONS):
            middle = (free + touching) / 2
            hit = sweep(self._scene, frames, slack, middle, 0.0, False)
            if hit[1] == NONE:
                free = middle
            else:
                touching, body, segment = middle, hit[2], hit[3]
        distance, position, yaws = (
            rows[step] + touching * (rows[step + 1] - rows[step])
            for rows in (motion.distances, motion.frames[:, 0, :2], motion.yaws)
        )
        owner = self._scene.segments["owner"][segment]
        return self._contact(distance, position, yaws, body, owner, segment)

    def _least_gap(self, motion: Motion) -> float:
        """Return the least gap over a motion that has no contact."""
        probes = motion.frames[:: len(motion.frames) // _CLEARANCE_PROBES + 1]
        least = min(gap_at(self._scene, links, 0.0, 0.0, 0.0, True)[0] for links in probes)
        if math.isinf(least):
            return least
        # Seen from a turning body a far obstacle moves fast, so the steps must be cut shorter.
        motion = subdivided(self._footprint, motion, self._tolerance, least)
        return max(sweep(self._scene, motion.frames, motion.slack, 1.0, least, True)[0], 0.0)

    def _contact(
        self, distance: float, position: Floats, yaws: Floats, body: int, owner: int, segment: int
    ) -> Contact:
        obstacle, point = None, None
        if owner != NONE:
            points = self._footprint.body_points(body, self._footprint.link_frames(position, yaws))
            point = self._touching_point(points, segment)
            if self._grid and owner == MAP:
                obstacle = self._grid.name_at(point, self._scene.blocked)
            else:
                obstacle = self._names[owner]
        return Contact(
            distance=float(distance),
            pose=(float(position[0]), float(position[1]), math.remainder(yaws[0], math.tau)),
            hitch_angles=tuple(np.diff(yaws).tolist()),
            body=self._footprint.bodies[body].name,
            obstacle=obstacle,
            point=point,
        )

    def _touching_point(self, body_points: Floats, segment: int) -> tuple[float, float]:
        """Return the obstacle's point that is nearest to the body, or one that is inside it."""
        point = body_points[0]
        if segment != NONE:
            ax, ay, bx, by, radius, _ = self._scene.segments[segment].item()
            core = shapely.MultiPoint([(ax, ay), (bx, by)]).convex_hull
            line = shapely.shortest_line(core, filled(body_points))
            point, on_body = shapely.get_coordinates(line)
            if line.length:
                point += (on_body - point) * min(radius / line.length, 1.0)
        return float(point[0]), float(point[1])


def _as_pose(pose: ArrayLike) -> Floats:
    values = finite_array(pose, "a pose")
    if values.shape != (3,):
        raise InputError(f"a pose must be x, y and yaw, not of shape {values.shape}")
    return values


def _numbered(shapes: Iterable[Shape]) -> dict[str, Shape]:
    counts: Counter[str] = Counter()
    named = {}
    for shape in shapes:
        kind = type(shape).__name__.lower()
        counts[kind] += 1
        named[f"{kind} {counts[kind]}"] = shape
    return named
