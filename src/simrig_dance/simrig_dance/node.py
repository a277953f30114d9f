"""The node `dance`."""

from collections.abc import Callable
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
from simrig_dance.dance import KIND, Dance
from simrig_dance.dance_file import read_dance
from simrig_dance.player import Player
from simrig_ros import qos
from simrig_ros.node import parameter, run_node
from simrig_systems.channel import NodeEnd
from simrig_systems.run_folder import system_name

_NEWEST_TIME = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class DanceNode(Node):
    """Starts and stops a dance. Unless its model's system plays that, the node does."""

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
        autostart = parameter(self, "autostart", True, "Whether to dance from the start.")
        model = parameter(self, "model", "", "In a run: the model whose system plays the dance.")
        self._running = self.create_publisher(Bool, "~/running", qos.LATCHED)
        self._has_services = False
        self._play: Callable[[bool], object]
        if model:
            self._play = lambda is_playing: system.send(("play", is_playing, True))
            system = NodeEnd(system_name(KIND, model))
            system.connect(lambda news: self._show(news[1]))
        else:
            self._play = _Publisher(self, read_dance(Path(path)), topic, self._show).play
            self._play(autostart)
            self._show(autostart)

    def _show(self, is_playing: bool) -> None:
        self._running.publish(Bool(data=is_playing))
        if not self._has_services:  # Only now, so that no call is lost while Gazebo starts.
            self._has_services = True
            self._offer("~/stop", False, "stopped")
            self._offer("~/start", True, "dancing from the beginning")

    def _offer(self, name: str, is_playing: bool, message: str) -> None:
        def answer(_: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
            self._show(is_playing)
            self._play(is_playing)
            response.success, response.message = True, message
            return response

        self.create_service(Trigger, name, answer)


class _Publisher:
    """Plays a dance as joint commands, by `/clock`."""

    def __init__(self, node: Node, dance: Dance, topic: str, show: Callable[[bool], None]) -> None:
        self._node, self._dance, self._show = node, dance, show
        self._command = JointCommand(link_name=list(dance.tracks))
        self._commands = node.create_publisher(JointCommand, topic, qos.STREAM)
        self._player: Player | None = None
        self._clock: Any = None

    def play(self, is_playing: bool) -> None:
        """Start from the beginning, or stop."""
        self._player = None
        if is_playing and not self._clock:
            self._clock = self._node.create_subscription(
                Clock, "/clock", self._on_clock, _NEWEST_TIME
            )
        elif self._clock and not is_playing:
            self._node.destroy_subscription(self._clock)
            self._clock = None

    def _on_clock(self, message: Clock) -> None:
        now_ns = message.clock.sec * 1_000_000_000 + message.clock.nanosec
        if self._player is None:
            # Starting before the robot listens would lose the first moves.
            if not (self._clock and self._commands.get_subscription_count()):
                return
            self._player = Player(self._dance, now_ns)
        if (pose := self._player.advance(now_ns)) is not None:
            self._command.angle = pose
            self._commands.publish(self._command)
        if self._player.is_over:
            self.play(False)
            self._show(False)


def main() -> int:
    """Run the node."""
    return run_node(DanceNode)
