"""The node `player`: publishes a bag's topics, at the time and the speed that it is told."""

import math
import pickle
import queue
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Bool, Float64
from std_srvs.srv import SetBool, Trigger

from simrig_record import names
from simrig_record.names import REPLAY_TOPICS, SECOND
from simrig_record.reading.blocks import Entry
from simrig_record.reading.show import Show
from simrig_ros import qos
from simrig_ros.dds import make_room_for_large_messages
from simrig_ros.interfaces import find_type
from simrig_ros.node import parameter, run_node

SLOWEST, FASTEST = 0.01, 100.0

_LEAD_IN = 1.5
"""Seconds in which listeners find the publishers, before the first message."""

_TURN = 0.02
"""Seconds after which it looks for orders again, and tells the time."""

_REPORT, _REPEAT = 0.1, 0.5
"""Seconds between two positions; and, in a pause, between two repeats for late listeners."""


class Player(Node):
    """Its thread alone touches the bag: the callbacks hand it orders."""

    def __init__(self, **options: Any) -> None:
        super().__init__("player", **options)
        file = parameter(self, "show", "", "the file that `simrig replay` has prepared")
        self._speed = parameter(self, "speed", 1.0, "seconds of the bag in one of the wall clock")
        self._is_paused = parameter(self, "paused", False, "start paused")
        self._loops = parameter(self, "loop", False, "at the end, begin again")
        self._show: Show = pickle.loads(Path(file).read_bytes())
        self._bag = self._show.bag
        self._outlets = {
            name: self.create_publisher(
                find_type(topic.type, "msg"),
                name,
                qos.LATCHED if topic.is_latched else QoSProfile(depth=100),
            )
            for name, topic in self._show.topics.items()
            if name != names.SCENARIO_TOPIC
        }
        has_clock = names.CLOCK_TOPIC in self._outlets
        self._clock_outlet = None if has_clock else self.create_publisher(Clock, "/clock", 10)
        self._paused = self.create_publisher(Bool, names.PAUSED_TOPIC, qos.LATCHED)
        self._position, self._speeds = (
            self.create_publisher(Float64, REPLAY_TOPICS[key], qos.LATCHED)
            for key in ("position_topic", "speed_topic")
        )
        self._orders: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._wanted: float | None = None
        self.create_subscription(Float64, REPLAY_TOPICS["seek_topic"], self._on_seek, qos.COMMANDS)
        speeds = REPLAY_TOPICS["set_speed_topic"]
        self.create_subscription(Float64, speeds, self._on_speed, qos.COMMANDS)
        self.create_service(SetBool, "/sim/pause", self._on_pause)
        self.create_service(Trigger, "/sim/reset", self._on_reset)

        self._now = self._bag.start
        self._coming: Iterator[Entry] = iter(())
        self._next: Entry | None = None
        self._latched: dict[str, bytes] = {}
        self._state: list[Entry] | None = None
        self._is_ending = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def destroy_node(self) -> None:
        """End the thread before its publishers go."""
        self._is_ending = True
        self._orders.put(lambda: None)
        self._thread.join()
        super().destroy_node()

    def _on_seek(self, message: Float64) -> None:
        if math.isnan(message.data):
            self.get_logger().warning("ignored a position that is not a number")
        else:
            self._wanted = message.data
            self._orders.put(partial(self._seek_if_newest, message.data))

    def _on_speed(self, message: Float64) -> None:
        if SLOWEST <= message.data <= FASTEST:
            self._orders.put(partial(self._set_speed, message.data))
        else:
            self.get_logger().warning(f"ignored a speed that is not {SLOWEST:g} to {FASTEST:g}")

    def _on_pause(self, request: Any, response: Any) -> Any:
        return self._carry_out(partial(self._pause, request.data), response)

    def _on_reset(self, _: Any, response: Any) -> Any:
        return self._carry_out(partial(self._seek, 0.0), response)

    def _carry_out(self, order: Callable[[], None], response: Any) -> Any:
        done = threading.Event()
        self._orders.put(order)
        self._orders.put(done.set)
        response.success = done.wait(30)
        return response

    def _run(self) -> None:
        self._seek(0.0)
        self._set_speed(self._speed)
        self._paused.publish(Bool(data=self._is_paused))
        told_at = then = time.monotonic()
        begins_at = then + _LEAD_IN
        while not self._is_ending:
            is_playing = not self._is_paused and then >= begins_at
            try:
                self._orders.get(timeout=self._rest() if is_playing else _REPORT)()
                elapsed = 0.0  # The time that a jump takes is not to be made up for.
            except queue.Empty:
                elapsed = time.monotonic() - then
            then = time.monotonic()
            if is_playing and not self._is_paused:
                self._play(elapsed)
            if then - told_at >= (_REPORT if is_playing else _REPEAT):
                told_at = then
                self._tell_position() if is_playing else self._repeat()

    def _rest(self) -> float:
        due = (self._next.time - self._now) / SECOND / self._speed if self._next else 0.0
        return min(max(due, 0.001), _TURN)

    def _play(self, seconds: float) -> None:
        """Publish what is due. If that takes too long, the bag's time falls behind."""
        until, late = (
            self._now + round(seconds * self._speed * SECOND),
            time.monotonic() + 5 * _TURN,
        )
        self._state = None
        while self._next and self._next.time <= until:
            if time.monotonic() > late and self._next.time > self._now:
                until = self._now
                break
            self._now = self._next.time
            self._publish(self._next)
            self._next = next(self._coming, None)
        self._now = min(until, self._bag.end)
        self._tell_time()
        if not self._next:
            self._now = self._bag.end
            self._seek(0.0) if self._loops else self._pause(True)

    def _pause(self, is_paused: bool) -> None:
        if not is_paused and not self._next:
            self._seek(0.0)
        self._is_paused = is_paused
        self._tell_position()
        self._paused.publish(Bool(data=is_paused))

    def _set_speed(self, speed: float) -> None:
        self._speed = speed
        self._speeds.publish(Float64(data=speed))

    def _seek_if_newest(self, seconds: float) -> None:
        if seconds == self._wanted:  # A slider sends more than a bag can be searched for.
            self._seek(seconds)

    def _seek(self, seconds: float) -> None:
        length = (self._bag.end - self._bag.start) / SECOND
        self._now = self._bag.start + round(min(max(seconds, 0.0), length) * SECOND)
        self._now, self._state = min(self._now, self._bag.end), None
        # From the very start, the first messages are yet to be played.
        self._coming = self._show.after(self._now - (self._now == self._bag.start))
        self._next = next(self._coming, None)
        self._repeat()
        self._tell_position()

    def _repeat(self) -> None:
        if self._state is None:
            self._state = self._show.at(self._now)
        for entry in self._state:
            self._publish(entry)
        self._tell_time()

    def _publish(self, entry: Entry) -> None:
        if self._show.topics[entry.topic].is_latched:
            if self._latched.get(entry.topic) == entry.data:
                return  # A viewer would build its scene again.
            self._latched[entry.topic] = entry.data
        self._outlets[entry.topic].publish(entry.data)

    def _tell_time(self) -> None:
        if self._clock_outlet:
            tick = Clock()
            tick.clock.sec, tick.clock.nanosec = divmod(self._now, SECOND)
            self._clock_outlet.publish(tick)

    def _tell_position(self) -> None:
        self._position.publish(Float64(data=(self._now - self._bag.start) / SECOND))


def main() -> int:
    """Run the node."""
    make_room_for_large_messages()
    return run_node(Player)
