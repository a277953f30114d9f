"""The corridor's driver: has a route checked, drives it, and reports what Gazebo's sensors felt."""

import math
from typing import Any

from geometry_msgs.msg import Point, Twist, Vector3
from nav_msgs.msg import Odometry, Path
from rclpy.node import Node
from sensor_msgs.msg import JointState
from simrig_msgs.msg import FootprintVerdict
from simrig_msgs.srv import CheckPath
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from simrig_core.errors import SimrigError
from simrig_footprint import names
from simrig_footprint.follower import Follower
from simrig_footprint.nodes.feelers import Feelers
from simrig_footprint.nodes.messages import to_path, to_planar_pose
from simrig_footprint.readers.path_file import read_path
from simrig_gazebo.bindings import message_type
from simrig_gazebo.subscription import Subscription, close_all
from simrig_ros import qos
from simrig_ros.conversions import from_pose, to_seconds, to_stamp, to_tf
from simrig_ros.node import parameter, run_node

COMMAND_TIMEOUT = 0.5
"""Simulated seconds after which a person's command lapses."""

_CONTACTS, _MODEL = message_type("Contacts"), message_type("Model")
_JOINT_STATES_RATE = 50


class TugDriver(Node):
    """Stops at the first contact. A command on `/cmd_vel` ends the route; a reset restarts it."""

    def __init__(self, **options: Any) -> None:
        super().__init__("tug_driver", **options)
        self._route = read_path(parameter(self, "route", "", "a path file"))
        self._speed = parameter(self, "speed", 0.7, "m/s")
        self._should_drive = parameter(self, "drive", True, "false only checks the route")
        self._feelers = Feelers(
            parameter(self, "world", "corridor", "Gazebo's world name"),
            parameter(self, "feelers", "", "the SDF model that senses contacts after a reset"),
        )
        self._drive = self.create_publisher(Twist, names.DRIVE_TOPIC, qos.NEWEST)
        self._plans = self.create_publisher(Path, names.PLAN_TOPIC, qos.LATCHED)
        self._outcomes = self.create_publisher(FootprintVerdict, names.OUTCOME_TOPIC, qos.LATCHED)
        self._joints = self.create_publisher(JointState, "/joint_states", qos.STREAM)
        self._tf = self.create_publisher(TFMessage, "/tf", qos.STREAM)
        self._checks = self.create_client(CheckPath, names.CHECK_SERVICE)
        self._now = 0.0
        self._is_paused_at_start = False
        self._start_over()
        self._sensors = [
            Subscription(names.CONTACTS_TOPIC, _CONTACTS, self._feel, self._fail),
            # Gazebo sends these at every physics step, which the bridge could not thin out.
            Subscription(
                names.JOINTS_TOPIC, _MODEL, self._relay, self._fail, max_rate=_JOINT_STATES_RATE
            ),
        ]
        for sensor in self._sensors:
            sensor.listen()
        self.create_subscription(Odometry, names.ODOMETRY_TOPIC, self._steer, qos.NEWEST)
        self.create_subscription(Twist, names.COMMAND_TOPIC, self._take_over, qos.ANY_PUBLISHER)
        self.create_timer(0.5, self._ask)
        self.create_timer(1.0, self._publish_tf)  # For whoever starts listening during a pause.

    def _start_over(self) -> None:
        self._follower = Follower(self._route, self._speed)
        self._pose = from_pose(to_planar_pose(*self._follower.poses[0]))
        self._is_on_route = self._should_drive
        self._predicted: FootprintVerdict | None = None
        self._contact: Any = None
        self._command, self._command_lapses = Twist(), 0.0

    def _ask(self) -> None:
        # Until answered, because DDS drops a reply to a client that it has only half discovered.
        if self._predicted is None and self._checks.service_is_ready():
            path = to_path(self._follower.poses, Header(frame_id="world"))
            self._plans.publish(path)
            answer = self._checks.call_async(CheckPath.Request(path=path, heading="given"))
            answer.add_done_callback(self._take_verdict)

    def _take_verdict(self, answer: Any) -> None:
        self._predicted = verdict = answer.result().verdict
        if verdict.outcome == FootprintVerdict.ERROR:
            raise SimrigError(f"the route was not checked: {verdict.message}")

    def _publish_tf(self) -> None:
        edge = to_tf("world", "base_link", self._pose, to_stamp(self._now))
        self._tf.publish(TFMessage(transforms=[edge]))

    def _feel(self, data: bytes) -> None:
        if self._contact is None:
            contacts = _CONTACTS.FromString(data).contact
            self._contact = next(filter(_parties, contacts), None)

    def _relay(self, data: bytes) -> None:
        model = _MODEL.FromString(data)
        state = JointState(
            header=Header(stamp=to_stamp(_seconds(model))),
            name=[joint.name for joint in model.joint],
            position=[joint.axis1.position for joint in model.joint],
            velocity=[joint.axis1.velocity for joint in model.joint],
        )
        self._joints.publish(state)

    def _fail(self, error: Exception) -> None:
        if self.context.ok():
            self.get_logger().error(f"cannot pass on a message from Gazebo: {error}")

    def _take_over(self, command: Twist) -> None:
        speed, turn_rate = command.linear.x, command.angular.z
        if not math.isfinite(speed + turn_rate):
            self.get_logger().warning("a command is not finite", throttle_duration_sec=2.0)
            return
        if self._is_on_route and (speed or turn_rate):
            self._is_on_route = False
            self.get_logger().info("a command has taken over from the route; reset to restart it")
        self._command, self._command_lapses = command, self._now + COMMAND_TIMEOUT

    def _steer(self, odometry: Odometry) -> None:
        before, self._now = self._now, to_seconds(odometry.header.stamp)
        if self._now < before:
            self._start_over()
        self._pose = from_pose(odometry.pose.pose)
        self._publish_tf()
        was_paused_at_start, self._is_paused_at_start = self._is_paused_at_start, not self._now
        if self._is_paused_at_start:
            return  # A further reset would not show, so the feelers wait for the first step.
        if self._now < before or was_paused_at_start:
            self._feelers.add()
        if not self._is_on_route:
            self._drive.publish(self._command if self._now < self._command_lapses else Twist())
        elif self._predicted is not None and not self._feelers.are_pending():
            speed, turn_rate = self._follow(odometry, self._predicted)
            self._drive.publish(Twist(linear=Vector3(x=speed), angular=Vector3(z=turn_rate)))

    def _follow(self, odometry: Odometry, predicted: FootprintVerdict) -> tuple[float, float]:
        command = self._follower.command(*self._pose.position[:2], self._pose.rpy[2])
        has_touched = self._contact is not None and _seconds(self._contact) <= self._now
        if command and not has_touched:
            return command

        self._is_on_route = False
        seen = FootprintVerdict(
            header=odometry.header,
            outcome=FootprintVerdict.FREE,
            message=f"Gazebo: drove all {self._follower.distance:.2f} m with no contact",
            heading=predicted.heading,
            clearance=-1.0,
            distance=self._follower.distance,
            pose=odometry.pose.pose,
        )
        if has_touched:
            _describe_contact(seen, self._contact, predicted)
        self.get_logger().info(seen.message)
        self._outcomes.publish(seen)
        return 0.0, 0.0

    def destroy_node(self) -> None:
        """Leave Gazebo's topics first."""
        close_all(self._sensors)
        self._feelers.cancel()
        super().destroy_node()


