"""The node `tug_driver`, the ROS side of a tug's system.

It has the route checked, passes commands in, and publishes TF, the joints and the route's outcome.
"""

import math
from collections import deque
from typing import Any

from geometry_msgs.msg import Twist
from nav_msgs.msg import Path
from rclpy.node import Node
from sensor_msgs.msg import JointState
from simrig_msgs.msg import FootprintVerdict
from simrig_msgs.srv import CheckPath
from std_msgs.msg import Header

from simrig_core.errors import InputError, SimrigError
from simrig_core.transforms import Transform
from simrig_footprint import read_footprint
from simrig_footprint.names import CHECK_SERVICE, PLAN_TOPIC
from simrig_footprint.nodes.messages import to_path
from simrig_ros import qos
from simrig_ros.conversions import to_stamp
from simrig_ros.frames import TrueFrames
from simrig_ros.node import parameter, run_node
from simrig_ros.twists import TwistInput
from simrig_systems.channel import Message, NodeEnd
from simrig_systems.run_folder import system_name
from simrig_tug.layout import lay_out
from simrig_tug.names import WORLD_FRAME, Names
from simrig_tug.outcome import Ending, outcome
from simrig_tug.route import read_route
from simrig_tug.steering import SYSTEM_KIND


class TugDriver(Node):
    """Nothing that the tug does waits for this node."""

    def __init__(self, **options: Any) -> None:
        super().__init__("tug_driver", **options)
        model = parameter(self, "model", "tug", "the tug's name in Gazebo")
        names = Names(model, self.get_namespace().strip("/"))
        if not (footprint := parameter(self, "footprint", "", "the file that it was built from")):
            raise InputError("give the parameter footprint: the file that the tug was built from")
        self._layout = lay_out(read_footprint(footprint))
        route = parameter(self, "route", "", "the path file that it drives, or none")
        self._plan = to_path(read_route(route), Header(frame_id=WORLD_FRAME)) if route else None
        self._plans = self.create_publisher(Path, PLAN_TOPIC, qos.LATCHED)
        self._outcomes = self.create_publisher(FootprintVerdict, names.outcome, qos.LATCHED)
        self._joints = self.create_publisher(JointState, "joint_states", qos.STREAM)
        self._frames = TrueFrames(self, names.root_frame)
        self._checks = self.create_client(CheckPath, CHECK_SERVICE)
        self._asking = self.create_timer(0.5, self._ask)
        self._predicted: FootprintVerdict | None = None
        self._events: deque[Message] = deque()
        self._endings: deque[Ending] = deque()
        """Those that wait for the first verdict."""
        self._wake = self.create_guard_condition(self._take_events).trigger
        self._system = NodeEnd(system_name(SYSTEM_KIND, model))
        self._system.connect(self._on_message)
        TwistInput(self, names.command, self._on_command, qos.ANY_PUBLISHER)

    def _ask(self) -> None:
        # Until answered, because DDS drops a reply to a client that it has only half discovered.
        if self._plan is None:
            self._asking.cancel()
        elif self._checks.service_is_ready():
            self._plans.publish(self._plan)
            answer = self._checks.call_async(CheckPath.Request(path=self._plan, heading="given"))
            answer.add_done_callback(self._take_verdict)

    def _take_verdict(self, answer: Any) -> None:
        self._asking.cancel()
        self._predicted = verdict = answer.result().verdict
        if verdict.outcome == FootprintVerdict.ERROR:
            raise SimrigError(f"the route was not checked: {verdict.message}")
        self._publish_outcomes()

    def _on_command(self, command: Twist) -> None:
        speed, turn_rate = command.linear.x, command.angular.z
        if math.isfinite(speed + turn_rate):
            self._system.send(("command", speed, turn_rate))
        else:
            self.get_logger().warning("a command is not finite", throttle_duration_sec=2.0)

    def _on_message(self, message: Message) -> None:
        """Publish a state in the channel's own thread, and leave the rest to the executor."""
        if message[0] != "state":
            self._events.append(message)
            self._wake()
            return
        _, time, position, rotation, joints, angles, rates = message
        header = Header(stamp=to_stamp(time))
        self._frames.publish(Transform(position, rotation), header.stamp)
        self._joints.publish(
            JointState(header=header, name=joints, position=angles, velocity=rates)
        )

    def _take_events(self) -> None:
        while self._events:
            kind, *details = self._events.popleft()
            if kind == "reset":
                self._asking.reset()  # The route's verdict replaces that of a path drawn since.
            elif kind == "ended":
                self._endings.append(Ending(*details))
                self._publish_outcomes()
            else:
                self.get_logger().info(
                    "a command has taken over from the route; reset to restart it"
                )

    def _publish_outcomes(self) -> None:
        while self._endings and self._predicted is not None:
            seen = outcome(self._endings.popleft(), self._layout, self._predicted)
            self.get_logger().info(seen.message)
            self._outcomes.publish(seen)


def main() -> int:
    """Run the node."""
    return run_node(TugDriver)
