"""The server's place in the ROS graph.

One thread, the event loop's, holds all of the server's state. ROS's threads only hand over what
they receive, and the executor's destroys entities, which is not safe while it waits on them.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from rclpy.node import Node, NodeNameNonExistentError

from simrig_core.errors import InputError
from simrig_ros.interfaces import type_name
from simrig_ros.readers import RawReaders
from simrig_web.clock import ClientClock

LINGER_SECONDS = 1.0
"""How long a publisher or service outlives its use: DDS drops what is on its way from one."""


class Graph:
    """The node, and what the event loop may do with it."""

    def __init__(self, node: Node, loop: asyncio.AbstractEventLoop, follow_clock: bool) -> None:
        self.node, self.loop = node, loop
        self.readers = RawReaders(node)
        self._doomed: deque[tuple[Callable[[Any], object], Any]] = deque()
        self._wake = node.create_guard_condition(self._destroy_doomed)
        self.clock = ClientClock(
            node, partial(self.destroy, node.destroy_subscription), follow_clock
        )

    def destroy(self, destroyer: Callable[[Any], object], entity: Any) -> None:
        """Have the executor's thread call one of the node's `destroy_` methods."""
        self._doomed.append((destroyer, entity))
        self._wake.trigger()

    def destroy_reader(self, subscription: Any) -> None:
        """Undo `readers.add`."""
        self.readers.remove(subscription)
        self.destroy(self.node.destroy_subscription, subscription)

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

    def ask_each_node(self, ask: Callable[[str, str], Any]) -> list[tuple[str, str, list[str]]]:
        """Return a node's full name with each name and its types that `ask` gives for that node."""
        found = []
        for name, space in self.node.get_node_names_and_namespaces():
            with suppress(NodeNameNonExistentError, RuntimeError):  # It has just ended.
                found += [(node_name(name, space), key, types) for key, types in ask(name, space)]
        return found

    @contextmanager
    def joining(self, topic: str, kind: Any) -> Iterator[None]:
        """Guard the creation of a publisher or subscription against a clash of types."""
        types = dict(self.node.get_topic_names_and_types()).get(topic)
        if types and type_name(kind) not in types:
            raise InputError(f"{topic} has the type {types[0]}, not {type_name(kind)}")
        with refusals_of_ros(topic):
            yield


def node_name(name: str, namespace: str) -> str:
    """Return a node's full name."""
    return f"{namespace.rstrip('/')}/{name}"


@contextmanager
def refusals_of_ros(name: str) -> Iterator[None]:
    """Turn rclpy's errors into ones for the client."""
    try:
        yield
    except (RuntimeError, ValueError, ImportError) as error:
        raise InputError(f"ROS refused {name}: {error}") from None
