"""The topic on which Gazebo's own users set the current. Runs inside Gazebo."""

from collections.abc import Callable

from simrig_systems import transport, wire

_TOPIC = "/ocean_current"
_FASTEST = 100.0


def listen(on_current: Callable[[list[float]], None]) -> None:
    """Have each velocity that makes sense handed over, in one of Gazebo's threads."""

    def take(data: bytes) -> None:
        current = wire.read_numbers(data, 3)
        if all(abs(part) < _FASTEST for part in current):
            on_current(current)

    transport.Subscription(_TOPIC, take)
