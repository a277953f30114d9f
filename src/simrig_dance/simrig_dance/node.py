"""The node `dance`."""

from pathlib import Path
from typing import Any

from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile, ReliabilityPolicy
from roboy_communication_middleware.msg import JointCommand
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from simrig_core.errors import InputError
from simrig_dance.dance_file import read_dance
from simrig_dance.player import Player
from simrig_ros import qos
from simrig_ros.node import parameter, run_node

_NEWEST_TIME = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class DanceNode(Node):
    """Publishes a dance as joint commands."""

    def __init__(self, **options: Any) -> None:
        # It reads /clock itself, and only while it dances, so that at rest it costs nothing.
        super().__init__(
            "dance", parameter_overrides=[Parameter("use_sim_time", value=False)], **options
        )
        path = parameter(self, "file", "", "The dance file.")
        if not path:
            raise InputError("parameter file must name a dance file")
        topic = parameter(
            self, "command_topic", "/roboy/middleware/JointCommand", "Where the commands go."
        )
        self._dance = read_dance(Path(path))
        self._command = JointCommand(link_name=list(self._dance.tracks))
        self._player: Player | None = None
        self._clock_subscription: Any = None
        self._commands = self.create_publisher(JointCommand, topic, qos.STREAM)
        self._running = self.create_publisher(Bool, "~/running", qos.LATCHED)
        self.create_service(Trigger, "~/start", self._on_start)
        self.create_service(Trigger, "~/stop", self._on_stop)
        self._set_running(parameter(self, "autostart", True, "Whether to dance from the start."))

    def _on_start(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._set_running(True)
        response.success, response.message = True, "dancing from the beginning"
        return response

    def _on_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._set_running(False)
        response.success, response.message = True, "stopped"
        return response

    def _set_running(self, running: bool) -> None:
        self._player = None
        if running and not self._clock_subscription:
            self._clock_subscription = self.create_subscription(
                Clock, "/clock", self._on_clock, _NEWEST_TIME
            )
        elif self._clock_subscription and not running:
            self.destroy_subscription(self._clock_subscription)
            self._clock_subscription = None
        self._running.publish(Bool(data=running))

    def _on_clock(self, message: Clock) -> None:
        now_ns = message.clock.sec * 1_000_000_000 + message.clock.nanosec
        if self._player is None:
            # Starting before the robot listens would lose the first moves.
            if not (self._clock_subscription and self._commands.get_subscription_count()):
                return
            self._player = Player(self._dance, now_ns)
        if (pose := self._player.advance(now_ns)) is not None:
            self._command.angle = pose
            self._commands.publish(self._command)
        if self._player.is_over:
            self._set_running(False)


def main() -> int:
    """Run the node."""
    return run_node(DanceNode)
