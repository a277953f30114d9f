"""What a tug's bodies touch, at the same step on any machine. Runs inside Gazebo."""

import threading
from datetime import timedelta

from simrig_core.errors import SimrigError
from simrig_systems.gazebo import nanoseconds
from simrig_systems.transport import Subscription

_WAITS, _WAIT_SECONDS = 300, 0.1
"""Many short ones, so that a process that was stopped for a while does not give up at once."""

_CLOCK_SIM, _TIME_SEC, _TIME_NSEC = 4, 1, 2


class Contacts:
    """Collects the messages of a tug's contact sensors, from now until it is closed.

    Gazebo hands them over in another thread, which may lag. That thread takes all topics in
    their order, and each iteration begins with a message on the clock's. Once that one has come,
    so has everything from the steps before.
    """

    def __init__(self, topic: str, clock_topic: str) -> None:
        self._felt: list[bytes] = []
        self._clock, self._has_ticked = b"", threading.Event()
        self._subscriptions = (
            Subscription(topic, self._felt.append),
            Subscription(clock_topic, self._take_clock),
        )

    def before(self, sim_time: timedelta) -> list[bytes]:
        """Return each gz.msgs.Contacts so far, in the `pre_update` that has this `sim_time`."""
        waits = 0
        while _sim_ns(self._clock) < nanoseconds(sim_time):
            waits += not self._has_ticked.wait(_WAIT_SECONDS)
            self._has_ticked.clear()
            if waits >= _WAITS:
                raise SimrigError(f"Gazebo's clock was silent for {waits * _WAIT_SECONDS:g} s")
        return self._felt

    def close(self) -> None:
        """Stop listening."""
        for subscription in self._subscriptions:
            subscription.close()

    def _take_clock(self, data: bytes) -> None:
        self._clock = data
        self._has_ticked.set()


def _sim_ns(clock: bytes) -> int:
    time = _fields(_fields(clock)[1].get(_CLOCK_SIM, b""))[0]
    return time.get(_TIME_SEC, 0) * 10**9 + time.get(_TIME_NSEC, 0)


def _fields(message: bytes) -> tuple[dict[int, int], dict[int, bytes]]:
    """Return by their numbers the whole numbers and the inner messages, of one with no others."""
    numbers, messages, at = {}, {}, 0
    while at < len(message):
        key, at = _varint(message, at)
        value, at = _varint(message, at)
        if key & 7:
            messages[key >> 3], at = message[at : at + value], at + value
        else:
            numbers[key >> 3] = value
    return numbers, messages


def _varint(message: bytes, at: int) -> tuple[int, int]:
    """Return the number that starts at this index, and the index after it."""
    value = shift = 0
    while message[at] > 0x7F:
        value, shift, at = value | (message[at] & 0x7F) << shift, shift + 7, at + 1
    return value | message[at] << shift, at + 1
