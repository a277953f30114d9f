"""The checker: one footprint among fixed obstacles, asked about poses, edges and paths."""

import itertools
import math
import struct
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, get_args

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from simrig_core.errors import InputError
from simrig_core.values import parse_choice
from simrig_footprint.footprint import Footprint
from simrig_footprint.kernels.compiling import undispatched
from simrig_footprint.kernels.following import UNDONE, Ending, follow, follow_edges
from simrig_footprint.kernels.layout import COLLISION, FREE, MAP, PENDING, Scene, Track, Train
from simrig_footprint.kernels.moving import sweep
from simrig_footprint.kernels.standing import gap_at, gaps_at
from simrig_footprint.kernels.tracing import ERROR_SHARE, trace
from simrig_footprint.motion import SCRATCH, Motion, Scratch, subdivided, with_room
from simrig_footprint.occupancy import OccupancyMap
from simrig_footprint.paths import Waypoints, as_pose, as_poses, as_waypoints, legs
from simrig_footprint.scene import build_scene, build_train
from simrig_footprint.shapes import MAX_MAGNITUDE, Floats, Shape
from simrig_footprint.swept import swept_area
from simrig_footprint.verdict import Contact, EdgeVerdicts, Outcome, Verdict

DEFAULT_TOLERANCE = 0.001
TOLERANCES = (1e-6, 0.1)
"""The least and the greatest tolerance, in metres."""

UNKNOWN_MODES = ("blocked", "free")

_OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
_CLEARANCE_PROBES = 32
_quick_gap_at, _quick_follow_edges = undispatched(gap_at), undispatched(follow_edges)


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
        self._footprint, self._grid, self._tolerance = footprint, grid, float(tolerance)
        self._names, self._train = list(named), build_train(footprint)
        self._scene = build_scene(footprint, list(named.values()), grid, unknown == "blocked")
        if ERROR_SHARE * tolerance < self._scene.touch:
            least = 1.1 * self._scene.touch / ERROR_SHARE
            raise InputError(
                f"obstacles this far from the origin need a tolerance of {least:.2g} m"
            )
        self._horizon = float(self._scene.segments["radius"].max(initial=0))
        self._in_line = footprint.link_frames(np.zeros(2), np.zeros(len(self._train)))

    def collides(
        self, x: float, y: float, yaw: float, hitch_angles: ArrayLike | None = None
    ) -> bool:
        """Return whether a body touches an obstacle at one pose."""
        if hitch_angles is not None:
            pose, scratch = (x, y, yaw), SCRATCH.for_links(len(self._train))
            if (outcome := self._quick_edge(scratch, pose, pose, hitch_angles)[0]) < PENDING:
                return outcome == COLLISION
            return bool(self.collisions([pose], hitch_angles)[0])
        if not abs(x) + abs(y) + abs(yaw) <= MAX_MAGNITUDE:
            as_pose((x, y, yaw))
        gap = _quick_gap_at(self._scene, self._in_line, float(x), float(y), float(yaw), False)[0]
        return gap == 0

    def collisions(
        self, poses: ArrayLike, hitch_angles: ArrayLike | None = None
    ) -> NDArray[np.bool_]:
        """Return, for each of N x 3 poses, whether a body touches an obstacle.

        The hitch angles are those of all poses, or a row for each.
        """
        return np.asarray(self._gaps(poses, hitch_angles, measure=False) == 0)

    def clearances(self, poses: ArrayLike, hitch_angles: ArrayLike | None = None) -> Floats:
        """Return, for each of N x 3 poses, the least gap in metres; 0 for a collision."""
        return self._gaps(poses, hitch_angles, measure=True)

    def check_pose(self, pose: ArrayLike, *, hitch_angles: ArrayLike | None = None) -> Verdict:
        """Return the whole answer for one pose."""
        return self.check_path([as_pose(pose)], hitch_angles=hitch_angles)

    def check_edge(
        self,
        start: ArrayLike,
        end: ArrayLike,
        *,
        hitch_angles: ArrayLike | None = None,
        clearance: bool = True,
    ) -> Verdict:
        """Check the straight motion between two poses, with yaw going by the shorter arc."""
        if not clearance:
            scratch = SCRATCH.for_links(len(self._train))
            ending = self._quick_edge(scratch, start, end, hitch_angles)
            if ending[0] == FREE:
                return Verdict("free", None, "given", None, scratch.read_angles())
            if ending[0] < PENDING:
                return self._verdict(ending, scratch.track, "given", clearance=False)
        poses = [as_pose(start), as_pose(end)]
        return self.check_path(poses, hitch_angles=hitch_angles, clearance=clearance)

    def check_edges(
        self, starts: ArrayLike, ends: ArrayLike, *, hitch_angles: ArrayLike | None = None
    ) -> EdgeVerdicts:
        """Check N edges, from N x 3 poses to as many. Hitch angles are as for `collisions`."""
        starts, ends = as_poses(starts, "starts"), as_poses(ends, "ends")
        if len(starts) != len(ends):
            raise InputError(f"give as many ends as starts: {len(starts)}, not {len(ends)}")
        edges = np.full((len(starts), 6 + len(self._train)), float(PENDING))
        edges[:, :3], edges[:, 3:6] = starts, ends
        edges[:, 6:-1] = self._footprint.hitch_rows(hitch_angles, len(edges))
        work = partial(
            follow_edges, self._scene, self._train, edges, self._tolerance, self._horizon
        )
        with_room(work, np.zeros(len(self._train)))
        return EdgeVerdicts(edges[:, -1] != FREE, edges[:, 6:-1])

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
        work = partial(follow, self._scene, self._train, poses, self._tolerance, self._horizon)
        return self._verdict(*with_room(work, yaws), heading, clearance=clearance)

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
        work = partial(trace, self._train, poses, self._tolerance, self._horizon)
        (_, samples, _), track = with_room(work, yaws)
        return {
            body.name: swept_area(self._footprint, index, Motion.of(track, samples).frames)
            for index, body in enumerate(self._footprint.bodies)
        }

    def _gaps(self, poses: ArrayLike, hitch_angles: ArrayLike | None, *, measure: bool) -> Floats:
        rows = as_poses(poses)
        gaps, angles = np.empty(len(rows)), self._footprint.hitch_rows(hitch_angles, len(rows))
        gaps_at(self._scene, self._train, angles, self._in_line.copy(), rows, measure, gaps)
        return gaps

    def _quick_edge(self, scratch: Scratch, start: Any, end: Any, angles: Any) -> Ending:
        """Check an edge with no arrays made. It stays undone if it is long, or its input odd."""
        try:
            (x0, y0, yaw0), (x1, y1, yaw1) = start, end
            angles = scratch.in_line if angles is None else angles
            scratch.write_edge(x0, y0, yaw0, x1, y1, yaw1, *angles, PENDING)
        except (TypeError, ValueError, struct.error):
            return UNDONE
        return _quick_follow_edges(
            self._scene, self._train, scratch.edge, self._tolerance, self._horizon, scratch.track
        )

    def _verdict(self, ending: Ending, track: Track, heading: str, *, clearance: bool) -> Verdict:
        outcome, samples, body, owner, point = ending
        last = int(samples) - 1
        yaw, *_ = yaws = track.yaws[last].tolist()
        angles = tuple(behind - ahead for ahead, behind in itertools.pairwise(yaws))
        x, y, _, _ = track.frames[last, 0].tolist()
        place = (track.distances.item(last), (x, y, math.remainder(yaw, math.tau)), angles)
        if outcome == COLLISION:
            if self._grid and owner == MAP:
                name = self._grid.name_at(point, self._scene.blocked)
            else:
                name = self._names[owner]
            contact = Contact(*place, self._footprint.bodies[body].name, name, point)
            return Verdict("collision", 0.0, heading, contact, angles)
        least = self._least_gap(Motion.of(track, samples)) if clearance else None
        if outcome == FREE:
            return Verdict("free", least, heading, None, angles)
        contact = Contact(*place, self._footprint.bodies[self._footprint.links.index(body)].name)
        return Verdict(_OUTCOMES[outcome], least, heading, contact, angles)

    def _least_gap(self, motion: Motion) -> float:
        """Return the least gap over a motion that has no contact."""
        probes = motion.frames[:: len(motion.frames) // _CLEARANCE_PROBES + 1]
        least = min(gap_at(self._scene, links, 0.0, 0.0, 0.0, True)[0] for links in probes)
        if math.isinf(least) or len(motion.frames) == 1:
            return least
        # Seen from a turning body a far obstacle moves fast, so the steps must be cut shorter.
        motion = subdivided(self._footprint, motion, self._tolerance, least)
        return max(sweep(self._scene, motion.frames, motion.slack, 1.0, least, True)[0], 0.0)


def packed(checker: Checker) -> tuple[Scene, Train]:
    """Return what a checker's kernels see, for those of simrig's planner."""
    return checker._scene, checker._train


def _numbered(shapes: Iterable[Shape]) -> dict[str, Shape]:
    counts: Counter[str] = Counter()
    named = {}
    for shape in shapes:
        kind = type(shape).__name__.lower()
        counts[kind] += 1
        named[f"{kind} {counts[kind]}"] = shape
    return named
