"""Subscriptions that rclpy's executor leaves alone.

The executor gathers all of a node's entities anew for each message, which costs more than all else
that is done with a small one: with it, a web client that watches 20 topics takes nearly three
times the CPU. rclpy has no public way to wait for a message without it, hence its `WaitSet`.
"""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import islice
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.exceptions import InvalidHandle
from rclpy.guard_condition import GuardCondition
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import QoSProfile

Receive = Callable[[bytes, dict[str, Any]], None]
"""Takes a serialized message, and DDS's facts about it."""


class NeverExecuted(ReentrantCallbackGroup):
    """The group of the subscriptions that are read by other means."""

    def can_execute(self, entity: Any) -> bool:
        """Keep rclpy's executors away."""
        return False


def _subscribe(node: Node, kind: Any, topic: str, profile: QoSProfile) -> Any:
    return node.create_subscription(
        kind,
        topic,
        lambda _: None,
        profile,
        callback_group=NeverExecuted(),
        event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
    )


class Newest:
    """A topic's newest message, fetched on demand: those in between never reach Python."""

    def __init__(self, node: Node, kind: Any, topic: str, profile: QoSProfile) -> None:
        self.subscription = _subscribe(node, kind, topic, profile)
        self._message = None

    def get(self) -> Any:
        """Return the message, or None if there has been none."""
        with self.subscription.handle:
            if taken := self.subscription.handle.take_message(self.subscription.msg_type, False):
                self._message = taken[0]
        return self._message


class Backlog:
    """A topic's serialized messages, which wait in DDS until they are fetched."""

    def __init__(self, node: Node, kind: Any, topic: str, profile: QoSProfile) -> None:
        self.subscription = _subscribe(node, kind, topic, profile)

    def take(self) -> list[tuple[bytes, dict[str, Any]]]:
        """Return those that wait, oldest first, each with DDS's facts about it."""
        reader = self.subscription
        with reader.handle:
            taken = iter(lambda: reader.handle.take_message(reader.msg_type, True), None)
            return list(islice(taken, reader.qos_profile.depth))


class RawReaders:
    """Waits for serialized messages on a thread of its own, and calls their receivers there."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._receivers: dict[Any, Receive] = {}
        """Replaced, never changed, so that the thread needs no lock."""
        self._wake = GuardCondition(None, None, context=node.context)
        self._is_stopping = False
        self._taking = threading.Lock()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def add(self, kind: Any, topic: str, profile: QoSProfile, receive: Receive) -> Any:
        """Return a new subscription."""
        reader = _subscribe(self._node, kind, topic, profile)
        self._receivers = {**self._receivers, reader: receive}
        self._wake.trigger()
        return reader

    def remove(self, reader: Any) -> None:
        """Let go of a subscription, so that it can be destroyed."""
        self._receivers = {key: each for key, each in self._receivers.items() if key is not reader}
        self._wake.trigger()

    def drain(self, reader: Any) -> None:
        """Return once the receiver has been given all that a subscription holds now."""
        with reader.handle:
            for _ in range(reader.qos_profile.depth):
                if not self._take(reader, self._receivers[reader]):
                    break

    def _take(self, reader: Any, receive: Receive) -> bool:
        with self._taking:
            if taken := reader.handle.take_message(reader.msg_type, True):
                receive(*taken)
        return bool(taken)

    def stop(self) -> None:
        """End the thread."""
        self._is_stopping = True
        self._wake.trigger()
        self._thread.join()

    def _run(self) -> None:
        while not self._is_stopping:
            # A reader may be removed and destroyed before we hold it.
            with suppress(InvalidHandle), ExitStack() as held:
                receivers = self._receivers
                for entity in (self._node.context, self._wake, *receivers):
                    held.enter_context(entity.handle)
                self._read_until_replaced(receivers)

    def _read_until_replaced(self, receivers: dict[Any, Receive]) -> None:
        by_pointer = {reader.handle.pointer: reader for reader in receivers}
        context = self._node.context.handle
        wait_set = rclpy_implementation.WaitSet(len(receivers), 1, 0, 0, 0, 0, context)
        while receivers is self._receivers and not self._is_stopping:
            wait_set.clear_entities()
            wait_set.add_guard_condition(self._wake.handle)
            for reader in receivers:
                wait_set.add_subscription(reader.handle)
            wait_set.wait(-1)
            for pointer in wait_set.get_ready_entities("subscription"):
                reader = by_pointer[pointer]
                self._take(reader, receivers[reader])
