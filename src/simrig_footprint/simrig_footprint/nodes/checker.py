"""The node that checks each `/plan`, and each path that its service is given, against `/map`."""

import functools
from collections.abc import Callable
from typing import Any

from nav_msgs.msg import OccupancyGrid, Path
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from simrig_msgs.msg import FootprintVerdict
from simrig_msgs.srv import CheckPath
from visualization_msgs.msg import MarkerArray

from simrig_core.errors import InputError
from simrig_core.values import parse_choice
from simrig_footprint import names
from simrig_footprint.checker import DEFAULT_TOLERANCE, Checker
from simrig_footprint.nodes.markers import check_markers, no_markers
from simrig_footprint.nodes.messages import frame_of, from_grid, from_path, to_verdict
from simrig_footprint.occupancy import OCCUPIED
from simrig_footprint.paths import HEADINGS
from simrig_footprint.readers.footprint_file import read_footprint
from simrig_footprint.readers.obstacle_file import read_obstacles
from simrig_footprint.warm_up import warm_up
from simrig_ros import qos
from simrig_ros.node import parameter, run_node

_DRAWING_PERIOD = 0.2
"""Wall-clock seconds. Drawing takes far longer than checking, so no answer waits for its own."""


class FootprintChecker(Node):
    """The latched verdict and markers are always those of the newest path on the newest map."""

    def __init__(self, **options: Any) -> None:
        super().__init__("footprint_checker", **options)
        footprint_file = parameter(self, "footprint", "", "a footprint or Nav2 parameter file")
        if not footprint_file:
            raise InputError("give the parameter footprint: a footprint or Nav2 parameter file")
        costmap = parameter(self, "costmap", "", "which costmap of a Nav2 file")
        self._footprint = read_footprint(footprint_file, costmap or None)
        obstacle_file = parameter(self, "obstacles", "", "a file of obstacles besides the map's")
        self._obstacles = read_obstacles(obstacle_file) if obstacle_file else {}
        self._frame = parameter(self, "frame", "map", "the frame of those obstacles")
        self._floor = parameter(self, "floor", 0.0, "the height at which markers are drawn")
        heading = parameter(self, "heading", "auto", "auto, given or tangent")
        self._heading = parse_choice(heading, HEADINGS, "heading")
        self._occupied_from = parameter(self, "occupied_from", OCCUPIED, "least value that blocks")
        self._make_checker = functools.partial(
            Checker,
            self._footprint,
            self._obstacles,
            unknown=parameter(self, "unknown", "blocked", "unknown and off-map space, or free"),
            tolerance=parameter(self, "tolerance", DEFAULT_TOLERANCE, "metres"),
        )
        self._checker = self._make_checker()
        self._map_problem = ""
        if parameter(self, "require_map", True, "false checks the obstacles alone until one comes"):
            self._map_problem = "no map has arrived on /map (it must be transient-local)"
        warm_up()

        self._request: CheckPath.Request | None = None
        self._draw: Callable[[], MarkerArray] | None = None
        self._logged = ""
        self._verdicts = self.create_publisher(FootprintVerdict, names.VERDICT_TOPIC, qos.LATCHED)
        self._markers = self.create_publisher(MarkerArray, names.MARKERS_TOPIC, qos.LATCHED)
        self.create_subscription(OccupancyGrid, names.MAP_TOPIC, self._take_map, qos.LATCHED)
        self.create_subscription(Path, names.PLAN_TOPIC, self._take_plan, qos.NEWEST)
        self.create_service(CheckPath, names.CHECK_SERVICE, self._serve)
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(_DRAWING_PERIOD, self._publish_markers, clock=steady)

    def _take_map(self, message: OccupancyGrid) -> None:
        frame = frame_of(message.header)
        try:
            if not frame:
                raise InputError("it names no frame")
            if self._obstacles and frame != self._frame:
                raise InputError(f"its frame is {frame!r:.60}, and the obstacles' {self._frame!r}")
            self._checker = self._make_checker(from_grid(message, self._occupied_from))
            self._frame, self._map_problem = frame, ""
        except InputError as error:
            self._map_problem = f"the map cannot be used: {error}"
        if self._request is not None:
            self._log(self._answer(self._request))

    def _take_plan(self, path: Path) -> None:
        self._log(self._answer(CheckPath.Request(path=path)))

    def _serve(self, request: CheckPath.Request, reply: CheckPath.Response) -> CheckPath.Response:
        reply.verdict = self._answer(request)
        return reply

    def _log(self, verdict: FootprintVerdict) -> None:
        if verdict.message != self._logged:
            self._logged = verdict.message
            self.get_logger().info(verdict.message)

    def _answer(self, request: CheckPath.Request) -> FootprintVerdict:
        self._request = request
        try:
            verdict = self._check(request)
        except InputError as error:
            self._draw = functools.partial(no_markers, self._frame)
            verdict = FootprintVerdict(
                header=request.path.header,
                outcome=FootprintVerdict.ERROR,
                message=f"error: {error}",
            )
        self._verdicts.publish(verdict)
        return verdict

    def _check(self, request: CheckPath.Request) -> FootprintVerdict:
        if self._map_problem:
            raise InputError(self._map_problem)
        path = from_path(request.path, self._frame)
        heading = request.heading or ("given" if len(path.poses) == 1 else self._heading)
        angles = list(request.hitch_angles) or None
        verdict = self._checker.check_path(path, heading=heading, hitch_angles=angles)
        self._draw = lambda: check_markers(
            self._frame,
            footprint=self._footprint,
            obstacles=self._obstacles.values(),
            poses=path.poses,
            swept=self._checker.swept_areas(path, heading=heading, hitch_angles=angles),
            verdict=verdict,
            floor=self._floor,
        )
        return to_verdict(verdict, request.path.header)

    def _publish_markers(self) -> None:
        if self._draw and self._markers.get_subscription_count():
            try:
                self._markers.publish(self._draw())
            except InputError:  # Too long to trace, which a collision at its start left untried.
                self._markers.publish(no_markers(self._frame))
            self._draw = None


def main() -> int:
    """Run the node."""
    return run_node(FootprintChecker)
