"""The time that the server tells its clients, and stamps their messages with.

DDS spends CPU on each of the 200 messages a second of `/clock`, read or not. So the server
subscribes only while it has clients.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile
from rosgraph_msgs.msg import Clock

from simrig_ros import qos
from simrig_ros.readers import Newest
from simrig_web.polling import poll

FIRST_TICK_SECONDS = 1.0
"""How long the first client waits for a publisher of `/clock` that says nothing."""

KEEP_SECONDS = 5.0
"""How long the subscription outlives the last client, so that one who comes back does not wait."""

_TOPIC = "/clock"
_NEWEST = QoSProfile(depth=1, reliability=qos.ANY_PUBLISHER.reliability)


class ClientClock:
    """Follows `/clock` from the first client's coming to the last one's leaving."""

    def __init__(self, node: Node, destroy: Callable[[Any], None], follow_clock: bool) -> None:
        """`destroy` disposes of a subscription."""
        self._node, self._destroy, self._follows = node, destroy, follow_clock
        self._clients = 0
        self._ticks: Newest | None = None
        self._last_tick: Any = None
        self._setting: asyncio.Task[None] | None = None
        self._stop_timer: asyncio.TimerHandle | None = None

    def now(self) -> tuple[int, int]:
        """Return seconds and nanoseconds: simulated time if there is any, else the wall clock's."""
        if self._ticks:
            self._last_tick = self._ticks.get() or self._last_tick
        if self._last_tick:
            return self._last_tick.clock.sec, self._last_tick.clock.nanosec
        return divmod(time.time_ns(), 1_000_000_000)

    def join(self) -> asyncio.Task[None]:
        """Count a client in. Its requests must wait for the task, after which `now` is right."""
        self._clients += 1
        if self._stop_timer:
            self._stop_timer.cancel()
        self._setting = self._setting or asyncio.create_task(self._start())
        return self._setting

    def leave(self) -> None:
        """Count a client out."""
        self._clients -= 1
        if not self._clients:
            self._stop_timer = asyncio.get_running_loop().call_later(KEEP_SECONDS, self._stop)

    async def _start(self) -> None:
        if self._follows:
            self._ticks = Newest(self._node, Clock, _TOPIC, _NEWEST)
            if self._node.count_publishers(_TOPIC):
                await poll(self._ticks.get, FIRST_TICK_SECONDS)

    def _stop(self) -> None:
        if self._ticks:
            self._last_tick = self._ticks.get() or self._last_tick
            self._destroy(self._ticks.subscription)
        self._ticks = self._setting = None
