"""The autopilot's side in ROS, which is part of the vessel's driver node."""

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.node import Node

from simrig_core.errors import InputError
from simrig_core.goals import Progress
from simrig_marine.autopilot import KIND, WAYPOINTS_TOPIC
from simrig_marine.waypoints import MOST_WAYPOINTS
from simrig_ros import qos
from simrig_ros.goals import GoalTopics, read_spot
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.run_folder import system_name


class AutopilotTopics:
    """Goals and waypoints in; the plan and the progress out.

    Attributes:
        is_steering: Whether the autopilot has the propellers.
    """

    def __init__(self, node: Node, model: str) -> None:
        self._node, self._goals = node, GoalTopics(node)
        self.is_steering = self._is_listening = False
        self._wake = node.create_guard_condition(self._listen).trigger
        self._system = NodeEnd(system_name(KIND, model))
        self._system.connect(self._on_message)

    def _listen(self) -> None:
        """Subscribe only once the system is there, so that no goal is lost."""
        self._node.create_subscription(Path, WAYPOINTS_TOPIC, self._on_path, qos.COMMANDS)
        self._goals.listen(self._on_goal, self._cancel)

    def _cancel(self) -> bool:
        return self._system.send(("cancel", "cancelled on request"))

    def _on_goal(self, goal: PoseStamped) -> None:
        self._send([goal], "", has_headings=True)

    def _on_path(self, path: Path) -> None:
        if not path.poses:
            self._cancel()
            return
        # Nobody has set an orientation that is still the message's default.
        turns = (each.pose.orientation for each in path.poses)
        self._send(path.poses, path.header.frame_id, has_headings=any(q.z for q in turns))

    def _send(self, poses: list[PoseStamped], frame: str, *, has_headings: bool) -> None:
        try:
            if len(poses) > MOST_WAYPOINTS:
                raise InputError(f"a path has at most {MOST_WAYPOINTS} poses, not {len(poses)}")
            spots = [read_spot(each.pose, each.header.frame_id or frame) for each in poses]
        except InputError as error:
            self._system.send(("refuse", str(error)))
            return
        # RViz and the viewer know no depth, and give z = 0.
        goal = [(x, y, z or None, a if has_headings else None) for x, y, z, a in spots]
        self.is_steering = self._system.send(("goal", goal))

    def _on_message(self, message: Message) -> None:
        """It is called in the channel's own thread."""
        if not self._is_listening:
            self._is_listening = True
            self._wake()
        if message[0] == "plan":
            self._goals.show_plan(*message[1:])
        else:
            time, goal, progress, self.is_steering = message[1:]
            self._goals.report(time, goal, Progress(*progress))
