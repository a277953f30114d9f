"""A tug's driver: has a route checked, drives it, and reports what Gazebo's sensors felt."""

import math
from typing import Any

from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry, Path
from rclpy.node import Node
from sensor_msgs.msg import JointState
from simrig_msgs.msg import FootprintVerdict
from simrig_msgs.srv import CheckPath
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from simrig_core.errors import InputError, SimrigError
from simrig_core.transforms import Transform
from simrig_footprint import read_footprint, read_path
from simrig_footprint.names import CHECK_SERVICE, PLAN_TOPIC
from simrig_footprint.nodes.messages import to_path
from simrig_gazebo.bindings import message_type
from simrig_gazebo.subscription import Subscription, close_all
from simrig_ros import qos
from simrig_ros.conversions import from_pose, to_seconds, to_stamp, to_tf
from simrig_ros.node import parameter, run_node
from simrig_tug.contacts import Contacts, seconds_of
from simrig_tug.follower import Follower
from simrig_tug.layout import lay_out
from simrig_tug.names import WORLD_FRAME, Names
from simrig_tug.outcome import Mishap, first_contact, first_jackknife, outcome

COMMAND_TIMEOUT = 0.5
"""Simulated seconds after which a person's command lapses."""

_MODEL = message_type("Model")
_JOINT_STATES_RATE = 50
_STOPPING_TIME = 1.0
"""Simulated seconds for which a stop is repeated, in case one is lost."""
_POSE_NUMBERS = 6


class TugDriver(Node):
    """Stops at the first mishap. A command on `cmd_vel` ends the route; a reset restarts it."""

    def __init__(self, **options: Any) -> None:
        super().__init__("tug_driver", **options)
        model = parameter(self, "model", "tug", "the tug's name in Gazebo")
        self._names = names = Names(model, self.get_namespace().strip("/"))
        if not (footprint := parameter(self, "footprint", "", "the file that it was built from")):
            raise InputError("give the parameter footprint: the file that the tug was built from")
        self._layout = lay_out(read_footprint(footprint))
        start = parameter(self, "pose", [0.0] * _POSE_NUMBERS, "x y z roll pitch yaw at the start")
        if len(start) != _POSE_NUMBERS:
            raise InputError(f"parameter pose must be x, y, z, roll, pitch and yaw, not {start}")
        self._pose = Transform.from_xyz_rpy(start[:3], start[3:])
        route = parameter(self, "route", "", "a path file, or none")
        self._route = read_path(route) if route else None
        self._speed = parameter(self, "speed", 0.7, "m/s")
        self._should_drive = parameter(self, "drive", True, "false only checks the route")
        world = parameter(self, "world", "corridor", "Gazebo's world name")
        self._drive = self.create_publisher(Twist, names.drive, qos.NEWEST)
        self._plans = self.create_publisher(Path, PLAN_TOPIC, qos.LATCHED)
        self._outcomes = self.create_publisher(FootprintVerdict, names.outcome, qos.LATCHED)
        self._joints = self.create_publisher(JointState, "joint_states", qos.STREAM)
        self._tf = self.create_publisher(TFMessage, "/tf", qos.STREAM)
        self._checks = self.create_client(CheckPath, CHECK_SERVICE)
        self._asking = self.create_timer(0.5, self._ask)
        self._now = 0.0
        self._is_paused_at_start = False
        self._start_over()
        self._contacts = Contacts(world, self._layout, names, self._feel, self._fail)
        # Gazebo sends these at every physics step, which the bridge could not thin out.
        self._gz_joints = Subscription(
            names.gz_joints, _MODEL, self._relay, self._fail, max_rate=_JOINT_STATES_RATE
        )
        self._gz_joints.listen()
        self._contacts.listen(self._is_on_route)
        self.create_subscription(Odometry, names.odometry, self._steer, qos.NEWEST)
        self.create_subscription(Twist, names.command, self._take_over, qos.ANY_PUBLISHER)
        self.create_timer(1.0, self._publish_tf)  # For whoever starts listening during a pause.

    def _start_over(self) -> None:
        self._follower = None if self._route is None else Follower(self._route, self._speed)
        self._is_on_route = self._should_drive and self._follower is not None
        self._predicted: FootprintVerdict | None = None
        self._mishap: Mishap | None = None
        self._command, self._command_lapses = Twist(), 0.0
        self._asking.reset()

    def _ask(self) -> None:
        # Until answered, because DDS drops a reply to a client that it has only half discovered.
        if self._follower is None or self._predicted is not None:
            self._asking.cancel()
        elif self._checks.service_is_ready():
            path = to_path(self._follower.poses, Header(frame_id=WORLD_FRAME))
            self._plans.publish(path)
            answer = self._checks.call_async(CheckPath.Request(path=path, heading="given"))
            answer.add_done_callback(self._take_verdict)

    def _take_verdict(self, answer: Any) -> None:
        self._predicted = verdict = answer.result().verdict
        if verdict.outcome == FootprintVerdict.ERROR:
            raise SimrigError(f"the route was not checked: {verdict.message}")

    def _publish_tf(self) -> None:
        edge = to_tf(WORLD_FRAME, self._names.root_frame, self._pose, to_stamp(self._now))
        self._tf.publish(TFMessage(transforms=[edge]))

    def _feel(self, contacts: Any, time: float) -> None:
        if self._is_on_route and self._mishap is None:
            self._mishap = first_contact(contacts, time, self._layout)

    def _relay(self, data: bytes) -> None:
        model = _MODEL.FromString(data)
        time = seconds_of(model.header.stamp)
        angles = {each.name: each.axis1.position for each in model.joint}
        state = JointState(
            header=Header(stamp=to_stamp(time)),
            name=list(angles),
            position=list(angles.values()),
            velocity=[joint.axis1.velocity for joint in model.joint],
        )
        self._joints.publish(state)
        if self._is_on_route and self._mishap is None:
            self._mishap = first_jackknife(angles, time, self._layout)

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
            return  # A further reset would not show, so the contacts wait for the first step.
        self._contacts.listen(self._is_on_route)
        if self._is_on_route and (self._now < before or was_paused_at_start):
            self._contacts.revive()
        if not self._is_on_route:
            if self._now < self._command_lapses + _STOPPING_TIME:
                self._drive.publish(self._command if self._now < self._command_lapses else Twist())
        elif (
            self._follower is not None
            and self._predicted is not None
            and self._contacts.are_known()
        ):
            speed, turn_rate = self._follow(self._follower, odometry, self._predicted)
            self._drive.publish(Twist(linear=Vector3(x=speed), angular=Vector3(z=turn_rate)))

    def _follow(
        self, follower: Follower, odometry: Odometry, predicted: FootprintVerdict
    ) -> tuple[float, float]:
        command = follower.command(*self._pose.position[:2], self._pose.rpy[2])
        mishap = self._mishap if self._mishap and self._mishap.time <= self._now else None
        if command and not mishap:
            return command
        self._is_on_route = False
        self._command, self._command_lapses = Twist(), self._now
        seen = outcome(mishap, follower.distance, odometry, predicted)
        self.get_logger().info(seen.message)
        self._outcomes.publish(seen)
        return 0.0, 0.0

    def destroy_node(self) -> None:
        """Leave Gazebo's topics first."""
        self._contacts.close()
        close_all([self._gz_joints])
        super().destroy_node()


def main() -> int:
    """Run the node."""
    return run_node(TugDriver)
