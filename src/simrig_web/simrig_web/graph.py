"""The meeting of two threads: rclpy's executor, and the event loop that holds all other state.

The executor only hands over what it receives, and destroys entities, which is not safe while it
waits on them. The loop does the rest.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rosgraph_msgs.msg import Clock

from simrig_core.errors import InputError
from simrig_ros import qos
from simrig_web.interfaces import type_name

POLL_SECONDS = 0.01


class _NeverExecuted(ReentrantCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


class Newest:
    """A topic's newest message, fetched on demand: those in between never reach Python."""

    def __init__(self, node: Node, kind: Any, topic: str, profile: QoSProfile) -> None:
        self._reader = node.create_subscription(
            kind,
            topic,
            lambda _: None,
            profile,
            callback_group=_NeverExecuted(),
            event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
        )
        self._message = None

    def get(self) -> Any:
        """Return the message, or None if there has been none."""
        with self._reader.handle:
            while taken := self._reader.handle.take_message(self._reader.msg_type, False):
                self._message = taken[0]
        return self._message


class Graph:
    """The server's place in the ROS graph."""

    def __init__(self, node: Node, loop: asyncio.AbstractEventLoop, follow_clock: bool) -> None:
        self.node, self.loop = node, loop
        self._doomed: deque[tuple[Callable[[Any], object], Any]] = deque()
        self._wake = node.create_guard_condition(self._destroy_doomed)
        newest = QoSProfile(depth=1, reliability=qos.ANY_PUBLISHER.reliability)
        self._clock = Newest(node, Clock, "/clock", newest) if follow_clock else None

    def now(self) -> tuple[int, int]:
        """Return seconds and nanoseconds: simulated time if there is any, else the wall clock's."""
        if self._clock and (message := self._clock.get()):
            return message.clock.sec, message.clock.nanosec
        return divmod(time.time_ns(), 1_000_000_000)

    def destroy(self, destroyer: Callable[[Any], object], entity: Any) -> None:
        """Have the executor's thread call one of the node's `destroy_` methods."""
        self._doomed.append((destroyer, entity))
        self._wake.trigger()

    def _destroy_doomed(self) -> None:
        while self._doomed:
            destroyer, entity = self._doomed.popleft()
            destroyer(entity)

    def topic_type(self, topic: str) -> str | None:
        """Return the type of a topic's publishers, or else of its subscribers."""
        ends = self.node.get_publishers_info_by_topic(topic)
        ends = ends or self.node.get_subscriptions_info_by_topic(topic)
        return ends[0].topic_type if ends else None

    def service_types(self) -> dict[str, str]:
        """Return the type of every service that has a server."""
        services = self.node.get_service_names_and_types()
        return {name: types[0] for name, types in services if self.node.count_services(name)}

    @contextmanager
    def joining(self, topic: str, kind: Any) -> Iterator[None]:
        """Guard the creation of a publisher or subscription against a clash of types."""
        types = dict(self.node.get_topic_names_and_types()).get(topic)
        if types and type_name(kind) not in types:
            raise InputError(f"{topic} has the type {types[0]}, not {type_name(kind)}")
        with refusals_of_ros(topic):
            yield


@contextmanager
def refusals_of_ros(name: str) -> Iterator[None]:
    """Turn rclpy's errors into ones for the client."""
    try:
        yield
    except (RuntimeError, ValueError, ImportError) as error:
        raise InputError(f"ROS refused {name}: {error}") from None


async def poll(condition: Callable[[], Any], seconds: float) -> Any:
    """Return the condition's value once it is true, or its last value after this long."""
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        await asyncio.sleep(POLL_SECONDS)
    return result
