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
from simrig_dance.fit import Dancer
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
        dancer = parameter(self, "dancer", "", "In a run: what an edited dance must fit, as JSON.")
        self._path, self._dancer = Path(path), Dancer.from_text(dancer) if dancer else None
        self._running = self.create_publisher(Bool, "~/running", qos.LATCHED)
        self._has_services = False
        self._play: Callable[[bool, Dance | None], object]
        """Starts or stops. With no dance, it is the one that was last given."""
        if model:
            system = NodeEnd(system_name(KIND, model))
            self._play = lambda is_playing, dance: system.send(
                ("play", is_playing, True, *([dance.text()] if dance else []))
            )
            system.connect(lambda news: self._show(news[1]))
        else:
            self._play = _Publisher(self, self._read(), topic, self._show).play
            self._play(autostart, None)
            self._show(autostart)

    def _read(self) -> Dance:
        dance = read_dance(self._path)
        if self._dancer:
            return self._dancer.check(dance)
        if dance.root:
            self.get_logger().warning("the root's track is left out: it is played only in a run")
        return dance

    def _show(self, is_playing: bool) -> None:
        self._running.publish(Bool(data=is_playing))
        if not self._has_services:  # Only now, so that no call is lost while Gazebo starts.
            self._has_services = True
            self.create_service(Trigger, "~/stop", self._stop)
            self.create_service(Trigger, "~/start", self._start)

    def _stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._show(False)
        self._play(False, None)
        response.success, response.message = True, "stopped"
        return response

    def _start(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        try:
            dance: Dance | None = self._read()
            response.success, response.message = True, "dancing from the beginning"
        except InputError as error:
            dance, response.message = None, f"playing the dance as it was before, since {error}"
            self.get_logger().warning(response.message)
        self._show(True)
        self._play(True, dance)
        return response


class _Publisher:
    """Plays a dance as joint commands, by `/clock`."""

    def __init__(self, node: Node, dance: Dance, topic: str, show: Callable[[bool], None]) -> None:
        self._node, self._dance, self._show = node, dance, show
        self._commands = node.create_publisher(JointCommand, topic, qos.STREAM)
        self._player: Player | None = None
        self._clock: Any = None

    def play(self, is_playing: bool, dance: Dance | None = None) -> None:
        """Start from the beginning, or stop."""
        self._player, self._dance = None, dance or self._dance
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
        if pose := self._player.advance(now_ns):
            self._commands.publish(JointCommand(link_name=list(self._dance.tracks), angle=pose))
        if self._player.is_over:
            self.play(False)
            self._show(False)


def main() -> int:
    """Run the node."""
    return run_node(DanceNode)
