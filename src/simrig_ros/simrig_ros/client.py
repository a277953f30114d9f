"""A blocking view of a ROS graph, for commands and tests that are not nodes themselves."""

import os
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import rclpy
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile
from rclpy.signals import SignalHandlerOptions

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.orphaned_ports import LOOK_SECONDS, PortWatch


class Listener:
    """The latest messages of one topic. Leaving a `with` block unsubscribes."""

    def __init__(
        self, client: "Client", topic: str, kind: Any, profile: QoSProfile, keep: int
    ) -> None:
        self._client, self._topic = client, topic
        # Each message with its number, so that another thread never sees one without the other.
        self._kept: deque[tuple[int, Any]] = deque(maxlen=keep)
        self._subscription = client.node.create_subscription(kind, topic, self._keep, profile)

    def _keep(self, message: Any) -> None:
        self._kept.append((self.count + 1, message))

    @property
    def count(self) -> int:
        """How many messages have arrived."""
        return self._kept[-1][0] if self._kept else 0

    @property
    def messages(self) -> list[Any]:
        """The kept messages, oldest first."""
        return [message for _, message in self._kept.copy()]

    def latest(self, condition: Callable[[Any], object] = bool, timeout: float = 60.0) -> Any:
        """Return the newest message, waiting until there is one that meets the condition."""
        return self._wait(0, condition, timeout)

    def next(self, timeout: float = 60.0) -> Any:
        """Return a message that arrives after this call."""
        return self._wait(self.count, bool, timeout)

    def _wait(self, after: int, condition: Callable[[Any], object], timeout: float) -> Any:
        def newest() -> Any:
            number, message = self._kept[-1] if self._kept else (0, None)
            return message if number > after and condition(message) else None

        return wait_until(newest, f"a fitting message on {self._topic}", timeout)

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, *_: object) -> None:
        self._client.node.destroy_subscription(self._subscription)


class Client:
    """A node that spins in the background. Timeouts are wall-clock seconds."""

    def __init__(self, domain_id: int | None = None) -> None:
        """Join a ROS domain: by default, that of ROS_DOMAIN_ID."""
        self._context = rclpy.Context()
        rclpy.init(
            args=[],
            context=self._context,
            domain_id=domain_id,
            signal_handler_options=SignalHandlerOptions.NO,
        )
        self.node = rclpy.create_node(f"simrig_client_{os.getpid()}", context=self._context)
        self.node.create_timer(LOOK_SECONDS, PortWatch().look)
        self._publishers: dict[str, Any] = {}
        self._services: dict[str, Any] = {}
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._closing = False
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def _spin(self) -> None:
        while not self._closing:
            try:
                self._executor.spin_once(0.1)
            except rclpy.executors.InvalidHandle:
                continue  # Another thread has just unsubscribed.

    def listen(
        self, topic: str, kind: Any, profile: QoSProfile = qos.STREAM, keep: int = 1
    ) -> Listener:
        """Subscribe, and keep the last `keep` messages."""
        return Listener(self, topic, kind, profile, keep)

    def publish(
        self,
        topic: str,
        message: Any,
        profile: QoSProfile = qos.COMMANDS,
        timeout: float = 60.0,
        *,
        confirmed: bool = False,
    ) -> None:
        """Publish once the topic has a subscriber. If `confirmed`, wait until all have it."""
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(type(message), topic, profile)
        publisher = self._publishers[topic]
        wait_until(publisher.get_subscription_count, f"a subscriber of {topic}", timeout)
        publisher.publish(message)
        if confirmed:
            arrived = partial(publisher.wait_for_all_acked, Duration(seconds=0.01))
            wait_until(arrived, f"the subscribers of {topic}", timeout)

    def call(self, service: str, kind: Any, timeout: float = 60.0, **fields: Any) -> Any:
        """Call a service with a request of these fields, and return the response."""
        if service not in self._services:
            self._services[service] = self.node.create_client(kind, service)
        caller = self._services[service]
        wait_until(caller.service_is_ready, f"the service {service}", timeout)
        future = caller.call_async(kind.Request(**fields))
        wait_until(future.done, f"an answer from {service}", timeout)
        return future.result()

    def close(self) -> None:
        """Leave the domain."""
        self._closing = True
        self._executor.wake()
        self._thread.join()
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
