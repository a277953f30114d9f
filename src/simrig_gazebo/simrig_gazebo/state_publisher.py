"""The node `state_publisher`: a URDF and `joint_states` as TF, as robot_state_publisher does it."""

import math
import time
from typing import Any

from builtin_interfaces.msg import Time
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from simrig_core.errors import InputError
from simrig_core.xml_reader import parse_xml
from simrig_description.model.kinematics import urdf_tree
from simrig_gazebo.joint_frames import JointFrames, frame_name
from simrig_ros import qos
from simrig_ros.conversions import to_tf
from simrig_ros.node import parameter, run_node

MOST_SOURCES = 64
"""How many different lists of joint names are remembered."""


class StatePublisher(Node):
    """Stamps come from `joint_states`, so the node needs no clock and follows a reset."""

    def __init__(self, **options: Any) -> None:
        super().__init__("state_publisher", **options)
        urdf = parameter(self, "robot_description", "", "The robot's URDF, as text.")
        self._prefix = parameter(self, "frame_prefix", "", "Goes before each frame's name.")
        rate = parameter(self, "publish_frequency", 20.0, "Most updates of a joint in a second.")
        if not urdf:
            raise InputError("parameter robot_description must hold a URDF")
        if not 0 < rate < math.inf:
            raise InputError(f"parameter publish_frequency must be above 0, not {rate:g}")
        _, self._joints = urdf_tree(parse_xml(urdf, "robot_description"))
        self._gap_ns = int(1e9 / rate)
        self._sources: dict[tuple[str, ...], JointFrames] = {}
        self._published_ns: dict[JointFrames, tuple[int, int]] = {}

        self._newest: bytes | None = None
        events = PublisherEventCallbacks(matched=self._greet)
        self._tf = self.create_publisher(TFMessage, "/tf", qos.COMMANDS, event_callbacks=events)
        self._states: Any = None
        self._is_lazy = parameter(self, "lazy", False, "Take joint states only for a TF listener.")
        if not self._is_lazy:
            self._subscribe()
        welds = [
            to_tf(
                frame_name(joint.parent, self._prefix),
                frame_name(joint.child, self._prefix),
                joint.parent_from_child(),
                Time(),
            )
            for joint in self._joints
            if joint.type == "fixed"
        ]
        static = self.create_publisher(TFMessage, "/tf_static", qos.LATCHED)
        static.publish(TFMessage(transforms=welds))
        self.create_publisher(String, "robot_description", qos.LATCHED).publish(String(data=urdf))

    def _subscribe(self) -> None:
        self._states = self.create_subscription(
            JointState, "joint_states", self._take, qos.ANY_PUBLISHER, raw=True
        )

    def _greet(self, event: Any) -> None:
        """Repeat the last state for a new listener: a world that a script holds may send none."""
        if self._is_lazy and bool(self._states) != bool(event.current_count):
            if self._states:
                self.destroy_subscription(self._states)
                self._states = self._newest = None
            else:
                self._subscribe()
        if self._newest and event.total_count_change > 0:
            self._take(self._newest)

    def _take(self, data: bytes) -> None:
        self._newest = data
        if self._tf.get_subscription_count():
            self._publish(deserialize_message(data, JointState))

    def _publish(self, state: JointState) -> None:
        names, positions, stamp = tuple(state.name), state.position, state.header.stamp
        if len(names) != len(positions) or not math.isfinite(sum(positions)):
            if positions:
                problem = "ignored a JointState: it needs one finite position for each name"
                self.get_logger().warning(problem, throttle_duration_sec=5.0)
            return
        if (frames := self._sources.get(names)) is None:
            if len(self._sources) >= MOST_SOURCES:
                self._sources.clear()
                self._published_ns.clear()
            frames = self._sources[names] = JointFrames(self._joints, names, self._prefix)
        now_ns = stamp.sec * 1_000_000_000 + stamp.nanosec
        wall_ns = time.monotonic_ns()
        last_ns, last_wall_ns = self._published_ns.get(frames, (now_ns, wall_ns))
        # Early by both clocks, so that single steps of a paused simulation still show.
        is_early = 0 < now_ns - last_ns < self._gap_ns and wall_ns - last_wall_ns < self._gap_ns
        if frames and not is_early:
            self._published_ns[frames] = (now_ns, wall_ns)
            self._tf.publish(frames.serialize(stamp.sec, stamp.nanosec, positions))


def main() -> int:
    """Run the state publisher."""
    return run_node(StatePublisher)
