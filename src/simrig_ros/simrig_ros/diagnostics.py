"""Warnings about bad commands: rate-limited in the log, and counted on `/diagnostics`."""

import time
from collections import Counter

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from simrig_ros import qos

LOG_GAP = 2.0
"""Least wall-clock seconds between two log lines of one kind."""

WARN_FOR = 5.0
"""Wall-clock seconds for which the status stays WARN after a warning."""


class Warnings:
    """A node's warnings, by kind."""

    def __init__(self, node: Node, kinds: tuple[str, ...]) -> None:
        """Publish the count of each kind once a second, paused or not."""
        self._node = node
        self._counts = Counter(dict.fromkeys(kinds, 0))
        self._logged_at: dict[str, float] = {}
        self._latest = (-WARN_FOR, "")
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", qos.STREAM)
        node.create_timer(1.0, self._publish, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def warn(self, kind: str, text: str) -> None:
        """Count a warning, and log it unless one of its kind was logged a moment ago."""
        now = time.monotonic()
        self._counts[kind] += 1
        self._latest = (now, text)
        if now - self._logged_at.get(kind, -LOG_GAP) >= LOG_GAP:
            self._logged_at[kind] = now
            self._node.get_logger().warning(text)

    def _publish(self) -> None:
        warned_at, text = self._latest
        is_recent = time.monotonic() - warned_at < WARN_FOR
        status = DiagnosticStatus(
            name=self._node.get_fully_qualified_name(),
            level=DiagnosticStatus.WARN if is_recent else DiagnosticStatus.OK,
            message=text if is_recent else "ok",
            values=[KeyValue(key=kind, value=str(count)) for kind, count in self._counts.items()],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)
