"""A command topic that takes both Twist and TwistStamped, as Jazzy's users send either.

DDS lets a participant have one type for a topic, and `ros2 topic echo` refuses a topic that has
two. So the second type is taken by a second participant, and only while somebody publishes it.
"""

import atexit
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.exceptions import InvalidHandle
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.signals import SignalHandlerOptions

from simrig_ros.shared_memory import noting_files

LOOK_PERIOD = 0.2
"""Wall-clock seconds between two looks for publishers of the other type."""

_LINGER = 2.0
"""Wall-clock seconds for which a subscription outlives them: a last message may be on its way."""


class TwistInput:
    """Calls `on_twist` in the node's executor, for as long as the node lives."""

    def __init__(
        self,
        node: Node,
        topic: str,
        on_twist: Callable[[Any], None],
        profile: QoSProfile,
        *,
        is_stamped: bool = False,
    ) -> None:
        """`is_stamped` says which type the topic has while nobody publishes on it."""
        own, self.other = (TwistStamped, Twist) if is_stamped else (Twist, TwistStamped)
        self.node, self.profile, self._on_twist = node, profile, on_twist
        self.topic: str = node.create_subscription(own, topic, self._take, profile).topic_name
        self._waiting: deque[Any] = deque(maxlen=profile.depth)
        self._wake = node.create_guard_condition(self._take_waiting).trigger
        _Lookout.of(node.context).inputs.append(self)

    def post(self, message: Any) -> None:
        """Take a message from another thread."""
        self._waiting.append(message)
        with suppress(InvalidHandle):  # The node has been destroyed.
            self._wake()

    def _take_waiting(self) -> None:
        while self._waiting:
            self._take(self._waiting.popleft())

    def _take(self, message: Any) -> None:
        self._on_twist(message.twist if isinstance(message, TwistStamped) else message)


class _Lookout:
    """One thread for all the inputs of a process, as each look goes through the whole ROS graph."""

    _all: dict[Any, "_Lookout"] = {}  # noqa: RUF012
    _lock = threading.Lock()

    @classmethod
    def of(cls, context: Any) -> "_Lookout":
        with cls._lock:
            if context not in cls._all:
                cls._all[context] = cls(context)
            return cls._all[context]

    def __init__(self, context: Any) -> None:
        self.inputs: list[TwistInput] = []
        self._context = context
        self._second: tuple[Node, SingleThreadedExecutor] | None = None
        self._subscriptions: dict[TwistInput, Any] = {}
        self._seen_at: dict[TwistInput, float] = {}
        self._is_ending = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()
        atexit.register(self._end)

    def _end(self) -> None:
        self._is_ending.set()
        self._thread.join()

    def _work(self) -> None:
        while self._wait() and self._context.ok():
            try:
                self._look()
            except (InvalidHandle, RuntimeError):
                if self._context.ok() and self._drop_the_dead() == 0:
                    raise
        if self._second:
            node, executor = self._second
            executor.shutdown()
            node.destroy_node()
            node.context.try_shutdown()

    def _wait(self) -> bool:
        """Pass messages on until the next look is due, and return whether there is to be one."""
        due = time.monotonic() + LOOK_PERIOD
        while self._second and self._subscriptions and (left := due - time.monotonic()) > 0:
            self._second[1].spin_once(left)
        return not self._is_ending.wait(max(0.0, due - time.monotonic()))

    def _drop_the_dead(self) -> int:
        """Forget the inputs of nodes that have been destroyed, and return how many."""
        dead = [each for each in self.inputs if not list(each.node.subscriptions)]
        for each in dead:
            self.inputs.remove(each)
        return len(dead)

    def _look(self) -> None:
        if not self.inputs:
            return
        node, now = self.inputs[0].node, time.monotonic()
        types = dict(node.get_topic_names_and_types())
        for each in list(self.inputs):
            wanted = f"geometry_msgs/msg/{each.other.__name__}"
            if wanted in types.get(each.topic, ()) and any(
                end.topic_type == wanted for end in node.get_publishers_info_by_topic(each.topic)
            ):
                self._seen_at[each] = now
                if each not in self._subscriptions:
                    self._subscriptions[each] = self._second_node().create_subscription(
                        each.other, each.topic, each.post, each.profile
                    )
            elif each in self._subscriptions and now - self._seen_at[each] > _LINGER:
                self._second_node().destroy_subscription(self._subscriptions.pop(each))

    def _second_node(self) -> Node:
        if not self._second:
            context = rclpy.Context()
            with noting_files():
                rclpy.init(
                    args=[],
                    context=context,
                    domain_id=self._context.get_domain_id(),
                    signal_handler_options=SignalHandlerOptions.NO,
                )
                first = self.inputs[0].node
                node = Node(
                    f"_{first.get_name()}_twists",
                    namespace=first.get_namespace(),
                    context=context,
                    enable_rosout=False,
                    start_parameter_services=False,
                )
            executor = SingleThreadedExecutor(context=context)
            executor.add_node(node)
            self._second = (node, executor)
        return self._second[0]
