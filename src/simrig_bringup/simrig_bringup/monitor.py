"""The node that prints `ready` once every part of a run works, and ends it after `duration`."""

import importlib
import socket
import time
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile
from std_msgs.msg import String

from simrig_core.errors import SimrigError
from simrig_ros import qos
from simrig_ros.node import parameter, run_node

FIRST_REPORT = 20.0
"""Wall-clock seconds."""

_SLOW_PERIOD_NS = 500_000_000
"""Between two looks, once the wait has proved long."""

_MOST_MISSES = 8
"""Of one look. Each question searches the whole ROS graph, and a fleet has hundreds of waits."""

_WORDING = {
    "message": "a message on",
    "subscriber": "a subscriber of",
    "service": "the service",
    "port": "a server at",
}


class Monitor(Node):
    """Each wait is `message TOPIC`, `subscriber TOPIC`, `service NAME` or `port HOST:PORT`."""

    def __init__(self, **options: Any) -> None:
        super().__init__("monitor", **options)
        none: list[str] = []
        self._pending = parameter(self, "waits", none, "conditions of being ready")
        self._ready_line = parameter(self, "ready_line", "ready", "printed once they hold")
        self._timeout = parameter(self, "ready_timeout", 120.0, "seconds to wait; 0: for ever")
        self._duration = parameter(self, "duration", 0.0, "seconds to run after that; 0: for ever")
        if scenario := parameter(self, "scenario", "", "JSON for the viewer"):
            self.create_publisher(String, "/sim/scenario", qos.LATCHED).publish(
                String(data=scenario)
            )
        self._listening: dict[str, Any] = {}
        self._heard: set[str] = set()
        self._started = time.monotonic()
        self._report_at = FIRST_REPORT
        self._timer = self.create_timer(0.05, self._check)

    def _check(self) -> None:
        waited = time.monotonic() - self._started
        self._look(at_all=waited > self._report_at or 0 < self._timeout < waited)
        if not self._pending:
            self.destroy_timer(self._timer)
            print(self._ready_line, flush=True)
            if self._duration:
                self.create_timer(self._duration, self._finish)
        elif 0 < self._timeout < waited:
            raise SimrigError(
                f"not ready after {self._timeout:g} s (ready_timeout); missing: {self._missing()}"
            )
        elif waited > self._report_at:
            self._report_at *= 2
            self._timer.timer_period_ns = _SLOW_PERIOD_NS
            self.get_logger().info(f"still waiting for: {self._missing()}")

    def _look(self, *, at_all: bool) -> None:
        """Drop the waits that hold. Those that do not go to the back, so that each has its turn."""
        misses = 0
        for wait in list(self._pending):
            kind, name = wait.split(" ", 1)
            if kind == "message" and name in self._listening and name not in self._heard:
                continue
            if misses == _MOST_MISSES and not at_all:
                break
            self._pending.remove(wait)
            if not self._holds(kind, name):
                self._pending.append(wait)
                misses += not (kind == "message" and name in self._listening)

    def _missing(self) -> str:
        waits = (wait.split(" ", 1) for wait in sorted(self._pending))
        return ", ".join(f"{_WORDING[kind]} {name}" for kind, name in waits)

    def _finish(self) -> None:
        raise SystemExit(0)

    def _holds(self, kind: str, name: str) -> bool:
        if kind == "message":
            return self._has_message(name)
        if kind == "subscriber":
            return bool(self.count_subscribers(name))
        if kind == "service":
            return bool(self.count_services(name))
        host, _, port = name.rpartition(":")
        try:
            socket.create_connection((host.strip("[]"), int(port)), timeout=1).close()
        except OSError:
            return False
        return True

    def _has_message(self, topic: str) -> bool:
        if topic in self._heard:
            return True
        if topic not in self._listening and (found := self.get_publishers_info_by_topic(topic)):
            package, _, name = found[0].topic_type.split("/")
            offered = found[0].qos_profile
            self._listening[topic] = self.create_subscription(
                getattr(importlib.import_module(f"{package}.msg"), name),
                topic,
                lambda _: self._hear(topic),
                QoSProfile(depth=1, reliability=offered.reliability, durability=offered.durability),
                raw=True,
            )
        return False

    def _hear(self, topic: str) -> None:
        self._heard.add(topic)
        self.destroy_subscription(self._listening[topic])


def main() -> int:
    """Run the node."""
    return run_node(Monitor)
