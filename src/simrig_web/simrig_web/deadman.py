"""The node `deadman`, which stops a robot when the page that drives it falls silent.

A boat keeps its last command, and a page that has gone cannot send another. Nor can a server that
has stalled, so this node is no part of it.
"""

import time
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from std_msgs.msg import String

from simrig_ros import qos
from simrig_ros.node import parameter, run_node
from simrig_web.names import DRIVING_TOPIC

PATIENCE = 0.75
"""Wall-clock seconds. A page that drives says so ten times a second."""

_LOOK_PERIOD = 0.05


class Deadman(Node):
    """Hears `held TOPIC` before each of a page's commands, and `released TOPIC` after its stop."""

    def __init__(self, **options: Any) -> None:
        super().__init__("deadman", start_parameter_services=False, **options)
        self._kinds = {
            topic: kind
            for name, kind in (("twist_topics", Twist), ("stamped_topics", TwistStamped))
            for topic in parameter(self, name, list[str](), f"those that take a {kind.__name__}")
        }
        self._brakes: dict[str, Any] = {}
        self._heard_at: dict[str, float] = {}
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._timer = self.create_timer(_LOOK_PERIOD, self._look, clock=steady)
        self.create_subscription(String, DRIVING_TOPIC, self._hear, qos.COMMANDS)

    def _hear(self, message: String) -> None:
        state, _, topic = message.data.partition(" ")
        if state == "released":
            self._heard_at.pop(topic, None)
        elif state == "held" and topic in self._kinds:
            # Only now, as a topic that nobody drives from a page should show no publisher.
            if topic not in self._brakes:
                self._brakes[topic] = self.create_publisher(self._kinds[topic], topic, qos.COMMANDS)
            self._heard_at[topic] = time.monotonic()
            if self._timer.is_canceled():
                self._timer.reset()

    def _look(self) -> None:
        for topic, heard_at in list(self._heard_at.items()):
            if time.monotonic() - heard_at > PATIENCE:
                del self._heard_at[topic]
                self._brakes[topic].publish(self._kinds[topic]())
                self.get_logger().warning(f"the page that drove {topic} is silent: sent a stop")
        if not self._heard_at:
            self._timer.cancel()


def main() -> int:
    """Run the node."""
    return run_node(Deadman)
