"""The node `driver`: a vehicle's `cmd` and `cmd_vel` in, newtons out, and its pose on TF.

The composer writes its parameters, as `driver.yaml` in the vehicle's folder. In a run it also
serves the autopilot's topics.
"""

import math
from functools import partial
from typing import Any

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from std_msgs.msg import Float64

from simrig_core.errors import InputError
from simrig_core.transforms import Transform
from simrig_marine.autopilot.topics import AutopilotTopics
from simrig_marine.helm import Helm
from simrig_marine.thrusters import AXES, Allocator, Thruster
from simrig_ros import qos
from simrig_ros.cdr import Reader
from simrig_ros.conversions import from_pose, to_stamp
from simrig_ros.diagnostics import Warnings
from simrig_ros.frames import TrueFrames
from simrig_ros.node import parameter, run_node
from simrig_ros.twists import TwistInput

TIMEOUT = "command_timeout"


class Driver(Node):
    """For each thruster, the newest command wins."""

    def __init__(self, **options: Any) -> None:
        super().__init__("driver", **options)
        self._warnings = Warnings(self, ("not_a_number", "unreachable_axis", "timeout"))
        self._helm = Helm(self._declare_timeout())
        none: list[str] = []
        names = parameter(self, "thrusters", none, "the propellers' names")
        self._outputs: dict[str, Any] = {}
        self._thrusters = {name: self._add_thruster(name) for name in names}
        self._allocator = Allocator(
            list(self._thrusters.values()),
            self._numbers("linear_damping", 6, "xU, yV, zW, kP, mQ, nR"),
            self._numbers("quadratic_damping", 6, "xUabsU and so on"),
        )
        cmd_vel = parameter(self, "cmd_vel_topic", "cmd_vel", "Twist in m/s and rad/s")
        TwistInput(self, cmd_vel, self._on_twist, qos.COMMANDS)

        root = parameter(self, "root_frame", "base_link", "the root link, as TF has it")
        self._frames = TrueFrames(self, root)
        odometry = parameter(self, "odometry_topic", "odom", "gives the pose and the time")
        self.create_subscription(Odometry, odometry, self._on_odometry, qos.STREAM, raw=True)
        self._unread: bytes | None = None
        start = self._numbers("start_pose", 6, "x y z roll pitch yaw, until there is odometry")
        self._pose = (Transform.from_xyz_rpy(start[:3], start[3:]), to_stamp(0))
        # Gazebo sends no odometry while it is paused, and a listener may join just then.
        self._repeat_timer = self.create_timer(1.0, self._publish_pose)
        model = parameter(self, "autopilot", "", "the model's name in Gazebo, if it has one")
        self._autopilot = AutopilotTopics(self, model) if model else None

    def _numbers(self, name: str, count: int, description: str) -> list[float]:
        values = parameter(self, name, [0.0] * count, description)
        is_number = [isinstance(v, int | float) and math.isfinite(v) for v in values]
        if is_number != [True] * count:
            raise InputError(f"parameter {name} must be {count} finite numbers, not {values}")
        return [float(value) for value in values]

    def _declare_timeout(self) -> float:
        description = "simulated seconds after which a silent pilot's thrust ends; 0: never"
        descriptor = ParameterDescriptor(description=description, dynamic_typing=True)
        seconds = self.declare_parameter(TIMEOUT, 0.0, descriptor).value
        if problem := _timeout_problem(seconds):
            raise InputError(problem)
        self.add_on_set_parameters_callback(self._on_parameters)
        return float(seconds)

    def _on_parameters(self, changes: list[Any]) -> SetParametersResult:
        for change in changes:
            if change.name == TIMEOUT:
                if problem := _timeout_problem(change.value):
                    return SetParametersResult(successful=False, reason=problem)
                self._helm.timeout = float(change.value)
        return SetParametersResult(successful=True)

    def _add_thruster(self, name: str) -> Thruster:
        key = f"thruster.{name}"
        output = parameter(self, f"{key}.thrust_topic", f"{name}/thrust", "Float64 in N")
        self._outputs[name] = self.create_publisher(Float64, output, qos.STREAM)
        command = parameter(self, f"{key}.command_topic", f"{name}/cmd", "Float64, -1 to 1")
        self.create_subscription(Float64, command, partial(self._on_command, name), qos.COMMANDS)
        x, y, z = self._numbers(f"{key}.position", 3, "metres from where drag acts")
        ahead, aside, up = self._numbers(f"{key}.direction", 3, "of positive thrust")
        return Thruster(
            position=(x, y, z),
            direction=(ahead, aside, up),
            max_thrust=parameter(self, f"{key}.max_thrust", 0.0, "N, full ahead"),
            min_thrust=parameter(self, f"{key}.min_thrust", 0.0, "N, full astern; negative"),
            deadband=parameter(self, f"{key}.deadband", 0.0, "N; a smaller thrust is 0"),
        )

    def _on_command(self, name: str, message: Float64) -> None:
        if math.isnan(message.data):
            self._warnings.warn("not_a_number", f"the command for {name} is NaN, taken as 0")
        self._send(name, self._thrusters[name].scale(message.data))

    def _on_twist(self, message: Twist) -> None:
        twist = [getattr(part, c) for part in (message.linear, message.angular) for c in "xyz"]
        axes = self._allocator.axes
        for axis, value in zip(AXES, twist, strict=True):
            if math.isnan(value):
                self._warnings.warn("not_a_number", f"{axis} of cmd_vel is NaN, taken as 0")
            elif value and axis not in axes:
                text = f"{axis} of cmd_vel is ignored; the thrusters give: {', '.join(axes)}"
                self._warnings.warn("unreachable_axis", text)
        for name, thrust in zip(self._thrusters, self._allocator.thrusts(twist), strict=True):
            self._send(name, thrust)

    def _on_odometry(self, data: bytes) -> None:
        self._unread, stamp = data, Reader(data)
        self._publish_pose()
        self._repeat_timer.reset()
        for name in self._helm.advance(stamp.number("i") + stamp.number("I") / 1e9):
            if self._autopilot and self._autopilot.is_steering:
                self._helm.command(name, 0.0)  # It has ended that thrust, and a 0 would end it.
                continue
            self._warnings.warn("timeout", f"no command for {self._helm.timeout:g} s: stopping")
            self._send(name, 0.0)

    def _send(self, name: str, thrust: float) -> None:
        self._helm.command(name, thrust)
        self._outputs[name].publish(Float64(data=thrust))

    def _publish_pose(self) -> None:
        """Leave the odometry unread unless TF has a listener: reading it is most of the work."""
        if not self._frames.is_heard:
            return
        if self._unread:
            message, self._unread = deserialize_message(self._unread, Odometry), None
            self._pose = (from_pose(message.pose.pose), message.header.stamp)
        self._frames.publish(*self._pose)


def _timeout_problem(seconds: Any) -> str | None:
    if type(seconds) in (int, float) and 0 <= seconds < math.inf:
        return None
    return f"{TIMEOUT} must be a number of seconds, or 0 for none, not {seconds!r}"


def main() -> int:
    """Run the node."""
    return run_node(Driver)