def _seconds(gz_message: Any) -> float:
    return float(gz_message.header.stamp.sec + gz_message.header.stamp.nsec / 1e9)


def _parties(contact: Any) -> tuple[str, ...]:
    """Return the body and the obstacle of a gz.msgs.Contact, or nothing if the tug is not in it."""
    # Each is named model::link::collision.
    first, second = (each.name.split("::") for each in (contact.collision1, contact.collision2))
    for ours, other in ((first, second), (second, first)):
        if ours[0] == names.MODEL:
            return ours[-1], other[-1 if other[0] == names.FEELERS else 0]
    return ()


def _describe_contact(seen: FootprintVerdict, contact: Any, predicted: FootprintVerdict) -> None:
    seen.outcome, seen.clearance = FootprintVerdict.COLLISION, 0.0
    seen.body, seen.obstacle = _parties(contact)
    seen.point = Point(x=contact.position[0].x, y=contact.position[0].y)
    seen.message = f"Gazebo: {seen.body} touched {seen.obstacle} after {seen.distance:.2f} m"
    if predicted.outcome == FootprintVerdict.COLLISION:
        apart = math.hypot(seen.point.x - predicted.point.x, seen.point.y - predicted.point.y)
        seen.message += f", {100 * apart:.1f} cm from the predicted point"


def main() -> int:
    """Run the node."""
    return run_node(TugDriver)
